//! Giving unused memory back.

use alloc::vec::Vec;
use core::mem;

use selection_core::{
    EntityId,
    internal::slots::{NO_SLOT, Slot},
};

use super::{
    attackers::Attackers,
    loadout::Booking,
    locks::{Handle, Locks},
    plan::Plan,
    schedule::Schedule,
};

impl<Id: EntityId> Attackers<Id> {
    /// Gives unused memory back between ticks, and follows a world whose slots have changed.
    #[doc(hidden)] // For targeting-hosting.
    pub fn shrink_to_fit(&mut self, slot_of: impl Fn(Id) -> Slot) {
        debug_assert!(self.batch.is_empty() && self.turn.is_none());
        self.loadouts.pack();
        // Locks and the schedule name loadouts by their slots, so they are made afresh, as in a restore.
        self.locks.events = mem::replace(&mut self.locks, Locks::new()).events;
        self.schedule = Schedule::new();
        for record in 0..self.loadouts.slots().end() as Slot {
            let loadout = &mut self.loadouts[record];
            let attacker = Handle { id: loadout.id, record };
            (loadout.booking, loadout.world_hint) = (Booking::default(), slot_of(loadout.id));
            for mount in &mut loadout.mounts {
                mount.target_hint = NO_SLOT;
                for target in mem::take(&mut mount.targets) {
                    mount.target_hint = slot_of(target);
                    self.locks.adopt(attacker, mount, target, slot_of(target));
                }
            }
            self.schedule.book(&mut self.loadouts, record);
        }

        self.locks.events.shrink_to_fit();
        self.undelivered.shrink_to_fit();
        self.undelivered_hints.shrink_to_fit();
        (self.batch, self.foresight, self.holders) = (Vec::new(), Vec::new(), Vec::new());
        self.plan = Plan::new();
    }
}
