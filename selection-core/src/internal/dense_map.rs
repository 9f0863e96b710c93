//! A map whose values lie side by side, and which learns the order of bulk updates.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::id::EntityId;

/// Unlike `indexmap` it stores no hashes and has 32-bit slots, which halves its overhead.
#[derive(Clone, Debug)]
pub struct DenseMap<Id, V> {
    items: Vec<(Id, V)>,
    slots: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The slot of each id in the last bulk update.
    batch: Vec<u32>,
}

impl<Id, V> Default for DenseMap<Id, V> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            slots: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            batch: Vec::new(),
        }
    }
}

impl<Id: EntityId, V> DenseMap<Id, V> {
    #[inline]
    pub fn items(&self) -> &[(Id, V)] {
        &self.items
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&V> {
        self.slot(id).map(|slot| &self.items[slot as usize].1)
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut V> {
        self.slot(id).map(|slot| &mut self.items[slot as usize].1)
    }

    pub fn insert(&mut self, id: Id, value: V) {
        if let Some(old) = self.get_mut(id) {
            *old = value;
            return;
        }
        let Self { items, slots, hasher, .. } = self;
        let rehash = |&slot: &u32| hasher.hash_one(items[slot as usize].0);
        slots.insert_unique(hasher.hash_one(id), items.len() as u32, rehash);
        push_frugally(items, (id, value));
    }

    pub fn remove(&mut self, id: Id) -> Option<V> {
        let Self { items, slots, hasher, .. } = self;
        let entry = slots.find_entry(hasher.hash_one(id), |&slot| items[slot as usize].0 == id);
        let (slot, _) = entry.ok()?.remove();
        let (_, value) = items.swap_remove(slot as usize);
        if let Some(&(moved, _)) = items.get(slot as usize)
            && let Some(old) =
                slots.find_mut(hasher.hash_one(moved), |&old| old as usize == items.len())
        {
            *old = slot;
        }
        Some(value)
    }

    /// Finds the ids of a bulk update for [`batched`](Self::batched), or returns one that is missing.
    ///
    /// A game lists its movers in much the same order every tick, so an id is usually where the last
    /// batch found it, and is not hashed.
    #[inline]
    pub fn find_batch(&mut self, ids: impl ExactSizeIterator<Item = Id>) -> Result<(), Id> {
        self.batch.resize(ids.len(), 0);
        for (nth, id) in ids.enumerate() {
            if self.items.get(self.batch[nth] as usize).is_none_or(|item| item.0 != id) {
                self.batch[nth] = self.slot(id).ok_or(id)?;
            }
        }
        Ok(())
    }

    /// The value of the batch's `nth` id. Nothing may be removed since the batch was found.
    #[inline]
    pub fn batched(&mut self, nth: usize) -> &mut V {
        &mut self.items[self.batch[nth] as usize].1
    }

    #[inline]
    fn slot(&self, id: Id) -> Option<u32> {
        self.slots
            .find(self.hasher.hash_one(id), |&slot| self.items[slot as usize].0 == id)
            .copied()
    }
}

/// Pushes, growing by an eighth where `Vec` would double.
pub fn push_frugally<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 8 + 1);
    }
    items.push(item);
}
