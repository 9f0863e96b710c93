//! The checks of one urgency in order of time, which says how many are due without walking a backlog.

use alloc::collections::BTreeSet;
use core::ops::Bound::{Excluded, Unbounded};

use selection_core::{EntityId, internal::time::Time};

#[derive(Clone, Debug)]
pub(crate) struct CheckQueue<Id> {
    booked: BTreeSet<(Time, Id)>,
    /// A place in the order, which may have been vacated since, and how many are at or before it.
    mark: Option<(Time, Id)>,
    up_to_mark: usize,
}

impl<Id> Default for CheckQueue<Id> {
    fn default() -> Self {
        Self { booked: BTreeSet::new(), mark: None, up_to_mark: 0 }
    }
}

impl<Id: EntityId> CheckQueue<Id> {
    pub(crate) fn insert(&mut self, at: Time, id: Id) {
        if self.booked.insert((at, id)) && Some((at, id)) <= self.mark {
            self.up_to_mark += 1;
        }
    }

    pub(crate) fn remove(&mut self, at: Time, id: Id) {
        if self.booked.remove(&(at, id)) && Some((at, id)) <= self.mark {
            self.up_to_mark -= 1;
        }
    }

    /// Those that are due by then, the longest-waiting first.
    pub(crate) fn due(&self, horizon: Time) -> impl Iterator<Item = (Time, Id)> {
        self.booked.iter().copied().take_while(move |&(at, _)| at <= horizon)
    }

    /// How many those are. It visits only those between the last horizon and this one.
    pub(crate) fn count_due(&mut self, horizon: Time) -> usize {
        // A short tick after a long one looks less far ahead.
        if let Some(mark) = self.mark.filter(|&(at, _)| at > horizon) {
            let earlier = || self.booked.range(..=mark).rev().copied();
            let not_due = earlier().take_while(|&(at, _)| at > horizon).count();
            (self.mark, self.up_to_mark) = (earlier().nth(not_due), self.up_to_mark - not_due);
        }
        let later = self.booked.range((self.mark.map_or(Unbounded, Excluded), Unbounded));
        for &check in later.take_while(|&&(at, _)| at <= horizon) {
            (self.mark, self.up_to_mark) = (Some(check), self.up_to_mark + 1);
        }
        debug_assert_eq!(self.up_to_mark, self.due(horizon).count());
        self.up_to_mark
    }
}
