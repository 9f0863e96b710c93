//! The schedule that lets a sweep visit only the tables where something may have expired.

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

use crate::{
    hinted_map::{HintedMap, NO_SLOT},
    id::EntityId,
    table::Table,
    time::{NEVER, Time},
};

/// One for what has expired, and one for the change.
const PUSHES_PER_WRITE: usize = 2;

/// Holds each table's `safe_until`, and outdated ones too: they are cheaper to skip than to remove.
#[derive(Debug)]
pub(crate) struct Expiries<Id> {
    due: BinaryHeap<Reverse<(Time, Id)>>,
}

crate::copying::clone_reusing!(Expiries<Id> { due });

impl<Id: EntityId> Expiries<Id> {
    pub(crate) fn new() -> Self {
        Self { due: BinaryHeap::new() }
    }

    pub(crate) fn push(&mut self, at: Time, holder: Id) {
        if at != NEVER {
            self.due.push(Reverse((at, holder)));
        }
    }

    /// Leaves room for the pushes of one more write. It allocates only when there are more tables.
    #[inline]
    pub(crate) fn make_room(&mut self, tables: &HintedMap<Id, Table<Id>>) {
        if self.due.is_empty() {
            return;
        }
        self.due.reserve((2 * tables.len() + PUSHES_PER_WRITE).saturating_sub(self.due.len()));
        if self.due.capacity() - self.due.len() < PUSHES_PER_WRITE {
            self.due.clear();
            let mortal = tables.iter().filter(|(_, table)| table.safe_until != NEVER);
            self.due.extend(mortal.map(|(holder, table)| Reverse((table.safe_until, holder))));
        }
    }

    /// Moves to `due`, in id order, the holders whose tables are no longer safe at `now`.
    pub(crate) fn take_due(
        &mut self,
        now: Time,
        tables: &HintedMap<Id, Table<Id>>,
        due: &mut Vec<Id>,
    ) {
        while let Some(&Reverse((at, holder))) = self.due.peek()
            && at <= now
        {
            self.due.pop();
            if tables.get(holder, NO_SLOT).is_some_and(|table| table.safe_until == at) {
                due.push(holder);
            }
        }
        due.sort_unstable();
        due.dedup();
    }
}
