//! The reverse index of the tables: from each source to the holders that have it.

use alloc::{collections::BTreeSet, vec::Vec};

use derive_where::derive_where;
use targeting_support::{
    clone_reusing,
    collections::{Referrers, Slot},
};

use crate::{id::EntityId, journal::Journal};

#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Holders<Id> {
    by_source: Referrers<Id, Id>,
    pub(crate) journal: Journal<Id>,
    /// The pairs of holder and source whose entry was added before the hostility hook could say
    /// whether they are friends.
    pub(crate) unconfirmed: BTreeSet<(Id, Id)>,
}

clone_reusing!(Holders<Id> { by_source, journal, unconfirmed });

impl<Id: EntityId> Holders<Id> {
    /// The holder must not be listed for the source already.
    pub(crate) fn insert(&mut self, source: Id, slot: Slot, holder: Id) {
        self.journal.note_entry(holder, source);
        self.by_source.insert(source, slot, holder);
    }

    pub(crate) fn remove(&mut self, source: Id, hint: Slot, holder: Id) {
        self.journal.note_exit(holder, source);
        if !self.unconfirmed.is_empty() {
            self.unconfirmed.remove(&(holder, source));
        }
        if self.by_source.remove(source, hint, holder) {
            self.by_source.clear(source);
        }
    }

    /// The source's holders, in no fixed order. The entry of some may have decayed away.
    pub(crate) fn iter(&self, source: Id) -> impl Iterator<Item = Id> {
        self.by_source.iter(source)
    }

    /// The same in id order, so that no hash order reaches a result.
    pub(crate) fn sorted(&self, source: Id) -> Vec<Id> {
        let mut holders: Vec<Id> = self.iter(source).collect();
        holders.sort_unstable();
        holders
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.by_source.prefetch(slot);
    }

    pub(crate) fn shrink_to_fit(&mut self, slot_of: impl Fn(Id) -> Slot) {
        self.journal.shrink_to_fit();
        self.by_source.pack(slot_of);
    }
}
