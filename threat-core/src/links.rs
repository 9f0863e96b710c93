//! A reverse index: for each entity, the others that refer to it.

use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet, hash_map::Entry};

use crate::id::EntityId;

#[derive(Clone, Debug)]
pub(crate) struct Referrers<Id>(HashMap<Id, HashSet<Id>>);

impl<Id: EntityId> Referrers<Id> {
    pub(crate) fn new() -> Self {
        Self(HashMap::new())
    }

    pub(crate) fn insert(&mut self, entity: Id, referrer: Id) {
        self.0.entry(entity).or_default().insert(referrer);
    }

    pub(crate) fn remove(&mut self, entity: Id, referrer: Id) {
        if let Entry::Occupied(mut referrers) = self.0.entry(entity) {
            referrers.get_mut().remove(&referrer);
            if referrers.get().is_empty() {
                referrers.remove();
            }
        }
    }

    /// In id order, so that the hash order reaches no result.
    pub(crate) fn of(&self, entity: Id) -> Vec<Id> {
        let mut referrers: Vec<Id> = self.0.get(&entity).into_iter().flatten().copied().collect();
        referrers.sort_unstable();
        referrers
    }
}
