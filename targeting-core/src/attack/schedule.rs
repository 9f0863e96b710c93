//! Who is due when, so that attackers that are cooling down cost nothing.
//!
//! An attacker sleeps in a bucket of time, and then waits in a lane until the budget has room. Entries
//! are never searched for: a new booking outdates the old ones, which are skipped when they turn up.

use alloc::vec::Vec;

use selection_core::{
    EntityId,
    internal::{buckets::TimeBuckets, dense_map::DenseMap, prefetch, slots::Slot, time::Time},
};

use super::{
    lanes::{Budget, Lanes, Waiter},
    loadout::{Booking, Lane, Loadout},
};

/// How many attackers are woken in the time that it takes for memory to arrive.
const LEAD: usize = 12;

pub(crate) type Loadouts<Id> = DenseMap<Id, Loadout<Id>>;

/// An attacker, for as long as its booking has this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub(crate) record: Slot,
    number: u32,
}

impl Ticket {
    #[inline]
    pub(crate) fn is_valid<Id: EntityId>(self, loadouts: &Loadouts<Id>) -> bool {
        loadouts.at(self.record).is_some_and(|loadout| loadout.booking.number == self.number)
    }
}

#[derive(Debug)]
pub(crate) struct Schedule<Id> {
    sleeping: TimeBuckets<Ticket>,
    pub(crate) lanes: Lanes<Id>,
    last_number: u32,
    /// Empty between calls, and kept for its memory.
    woken: Vec<(Time, Ticket)>,
}

selection_core::clone_reusing!(Schedule<Id> { sleeping, lanes, last_number, woken });

impl<Id: EntityId> Schedule<Id> {
    pub(crate) fn new() -> Self {
        Self {
            sleeping: TimeBuckets::default(),
            lanes: Lanes::new(),
            last_number: 0,
            woken: Vec::new(),
        }
    }

    /// Moves an attacker to the time at which its next weapon looks, or off the schedule.
    #[inline(always)]
    pub(crate) fn book(&mut self, loadouts: &mut Loadouts<Id>, record: Slot) {
        let loadout = &mut loadouts[record];
        let ticket = self.renew(loadout, record);
        if let Some(due) = loadout.next_look() {
            self.sleeping.push(due, ticket);
        }
        // Outdated entries would otherwise last as long as the longest cooldown.
        if self.sleeping.count() > 2 * loadouts.slots().count() + 64 {
            self.sleeping.retain(|ticket| ticket.is_valid(loadouts));
        }
    }

    /// Takes the tick's attackers off the schedule, in no fixed order. Whoever else is due waits in a lane.
    pub(crate) fn pick(
        &mut self,
        now: Time,
        budget: Budget,
        loadouts: &mut Loadouts<Id>,
        picked: &mut Vec<Waiter<Id>>,
    ) {
        let mut woken = core::mem::take(&mut self.woken);
        self.sleeping.drain_due(now, &mut woken);
        let has_room_for_all = self.lanes.is_empty() && woken.len() <= budget.attackers;
        for (nth, &(_, ticket)) in woken.iter().enumerate() {
            woken
                .get(nth + LEAD)
                .and_then(|(_, later)| loadouts.memory_at(later.record))
                .map(prefetch);
            if !ticket.is_valid(loadouts) {
                continue;
            }
            let loadout = &mut loadouts[ticket.record];
            let Some(claim) = Claim::of(loadout, now) else { continue };
            if has_room_for_all {
                loadout.booking = Booking::default();
                picked.push(Waiter { since: claim.since, id: loadout.id, ticket });
            } else {
                self.queue(loadout, ticket.record, claim);
            }
        }
        woken.clear();
        self.woken = woken;
        self.lanes.put_in_order(loadouts);
        self.lanes.pick(budget, loadouts, picked);
    }

    fn queue(&mut self, loadout: &mut Loadout<Id>, record: Slot, claim: Claim) {
        let ticket = self.renew(loadout, record);
        loadout.booking.lane = Some(claim.lane);
        self.lanes.join(claim.lane, Waiter { since: claim.since, id: loadout.id, ticket });
        if claim.moves_up_at != Time::MAX {
            self.sleeping.push(claim.moves_up_at, ticket);
        }
    }

    /// Outdates the attacker's entries, and gives the ticket for its next.
    #[inline]
    fn renew(&mut self, loadout: &mut Loadout<Id>, record: Slot) -> Ticket {
        if let Some(lane) = loadout.booking.lane {
            self.lanes.leave(lane);
        }
        self.last_number = self.last_number.checked_add(1).unwrap_or(1);
        loadout.booking = Booking { number: self.last_number, lane: None };
        Ticket { record, number: self.last_number }
    }
}

/// Where an attacker that is due belongs in the queue.
#[derive(Clone, Copy, Debug)]
struct Claim {
    lane: Lane,
    since: Time,
    /// While it waits with an idle weapon, another may finish reloading and move it up a lane.
    moves_up_at: Time,
}

impl Claim {
    #[inline]
    fn of<Id>(loadout: &Loadout<Id>, now: Time) -> Option<Self> {
        let mut first_by_lane = [Time::MAX; Lane::ALL.len()];
        loadout.for_each_appointment(|time, lane| {
            first_by_lane[lane as usize] = time.min(first_by_lane[lane as usize])
        });
        let lane = Lane::ALL.into_iter().find(|&lane| first_by_lane[lane as usize] <= now)?;
        let (more_urgent, others) = first_by_lane.split_at(lane as usize);
        let first = |times: &[Time]| times.iter().copied().fold(Time::MAX, Time::min);
        Some(Self { lane, since: first(others), moves_up_at: first(more_urgent) })
    }
}
