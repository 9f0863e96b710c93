//! The checks of one urgency, in order of time. It counts those that are due without walking a backlog.

use alloc::collections::BTreeSet;
use core::ops::Bound::{Excluded, Unbounded};

use derive_where::derive_where;
use selection_core::EntityId;
use targeting_support::time::Time;

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct CheckQueue<Id> {
    scheduled: BTreeSet<(Time, Id)>,
    /// The last check that was counted as due, which may have been removed since, and how many are at or before it.
    mark: Option<(Time, Id)>,
    up_to_mark: usize,
}

impl<Id: EntityId> CheckQueue<Id> {
    pub(crate) fn insert(&mut self, at: Time, id: Id) {
        if self.scheduled.insert((at, id)) && Some((at, id)) <= self.mark {
            self.up_to_mark += 1;
        }
    }

    pub(crate) fn remove(&mut self, at: Time, id: Id) {
        if self.scheduled.remove(&(at, id)) && Some((at, id)) <= self.mark {
            self.up_to_mark -= 1;
        }
    }

    /// Those that are due by then, the longest-waiting first.
    pub(crate) fn due(&self, horizon: Time) -> impl Iterator<Item = (Time, Id)> {
        self.scheduled.iter().copied().take_while(move |&(at, _)| at <= horizon)
    }

    /// How many those are. It visits only those between the last horizon and this one.
    pub(crate) fn count_due(&mut self, horizon: Time) -> usize {
        // A short tick after a long one looks less far ahead.
        if let Some(mark) = self.mark.filter(|&(at, _)| at > horizon) {
            let earlier = || self.scheduled.range(..=mark).rev().copied();
            let not_due = earlier().take_while(|&(at, _)| at > horizon).count();
            (self.mark, self.up_to_mark) = (earlier().nth(not_due), self.up_to_mark - not_due);
        }
        let later = self.scheduled.range((self.mark.map_or(Unbounded, Excluded), Unbounded));
        for &check in later.take_while(|&&(at, _)| at <= horizon) {
            (self.mark, self.up_to_mark) = (Some(check), self.up_to_mark + 1);
        }
        debug_assert_eq!(self.up_to_mark, self.due(horizon).count());
        self.up_to_mark
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_follows_changes_on_both_sides_of_the_mark() {
        let mut queue = CheckQueue::default();
        (0..10).for_each(|at| queue.insert(at, 'a'));
        assert_eq!(queue.count_due(5), 6);
        queue.remove(5, 'a');
        queue.insert(2, 'b');
        assert_eq!([3, 8].map(|horizon| queue.count_due(horizon)), [5, 9]);
    }
}
