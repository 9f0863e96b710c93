//! A reverse index: for each entity, the others that refer to it.

use alloc::{boxed::Box, vec::Vec};

use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::{
    hinted_map::{HintedMap, NO_SLOT, Slot},
    id::EntityId,
};

/// Up to this many, scanning a list is quicker than hashing.
const FEW: usize = 32;

#[derive(Debug)]
enum Set<Id> {
    Few(SmallVec<[Id; 4]>),
    Many(Box<HashSet<Id>>),
}

impl<Id: Clone> Clone for Set<Id> {
    fn clone(&self) -> Self {
        match self {
            Self::Few(few) => Self::Few(few.clone()),
            Self::Many(many) => Self::Many(many.clone()),
        }
    }

    /// Unlike a derived one, it reuses the old memory.
    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Few(old), Self::Few(new)) => old.clone_from(new),
            (Self::Many(old), Self::Many(new)) => old.clone_from(new),
            (old, new) => *old = new.clone(),
        }
    }
}

/// selection-core has the like of this, but this crate depends on no sibling.
#[derive(Debug)]
pub(crate) struct Referrers<Id> {
    sets: HintedMap<Id, Set<Id>>,
    /// Each referrer with the entity that it has begun or ceased to refer to, if anyone wants to know.
    pub(crate) journal: Option<Vec<(Id, Id)>>,
}

crate::copying::clone_reusing!(Referrers<Id> { sets, journal });

impl<Id: EntityId> Referrers<Id> {
    pub(crate) fn new() -> Self {
        Self { sets: HintedMap::default(), journal: None }
    }

    /// The referrer must not be listed already.
    pub(crate) fn insert(&mut self, entity: Id, slot: Slot, referrer: Id) {
        self.journal.iter_mut().for_each(|journal| journal.push((referrer, entity)));
        let set = self.sets.get_or_insert_with(entity, slot, || Set::Few(SmallVec::new()));
        match set {
            Set::Few(few) if few.len() < FEW => few.push(referrer),
            Set::Few(few) => *set = Set::Many(Box::new(few.drain(..).chain([referrer]).collect())),
            Set::Many(many) => _ = many.insert(referrer),
        }
    }

    pub(crate) fn remove(&mut self, entity: Id, hint: Slot, referrer: Id) {
        self.journal.iter_mut().for_each(|journal| journal.push((referrer, entity)));
        let Some(set) = self.sets.get_mut(entity, hint) else { return };
        let is_empty = match set {
            Set::Few(few) => {
                few.retain(|other| *other != referrer);
                few.is_empty()
            }
            Set::Many(many) => many.remove(&referrer) && many.is_empty(),
        };
        if is_empty {
            self.sets.remove(entity);
        }
    }

    #[inline]
    pub(crate) fn memory_at(&self, hint: Slot) -> Option<&impl Sized> {
        self.sets.memory_at(hint)
    }

    pub(crate) fn pack(&mut self, slot_of: impl Fn(Id) -> Slot) {
        self.journal.iter_mut().for_each(Vec::shrink_to_fit);
        self.sets.pack(slot_of, |set| match set {
            Set::Few(few) => few.shrink_to_fit(),
            Set::Many(many) => many.shrink_to_fit(),
        });
    }

    pub(crate) fn any(&self, entity: Id, test: impl Fn(&Id) -> bool) -> bool {
        match self.sets.get(entity, NO_SLOT) {
            Some(Set::Few(few)) => few.iter().any(test),
            Some(Set::Many(many)) => many.iter().any(test),
            None => false,
        }
    }

    /// In id order, so that the hash order reaches no result.
    pub(crate) fn of(&self, entity: Id) -> Vec<Id> {
        let mut referrers = Vec::new();
        self.list(entity, &mut referrers);
        referrers
    }

    /// Like [`of`](Self::of), into an empty list.
    pub(crate) fn list(&self, entity: Id, referrers: &mut Vec<Id>) {
        match self.sets.get(entity, NO_SLOT) {
            Some(Set::Few(few)) => referrers.extend_from_slice(few),
            Some(Set::Many(many)) => referrers.extend(many.iter()),
            None => {}
        }
        referrers.sort_unstable();
    }
}
