//! A visitor that counts all that a search finds, and keeps the best.

use alloc::vec::Vec;

use super::search::{Found, SearchVisitor};
use crate::id::EntityId;

/// A visitor that counts every match and keeps the first few in order, without sorting them all.
///
/// Reuse one, and it allocates nothing.
#[derive(Clone, Debug)]
pub struct Shortlist<Id> {
    kept: Vec<Found<Id>>,
    /// Room to sort from.
    spare: Vec<Found<Id>>,
    limit: usize,
    matches: usize,
    /// Enough are nearer than this, or as near.
    cutoff: f32,
}

impl<Id: EntityId> Shortlist<Id> {
    /// An empty list that keeps `limit` entities.
    pub fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), spare: Vec::new(), limit, matches: 0, cutoff: f32::INFINITY }
    }

    /// Empties the list for another search.
    pub fn reset(&mut self, limit: usize) {
        self.kept.clear();
        (self.limit, self.matches, self.cutoff) = (limit, 0, f32::INFINITY);
        // Room for the worst case now, so that a later and larger search needs no more.
        self.kept.reserve(limit.min(MAX_RESERVED) * 4);
        self.spare.clear();
        self.spare.reserve(MAX_ROUGH);
    }

    /// How many entities were found, kept or not.
    pub fn matches(&self) -> usize {
        self.matches
    }

    /// The kept entities, in [order](Found::order).
    pub fn sorted(&mut self) -> &[Found<Id>] {
        if self.kept.len() <= MAX_ROUGH {
            self.spare.clone_from(&self.kept);
            sort_roughly(&self.spare, &mut self.kept);
        } else {
            self.trim();
        }
        // This only checks the order, unless distances were too close for the rough sort.
        self.kept.sort_unstable_by_key(Found::order);
        self.kept.truncate(self.limit);
        &self.kept
    }

    fn trim(&mut self) {
        if self.kept.len() > self.limit {
            self.cutoff = self.kept.select_nth_unstable_by_key(self.limit, Found::order).1.distance;
            self.kept.truncate(self.limit);
        }
    }
}

impl<Id: EntityId> SearchVisitor<Id> for Shortlist<Id> {
    #[inline]
    fn visit(&mut self, found: Found<Id>) -> f32 {
        self.matches += 1;
        if found.distance <= self.cutoff {
            if self.kept.len() >= self.limit.saturating_mul(4) {
                self.trim();
            }
            self.kept.push(found);
        }
        f32::INFINITY
    }

    fn visit_all(&mut self, matches: &[Found<Id>]) -> f32 {
        if self.kept.len() + matches.len() > self.limit.saturating_mul(4) {
            return matches.iter().fold(f32::INFINITY, |_, &found| self.visit(found));
        }
        self.matches += matches.len();
        self.kept.extend_from_slice(matches);
        f32::INFINITY
    }
}

/// The highest limit for which room is reserved up front.
const MAX_RESERVED: usize = 256;

/// The most that [`sort_roughly`] takes. Beyond it, counting is slower than sorting.
const MAX_ROUGH: usize = 128;

/// Sorts by the leading bits of the distances. Each entity's place is the count of those before it,
/// which vector instructions work out with no branch to mispredict.
fn sort_roughly<Id: Copy>(unsorted: &[Found<Id>], sorted: &mut [Found<Id>]) {
    const AT_ONCE: usize = 16;
    let mut keys = [0; MAX_ROUGH];
    for ((key, found), nth) in keys.iter_mut().zip(unsorted).zip(0..) {
        *key = found.distance.to_bits() as i32 & -(MAX_ROUGH as i32) | nth;
    }
    for (some, entities) in keys.as_chunks::<AT_ONCE>().0.iter().zip(unsorted.chunks(AT_ONCE)) {
        let places = count_lesser(some, &keys[..unsorted.len()]);
        entities.iter().zip(places).for_each(|(&found, place)| sorted[place as usize] = found);
    }
}

#[inline(never)] // Apart from its caller, it is vectorised across `some`.
fn count_lesser<const N: usize>(some: &[i32; N], all: &[i32]) -> [i32; N] {
    let mut counts = [0; N];
    for other in all {
        counts.iter_mut().zip(some).for_each(|(count, key)| *count += i32::from(other < key));
    }
    counts
}
