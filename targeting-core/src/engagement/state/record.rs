//! What engagement keeps of one entity, as data.

use alloc::{boxed::Box, collections::BTreeMap};

use derive_where::derive_where;
use selection_core::{EntityState, Point, Zone};
use targeting_support::time::Time;

use super::credit::Credit;
use crate::engagement::event::WatcherState;

use super::packs::PackKey;

/// A zone and a position. The position is kept as bits, so that a record can be hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) zone: Zone,
    pub(crate) bits: [u32; 3],
}

impl Place {
    pub(crate) fn new(zone: Zone, point: Point) -> Self {
        Self { zone, bits: point.map(f32::to_bits) }
    }

    pub(crate) fn of<Id>(state: &EntityState<Id>) -> Self {
        Self::new(state.zone, state.position)
    }

    pub(crate) fn point(self) -> Point {
        self.bits.map(f32::from_bits)
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Fight {
    pub(crate) home: Place,
    /// The point that its leash radius is measured from.
    pub(crate) anchor: Place,
    /// When it last attacked, could have, or was hit.
    pub(crate) active_at: Time,
    /// When it calls for help, if it has yet to.
    pub(crate) calls_at: Option<Time>,
    /// Since when crowd control has stopped its clock for giving up.
    pub(crate) paused_at: Option<Time>,
}

impl Fight {
    /// When it was last active, counted as if the time under crowd control had not passed.
    pub(crate) fn last_active(&self, now: Time) -> Time {
        let paused_for =
            self.paused_at.map_or(0, |since| now.saturating_sub(since.max(self.active_at)));
        self.active_at.saturating_add(paused_for)
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Phase {
    Idle,
    Fighting(Fight),
    Returning {
        home: Place,
    },
    /// A player has taken it over. It counts as no watcher until it is released.
    Charmed {
        home: Place,
    },
}

impl Phase {
    pub(crate) fn state(&self) -> WatcherState {
        match self {
            Self::Idle | Self::Charmed { .. } => WatcherState::Idle,
            Self::Fighting(_) => WatcherState::Fighting,
            Self::Returning { .. } => WatcherState::Returning,
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Watcher {
    /// Its profile's number.
    pub(crate) profile: usize,
    pub(crate) phase: Phase,
    /// The home that the game has set.
    pub(crate) fixed_home: Option<Place>,
    /// The home that it last came back to.
    pub(crate) last_home: Option<Place>,
    pub(crate) pack: Option<PackKey>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Combat {
    #[default]
    Out,
    /// A threat entry holds it in combat.
    In {
        /// When it entered combat, unless it was still lingering then.
        entered_at: Option<Time>,
    },
    LingersUntil(Time),
}

impl Combat {
    pub(crate) fn is_held(self) -> bool {
        matches!(self, Self::In { .. })
    }
}

/// Which checks go first over budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Urgency {
    /// Players, what they own, and whoever fights or returns.
    High,
    /// An NPC that has moved, or has an enemy near.
    Low,
}

/// What happens at a set time, whatever the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    Call,
    LingerEnds,
}

#[derive(Clone, Debug, Hash)]
#[derive_where(Default)]
pub(crate) struct Record<Id> {
    pub(crate) watcher: Option<Watcher>,
    pub(crate) combat: Combat,
    pub(crate) next_check: Option<(Urgency, Time)>,
    /// Whether its table has entries, as last reported.
    pub(crate) has_table: bool,
    /// Of the fight that it is in, or died in. It is boxed, as most entities are in none.
    pub(crate) credit: Option<Box<Credit<Id>>>,
    /// When it last dealt with each source of its table that would leave after a time.
    pub(crate) contacts: BTreeMap<Id, Time>,
}

impl<Id> Record<Id> {
    /// Whether it holds nothing, and so need not be kept.
    pub(crate) fn is_blank(&self) -> bool {
        let Self { watcher, combat, next_check, has_table, credit, contacts } = self;
        watcher.is_none()
            && *combat == Combat::Out
            && next_check.is_none()
            && !has_table
            && credit.is_none()
            && contacts.is_empty()
    }

    /// `None` unless it counts as a watcher, which a charmed one does not.
    #[inline]
    pub(crate) fn uncharmed(&self) -> Option<&Watcher> {
        self.watcher.as_ref().filter(|watcher| !matches!(watcher.phase, Phase::Charmed { .. }))
    }

    pub(crate) fn state(&self) -> Option<WatcherState> {
        self.uncharmed().map(|watcher| watcher.phase.state())
    }

    pub(crate) fn fight_mut(&mut self) -> Option<&mut Fight> {
        match &mut self.watcher.as_mut()?.phase {
            Phase::Fighting(fight) => Some(fight),
            _ => None,
        }
    }

    pub(crate) fn timers(&self) -> [Option<(Time, Timer)>; 2] {
        let call = match self.watcher.as_ref().map(|watcher| watcher.phase) {
            Some(Phase::Fighting(fight)) => fight.calls_at.map(|at| (at, Timer::Call)),
            _ => None,
        };
        match self.combat {
            Combat::LingersUntil(at) => [call, Some((at, Timer::LingerEnds))],
            _ => [call, None],
        }
    }
}
