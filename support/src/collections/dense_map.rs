//! A map that stores its values in one array.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use derive_where::derive_where;

use super::{
    Key,
    slots::{Slot, Slots, put_at_slot},
};

/// A map in which each value keeps a numbered slot, so that it can be reached again without hashing.
#[derive(Debug)]
#[derive_where(Default)]
pub struct DenseMap<Id, V> {
    slots: Slots<Id>,
    values: Vec<Option<V>>,
}

crate::clone_reusing!(DenseMap<Id, V> { slots, values });

impl<Id: Key, V> DenseMap<Id, V> {
    /// The ids and their slots.
    #[inline]
    pub fn slots(&self) -> &Slots<Id> {
        &self.slots
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &V)> {
        self.slots.iter().map(|(slot, id)| (id, &self[slot]))
    }

    /// The id's value.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&V> {
        self.at(self.slots.find(id)?)
    }

    /// The id's value, to change.
    pub fn get_mut(&mut self, id: Id) -> Option<&mut V> {
        self.at_mut(self.slots.find(id)?)
    }

    /// Whatever is in the slot now.
    #[inline]
    pub fn at(&self, slot: Slot) -> Option<&V> {
        self.values.get(slot as usize)?.as_ref()
    }

    /// Whatever is in the slot now, to change.
    #[inline]
    pub fn at_mut(&mut self, slot: Slot) -> Option<&mut V> {
        self.values.get_mut(slot as usize)?.as_mut()
    }

    /// The memory of a slot, to prefetch.
    #[inline]
    pub fn address_of(&self, slot: Slot) -> Option<&impl Sized> {
        self.values.get(slot as usize)
    }

    /// The id's slot. A new id gets `value`.
    pub fn slot_or_insert_with(&mut self, id: Id, value: impl FnOnce() -> V) -> Slot {
        self.slots.find(id).unwrap_or_else(|| {
            let slot = self.slots.insert(id);
            put_at_slot(&mut self.values, slot, Some(value()));
            slot
        })
    }

    /// Takes the id's value out.
    pub fn remove(&mut self, id: Id) -> Option<V> {
        self.values[self.slots.remove(id)? as usize].take()
    }

    /// Closes the gaps, as [`Slots::packed`] does, and so changes the slots.
    pub fn pack(&mut self) {
        self.slots = self.slots.packed();
        self.values.retain(Option::is_some);
        self.values.shrink_to_fit();
    }
}

impl<Id: Key, V> Index<Slot> for DenseMap<Id, V> {
    type Output = V;

    #[inline]
    fn index(&self, slot: Slot) -> &V {
        self.at(slot).expect("the slot is taken")
    }
}

impl<Id: Key, V> IndexMut<Slot> for DenseMap<Id, V> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut V {
        self.at_mut(slot).expect("the slot is taken")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_moves_each_value_with_its_id() {
        let mut map = DenseMap::default();
        for (id, value) in [('a', 1), ('b', 2), ('c', 3)] {
            map.slot_or_insert_with(id, || value);
        }
        assert_eq!((map.remove('a'), map.at(0)), (Some(1), None));
        map.pack();
        assert_eq!((map.at(0), map.get('c')), (Some(&2), Some(&3)));
    }
}
