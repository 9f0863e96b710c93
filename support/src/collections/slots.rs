//! Small numbers that stand for ids, so that records can live in arrays and an id is hashed only once.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use derive_where::derive_where;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::Key;

/// An id's index into the arrays that go with a [`Slots`]. The id keeps it until it is removed.
///
/// One that was remembered is only a hint, since another id may have taken it over.
pub type Slot = u32;

/// The hint of a caller that has none.
pub const NO_SLOT: Slot = Slot::MAX;

/// Gives each id a [`Slot`]. Unlike `indexmap` it stores no hashes, has 32-bit slots, and moves no id when another is removed.
#[derive(Debug)]
#[derive_where(Default)]
pub struct Slots<Id> {
    /// By slot. Ids have no "none", so a free slot keeps its last one.
    ids: Vec<Id>,
    taken: Vec<bool>,
    free: Vec<Slot>,
    by_id: HashTable<Slot>,
    hasher: DefaultHashBuilder,
}

crate::clone_reusing!(Slots<Id> { ids, taken, free, by_id, hasher });

impl<Id: Key> Slots<Id> {
    /// How many ids it holds.
    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    /// Every slot is below this.
    pub fn end(&self) -> usize {
        self.ids.len()
    }

    /// Every id with its slot, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, Id)> {
        (0..).zip(self.ids.iter().copied()).filter(|&(slot, _)| self.taken[slot as usize])
    }

    /// The id in a slot that is taken.
    #[inline]
    pub fn id(&self, slot: Slot) -> Id {
        debug_assert!(self.taken[slot as usize]);
        self.ids[slot as usize]
    }

    /// The id's slot.
    #[inline]
    pub fn find(&self, id: Id) -> Option<Slot> {
        self.by_id.find(self.hasher.hash_one(id), |&slot| self.ids[slot as usize] == id).copied()
    }

    /// A test of whether a slot holds an id, which a tight loop can keep in registers.
    #[inline]
    pub fn checker(&self) -> impl Fn(Slot, Id) -> bool {
        let (ids, taken) = (&self.ids[..], &self.taken[..self.ids.len()]);
        move |slot, id| ids.get(slot as usize) == Some(&id) && taken[slot as usize]
    }

    /// The slot that the next new id gets: the one that was freed last, or else a new one.
    pub fn next(&self) -> Slot {
        self.free.last().copied().unwrap_or(self.ids.len() as Slot)
    }

    /// Gives a new id its slot.
    pub fn insert(&mut self, id: Id) -> Slot {
        debug_assert!(self.find(id).is_none());
        let slot = self.next();
        let Self { ids, taken, free, by_id, hasher } = self;
        free.pop();
        put_at_slot(ids, slot, id);
        put_at_slot(taken, slot, true);
        by_id.insert_unique(hasher.hash_one(id), slot, |&slot| hasher.hash_one(ids[slot as usize]));
        slot
    }

    /// Frees the id's slot, and returns it.
    pub fn remove(&mut self, id: Id) -> Option<Slot> {
        let Self { ids, taken, free, by_id, hasher } = self;
        let entry = by_id.find_entry(hasher.hash_one(id), |&slot| ids[slot as usize] == id);
        let (slot, _) = entry.ok()?.remove();
        taken[slot as usize] = false;
        free.push(slot);
        Some(slot)
    }

    /// The same ids with no free slot. The nth of [`iter`](Self::iter) is in slot n.
    pub fn packed(&self) -> Self {
        let mut packed = Self::default();
        packed.ids.reserve_exact(self.count());
        packed.taken.reserve_exact(self.count());
        self.iter().for_each(|(_, id)| _ = packed.insert(id));
        packed
    }
}

/// Writes to an array that goes with a [`Slots`], and lengthens it for a new slot.
pub fn put_at_slot<T>(array: &mut Vec<T>, slot: Slot, value: T) {
    if let Some(old) = array.get_mut(slot as usize) {
        *old = value;
        return;
    }
    debug_assert_eq!(slot as usize, array.len());
    if array.len() == array.capacity() {
        // Doubling would leave up to half unused.
        array.reserve_exact(array.len() / 8 + 1);
    }
    array.push(value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removal_moves_nobody_and_its_slot_is_reused() {
        let mut slots = Slots::default();
        assert_eq!(['a', 'b', 'c'].map(|id| slots.insert(id)), [0, 1, 2]);
        assert_eq!(slots.remove('a'), Some(0));
        assert!(!slots.checker()(0, 'a'));
        assert_eq!((slots.find('c'), slots.packed().find('c')), (Some(2), Some(1)));
        assert_eq!(slots.insert('d'), 0);
    }
}
