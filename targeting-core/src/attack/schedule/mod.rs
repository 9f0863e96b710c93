//! Who is due when, so that attackers that are cooling down cost nothing.
//!
//! An attacker sleeps in a bucket of time, and then waits in a queue until the budget has room. Entries
//! are never searched for: rescheduling outdates the old ones, which are skipped when they turn up.

mod queues;

use alloc::vec::Vec;

use derive_where::derive_where;
use selection_core::EntityId;
use targeting_support::{
    clone_reusing,
    collections::{Slot, TimeBuckets},
    prefetch,
    time::Time,
};

use self::queues::{DueQueues, ScheduleKey};
use super::loadout::{Loadout, Loadouts, Priority, ScheduleEntry};

pub(crate) use self::queues::{Budget, DueAttacker};

/// How many attackers are woken in the time that it takes for memory to arrive.
const PREFETCH_AHEAD: usize = 12;

#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Schedule<Id> {
    sleeping: TimeBuckets<ScheduleKey>,
    queues: DueQueues<Id>,
    last_number: u32,
    /// Empty between calls, and kept for its memory.
    woken: Vec<(Time, ScheduleKey)>,
}

clone_reusing!(Schedule<Id> { sleeping, queues, last_number, woken });

impl<Id: EntityId> Schedule<Id> {
    /// Moves an attacker to the time at which its next weapon scans, or off the schedule.
    #[inline(always)]
    pub(crate) fn reschedule(&mut self, loadouts: &mut Loadouts<Id>, index: Slot) {
        let loadout = &mut loadouts[index];
        let key = self.renew(loadout, index);
        if let Some(due) = loadout.next_scan() {
            self.sleeping.push(due, key);
        }
        // Outdated entries would otherwise last as long as the longest cooldown.
        if self.sleeping.count() > 2 * loadouts.slots().count() + 64 {
            self.sleeping.retain(|key| key.is_valid(loadouts));
        }
    }

    /// How many attackers of a priority are due and over the budget.
    pub(crate) fn backlog(&self, priority: Priority) -> usize {
        self.queues.count(priority)
    }

    /// Takes the tick's attackers off the schedule, in no fixed order. Whoever else is due waits in a queue.
    pub(crate) fn pick(
        &mut self,
        now: Time,
        budget: Budget,
        loadouts: &mut Loadouts<Id>,
        picked: &mut Vec<DueAttacker<Id>>,
    ) {
        let mut woken = core::mem::take(&mut self.woken);
        self.sleeping.drain_due(now, &mut woken);
        let has_room_for_all = self.queues.is_empty() && woken.len() <= budget.attackers;
        for (nth, &(_, key)) in woken.iter().enumerate() {
            let later = woken.get(nth + PREFETCH_AHEAD);
            later.and_then(|(_, later)| loadouts.address_of(later.index)).map(prefetch);
            if !key.is_valid(loadouts) {
                continue;
            }
            let loadout = &mut loadouts[key.index];
            let Some(place) = QueuePlace::of(loadout, now) else { continue };
            if has_room_for_all {
                loadout.scheduled = ScheduleEntry::default();
                picked.push(DueAttacker { since: place.since, id: loadout.id, key });
            } else {
                self.enqueue(loadout, key.index, place);
            }
        }
        woken.clear();
        self.woken = woken;
        self.queues.put_in_order(loadouts);
        self.queues.pick(budget, loadouts, picked);
    }

    fn enqueue(&mut self, loadout: &mut Loadout<Id>, index: Slot, place: QueuePlace) {
        let key = self.renew(loadout, index);
        loadout.scheduled.priority = Some(place.priority);
        self.queues.join(place.priority, DueAttacker { since: place.since, id: loadout.id, key });
        if place.moves_up_at != Time::MAX {
            self.sleeping.push(place.moves_up_at, key);
        }
    }

    /// Outdates the attacker's entries, and gives the key for its next.
    #[inline]
    fn renew(&mut self, loadout: &mut Loadout<Id>, index: Slot) -> ScheduleKey {
        if let Some(priority) = loadout.scheduled.priority {
            self.queues.leave(priority);
        }
        self.last_number = self.last_number.checked_add(1).unwrap_or(1);
        loadout.scheduled = ScheduleEntry { number: self.last_number, priority: None };
        ScheduleKey { index, number: self.last_number }
    }
}

/// Where an attacker that is due belongs in the queue.
#[derive(Clone, Copy, Debug)]
struct QueuePlace {
    priority: Priority,
    since: Time,
    /// While it waits with an idle weapon, another may finish reloading and raise its priority.
    moves_up_at: Time,
}

impl QueuePlace {
    #[inline]
    fn of<Id>(loadout: &Loadout<Id>, now: Time) -> Option<Self> {
        // Most are due at only one time, which leaves nothing to compare.
        if let Some(mount) = loadout.only_mount().filter(|mount| !mount.scans_early) {
            let (priority, since) = (mount.priority, mount.scans_at);
            return (since <= now).then_some(Self { priority, since, moves_up_at: Time::MAX });
        }
        let mut first_by_priority = [Time::MAX; Priority::ALL.len()];
        loadout.for_each_due_time(|time, priority| {
            first_by_priority[priority as usize] = time.min(first_by_priority[priority as usize])
        });
        let priority = Priority::ALL
            .into_iter()
            .find(|&priority| first_by_priority[priority as usize] <= now)?;
        let (more_urgent, others) = first_by_priority.split_at(priority as usize);
        let first = |times: &[Time]| times.iter().copied().fold(Time::MAX, Time::min);
        Some(Self { priority, since: first(others), moves_up_at: first(more_urgent) })
    }
}
