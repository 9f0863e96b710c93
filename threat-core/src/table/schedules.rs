//! Which tables a tick must visit, so that idle ones cost nothing.

use alloc::{
    collections::{BTreeSet, BinaryHeap},
    vec::Vec,
};
use core::cmp::Reverse;

use derive_where::derive_where;
use targeting_support::{
    clone_reusing,
    collections::{HintedMap, NO_SLOT},
    time::{NEVER, Time},
};

use super::Table;
use crate::id::EntityId;

pub(crate) type TableMap<Id> = HintedMap<Id, Table<Id>>;

/// One for what has expired, and one for the change itself.
const PUSHES_PER_WRITE: usize = 2;

/// It follows from the tables, and a [`Writer`](super::Writer) keeps it in step.
#[derive(Debug)]
#[derive_where(Default; Id: Ord)]
pub(crate) struct Schedules<Id> {
    /// Each table's `safe_until`, and outdated ones too: they are cheaper to skip than to remove.
    expiries: BinaryHeap<Reverse<(Time, Id)>>,
    /// When each table's next effect ends.
    pub(super) effect_ends: BTreeSet<(Time, Id)>,
    /// The holders whose target depends on who is in melee.
    pub(super) contested: BTreeSet<Id>,
}

clone_reusing!(Schedules<Id> { expiries, effect_ends, contested });

impl<Id: EntityId> Schedules<Id> {
    /// When the next effect ends, and in whose table.
    pub(crate) fn next_effect_end(&self) -> Option<(Time, Id)> {
        self.effect_ends.first().copied()
    }

    pub(crate) fn contested(&self) -> &BTreeSet<Id> {
        &self.contested
    }

    pub(super) fn push_expiry(&mut self, at: Time, holder: Id) {
        if at != NEVER {
            self.expiries.push(Reverse((at, holder)));
        }
    }

    /// Leaves room for the pushes of one more write. It allocates only when there are more tables.
    #[inline]
    pub(crate) fn make_room(&mut self, tables: &TableMap<Id>) {
        if self.expiries.is_empty() {
            return;
        }
        self.expiries
            .reserve((2 * tables.len() + PUSHES_PER_WRITE).saturating_sub(self.expiries.len()));
        if self.expiries.capacity() - self.expiries.len() < PUSHES_PER_WRITE {
            self.drop_outdated(tables);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self, tables: &TableMap<Id>) {
        self.drop_outdated(tables);
        self.expiries.shrink_to_fit();
    }

    /// Moves to `due`, in id order, the holders in whose tables something may have expired by `now`.
    pub(crate) fn take_due(&mut self, now: Time, tables: &TableMap<Id>, due: &mut Vec<Id>) {
        while let Some(&Reverse((at, holder))) = self.expiries.peek()
            && at <= now
        {
            self.expiries.pop();
            if tables.get(holder, NO_SLOT).is_some_and(|table| table.safe_until == at) {
                due.push(holder);
            }
        }
        due.sort_unstable();
        due.dedup();
    }

    fn drop_outdated(&mut self, tables: &TableMap<Id>) {
        self.expiries.clear();
        let can_expire = tables.iter().filter(|(_, table)| table.safe_until != NEVER);
        self.expiries.extend(can_expire.map(|(holder, table)| Reverse((table.safe_until, holder))));
    }
}
