//! A map that borrows the slots of a host's world, so that a look-up with a hint hashes nothing.
//!
//! selection-core has the like of this, but this crate depends on no sibling.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::HashMap;

/// An entity's place in a host's world.
pub(crate) type Slot = u32;

pub(crate) const NO_SLOT: Slot = Slot::MAX;

/// The array grows to at most this many places for each value, so that the first fight in a large
/// world does not pay for all of it.
const MAX_SPARSENESS: usize = 16;

/// A value lies at its id's slot once a caller has named that, and until then it is hashed. A wrong
/// hint costs time, and never changes an answer.
#[derive(Debug)]
pub(crate) struct HintedMap<Id, V> {
    slotted: Vec<Option<(Id, V)>>,
    /// Where each of those is, for callers with no hint.
    slots: HashMap<Id, Slot>,
    loose: HashMap<Id, V>,
}

impl<Id: Clone, V: Clone> Clone for HintedMap<Id, V> {
    fn clone(&self) -> Self {
        Self { slotted: self.slotted.clone(), slots: self.slots.clone(), loose: self.loose.clone() }
    }

    /// A tuple's `clone_from` would throw its value's memory away.
    fn clone_from(&mut self, source: &Self) {
        self.slotted.resize_with(source.slotted.len(), || None);
        for pair in self.slotted.iter_mut().zip(&source.slotted) {
            match pair {
                (Some((id, value)), Some((new_id, new_value))) => {
                    id.clone_from(new_id);
                    value.clone_from(new_value);
                }
                (old, new) => old.clone_from(new),
            }
        }
        self.slots.clone_from(&source.slots);
        self.loose.clone_from(&source.loose);
    }
}

impl<Id, V> Default for HintedMap<Id, V> {
    fn default() -> Self {
        Self { slotted: Vec::new(), slots: HashMap::new(), loose: HashMap::new() }
    }
}

impl<Id: Copy + Eq + Hash, V> HintedMap<Id, V> {
    #[inline]
    pub(crate) fn get(&self, id: Id, hint: Slot) -> Option<&V> {
        match self.slotted.get(hint as usize) {
            Some(Some((held, value))) if *held == id => Some(value),
            _ if self.len() == 0 => None,
            _ => self.get_by_hash(id),
        }
    }

    #[inline(never)] // So that a right hint costs its caller only the check.
    fn get_by_hash(&self, id: Id) -> Option<&V> {
        match self.slots.get(&id) {
            Some(&slot) => self.slotted[slot as usize].as_ref().map(|(_, value)| value),
            None => self.loose.get(&id),
        }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: Id, hint: Slot) -> Option<&mut V> {
        match self.slot(id, hint) {
            Some(slot) => self.slotted[slot].as_mut().map(|(_, value)| value),
            None => self.loose.get_mut(&id),
        }
    }

    /// `slot` is the id's real one, or [`NO_SLOT`].
    #[inline]
    pub(crate) fn get_or_insert_with(
        &mut self,
        id: Id,
        slot: Slot,
        new: impl FnOnce() -> V,
    ) -> &mut V {
        let at = if self.can_place_at(slot) { Some(slot as usize) } else { self.slot(id, NO_SLOT) };
        let Some(at) = at else { return self.loose.entry(id).or_insert_with(new) };
        if !self.holds(at, id) {
            let value = self.remove(id).unwrap_or_else(new);
            self.place(id, at, value);
        }
        &mut self.slotted[at].as_mut().expect("it was just placed").1
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<V> {
        match self.slots.remove(&id) {
            Some(slot) => self.slotted[slot as usize].take().map(|(_, value)| value),
            None => self.loose.remove(&id),
        }
    }

    /// Moves the values to their ids' new slots, with no spare memory, and lets `shrink` see each.
    pub(crate) fn pack(&mut self, slot_of: impl Fn(Id) -> Slot, mut shrink: impl FnMut(&mut V)) {
        self.loose.values_mut().for_each(&mut shrink);
        self.loose.shrink_to_fit();
        self.slots = HashMap::new();
        for (id, mut value) in core::mem::take(&mut self.slotted).into_iter().flatten() {
            shrink(&mut value);
            self.get_or_insert_with(id, slot_of(id), || value);
        }
        self.slotted.shrink_to_fit();
    }

    /// The memory that a look-up with this hint reads first.
    #[inline]
    pub(crate) fn memory_at(&self, hint: Slot) -> Option<&impl Sized> {
        self.slotted.get(hint as usize)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.slots.len() + self.loose.len()
    }

    /// In no fixed order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &V)> {
        let slotted = self.slots.values().flat_map(|&slot| &self.slotted[slot as usize]);
        slotted
            .map(|(id, value)| (*id, value))
            .chain(self.loose.iter().map(|(id, value)| (*id, value)))
    }

    #[inline]
    fn can_place_at(&self, slot: Slot) -> bool {
        let count = self.slots.len() + self.loose.len();
        (slot as usize) < self.slotted.len()
            || (slot != NO_SLOT && slot as usize / MAX_SPARSENESS <= count)
    }

    #[inline]
    fn holds(&self, at: usize, id: Id) -> bool {
        matches!(self.slotted.get(at), Some(Some((held, _))) if *held == id)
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
        if at >= self.slotted.len() {
            self.slotted.resize_with(at + 1, || None);
        }
        if let Some((earlier, value)) = self.slotted[at].replace((id, value)) {
            self.slots.remove(&earlier);
            self.loose.insert(earlier, value);
        }
        self.slots.insert(id, at as Slot);
    }
}
