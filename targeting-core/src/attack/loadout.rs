//! One entity's weapons, as data.

use alloc::sync::Arc;

use selection_core::internal::{
    slots::{NO_SLOT, Slot},
    time::Time,
};
use smallvec::SmallVec;

use super::{event::WeaponSlot, options::Weapon};

#[derive(Clone, Debug)]
pub(crate) enum Armament {
    /// The weapon in the options, for an attacker that was never equipped.
    Default,
    Own(Arc<Weapon>),
    /// The slot stays, so that re-equipping cannot skip a cooldown.
    Empty,
}

/// What a weapon did last, which decides who goes first over budget. The most urgent is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lane {
    /// It fired.
    Reloaded,
    /// It was attached, equipped or let go, and has not looked since.
    Fresh,
    /// It found nothing.
    Searching,
}

#[derive(Clone, Debug)]
pub(crate) struct Mount<Id> {
    pub(crate) slot: WeaponSlot,
    pub(crate) armament: Armament,
    pub(crate) holding_fire: bool,
    pub(crate) lane: Lane,
    /// When the cooldown ends.
    pub(crate) ready_at: Time,
    /// When the weapon next looks for a target. Never before `ready_at`.
    pub(crate) looks_at: Time,
    pub(crate) targets: SmallVec<[Id; 2]>,
    /// Where in the world its last target was, which is usually its next one too.
    pub(crate) target_hint: Slot,
}

/// The time that one tick covers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) start: Time,
    pub(crate) now: Time,
}

impl<Id> Mount<Id> {
    pub(crate) fn new(slot: WeaponSlot, armament: Armament, now: Time) -> Self {
        Self {
            slot,
            armament,
            holding_fire: false,
            lane: Lane::Fresh,
            ready_at: now,
            looks_at: now,
            targets: SmallVec::new(),
            target_hint: NO_SLOT,
        }
    }

    #[inline]
    pub(crate) fn weapon<'a>(&'a self, default: &'a Weapon) -> Option<&'a Weapon> {
        match &self.armament {
            Armament::Default => Some(default),
            Armament::Own(weapon) => Some(weapon),
            Armament::Empty => None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.armament, Armament::Empty)
    }

    pub(crate) fn is_active(&self) -> bool {
        !self.is_empty() && !self.holding_fire
    }

    pub(crate) fn unequip(&mut self) {
        (self.armament, self.holding_fire) = (Armament::Empty, false);
    }

    /// Starts its wait afresh, so that time spent stopped buys no place in the queue.
    pub(crate) fn wake(&mut self, now: Time) {
        self.looks_at = self.ready_at.max(now);
        self.lane = if self.ready_at > now { Lane::Reloaded } else { Lane::Fresh };
    }

    /// Waits to look again, having found nothing.
    pub(crate) fn rest_until(&mut self, time: Time) {
        (self.looks_at, self.lane) = (time, Lane::Searching);
    }

    /// Spends a cooldown.
    #[inline]
    pub(crate) fn reload(
        &mut self,
        Span { start, now }: Span,
        cooldown: Time,
        last_this_tick: bool,
    ) {
        let cooldown = cooldown.max(1);
        // The remainder carries over only if the weapon has not been idle.
        let fired_at = if self.ready_at > start { self.ready_at } else { now };
        self.ready_at = fired_at.saturating_add(cooldown);
        if last_this_tick && self.ready_at <= now {
            // The attacks that are over the cap are dropped, and the rhythm is kept.
            self.ready_at = (now - (now - self.ready_at) % cooldown).saturating_add(cooldown);
        }
        (self.looks_at, self.lane) = (self.ready_at, Lane::Reloaded);
    }
}

/// An attacker's place in the schedule.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Booking {
    /// The schedule's entries with any other number are out of date. None has 0.
    pub(crate) number: u32,
    /// The lane that counts it, while it is due and waiting.
    pub(crate) lane: Option<Lane>,
}

/// It outlives a detach, so that attaching again cannot skip a cooldown.
#[derive(Clone, Debug)]
pub(crate) struct Loadout<Id> {
    pub(crate) id: Id,
    pub(crate) attached: bool,
    pub(crate) booking: Booking,
    /// Where in the world the attacker was last found.
    pub(crate) world_hint: Slot,
    /// In slot order.
    pub(crate) mounts: SmallVec<[Mount<Id>; 1]>,
}

impl<Id> Loadout<Id> {
    pub(crate) fn new(id: Id) -> Self {
        Self {
            id,
            attached: false,
            booking: Booking::default(),
            world_hint: NO_SLOT,
            mounts: SmallVec::new(),
        }
    }

    /// The weapons that may fire.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = &Mount<Id>> {
        self.mounts.iter().filter(|mount| self.attached && mount.is_active())
    }

    #[inline]
    pub(crate) fn next_look(&self) -> Option<Time> {
        self.active().map(|mount| mount.looks_at).min()
    }

    /// The place among the mounts of the weapon in a slot.
    pub(crate) fn armed(&self, slot: WeaponSlot) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.slot == slot && !mount.is_empty())
    }
}
