//! What `explain` returns, and how it prints.

use alloc::{string::String, vec::Vec};
use core::{fmt, time::Duration};

use selection_core::{Point, Relation, Status, WeaponSlot};

use super::{
    event::{Rejection, Rule},
    loadout::{AttackOrder, Stance},
    seams::Standing,
};
use crate::engagement::{Participant, WatcherState};

/// Which targets an attacker would choose and why, as `explain` returns it. `Display` prints it as
/// readable text.
///
/// A *watcher* is a mob with an aggro profile. The fields marked "host only" are empty without a
/// host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<Id> {
    /// The entity that is explained.
    pub attacker: Id,
    /// The attacker's stance.
    pub stance: Stance,
    /// The attacker's current order, if it has one.
    pub order: Option<AttackOrder<Id>>,
    /// The attacker's weapons, in slot order. This is empty for a watcher that is not attached.
    pub weapons: Vec<WeaponExplanation<Id>>,
    /// Host only: the attacker's threat table, highest first, if threat drives its weapons.
    pub threat: Vec<ExplainedThreat<Id>>,
    /// Host only: whether the mob is idle, fighting or returning. `None` if it is not a watcher.
    pub watcher: Option<WatcherState>,
    /// Host only: the name of the mob's aggro profile. `None` for the default profile.
    pub profile: Option<String>,
    /// Host only: the position that the mob returns to when it resets.
    pub home: Option<Point>,
    /// Host only: the point that the mob's leash radius is measured from. `None` unless it is
    /// fighting.
    pub anchor: Option<Point>,
    /// Host only: every member of the mob's pack, in id order.
    pub pack: Vec<Id>,
    /// Host only, with engagement: whether the attacker is in combat.
    pub in_combat: bool,
    /// The crowd control on the attacker.
    pub status: Status,
    /// Host only: the entities that have a pair relation with the attacker, as in a duel, and each
    /// relation.
    pub pair_relations: Vec<(Id, Relation)>,
    /// Host only, with engagement: everyone who has hit the attacker in this fight, most damage
    /// first.
    pub participants: Vec<Participant<Id>>,
}

/// What one weapon would do if it fired now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponExplanation<Id> {
    /// The weapon's slot.
    pub slot: WeaponSlot,
    /// The weapon's name in the options, if it was equipped by name.
    pub name: Option<String>,
    /// Whether the weapon can fire, and if not why.
    pub readiness: Readiness,
    /// The turret's angle, if the weapon is a turret. See
    /// [`Attackers::turret_degrees`](crate::Attackers::turret_degrees).
    pub turret_degrees: Option<f32>,
    /// The targets that the weapon would attack, in firing order, or those that it would track.
    /// Each comes with the rule that chose it.
    pub chosen: Vec<(Id, Rule)>,
    /// The entities that the weapon would not attack, nearest first.
    ///
    /// It lists those within twice the weapon's longest range (`range`, `lose_range` or
    /// `acquire_range`). It also lists current targets, and targets from orders, the selection or
    /// threat, at any distance.
    pub rejected: Vec<Considered<Id>>,
}

/// Whether a weapon can fire, and if not what it is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// The weapon scans for a target in the next tick.
    Ready,
    /// The weapon's cooldown has this much time left.
    Cooling(Duration),
    /// The weapon found no target, and scans again after this time.
    Rescanning(Duration),
    /// The weapon was stopped with `hold_fire`.
    HoldingFire,
    /// The weapon is tracking or waiting for a target that it cannot hit yet.
    OutOfReach,
    /// The weapon is a turret, and needs this much time to turn to its target.
    Turning(Duration),
    /// The attacker is disarmed or is casting an ability that stops its weapons, or your `may_fire`
    /// hook returned `false`.
    Gated,
    /// The weapon has started an attack, which lands after this time.
    WindingUp(Duration),
}

/// An entity that a weapon would not attack, and the reason.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Considered<Id> {
    /// The rejected entity.
    pub id: Id,
    /// The entity's distance, measured as the weapon measures range. It is infinite if the entity
    /// is not in the world.
    pub distance: f32,
    /// The first rule that the entity fails.
    pub reason: Rejection,
    /// The config key behind that rule, such as `min_range` or `ranged_margin`, if there is one.
    pub option: Option<&'static str>,
}

/// One entry of the threat table in an [`Explanation`], with what its source needs to pull aggro.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedThreat<Id> {
    /// The entity that has this threat.
    pub source: Id,
    /// The source's current threat.
    pub threat: f64,
    /// Whether the source is the table's current target.
    pub is_target: bool,
    /// `LastResort` if the source is suppressed, `Unavailable` if it is unavailable or cannot be
    /// seen, and otherwise `Normal`.
    pub standing: Standing,
    /// The config key and the value of the margin that applies to the source, in melee or at range.
    ///
    /// It is `None` for the current target, and when a taunt, a fixation or `standing` decides
    /// instead.
    pub margin: Option<(&'static str, f64)>,
    /// The threat that the source must exceed to pull aggro: the target's threat times the margin.
    /// It is `None` when `margin` is.
    pub needs: Option<f64>,
}

impl<Id> Explanation<Id> {
    /// Creates an explanation with no weapons and no host data, for a test to fill in.
    pub fn new(attacker: Id) -> Self {
        Self {
            attacker,
            stance: Stance::default(),
            order: None,
            weapons: Vec::new(),
            threat: Vec::new(),
            watcher: None,
            profile: None,
            home: None,
            anchor: None,
            pack: Vec::new(),
            in_combat: false,
            status: Status::empty(),
            pair_relations: Vec::new(),
            participants: Vec::new(),
        }
    }
}

impl<Id> WeaponExplanation<Id> {
    /// Creates an explanation with no chosen or rejected entities, for a test to fill in.
    pub fn new(slot: WeaponSlot, readiness: Readiness) -> Self {
        let (chosen, rejected) = (Vec::new(), Vec::new());
        Self { slot, name: None, readiness, turret_degrees: None, chosen, rejected }
    }
}

impl<Id> Considered<Id> {
    /// Creates a rejected entity with no config key, for a test.
    pub fn new(id: Id, distance: f32, reason: Rejection) -> Self {
        Self { id, distance, reason, option: None }
    }
}

impl<Id> ExplainedThreat<Id> {
    /// Creates an entry with no margin, for a test.
    pub fn new(source: Id, threat: f64, is_target: bool, standing: Standing) -> Self {
        Self { source, threat, is_target, standing, margin: None, needs: None }
    }
}

impl<Id: fmt::Debug> fmt::Display for ExplainedThreat<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "threat of {:?}: {:.1}", self.source, self.threat)?;
        if self.is_target {
            write!(f, ", the target")?;
        }
        match self.standing {
            Standing::Normal => {}
            Standing::LastResort => write!(f, ", suppressed")?,
            Standing::Unavailable => write!(f, ", unavailable")?,
        }
        if let Some(((option, margin), needs)) = self.margin.zip(self.needs) {
            write!(f, ", takes over above {needs:.1} (`{option}` = {margin})")?;
        }
        Ok(())
    }
}

impl<Id: fmt::Debug> fmt::Display for Explanation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.attacker)?;
        match self.stance {
            Stance::FireAtWill => {}
            Stance::ReturnFire => write!(f, " (returns fire)")?,
            Stance::HoldFire => write!(f, " (holds fire)")?,
            Stance::Defend => write!(f, " (defends its owner)")?,
        }
        if let Some(AttackOrder { target, forced }) = &self.order {
            write!(f, " ({} to attack {target:?})", if *forced { "forced" } else { "ordered" })?;
        }
        if self.weapons.is_empty() && self.watcher.is_none() {
            write!(f, " has no weapons")?;
        }
        self.write_engagement(f)?;
        self.write_conditions(f)?;
        self.threat.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        for weapon in &self.weapons {
            write!(f, "\n  weapon {}", weapon.slot.0)?;
            weapon.name.iter().try_for_each(|name| write!(f, " `{name}`"))?;
            write!(f, ", {}", weapon.readiness)?;
            if let Some(degrees) = weapon.turret_degrees {
                write!(f, ", pointing at {degrees:.0}°")?;
            }
            if weapon.chosen.is_empty() {
                write!(f, "\n    has no target")?;
            }
            for (target, rule) in &weapon.chosen {
                write!(f, "\n    would attack {target:?}: {rule}")?;
            }
            for Considered { id, distance, reason, option } in &weapon.rejected {
                write!(f, "\n    not {id:?} at {distance:.1}: {reason}")?;
                option.iter().try_for_each(|option| write!(f, " (`{option}`)"))?;
            }
        }
        Ok(())
    }
}

impl<Id: fmt::Debug> Explanation<Id> {
    fn write_conditions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in self.status.iter_names() {
            write!(f, "\n  {}", name.to_ascii_lowercase())?;
        }
        for (other, relation) in &self.pair_relations {
            write!(f, "\n  {} to {other:?}, as a pair", Rejection::NotHostile(*relation))?;
        }
        Ok(())
    }

    fn write_engagement(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(state) = self.watcher else {
            return if self.in_combat { write!(f, "\n  in combat") } else { Ok(()) };
        };
        f.write_str(match state {
            WatcherState::Idle => "\n  idle",
            WatcherState::Fighting => "\n  fighting",
            WatcherState::Returning => "\n  returning",
        })?;
        self.profile.iter().try_for_each(|name| write!(f, " as `{name}`"))?;
        if self.in_combat {
            write!(f, ", in combat")?;
        }
        self.home.iter().try_for_each(|home| write!(f, ", home at {home:.1?}"))?;
        if let Some(anchor) = self.anchor.filter(|&anchor| Some(anchor) != self.home) {
            write!(f, ", anchored at {anchor:.1?}")?;
        }
        if !self.pack.is_empty() {
            write!(f, ", in the pack {:?}", self.pack)?;
        }
        Ok(())
    }
}

impl fmt::Display for Readiness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => write!(f, "ready"),
            Self::Cooling(left) => write!(f, "ready in {:.2} s", left.as_secs_f64()),
            Self::Rescanning(left) => write!(f, "looks again in {:.2} s", left.as_secs_f64()),
            Self::OutOfReach => write!(f, "waiting for its target to come in reach"),
            Self::Turning(left) => write!(f, "turning for {:.2} s", left.as_secs_f64()),
            Self::Gated => write!(f, "kept from firing by the game"),
            Self::HoldingFire => write!(f, "holding fire"),
            Self::WindingUp(left) => write!(f, "lands in {:.2} s", left.as_secs_f64()),
        }
    }
}
