//! Ordered one-to-many links, for reverse indexes.

use alloc::{collections::BTreeSet, vec::Vec};

use derive_where::derive_where;

/// A sorted set of pairs, in which all the values of one key can be listed.
// Values are wrapped in `Some` so that `None`, which sorts first, can start a key's range.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub struct Links<K, V = K>(BTreeSet<(K, Option<V>)>);

impl<K: Copy + Ord, V: Copy + Ord> Links<K, V> {
    /// Adds a pair, and says whether it is new.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        self.0.insert((key, Some(value)))
    }

    /// Removes a pair, and says whether it was there.
    pub fn remove(&mut self, key: K, value: V) -> bool {
        self.0.remove(&(key, Some(value)))
    }

    /// Whether there are no links at all.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the pair is there.
    #[inline]
    pub fn contains(&self, key: K, value: V) -> bool {
        !self.0.is_empty() && self.0.contains(&(key, Some(value)))
    }

    /// Whether the key has any value.
    #[inline]
    pub fn has_key(&self, key: K) -> bool {
        !self.0.is_empty() && self.of(key).next().is_some()
    }

    /// Every pair, in order.
    pub fn iter(&self) -> impl Iterator<Item = (K, V)> + '_ {
        self.0.iter().filter_map(|&(key, value)| Some((key, value?)))
    }

    /// The key's values, in order.
    pub fn of(&self, key: K) -> impl Iterator<Item = V> + '_ {
        self.0.range((key, None)..).map_while(move |&(other, value)| value.filter(|_| other == key))
    }

    /// Removes and returns the key's values.
    #[inline]
    pub fn take(&mut self, key: K) -> Vec<V> {
        if self.is_empty() {
            return Vec::new();
        }
        let values: Vec<V> = self.of(key).collect();
        for &value in &values {
            self.remove(key, value);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_a_key_leaves_its_neighbours() {
        let mut links = Links::default();
        for (key, value) in [(1, 9), (2, 7), (2, 0), (3, 0)] {
            links.insert(key, value);
        }
        assert_eq!(links.take(2), [0, 7]);
        assert!(links.iter().eq([(1, 9), (3, 0)]));
    }
}
