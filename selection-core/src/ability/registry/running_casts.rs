//! The casts that are under way, found by source, by target or by when they end.

use alloc::collections::BTreeSet;

use derive_where::derive_where;
use hashbrown::HashMap;
use targeting_support::{collections::Links, time::Time};

use crate::{ability::intent::Intent, id::EntityId};

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct RunningCast<Id> {
    pub(crate) intent: Intent<Id>,
    /// When its present step ends.
    pub(crate) ends_at: Time,
    pub(crate) step: Step,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Step {
    Casting {
        paid: bool,
    },
    /// Its ticks are counted back from its end, so the last is always there.
    Channelling {
        ticks_left: u32,
        interval: Time,
    },
}

impl<Id> RunningCast<Id> {
    /// When its cast time is up, or its channel next ticks.
    pub(crate) fn due_at(&self) -> Time {
        match self.step {
            Step::Casting { .. } => self.ends_at,
            Step::Channelling { ticks_left, interval } => {
                self.ends_at.saturating_sub(interval.saturating_mul((ticks_left - 1).into()))
            }
        }
    }

    /// A channel's remaining ticks are stretched or squeezed to fit.
    pub(crate) fn move_end(&mut self, now: Time, ends_at: Time) {
        if let Step::Channelling { interval, .. } = &mut self.step {
            let [old, new] =
                [self.ends_at, ends_at].map(|end| i128::from(end.saturating_sub(now)).max(1));
            *interval = (i128::from(*interval) * new / old).try_into().unwrap_or(Time::MAX);
        }
        self.ends_at = ends_at;
    }
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct RunningCasts<Id> {
    by_source: HashMap<Id, RunningCast<Id>>,
    /// When each cast is next due, and its source.
    schedule: BTreeSet<(Time, Id)>,
    /// From each target to the sources that cast on it.
    aimed_at: Links<Id>,
}

impl<Id: EntityId> RunningCasts<Id> {
    pub(crate) fn of(&self, source: Id) -> Option<&RunningCast<Id>> {
        self.by_source.get(&source)
    }

    /// The sources that cast on the target, in id order.
    pub(crate) fn aimed_at(&self, target: Id) -> impl Iterator<Item = Id> + '_ {
        self.aimed_at.of(target)
    }

    /// In the order in which they are due.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &RunningCast<Id>> {
        self.schedule.iter().map(|(_, source)| &self.by_source[source])
    }

    pub(crate) fn insert(&mut self, cast: RunningCast<Id>) {
        let Intent { source, target, .. } = cast.intent;
        let replaced = self.by_source.insert(source, cast);
        debug_assert!(replaced.is_none(), "a source has one cast at a time");
        self.schedule.insert((cast.due_at(), source));
        if let Some(target) = target {
            self.aimed_at.insert(target, source);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.by_source.shrink_to_fit();
    }

    pub(crate) fn remove(&mut self, source: Id) -> Option<RunningCast<Id>> {
        let cast = self.by_source.remove(&source)?;
        self.schedule.remove(&(cast.due_at(), source));
        if let Some(target) = cast.intent.target {
            self.aimed_at.remove(target, source);
        }
        Some(cast)
    }
}
