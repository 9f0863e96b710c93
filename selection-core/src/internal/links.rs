//! Ordered one-to-many links, for reverse indexes.

use alloc::{collections::BTreeSet, vec::Vec};

/// `None` sorts before any value, and so starts the range of a key whose values have no minimum.
#[derive(Clone, Debug)]
pub struct Links<K, V = K>(BTreeSet<(K, Option<V>)>);

impl<K, V> Default for Links<K, V> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<K: Copy + Ord, V: Copy + Ord> Links<K, V> {
    pub fn insert(&mut self, key: K, value: V) -> bool {
        self.0.insert((key, Some(value)))
    }

    pub fn remove(&mut self, key: K, value: V) -> bool {
        self.0.remove(&(key, Some(value)))
    }

    #[inline]
    pub fn contains(&self, key: K, value: V) -> bool {
        !self.0.is_empty() && self.0.contains(&(key, Some(value)))
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = (K, V)> + '_ {
        self.0.iter().filter_map(|&(key, value)| Some((key, value?)))
    }

    pub fn of(&self, key: K) -> impl Iterator<Item = V> + '_ {
        self.0.range((key, None)..).map_while(move |&(other, value)| value.filter(|_| other == key))
    }

    /// Removes and returns the key's values.
    pub fn take(&mut self, key: K) -> Vec<V> {
        let values: Vec<V> = self.of(key).collect();
        for &value in &values {
            self.remove(key, value);
        }
        values
    }
}
