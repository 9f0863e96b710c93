//! A reverse index for references that change all the time, and are seldom listed.

use alloc::boxed::Box;

use derive_where::derive_where;
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{
    Key,
    hinted_map::HintedMap,
    slots::{NO_SLOT, Slot},
};
use crate::prefetch::prefetch;

/// Up to this many, scanning a list is quicker than hashing.
const FEW: usize = 32;

#[derive(Debug)]
enum Set<V> {
    Few(SmallVec<[V; 4]>),
    Many(Box<HashSet<V>>),
}

impl<V: Clone> Clone for Set<V> {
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

/// For each key, the values that refer to it.
#[derive(Debug)]
#[derive_where(Default)]
pub struct Referrers<K, V> {
    sets: HintedMap<K, Set<V>>,
}

crate::clone_reusing! { Referrers<K, V> { sets } }

impl<K: Key, V: Key> Referrers<K, V> {
    /// Adds a value, which must not refer to the key already. `slot` is the key's, or [`NO_SLOT`].
    #[inline]
    pub fn insert(&mut self, key: K, slot: Slot, value: V) {
        let set = self.sets.get_or_insert_with(key, slot, || Set::Few(SmallVec::new()));
        match set {
            Set::Few(few) if few.len() < FEW => {
                debug_assert!(!few.contains(&value));
                few.push(value);
            }
            Set::Few(few) => *set = Set::Many(Box::new(few.drain(..).chain([value]).collect())),
            Set::Many(many) => _ = many.insert(value),
        }
    }

    /// Removes a value, and says whether it was the key's last. The key keeps its memory until it is
    /// [cleared](Self::clear), which suits a caller that will soon add to it again.
    #[inline]
    pub fn remove(&mut self, key: K, hint: Slot, value: V) -> bool {
        let Some(set) = self.sets.get_mut(key, hint) else { return false };
        let left = match set {
            Set::Few(few) => {
                if let Some(at) = few.iter().position(|&other| other == value) {
                    few.swap_remove(at);
                }
                few.len()
            }
            Set::Many(many) => {
                many.remove(&value);
                many.len()
            }
        };
        left == 0
    }

    /// Starts to load the values of the key in a slot.
    #[inline]
    pub fn prefetch(&self, hint: Slot) {
        self.sets.address_of(hint).map(prefetch);
    }

    /// The key's values, in no fixed order.
    pub fn iter(&self, key: K) -> impl Iterator<Item = V> {
        let (few, many) = match self.sets.get(key, NO_SLOT) {
            Some(Set::Few(few)) => (few.as_slice(), None),
            Some(Set::Many(many)) => (&[][..], Some(&**many)),
            None => (&[][..], None),
        };
        few.iter().chain(many.into_iter().flatten()).copied()
    }

    /// Moves the keys to their new slots, and frees unused memory.
    pub fn pack(&mut self, slot_of: impl Fn(K) -> Slot) {
        self.sets.pack(slot_of, |set| match set {
            Set::Few(few) => few.shrink_to_fit(),
            Set::Many(many) => many.shrink_to_fit(),
        });
    }

    /// Forgets all of the key's values at once.
    pub fn clear(&mut self, key: K) {
        self.sets.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_the_change_from_a_list_to_a_hash_set() {
        let mut referrers = Referrers::default();
        (0..=FEW).for_each(|value| referrers.insert('a', NO_SLOT, value));
        assert!((0..FEW).all(|value| !referrers.remove('a', NO_SLOT, value)));
        assert!(referrers.iter('a').eq([FEW]));
        assert!(referrers.remove('a', NO_SLOT, FEW));
    }
}
