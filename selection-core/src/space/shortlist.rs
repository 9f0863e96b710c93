//! Visitors that keep the best of what a search finds.

use alloc::vec::Vec;

use super::search::{Found, SearchVisitor};
use crate::id::EntityId;

/// A visitor that counts every match and keeps the first few in order, without sorting them all.
///
/// Reuse one, and it allocates nothing.
#[derive(Clone, Debug)]
pub struct Shortlist<Id> {
    kept: Vec<Found<Id>>,
    limit: usize,
    matches: usize,
    /// Enough are nearer than this, or as near.
    cutoff: f32,
}

impl<Id: EntityId> Shortlist<Id> {
    /// An empty list that keeps `limit` entities.
    pub fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), limit, matches: 0, cutoff: f32::INFINITY }
    }

    /// Empties the list for another search.
    pub fn reset(&mut self, limit: usize) {
        self.kept.clear();
        (self.limit, self.matches, self.cutoff) = (limit, 0, f32::INFINITY);
    }

    /// How many entities were found, kept or not.
    pub fn matches(&self) -> usize {
        self.matches
    }

    /// The kept entities, in [order](Found::order).
    pub fn sorted(&mut self) -> &[Found<Id>] {
        self.trim();
        self.kept.sort_unstable_by_key(Found::order);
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
}

/// A visitor that keeps the first match in order that `accepts` lets through.
#[derive(Debug)]
pub struct Best<Id, F> {
    /// The best so far.
    pub found: Option<Found<Id>>,
    accepts: F,
}

impl<Id, F: FnMut(Id) -> bool> Best<Id, F> {
    /// `accepts` is asked only about a match that would be the new best.
    pub fn new(accepts: F) -> Self {
        Self { found: None, accepts }
    }
}

impl<Id: EntityId, F: FnMut(Id) -> bool> SearchVisitor<Id> for Best<Id, F> {
    #[inline]
    fn visit(&mut self, found: Found<Id>) -> f32 {
        if self.found.is_none_or(|best| found.order() < best.order()) && (self.accepts)(found.id) {
            self.found = Some(found);
        }
        self.found.map_or(f32::INFINITY, |best| best.distance)
    }

    fn wants_nearest(&self) -> bool {
        true
    }
}
