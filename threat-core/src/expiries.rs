//! The schedule that lets a sweep visit only the tables where something may have expired.

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

use hashbrown::HashMap;

use crate::{
    id::EntityId,
    table::Table,
    time::{NEVER, Time},
};

/// Holds each table's `safe_until`, and outdated ones too: they are cheaper to skip than to remove.
#[derive(Clone, Debug)]
pub(crate) struct Expiries<Id>(BinaryHeap<Reverse<(Time, Id)>>);

impl<Id: EntityId> Expiries<Id> {
    pub(crate) fn new() -> Self {
        Self(BinaryHeap::new())
    }

    /// Allocates only when the number of tables has grown.
    pub(crate) fn push(&mut self, at: Time, holder: Id, tables: &HashMap<Id, Table<Id>>) {
        if at == NEVER {
            return;
        }
        let room = 2 * tables.len();
        self.0.reserve(room.saturating_sub(self.0.len()));
        if self.0.len() < self.0.capacity() {
            self.0.push(Reverse((at, holder)));
        } else {
            self.0.clear();
            let mortal = tables.iter().filter(|(_, table)| table.safe_until != NEVER);
            self.0.extend(mortal.map(|(&holder, table)| Reverse((table.safe_until, holder))));
        }
    }

    /// Removes and returns, in id order, the holders whose tables are no longer safe at `now`.
    pub(crate) fn take_due(&mut self, now: Time, tables: &HashMap<Id, Table<Id>>) -> Vec<Id> {
        let mut due = Vec::new();
        while let Some(&Reverse((at, holder))) = self.0.peek().filter(|next| next.0.0 <= now) {
            self.0.pop();
            if tables.get(&holder).is_some_and(|table| table.safe_until == at) {
                due.push(holder);
            }
        }
        due.sort_unstable();
        due.dedup();
        due
    }
}
