//! The round in which tables have their sight checked, a few in each tick.

use alloc::collections::BTreeSet;
use core::ops::Bound;

use derive_where::derive_where;

use crate::id::EntityId;

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct SightSweep<Id> {
    /// Every holder, in order. A game that never sweeps does not pay for it.
    holders: Option<BTreeSet<Id>>,
    last: Option<Id>,
}

impl<Id: EntityId> SightSweep<Id> {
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
        let holders = self.holders.as_ref()?;
        let after = self.last.map_or(Bound::Unbounded, Bound::Excluded);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_keeps_its_place_when_the_last_holder_leaves() {
        let mut sweep = SightSweep::after(Some(2), BTreeSet::from([1, 2, 3]));
        sweep.track(2, false);
        assert_eq!([sweep.last(), sweep.next(), sweep.next()], [1, 3, 1].map(Some));
    }
}
