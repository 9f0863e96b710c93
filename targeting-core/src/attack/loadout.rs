//! One entity's weapons, as data.

use alloc::sync::Arc;

use selection_core::internal::time::Time;
use smallvec::SmallVec;

use super::{
    event::{Rule, WeaponSlot},
    options::Weapon,
};

#[derive(Clone, Debug)]
pub(crate) enum Armament {
    /// The weapon in the options, for an attacker that was never equipped.
    Default,
    Own(Arc<Weapon>),
    /// The slot stays, so that re-equipping cannot skip a cooldown.
    Empty,
}

#[derive(Clone, Debug)]
pub(crate) struct Mount<Id> {
    pub(crate) slot: WeaponSlot,
    pub(crate) armament: Armament,
    pub(crate) holding_fire: bool,
    /// When the cooldown ends.
    pub(crate) ready_at: Time,
    /// When the weapon next looks for a target. Never before `ready_at`.
    pub(crate) looks_at: Time,
    pub(crate) targets: SmallVec<[Id; 2]>,
}

impl<Id> Mount<Id> {
    pub(crate) fn new(slot: WeaponSlot, armament: Armament, now: Time) -> Self {
        Self {
            slot,
            armament,
            holding_fire: false,
            ready_at: now,
            looks_at: now,
            targets: SmallVec::new(),
        }
    }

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

    /// Starts its wait afresh, so that time spent stopped buys no place in the queue.
    pub(crate) fn wake(&mut self, now: Time) {
        self.looks_at = self.ready_at.max(now);
    }

    /// Spends a cooldown in the tick that ran from `start` to `now`.
    pub(crate) fn reload(
        &mut self,
        (start, now): (Time, Time),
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
        self.looks_at = self.ready_at;
    }
}

/// It outlives a detach, so that attaching again cannot skip a cooldown.
#[derive(Clone, Debug)]
pub(crate) struct Attacker<Id> {
    pub(crate) attached: bool,
    /// Its place in the schedule, if it has one.
    pub(crate) due: Option<Time>,
    /// In slot order.
    pub(crate) mounts: SmallVec<[Mount<Id>; 1]>,
}

impl<Id> Attacker<Id> {
    pub(crate) fn new() -> Self {
        Self { attached: false, due: None, mounts: SmallVec::new() }
    }

    pub(crate) fn next_look(&self) -> Option<Time> {
        let active = self.mounts.iter().filter(|mount| self.attached && mount.is_active());
        active.map(|mount| mount.looks_at).min()
    }

    pub(crate) fn armed(&self, slot: WeaponSlot) -> Option<&Mount<Id>> {
        self.mounts.iter().find(|mount| mount.slot == slot && !mount.is_empty())
    }
}

/// A target, and what chose it.
pub(crate) type Choice<Id> = (Id, Rule);

pub(crate) type Plan<Id> = SmallVec<[Choice<Id>; 2]>;

/// How far the driver has got with one attacker.
#[derive(Clone, Debug)]
pub(crate) struct Turn<Id> {
    pub(crate) attacker: Id,
    /// Lower slots are done.
    pub(crate) slot: u16,
    /// How many volleys the weapon in `slot` has begun this tick.
    pub(crate) volleys: u32,
    /// The targets of the running volley, of which the first `fired` have been attacked.
    pub(crate) plan: Plan<Id>,
    pub(crate) fired: usize,
}

impl<Id> Turn<Id> {
    pub(crate) fn new(attacker: Id) -> Self {
        Self { attacker, slot: 0, volleys: 0, plan: Plan::new(), fired: 0 }
    }

    /// The place of the weapon that acts next: the one in mid-volley, or else one that is due.
    pub(crate) fn next_mount(
        &mut self,
        attacker: &Attacker<Id>,
        now: Time,
        max_volleys: u32,
    ) -> Option<usize> {
        let in_volley = self.fired < self.plan.len();
        if !in_volley {
            (self.plan, self.fired) = (Plan::new(), 0);
            if self.volleys >= max_volleys {
                self.finish_weapon();
            }
        }
        let at = attacker.mounts.iter().position(|mount| {
            u16::from(mount.slot.0) >= self.slot
                && mount.is_active()
                && (in_volley || mount.looks_at <= now)
        })?;
        let slot = attacker.mounts[at].slot.0.into();
        if slot != self.slot {
            (self.slot, self.volleys) = (slot, 0);
        }
        Some(at)
    }

    pub(crate) fn finish_weapon(&mut self) {
        (self.slot, self.volleys) = (self.slot + 1, 0);
    }
}
