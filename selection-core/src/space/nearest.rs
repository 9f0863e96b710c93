//! Visitors that want only the nearest, so that a search can stop early.

use alloc::vec::Vec;

use delegate::delegate;
use targeting_support::collections::{NO_SLOT, Slot};

use super::search::{Found, SearchVisitor, Side};
use crate::id::EntityId;

/// A visitor that keeps the first match in order that `accepts` lets through.
#[derive(Debug)]
pub struct Best<Id, F> {
    /// The best so far.
    pub found: Option<Found<Id>>,
    accepts: F,
}

impl<Id, F: FnMut(Id) -> bool> Best<Id, F> {
    /// `accepts` is called only for a match that would be the new best.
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

    fn last_wanted(&self) -> Option<Found<Id>> {
        self.found
    }

    fn wants_nearest(&self) -> bool {
        true
    }
}

/// Like [`Best`], for the first few.
#[derive(Debug)]
pub struct BestFew<'a, Id, F> {
    /// In order.
    kept: &'a mut Vec<Found<Id>>,
    wanted: usize,
    accepts: F,
}

impl<'a, Id, F: FnMut(&Found<Id>, Slot) -> bool> BestFew<'a, Id, F> {
    /// Clears `kept`, and then fills it. `accepts` is called only for a match that would be among
    /// the best, and is given a hint of its slot.
    pub fn new(kept: &'a mut Vec<Found<Id>>, wanted: usize, accepts: F) -> Self {
        debug_assert!(wanted > 0);
        kept.clear();
        Self { kept, wanted, accepts }
    }
}

impl<Id: EntityId, F: FnMut(&Found<Id>, Slot) -> bool> SearchVisitor<Id> for BestFew<'_, Id, F> {
    #[inline]
    fn visit(&mut self, found: Found<Id>) -> f32 {
        self.visit_in_slot(found, NO_SLOT)
    }

    #[inline]
    fn visit_in_slot(&mut self, found: Found<Id>, slot: Slot) -> f32 {
        let Self { kept, wanted, accepts } = self;
        let is_better = kept.get(*wanted - 1).is_none_or(|worst| found.order() < worst.order());
        if is_better && accepts(&found, slot) {
            kept.truncate(*wanted - 1);
            kept.insert(kept.partition_point(|other| other.order() < found.order()), found);
        }
        kept.get(*wanted - 1).map_or(f32::INFINITY, |worst| worst.distance)
    }

    fn last_wanted(&self) -> Option<Found<Id>> {
        self.kept.get(self.wanted - 1).copied()
    }

    fn wants_nearest(&self) -> bool {
        true
    }
}

/// A visitor that wants only some sides.
#[derive(Debug)]
pub struct OnSides<V, F> {
    /// The visitor that receives the matches.
    pub visitor: V,
    /// Whether a side is wanted.
    pub wants: F,
}

impl<Id, V: SearchVisitor<Id>, F: Fn(Side) -> bool> SearchVisitor<Id> for OnSides<V, F> {
    fn wants_side(&self, side: Side) -> bool {
        (self.wants)(side)
    }

    delegate! {
        to self.visitor {
            fn visit(&mut self, found: Found<Id>) -> f32;
            fn visit_in_slot(&mut self, found: Found<Id>, slot: Slot) -> f32;
            fn last_wanted(&self) -> Option<Found<Id>>;
            fn wants_nearest(&self) -> bool;
        }
    }
}
