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

/// What an attacker would do, and why. Print it for readable text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<Id> {
    /// Who would attack.
    pub attacker: Id,
    /// Its stance.
    pub stance: Stance,
    /// Its order.
    pub order: Option<AttackOrder<Id>>,
    /// Its weapons, in slot order. There are none for a watcher that is not attached.
    pub weapons: Vec<WeaponExplanation<Id>>,
    /// From a host: its threat table, highest first, if that drives its weapons.
    pub threat: Vec<ExplainedThreat<Id>>,
    /// From a host: what it is doing, if it is a watcher.
    pub watcher: Option<WatcherState>,
    /// From a host: the name of its profile, unless that is the default.
    pub profile: Option<String>,
    /// From a host: where it returns to.
    pub home: Option<Point>,
    /// From a host: where its leash is tied, while it fights.
    pub anchor: Option<Point>,
    /// From a host: every member of its pack, in id order.
    pub pack: Vec<Id>,
    /// From a host with engagement: whether it is in combat.
    pub in_combat: bool,
    /// The crowd control on it.
    pub status: Status,
    /// From a host: those with whom it has a relation of its own, as in a duel.
    pub pair_relations: Vec<(Id, Relation)>,
    /// From a host with engagement: who has hit it in this fight, most damage first.
    pub participants: Vec<Participant<Id>>,
}

/// What one weapon would do if it fired now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponExplanation<Id> {
    /// Which weapon.
    pub slot: WeaponSlot,
    /// Its name in the options, if it was equipped by that.
    pub name: Option<String>,
    /// Whether it can fire.
    pub readiness: Readiness,
    /// Where it points, if it is a turret: see [`Attackers::turret_degrees`](crate::Attackers::turret_degrees).
    pub turret_degrees: Option<f32>,
    /// Its targets in firing order, or those that it would track, each with the rule that chose it.
    pub chosen: Vec<(Id, Rule)>,
    /// Everyone else within twice its range, or named by its orders: nearest first.
    pub rejected: Vec<Considered<Id>>,
}

/// Whether a weapon can fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// It looks for a target in the next tick.
    Ready,
    /// It is cooling down for this much longer.
    Cooling(Duration),
    /// It found nothing, and looks again after this long.
    Rescanning(Duration),
    /// It was told to hold fire.
    HoldingFire,
    /// It tracks or waits for a target that it cannot hit yet.
    OutOfReach,
    /// It is a turret, and points at its target in this long.
    Turning(Duration),
    /// The attacker is disarmed or in a cast that stops its weapons, or the game's `may_fire` said no.
    Gated,
    /// It has started an attack, which lands in this long.
    WindingUp(Duration),
}

/// An entity that a weapon would not attack.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Considered<Id> {
    /// Which entity.
    pub id: Id,
    /// How far away, as the weapon measures. Infinite if it is not in the world.
    pub distance: f32,
    /// The first rule against it.
    pub reason: Rejection,
    /// The config key behind that rule, such as `min_range` or `ranged_margin`, if there is one.
    pub option: Option<&'static str>,
}

/// One source in an [explanation's](crate::Explanation) threat table, and what keeps it from being the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedThreat<Id> {
    /// Whose entry it is.
    pub source: Id,
    /// Its threat now.
    pub threat: f64,
    /// Whether it is the table's target.
    pub is_target: bool,
    /// Whether it is suppressed, or is unavailable or unseen.
    pub standing: Standing,
    /// The key and the value of the margin for where it stands. `None` for the target, and if a taunt,
    /// a fixation or its standing decides instead.
    pub margin: Option<(&'static str, f64)>,
    /// The threat that it must exceed to take over: the target's, times that margin.
    pub needs: Option<f64>,
}

impl<Id> Explanation<Id> {
    /// An explanation with no weapons and nothing from a host. A test can fill in the fields that it needs.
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
    /// A weapon that has chosen and rejected nobody, for a test to fill in.
    pub fn new(slot: WeaponSlot, readiness: Readiness) -> Self {
        let (chosen, rejected) = (Vec::new(), Vec::new());
        Self { slot, name: None, readiness, turret_degrees: None, chosen, rejected }
    }
}

impl<Id> Considered<Id> {
    /// A rejected entity with no key behind the reason, for a test.
    pub fn new(id: Id, distance: f32, reason: Rejection) -> Self {
        Self { id, distance, reason, option: None }
    }
}

impl<Id> ExplainedThreat<Id> {
    /// A line of a threat table, with no margin.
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
