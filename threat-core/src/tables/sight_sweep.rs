//! The round in which tables have their sight checked, a few in each tick.

use alloc::collections::BTreeSet;
use core::ops::Bound;

use crate::id::EntityId;

#[derive(Clone, Debug)]
pub(super) struct SightSweep<Id> {
    /// Every holder, in order. A game that never sweeps does not pay for it.
    holders: Option<BTreeSet<Id>>,
    last: Option<Id>,
}

impl<Id: EntityId> SightSweep<Id> {
    pub(super) fn new() -> Self {
        Self { holders: None, last: None }
    }

    /// A sweep that goes on after `last`.
    pub(super) fn after(last: Option<Id>, holders: BTreeSet<Id>) -> Self {
        Self { holders: Some(holders), last }
    }

    pub(super) fn has_started(&self) -> bool {
        self.holders.is_some()
    }

    /// The holder that was checked last.
    pub(super) fn last(&self) -> Option<Id> {
        self.last
    }

    /// The next holder to check, starting over at the end.
    pub(super) fn next(&mut self) -> Option<Id> {
        let (holders, after) =
            (self.holders.as_ref()?, self.last.map_or(Bound::Unbounded, Bound::Excluded));
        self.last = holders.range((after, Bound::Unbounded)).next().or(holders.first()).copied();
        self.last
    }

    /// Keeps up with whether a holder has a table.
    #[inline]
    pub(super) fn track(&mut self, holder: Id, has_table: bool) {
        let Some(holders) = &mut self.holders else { return };
        if has_table {
            holders.insert(holder);
        } else if holders.remove(&holder) && self.last == Some(holder) {
            // A snapshot must name nobody who has left, and the holder before marks the same place.
            self.last = holders.range(..holder).next_back().copied();
        }
    }
}
