//! A map whose values lie side by side, each in a numbered slot that it keeps.

use core::{
    hash::BuildHasher,
    ops::{Index, IndexMut},
};

use hashbrown::{DefaultHashBuilder, HashTable};
use slab::Slab;

use crate::id::EntityId;

/// Unlike `indexmap` it stores no hashes, has 32-bit slots, and moves no value when another is removed.
#[derive(Clone, Debug)]
pub struct DenseMap<Id, V> {
    items: Slab<(Id, V)>,
    slots: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<Id, V> Default for DenseMap<Id, V> {
    fn default() -> Self {
        Self { items: Slab::new(), slots: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }
}

impl<Id: EntityId, V> DenseMap<Id, V> {
    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// Every slot is below this.
    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = &(Id, V)> {
        self.items.iter().map(|(_, item)| item)
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&V> {
        self.slot(id).map(|slot| &self[slot])
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut V> {
        self.slot(id).map(|slot| &mut self[slot])
    }

    #[inline]
    pub fn slot(&self, id: Id) -> Option<u32> {
        let holds = |&slot: &u32| self.items.get(slot as usize).is_some_and(|item| item.0 == id);
        self.slots.find(self.hasher.hash_one(id), holds).copied()
    }

    /// The id's value, if it is in that slot.
    #[inline]
    pub fn in_slot(&mut self, slot: u32, id: Id) -> Option<&mut V> {
        self.items.get_mut(slot as usize).filter(|item| item.0 == id).map(|item| &mut item.1)
    }

    /// Returns the value's slot. A new one takes the slot that was freed last.
    pub fn insert(&mut self, id: Id, value: V) -> u32 {
        if let Some(slot) = self.slot(id) {
            self[slot] = value;
            return slot;
        }
        let Self { items, slots, hasher } = self;
        if items.len() == items.capacity() {
            // Doubling would leave up to half unused.
            items.reserve_exact(items.len() / 8 + 1);
        }
        let slot = items.insert((id, value)) as u32;
        slots.insert_unique(hasher.hash_one(id), slot, |&slot| {
            hasher.hash_one(items[slot as usize].0)
        });
        slot
    }

    pub fn remove(&mut self, id: Id) -> Option<V> {
        let Self { items, slots, hasher } = self;
        let entry = slots.find_entry(hasher.hash_one(id), |&slot| items[slot as usize].0 == id);
        Some(items.remove(entry.ok()?.remove().0 as usize).1)
    }
}

impl<Id, V> Index<u32> for DenseMap<Id, V> {
    type Output = V;

    #[inline]
    fn index(&self, slot: u32) -> &V {
        &self.items[slot as usize].1
    }
}

impl<Id, V> IndexMut<u32> for DenseMap<Id, V> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut V {
        &mut self.items[slot as usize].1
    }
}
