//! What auto-attack reports.

use core::{fmt, time::Duration};

use selection_core::{Miss, Relation, WeaponSlot};

/// The id of one attack. Pass it to [`land`](crate::TargetingService::land) when the shot hits or
/// misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shot(pub u64);

/// One weapon firing at one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack<Id> {
    /// The entity that attacks.
    pub attacker: Id,
    /// The slot of the weapon that fires.
    pub weapon: WeaponSlot,
    /// The entity that is attacked.
    pub target: Id,
    /// The rule that chose the target.
    pub rule: Rule,
    /// The id of this attack.
    pub shot: Shot,
}

impl<Id> Attack<Id> {
    /// Creates an attack from the primary weapon, with shot id 0, for testing your attack action.
    pub fn new(attacker: Id, target: Id) -> Self {
        Self { attacker, weapon: WeaponSlot::PRIMARY, target, rule: Rule::Selector, shot: Shot(0) }
    }
}

/// The rule by which a weapon chose its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rule {
    /// A taunt or a fixation forces the target. This is unrelated to a forced attack order.
    Forced,
    /// It is the attacker's selected target.
    Selection,
    /// It comes from the attacker's threat table.
    Threat,
    /// It comes from an [attack order](crate::AttackOrder), or from your
    /// [`TargetOrders`](crate::TargetOrders) hook.
    Order,
    /// A `sticky` weapon kept its previous target.
    Sticky,
    /// The weapon's selector picked it.
    Selector,
}

/// Why a weapon does not attack an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The entity is not in the world.
    Gone,
    /// The entity is the attacker itself.
    Oneself,
    /// The entity is dead.
    Dead,
    /// The entity is in another zone.
    OtherZone,
    /// The entity is on none of the layers in the weapon's `layer_mask`.
    WrongLayer,
    /// The entity is outside the weapon's range or cone.
    OutOfReach(Miss),
    /// The attacker cannot see the entity, for example because of stealth or fog of war.
    Hidden,
    /// The entity has this relation to the attacker, which is not in the weapon's `targets`. For a
    /// healing weapon, the relation can be `Hostile`.
    NotHostile(Relation),
    /// Shots in flight are already expected to kill the entity, so another would be overkill.
    Reserved,
    /// Your orders hook or the attacker's threat table marks the entity as unavailable. A mob also
    /// gives this reason for a player who is not in its threat table.
    Unavailable,
    /// The weapon's selector returned no rank for the entity.
    Declined,
    /// The line of sight to the entity is blocked.
    NoLineOfSight,
    /// The entity could be attacked, but another target has priority.
    Outranked,
    /// The weapon's `sources` or the attacker's stance rules out the selector, and no allowed
    /// source, such as an order or threat, supplies this entity.
    NotNamed,
    /// The entity is untargetable or evading, and is not the attacker's friend.
    Untargetable,
    /// The entity is under crowd control that breaks on damage (`Status::SPARED`), so selectors
    /// skip it.
    Spared,
}

/// Why a weapon lost its target, or why an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LossReason {
    /// The target was rejected for this reason. For example, it died, despawned or was outranked.
    Rejected(Rejection),
    /// The attacker was detached, died or changed side, or the weapon was removed or told to hold
    /// fire.
    Stopped,
}

/// An event from auto-attack: an attack, a change of target, a wind-up or the end of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttackEvent<Id> {
    /// A weapon fired.
    Attacked(Attack<Id>),
    /// A weapon has a new target, which it is about to fire at or has started to track.
    #[non_exhaustive]
    TargetAcquired {
        /// The entity that attacks.
        attacker: Id,
        /// The weapon's slot.
        weapon: WeaponSlot,
        /// The new target.
        target: Id,
        /// The rule that chose the target.
        rule: Rule,
    },
    /// A weapon has lost a target.
    ///
    /// This is emitted at once for a death, a despawn or a weapon that you stop. Any other loss is
    /// found at the weapon's next scan.
    #[non_exhaustive]
    TargetLost {
        /// The entity that was attacking.
        attacker: Id,
        /// The weapon's slot.
        weapon: WeaponSlot,
        /// The target that was lost.
        target: Id,
        /// Why the target was lost.
        reason: LossReason,
    },
    /// Old events were discarded at this point, because more than `max_unread_events` went unread.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
    /// An [attack order](crate::AttackOrder) has ended. Cancelling or replacing an order does not
    /// emit this.
    #[non_exhaustive]
    OrderEnded {
        /// The entity that had the order.
        attacker: Id,
        /// The order's target.
        target: Id,
        /// Why the order ended. Either the attacker was stopped, or the target died, despawned,
        /// went out of sight, changed zone, or became untargetable or a friend.
        reason: LossReason,
    },
    /// A weapon with `windup_seconds` has started an attack. `Attacked` or `WindupCancelled`
    /// follows.
    #[non_exhaustive]
    WindupStarted {
        /// The entity that attacks.
        attacker: Id,
        /// The weapon's slot.
        weapon: WeaponSlot,
        /// The first target of the volley.
        target: Id,
        /// The time until the attack lands.
        duration: Duration,
    },
    /// A wind-up has ended without an attack, and its cooldown was refunded.
    #[non_exhaustive]
    WindupCancelled {
        /// The entity that was attacking.
        attacker: Id,
        /// The weapon's slot.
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
