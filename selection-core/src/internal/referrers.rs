//! A reverse index for references that change all the time, and are seldom listed.

use alloc::{boxed::Box, vec::Vec};
use core::hash::Hash;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{
    hinted_map::HintedMap,
    prefetch,
    slots::{NO_SLOT, Slot},
};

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
pub struct Referrers<K, V> {
    sets: HintedMap<K, Set<V>>,
}

crate::clone_reusing!(Referrers < K, V > { sets });

impl<K, V> Default for Referrers<K, V> {
    fn default() -> Self {
        Self { sets: HintedMap::default() }
    }
}

impl<K: Copy + Eq + Hash, V: Copy + Eq + Hash> Referrers<K, V> {
    /// The value must not refer to the key already.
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

    #[inline]
    pub fn remove(&mut self, key: K, hint: Slot, value: V) {
        let Some(set) = self.sets.get_mut(key, hint) else { return };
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
        // A set in a slot costs nothing more for staying, and will soon be needed again.
        if left == 0 && hint == NO_SLOT {
            self.sets.remove(key);
        }
    }

    #[inline]
    pub fn prefetch(&self, hint: Slot) {
        self.sets.memory_at(hint).map(prefetch);
    }

    /// Adds the key's values to `out`, in no fixed order.
    pub fn list(&self, key: K, out: &mut Vec<V>) {
        match self.sets.get(key, NO_SLOT) {
            Some(Set::Few(few)) => out.extend_from_slice(few),
            Some(Set::Many(many)) => out.extend(many.iter()),
            None => {}
        }
    }

    /// Forgets all of the key's values at once.
    pub fn clear(&mut self, key: K) {
        self.sets.remove(key);
    }
}
