//! A map that is indexed by the slots of a host's world, so that a look-up with a hint hashes nothing.

use alloc::vec::Vec;

use derive_where::derive_where;
use hashbrown::HashMap;

use super::{
    Key,
    slots::{NO_SLOT, Slot},
};

/// The array grows to at most this many places for each value, so that the first fight in a large
/// world does not pay for all of it.
const MAX_SPARSENESS: usize = 16;

/// A map whose values live in an array, at their id's world slot, once a caller has given that slot.
/// The others live in a hash map. A wrong hint costs a hash, and never changes an answer.
#[derive(Debug)]
#[derive_where(Default)]
pub struct HintedMap<Id, V> {
    by_slot: Vec<Option<(Id, V)>>,
    /// The slot of each value in `by_slot`, for callers with no hint.
    slots: HashMap<Id, Slot>,
    by_id: HashMap<Id, V>,
}

impl<Id: Clone, V: Clone> Clone for HintedMap<Id, V> {
    fn clone(&self) -> Self {
        Self { by_slot: self.by_slot.clone(), slots: self.slots.clone(), by_id: self.by_id.clone() }
    }

    /// A tuple's `clone_from` would throw its value's memory away.
    fn clone_from(&mut self, source: &Self) {
        self.by_slot.resize_with(source.by_slot.len(), || None);
        for pair in self.by_slot.iter_mut().zip(&source.by_slot) {
            match pair {
                (Some((id, value)), Some((new_id, new_value))) => {
                    id.clone_from(new_id);
                    value.clone_from(new_value);
                }
                (old, new) => old.clone_from(new),
            }
        }
        self.slots.clone_from(&source.slots);
        self.by_id.clone_from(&source.by_id);
    }
}

impl<Id: Key, V> HintedMap<Id, V> {
    /// The id's value.
    #[inline]
    pub fn get(&self, id: Id, hint: Slot) -> Option<&V> {
        match self.by_slot.get(hint as usize) {
            Some(Some((held, value))) if *held == id => Some(value),
            _ if self.is_empty() => None,
            _ => self.get_by_hash(id),
        }
    }

    #[inline(never)] // So that a right hint costs its caller only the check.
    fn get_by_hash(&self, id: Id) -> Option<&V> {
        match self.slots.get(&id) {
            Some(&slot) => self.by_slot[slot as usize].as_ref().map(|(_, value)| value),
            None => self.by_id.get(&id),
        }
    }

    /// The id's value, to change.
    #[inline]
    pub fn get_mut(&mut self, id: Id, hint: Slot) -> Option<&mut V> {
        match self.slot(id, hint) {
            Some(slot) => self.by_slot[slot].as_mut().map(|(_, value)| value),
            None => self.by_id.get_mut(&id),
        }
    }

    /// The id's value, which is made if need be. `slot` is the id's real one, or [`NO_SLOT`].
    #[inline]
    pub fn get_or_insert_with(&mut self, id: Id, slot: Slot, new: impl FnOnce() -> V) -> &mut V {
        let at = if self.can_place_at(slot) { Some(slot as usize) } else { self.slot(id, NO_SLOT) };
        let Some(at) = at else { return self.by_id.entry(id).or_insert_with(new) };
        if !self.holds(at, id) {
            let value = self.remove(id).unwrap_or_else(new);
            self.place(id, at, value);
        }
        &mut self.by_slot[at].as_mut().expect("it was just placed").1
    }

    /// Takes the id's value out.
    pub fn remove(&mut self, id: Id) -> Option<V> {
        match self.slots.remove(&id) {
            Some(slot) => self.by_slot[slot as usize].take().map(|(_, value)| value),
            None => self.by_id.remove(&id),
        }
    }

    /// Moves the values to their ids' new slots, with no spare memory, and lets `shrink` see each.
    pub fn pack(&mut self, slot_of: impl Fn(Id) -> Slot, mut shrink: impl FnMut(&mut V)) {
        self.by_id.values_mut().for_each(&mut shrink);
        self.by_id.shrink_to_fit();
        self.slots = HashMap::new();
        for (id, mut value) in core::mem::take(&mut self.by_slot).into_iter().flatten() {
            shrink(&mut value);
            self.get_or_insert_with(id, slot_of(id), || value);
        }
        self.by_slot.shrink_to_fit();
    }

    /// The memory that a look-up with this hint reads first, to prefetch.
    #[inline]
    pub fn address_of(&self, hint: Slot) -> Option<&impl Sized> {
        self.by_slot.get(hint as usize)
    }

    /// Whether it holds no value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many values it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len() + self.by_id.len()
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &V)> {
        let by_slot = self.slots.values().flat_map(|&slot| &self.by_slot[slot as usize]);
        by_slot
            .map(|(id, value)| (*id, value))
            .chain(self.by_id.iter().map(|(id, value)| (*id, value)))
    }

    #[inline]
    fn can_place_at(&self, slot: Slot) -> bool {
        (slot as usize) < self.by_slot.len()
            || (slot != NO_SLOT && slot as usize / MAX_SPARSENESS <= self.len())
    }

    #[inline]
    fn holds(&self, at: usize, id: Id) -> bool {
        matches!(self.by_slot.get(at), Some(Some((held, _))) if *held == id)
    }

    #[inline]
    fn slot(&self, id: Id, hint: Slot) -> Option<usize> {
        if self.holds(hint as usize, id) {
            return Some(hint as usize);
        }
        self.slots.get(&id).map(|&slot| slot as usize)
    }

    #[cold]
    fn place(&mut self, id: Id, at: usize, value: V) {
        if at >= self.by_slot.len() {
            self.by_slot.resize_with(at + 1, || None);
        }
        if let Some((earlier, value)) = self.by_slot[at].replace((id, value)) {
            self.slots.remove(&earlier);
            self.by_id.insert(earlier, value);
        }
        self.slots.insert(id, at as Slot);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_under_any_hint_even_after_its_slot_is_taken() {
        let mut map = HintedMap::default();
        map.get_or_insert_with('a', 3, || 1);
        map.get_or_insert_with('b', 3, || 2);
        for hint in [0, 3, NO_SLOT] {
            assert_eq!((map.get('a', hint), map.get('b', hint)), (Some(&1), Some(&2)));
        }
    }

    #[test]
    fn a_far_slot_does_not_grow_the_array() {
        let mut map = HintedMap::default();
        map.get_or_insert_with('a', 1_000_000, || 1);
        assert_eq!((map.by_slot.len(), map.get('a', 1_000_000)), (0, Some(&1)));
    }
}
