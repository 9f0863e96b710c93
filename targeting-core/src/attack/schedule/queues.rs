//! The attackers that are due, and how a tick's budget is shared among them.

use alloc::{collections::VecDeque, vec::Vec};

use derive_where::derive_where;
use selection_core::EntityId;
use targeting_support::{collections::Slot, time::Time};

use crate::attack::loadout::{Loadouts, Priority, ScheduleEntry};

/// Weapons that found nothing keep one part in this many of the budget, so that none starves.
const SEARCHERS_SHARE: usize = 8;

/// Stands for an attacker until that is rescheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ScheduleKey {
    pub(crate) index: Slot,
    pub(super) number: u32,
}

impl ScheduleKey {
    #[inline]
    pub(super) fn is_valid<Id: EntityId>(self, loadouts: &Loadouts<Id>) -> bool {
        loadouts.at(self.index).is_some_and(|loadout| loadout.scheduled.number == self.number)
    }
}

/// These sort in order of who goes first: the longest-waiting, and then the lowest id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DueAttacker<Id> {
    pub(crate) since: Time,
    pub(crate) id: Id,
    pub(crate) key: ScheduleKey,
}

/// What one tick may spend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) attackers: usize,
    /// The tick's number.
    pub(crate) tick: u64,
    /// Whether most first scans in the last tick found nothing, as when a zone's mobs spawn.
    pub(crate) fresh_are_idle: bool,
}

impl Budget {
    fn for_searchers(self) -> usize {
        match self.attackers {
            // One scan cannot be split, so the searchers have every eighth.
            1 => usize::from(self.tick.is_multiple_of(SEARCHERS_SHARE as u64)),
            attackers => attackers.div_ceil(SEARCHERS_SHARE),
        }
    }
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
struct Queue<Id> {
    /// In order, with outdated entries among them.
    waiting: VecDeque<DueAttacker<Id>>,
    /// Those that came due in this tick, in no order yet.
    arriving: Vec<DueAttacker<Id>>,
    /// How many of both are not outdated.
    count: usize,
}

/// By [`Priority`].
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct DueQueues<Id>([Queue<Id>; 3]);

impl<Id: EntityId> DueQueues<Id> {
    pub(crate) fn count(&self, priority: Priority) -> usize {
        self.0[priority as usize].count
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|queue| queue.count == 0)
    }

    #[inline]
    pub(crate) fn join(&mut self, priority: Priority, due: DueAttacker<Id>) {
        self.0[priority as usize].arriving.push(due);
        self.0[priority as usize].count += 1;
    }

    /// Stops counting an attacker whose entry is being outdated.
    pub(crate) fn leave(&mut self, priority: Priority) {
        self.0[priority as usize].count -= 1;
    }

    /// Merges this tick's arrivals into the queues.
    pub(crate) fn put_in_order(&mut self, loadouts: &Loadouts<Id>) {
        for Queue { waiting, arriving, count } in &mut self.0 {
            if waiting.len() > 2 * *count {
                waiting.retain(|due| due.key.is_valid(loadouts));
            }
            // Arrivals nearly always belong behind the whole backlog, which is then not touched.
            let Some(&first) = arriving.iter().min() else { continue };
            arriving.extend(waiting.drain(waiting.partition_point(|&due| due < first)..));
            arriving.sort_unstable();
            waiting.extend(arriving.drain(..));
        }
    }

    /// Takes the tick's attackers off the schedule, in no fixed order.
    pub(crate) fn pick(
        &mut self,
        budget: Budget,
        loadouts: &mut Loadouts<Id>,
        picked: &mut Vec<DueAttacker<Id>>,
    ) {
        let [reloaded, fresh, searching] = &mut self.0;
        let for_fighters = budget.attackers - budget.for_searchers().min(searching.count);
        while picked.len() < for_fighters {
            // A fresh weapon counts as a fighter, unless most fresh ones have just found nothing.
            let queue = match (reloaded.first(loadouts), fresh.first(loadouts)) {
                (Some(one), Some(other)) if other < one && !budget.fresh_are_idle => &mut *fresh,
                (Some(_), _) => &mut *reloaded,
                (None, Some(_)) => &mut *fresh,
                (None, None) => break,
            };
            picked.extend(queue.take_first(loadouts));
        }
        while picked.len() < budget.attackers && searching.first(loadouts).is_some() {
            picked.extend(searching.take_first(loadouts));
        }
    }
}

impl<Id: EntityId> Queue<Id> {
    /// Drops the outdated entries before it.
    #[inline]
    fn first(&mut self, loadouts: &Loadouts<Id>) -> Option<DueAttacker<Id>> {
        while !self.waiting.front()?.key.is_valid(loadouts) {
            self.waiting.pop_front();
        }
        self.waiting.front().copied()
    }

    /// Takes what [`first`](Self::first) has just given.
    #[inline]
    fn take_first(&mut self, loadouts: &mut Loadouts<Id>) -> Option<DueAttacker<Id>> {
        let due = self.waiting.pop_front()?;
        debug_assert!(due.key.is_valid(loadouts));
        loadouts[due.key.index].scheduled = ScheduleEntry::default();
        self.count -= 1;
        Some(due)
    }
}
