//! A visitor that counts all that a search finds, and keeps the best.

use alloc::vec::Vec;

use super::search::{Found, SearchVisitor};
use crate::id::EntityId;

/// A [`SearchVisitor`] that counts every match and keeps the nearest few, without sorting them all.
///
/// A shortlist that you reuse allocates nothing.
#[derive(Clone, Debug)]
pub struct Shortlist<Id> {
    kept: Vec<Found<Id>>,
    /// Room to sort from.
    spare: Vec<Found<Id>>,
    limit: usize,
    matches: usize,
    /// Enough matches have been found at this distance or nearer.
    cutoff: f32,
}

impl<Id: EntityId> Shortlist<Id> {
    /// Creates an empty list that keeps at most `limit` entities.
    pub fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), spare: Vec::new(), limit, matches: 0, cutoff: f32::INFINITY }
    }

    /// Empties the list for another search, and sets its limit.
    pub fn reset(&mut self, limit: usize) {
        self.kept.clear();
        (self.limit, self.matches, self.cutoff) = (limit, 0, f32::INFINITY);
        // Room for the worst case now, so that a later and larger search needs no more.
        self.kept.reserve(limit.min(MAX_RESERVED) * 4);
        self.spare.clear();
        self.spare.reserve(MAX_ROUGH);
    }

    /// How many entities the search found, including those beyond the limit.
    pub fn matches(&self) -> usize {
        self.matches
    }

    /// Sorts the kept entities into [result order](Found::order), and returns them.
    pub fn sorted(&mut self) -> &[Found<Id>] {
        if self.kept.len() <= MAX_ROUGH {
            self.spare.clone_from(&self.kept);
            sort_roughly(&self.spare, &mut self.kept);
            sort_nearly_sorted(&mut self.kept);
        } else {
            self.trim();
            self.kept.sort_unstable_by_key(Found::order);
        }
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

/// The most that [`sort_roughly`] takes. It has as many rings.
const MAX_ROUGH: usize = 128;

/// Deals the entities into rings of equal area, which a crowd fills evenly. Unlike comparing them, that
/// has no branch to mispredict.
fn sort_roughly<Id: Copy>(unsorted: &[Found<Id>], sorted: &mut [Found<Id>]) {
    let farthest = unsorted.iter().map(|found| found.distance.to_bits()).max().unwrap_or(0);
    let scale = 1.0 / f32::from_bits(farthest);
    let (mut rings, mut starts) = ([0_u8; MAX_ROUGH], [0_u8; MAX_ROUGH]);
    for (ring, found) in rings.iter_mut().zip(unsorted) {
        let share = found.distance * scale;
        *ring = (share * share * (MAX_ROUGH - 1) as f32) as u8 % MAX_ROUGH as u8;
        starts[*ring as usize] += 1;
    }
    let mut before = 0;
    for start in &mut starts {
        (*start, before) = (before, before + *start);
    }
    for (&ring, &found) in rings.iter().zip(unsorted) {
        let place = &mut starts[ring as usize % MAX_ROUGH];
        sorted[*place as usize] = found;
        *place += 1;
    }
}

/// An insertion sort. The standard one would start afresh at the first pair that is out of order.
fn sort_nearly_sorted<Id: EntityId>(entities: &mut [Found<Id>]) {
    for next in 1..entities.len() {
        let (found, mut place) = (entities[next], next);
        while place > 0 && found.order() < entities[place - 1].order() {
            entities[place] = entities[place - 1];
            place -= 1;
        }
        entities[place] = found;
    }
}
