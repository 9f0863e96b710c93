//! What auto-attack reports.

use core::{fmt, time::Duration};

use selection_core::{Miss, Relation, WeaponSlot};

/// Names one attack, so that the game can say when it [lands](crate::TargetingService::land).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shot(pub u64);

/// One weapon firing at one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack<Id> {
    /// Who attacks.
    pub attacker: Id,
    /// With which weapon.
    pub weapon: WeaponSlot,
    /// Whom.
    pub target: Id,
    /// What chose the target.
    pub rule: Rule,
    /// This attack's own number.
    pub shot: Shot,
}

impl<Id> Attack<Id> {
    /// A first shot from the primary weapon, for testing an action.
    pub fn new(attacker: Id, target: Id) -> Self {
        Self { attacker, weapon: WeaponSlot::PRIMARY, target, rule: Rule::Selector, shot: Shot(0) }
    }
}

/// What chose a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rule {
    /// A taunt or a fixation.
    Forced,
    /// The attacker has it selected.
    Selection,
    /// The attacker's threat table.
    Threat,
    /// An [attack order](crate::AttackOrder), or one from the orders seam.
    Order,
    /// A sticky weapon kept it.
    Sticky,
    /// The weapon's selector.
    Selector,
}

/// Why a weapon does not attack an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not in the world.
    Gone,
    /// It is the attacker.
    Oneself,
    /// It is dead.
    Dead,
    /// It is in another zone.
    OtherZone,
    /// It is on no layer that the weapon can hit.
    WrongLayer,
    /// It is outside the weapon's range or cone.
    OutOfReach(Miss),
    /// The attacker cannot see it.
    Hidden,
    /// It has this relation, which the weapon does not hit. For a healing weapon, that can be `Hostile`.
    NotHostile(Relation),
    /// Shots in flight will already kill it.
    Reserved,
    /// The attacker's orders or its threat table rule it out, or it is a player who is not in the fight.
    Unavailable,
    /// The selector gave it no rank.
    Declined,
    /// Something stands in the way.
    NoLineOfSight,
    /// It could be attacked, but another comes first.
    Outranked,
    /// Nothing names it that the weapon's `sources` and the attacker's stance allow.
    NotNamed,
    /// It is untargetable or evading, and no friend.
    Untargetable,
    /// Damage would wake it, so no selector takes it.
    Spared,
}

/// Why a weapon let go of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LossReason {
    /// The target died, left, or lost to another.
    Rejected(Rejection),
    /// The attacker was detached, died or changed side, or the weapon was removed or holds fire.
    Stopped,
}

/// Something that an attacker did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttackEvent<Id> {
    /// A weapon fired.
    Attacked(Attack<Id>),
    /// A weapon is about to fire at an entity that was not its target, or starts to track one.
    #[non_exhaustive]
    TargetAcquired {
        /// Who attacks.
        attacker: Id,
        /// With which weapon.
        weapon: WeaponSlot,
        /// Whom.
        target: Id,
        /// What chose it.
        rule: Rule,
    },
    /// A weapon let go of a target. A death or despawn does it at once, and anything else when the
    /// weapon next looks.
    #[non_exhaustive]
    TargetLost {
        /// Who was attacking.
        attacker: Id,
        /// With which weapon.
        weapon: WeaponSlot,
        /// Whom.
        target: Id,
        /// Why.
        reason: LossReason,
    },
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
    /// An [attack order](crate::AttackOrder) ended by itself.
    #[non_exhaustive]
    OrderEnded {
        /// Who had it.
        attacker: Id,
        /// On whom.
        target: Id,
        /// The target is dead, gone, hidden, untargetable, a new friend or in another zone, or the attacker was stopped.
        reason: LossReason,
    },
    /// A weapon with `windup_seconds` has started an attack. That ends in `Attacked` or `WindupCancelled`.
    #[non_exhaustive]
    WindupStarted {
        /// Who attacks.
        attacker: Id,
        /// With which weapon.
        weapon: WeaponSlot,
        /// The first target of its volley.
        target: Id,
        /// How long from now it lands.
        duration: Duration,
    },
    /// A wind-up has ended with no attack, and has cost no cooldown.
    #[non_exhaustive]
    WindupCancelled {
        /// Who was attacking.
        attacker: Id,
        /// With which weapon.
        weapon: WeaponSlot,
    },
}

targeting_support::event_constructors! {
    AttackEvent<Id> {
        TargetAcquired { attacker: Id, weapon: WeaponSlot, target: Id, rule: Rule },
        TargetLost { attacker: Id, weapon: WeaponSlot, target: Id, reason: LossReason },
        OrderEnded { attacker: Id, target: Id, reason: LossReason },
        WindupStarted { attacker: Id, weapon: WeaponSlot, target: Id, duration: Duration },
        WindupCancelled { attacker: Id, weapon: WeaponSlot },
        Lost { count: u64 },
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Forced => "forced",
            Self::Selection => "selected",
            Self::Threat => "by threat",
            Self::Order => "ordered",
            Self::Sticky => "kept from its last shot",
            Self::Selector => "by its selector",
        })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gone => "not in the world",
            Self::Oneself => "the attacker itself",
            Self::Dead => "dead",
            Self::OtherZone => "in another zone",
            Self::WrongLayer => "on a layer that the weapon cannot hit",
            Self::OutOfReach(Miss::TooClose) => "within the minimum range",
            Self::OutOfReach(Miss::OutsideCone) => "outside the cone",
            Self::OutOfReach(_) => "out of range",
            Self::Hidden => "hidden",
            Self::NotHostile(Relation::Friendly) => "friendly",
            Self::NotHostile(Relation::Neutral) => "neutral",
            Self::NotHostile(Relation::Hostile) => "hostile",
            Self::NotNamed => "named by no source that the weapon and the stance allow",
            Self::Reserved => "doomed by shots in flight",
            Self::Unavailable => "unavailable",
            Self::Declined => "declined by the selector",
            Self::NoLineOfSight => "out of sight",
            Self::Outranked => "outranked",
            Self::Untargetable => "untargetable",
            Self::Spared => "spared, as damage would wake it",
        })
    }
}
