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
    lanes::{Lanes, Waiter},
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
    #[inline]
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

    /// Puts everyone who has come due in a lane.
    pub(crate) fn wake_due(&mut self, loadouts: &mut Loadouts<Id>, now: Time) {
        let mut woken = core::mem::take(&mut self.woken);
        self.sleeping.drain_due(now, &mut woken);
        for (nth, &(_, ticket)) in woken.iter().enumerate() {
            woken
                .get(nth + LEAD)
                .and_then(|(_, later)| loadouts.memory_at(later.record))
                .map(prefetch);
            if ticket.is_valid(loadouts) {
                self.queue(&mut loadouts[ticket.record], ticket.record, now);
            }
        }
        woken.clear();
        self.woken = woken;
        self.lanes.put_in_order(loadouts);
    }

    #[inline]
    fn queue(&mut self, loadout: &mut Loadout<Id>, record: Slot, now: Time) {
        let mut first_by_lane = [Time::MAX; Lane::ALL.len()];
        loadout.for_each_appointment(|time, lane| {
            first_by_lane[lane as usize] = time.min(first_by_lane[lane as usize])
        });
        let Some(lane) = Lane::ALL.into_iter().find(|&lane| first_by_lane[lane as usize] <= now)
        else {
            return;
        };
        let (more_urgent, others) = first_by_lane.split_at(lane as usize);
        let since = others.iter().copied().fold(Time::MAX, Time::min);
        let ticket = self.renew(loadout, record);
        loadout.booking.lane = Some(lane);
        self.lanes.join(lane, Waiter { since, id: loadout.id, ticket });

        // While it waits with an idle weapon, another may finish reloading and move it up a lane.
        if let Some(&due) = more_urgent.iter().min().filter(|&&due| due != Time::MAX) {
            self.sleeping.push(due, ticket);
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
