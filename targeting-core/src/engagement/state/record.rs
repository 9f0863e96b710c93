//! What engagement keeps of one entity, as data.

use alloc::boxed::Box;

use derive_where::derive_where;
use selection_core::{EntityState, Point, Zone};
use targeting_support::time::Time;

use crate::engagement::event::WatcherState;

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
    /// Where its leash is tied.
    pub(crate) anchor: Place,
    /// When it last attacked, could have, or was hit.
    pub(crate) active_at: Time,
    /// When it calls for help, if it has yet to.
    pub(crate) calls_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Phase {
    Idle,
    Fighting(Fight),
    Returning { home: Place },
}

impl Phase {
    pub(crate) fn state(&self) -> WatcherState {
        match self {
            Self::Idle => WatcherState::Idle,
            Self::Fighting(_) => WatcherState::Fighting,
            Self::Returning { .. } => WatcherState::Returning,
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Watcher<Id> {
    /// Its profile's number.
    pub(crate) profile: usize,
    pub(crate) phase: Phase,
    /// The home that the game has set.
    pub(crate) fixed_home: Option<Place>,
    /// The lowest id in its pack.
    pub(crate) pack: Option<Id>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Combat {
    #[default]
    Out,
    /// It has a table, or is in one.
    In,
    LingersUntil(Time),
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
    pub(crate) watcher: Option<Watcher<Id>>,
    pub(crate) combat: Combat,
    pub(crate) next_check: Option<(Urgency, Time)>,
    /// Whether its table has entries, as last reported.
    pub(crate) has_table: bool,
    /// Who opened the fight that it is in, or died in.
    pub(crate) opener: Option<Id>,
    /// Who hit it first in that fight.
    pub(crate) first_hitter: Option<Id>,
    /// The table that it died with. Threat is kept as bits.
    pub(crate) last_table: Option<Box<[(Id, u64)]>>,
}

impl<Id> Record<Id> {
    /// Whether it holds nothing, and so need not be kept.
    pub(crate) fn is_blank(&self) -> bool {
        let has_credit = self.has_table
            || self.opener.is_some()
            || self.first_hitter.is_some()
            || self.last_table.is_some();
        self.watcher.is_none()
            && self.combat == Combat::Out
            && self.next_check.is_none()
            && !has_credit
    }

    pub(crate) fn is_returning(&self) -> bool {
        matches!(self.watcher, Some(Watcher { phase: Phase::Returning { .. }, .. }))
    }

    pub(crate) fn forget_credit(&mut self) {
        (self.opener, self.first_hitter, self.last_table) = (None, None, None);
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

    /// Those that its kill credit names.
    pub(crate) fn credited(&self) -> impl Iterator<Item = Id>
    where
        Id: Copy,
    {
        let sources = self.last_table.iter().flatten().map(|&(source, _)| source);
        self.opener.into_iter().chain(self.first_hitter).chain(sources)
    }
}
