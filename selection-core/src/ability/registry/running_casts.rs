//! The casts that are under way, found by source, by target or by when they end.

use alloc::collections::BTreeSet;

use derive_where::derive_where;
use hashbrown::HashMap;
use targeting_support::{collections::Links, time::Time};

use crate::{ability::intent::Intent, id::EntityId};

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct RunningCast<Id> {
    pub(crate) intent: Intent<Id>,
    pub(crate) ends_at: Time,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct RunningCasts<Id> {
    by_source: HashMap<Id, RunningCast<Id>>,
    /// Each cast's end and source, which is the order in which they finish.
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

    /// In the order in which they finish.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &RunningCast<Id>> {
        self.schedule.iter().map(|(_, source)| &self.by_source[source])
    }

    pub(crate) fn insert(&mut self, cast: RunningCast<Id>) {
        let Intent { source, target, .. } = cast.intent;
        let replaced = self.by_source.insert(source, cast);
        debug_assert!(replaced.is_none(), "a source has one cast at a time");
        self.schedule.insert((cast.ends_at, source));
        if let Some(target) = target {
            self.aimed_at.insert(target, source);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.by_source.shrink_to_fit();
    }

    pub(crate) fn remove(&mut self, source: Id) -> Option<Intent<Id>> {
        let RunningCast { intent, ends_at } = self.by_source.remove(&source)?;
        self.schedule.remove(&(ends_at, source));
        if let Some(target) = intent.target {
            self.aimed_at.remove(target, source);
        }
        Some(intent)
    }
}
