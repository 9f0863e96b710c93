//! One attacker as data: its weapon slots, its order and its stance.

mod mount;
mod order;

use alloc::boxed::Box;

use selection_core::WeaponSlot;
use smallvec::SmallVec;
use targeting_support::{
    clone_reusing,
    collections::{DenseMap, NO_SLOT, Slot},
    time::Time,
};

use super::weapon::{Sources, Weapon};

pub use self::order::{AttackOrder, Stance};
pub(crate) use self::{
    mount::{Armament, HoldReason, Mount, NamedWeapon, Priority, TickSpan},
    order::ActiveOrder,
};

/// Every loadout. An `index` in this crate is a loadout's slot in this map.
pub(crate) type Loadouts<Id> = DenseMap<Id, Loadout<Id>>;

/// An attacker's entry in the schedule.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScheduleEntry {
    /// The schedule's keys with any other number are out of date. No key has 0.
    pub(crate) number: u32,
    /// The queue that counts it, while it is due and over the budget.
    pub(crate) priority: Option<Priority>,
}

/// It outlives a detach, so that attaching again cannot skip a cooldown.
#[derive(Debug)]
pub(crate) struct Loadout<Id> {
    pub(crate) id: Id,
    pub(crate) attached: bool,
    pub(crate) stance: Stance,
    /// Only an attached attacker has one.
    pub(crate) order: Option<Box<ActiveOrder<Id>>>,
    pub(crate) scheduled: ScheduleEntry,
    /// Where in the world the attacker was last found.
    pub(crate) world_hint: Slot,
    /// In slot order.
    pub(crate) mounts: SmallVec<[Mount<Id>; 1]>,
}

clone_reusing!(Loadout<Id> { id, attached, stance, order, scheduled, world_hint, mounts });

impl<Id> Loadout<Id> {
    pub(crate) fn new(id: Id) -> Self {
        Self {
            id,
            attached: false,
            stance: Stance::FireAtWill,
            order: None,
            scheduled: ScheduleEntry::default(),
            world_hint: NO_SLOT,
            mounts: SmallVec::new(),
        }
    }

    /// Which sources may name a weapon's target under the stance.
    #[inline]
    pub(crate) fn sources_for(&self, weapon: &Weapon) -> Sources {
        weapon.sources & self.stance.allowed_sources()
    }

    /// The weapons that may fire.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = &Mount<Id>> {
        self.mounts.iter().filter(|mount| self.attached && mount.is_active())
    }

    /// Its weapon, if it has only one, that one may fire, and it has no order.
    #[inline]
    pub(crate) fn only_mount(&self) -> Option<&Mount<Id>> {
        let [mount] = &self.mounts[..] else { return None };
        (self.attached && mount.is_active() && self.order.is_none()).then_some(mount)
    }

    /// Whether its order must be checked before any of its weapons scans.
    #[inline]
    pub(crate) fn is_order_due(&self, now: Time) -> bool {
        self.order.as_ref().is_some_and(|active| active.check_at <= now)
    }

    /// When it next has something to do.
    #[inline]
    pub(crate) fn next_scan(&self) -> Option<Time> {
        let mut first = self.order.as_ref().map(|active| active.check_at);
        for mount in self.active() {
            first = Some(first.map_or(mount.scans_at, |first| first.min(mount.scans_at)));
        }
        first
    }

    /// Shows `each` every time at which it is due, with the priority that it has then.
    #[inline]
    pub(crate) fn for_each_due_time(&self, mut each: impl FnMut(Time, Priority)) {
        self.order.iter().for_each(|active| each(active.check_at, Priority::Searching));
        for mount in self.active() {
            each(mount.scans_at, mount.priority);
            if mount.scans_early {
                each(mount.ready_at, Priority::Reloaded);
            }
        }
    }

    /// The position in `mounts` of the weapon in a slot.
    pub(crate) fn position_of(&self, slot: WeaponSlot) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.slot == slot && !mount.is_empty())
    }

    /// Cuts short every wait that is not a cooldown.
    pub(crate) fn end_rescans_by(&mut self, limit: Time) {
        if let Some(active) = &mut self.order {
            active.check_at = active.check_at.min(limit);
        }
        for mount in &mut self.mounts {
            let earliest = if mount.scans_early { limit } else { limit.max(mount.ready_at) };
            mount.scans_at = mount.scans_at.min(earliest);
        }
    }
}
