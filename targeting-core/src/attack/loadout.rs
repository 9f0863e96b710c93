//! One entity's weapons, as data.

use alloc::{boxed::Box, string::String, sync::Arc};

use selection_core::internal::{
    slots::{NO_SLOT, Slot},
    time::Time,
};
use smallvec::SmallVec;

use super::{
    commands::{AttackOrder, Stance},
    event::WeaponSlot,
    options::Weapon,
    sets::Sources,
    turret::{Traverse, Turret},
};

/// One of the weapons in the options. The weapon lies first, so that reaching it costs no branch.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct NamedWeapon {
    pub(crate) weapon: Weapon,
    pub(crate) name: String,
}

#[derive(Debug)]
pub(crate) enum Armament {
    /// The weapon in the options, for an attacker that was never equipped.
    Default(Arc<Weapon>),
    Own(Arc<Weapon>),
    /// It follows the options, as the default one does.
    Named(Arc<NamedWeapon>),
    /// The slot stays, so that re-equipping cannot skip a cooldown.
    Empty,
}

impl Clone for Armament {
    fn clone(&self) -> Self {
        match self {
            Self::Default(weapon) => Self::Default(Arc::clone(weapon)),
            Self::Own(weapon) => Self::Own(Arc::clone(weapon)),
            Self::Named(named) => Self::Named(Arc::clone(named)),
            Self::Empty => Self::Empty,
        }
    }

    /// A checkpoint mostly holds the same weapon already, and atomic counts are slow to change.
    fn clone_from(&mut self, source: &Self) {
        match (&*self, source) {
            (Self::Default(old), Self::Default(new)) | (Self::Own(old), Self::Own(new))
                if Arc::ptr_eq(old, new) => {}
            (Self::Named(old), Self::Named(new)) if Arc::ptr_eq(old, new) => {}
            _ => *self = source.clone(),
        }
    }
}

/// What a weapon did last, which decides who goes first over budget. The most urgent is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lane {
    /// It fired.
    Reloaded,
    /// It was attached, equipped or let go, and has not looked since.
    Fresh,
    /// It found nothing.
    Searching,
}

impl Lane {
    pub(crate) const ALL: [Self; 3] = [Self::Reloaded, Self::Fresh, Self::Searching];
}

/// Why a weapon's last look ended with a target and no shot, beside its cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hold {
    /// It waits for a target that was named for it, or tracks one that is out of range.
    OutOfReach,
    Turning,
    /// The game's gate said no.
    Gated,
}

#[derive(Debug)]
pub(crate) struct Mount<Id> {
    pub(crate) slot: WeaponSlot,
    pub(crate) armament: Armament,
    pub(crate) holding_fire: bool,
    pub(crate) lane: Lane,
    /// Whether it looks before its cooldown ends, and so is due then too, as a fighter.
    pub(crate) looks_early: bool,
    pub(crate) hold: Option<Hold>,
    /// `None` until a turret has first turned.
    pub(crate) turret: Option<Box<Turret>>,
    /// When the cooldown ends.
    pub(crate) ready_at: Time,
    /// When the weapon next looks for a target. Only one that tracks does so before `ready_at`.
    pub(crate) looks_at: Time,
    pub(crate) targets: SmallVec<[Id; 2]>,
    /// Where in the world its last target was, which is usually its next one too.
    pub(crate) target_hint: Slot,
}

selection_core::clone_reusing!(Mount<Id> { slot, armament, holding_fire, lane, looks_early, hold, turret, ready_at, looks_at, targets, target_hint });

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
            looks_early: false,
            hold: None,
            turret: None,
            ready_at: now,
            looks_at: now,
            targets: SmallVec::new(),
            target_hint: NO_SLOT,
        }
    }

    #[inline]
    pub(crate) fn weapon(&self) -> Option<&Weapon> {
        match &self.armament {
            Armament::Default(weapon) | Armament::Own(weapon) => Some(weapon),
            Armament::Named(named) => Some(&named.weapon),
            Armament::Empty => None,
        }
    }

    /// The weapon's name in the options, if it was equipped by that.
    pub(crate) fn weapon_name(&self) -> Option<&str> {
        match &self.armament {
            Armament::Named(named) => Some(&named.name),
            _ => None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.armament, Armament::Empty)
    }

    pub(crate) fn is_active(&self) -> bool {
        !self.is_empty() && !self.holding_fire
    }

    #[inline]
    pub(crate) fn is_due(&self, now: Time) -> bool {
        self.is_active() && self.looks_at <= now
    }

    pub(crate) fn unequip(&mut self) {
        (self.armament, self.holding_fire, self.turret) = (Armament::Empty, false, None);
    }

    /// Starts its wait afresh, so that time spent stopped buys no place in the queue.
    pub(crate) fn wake(&mut self, now: Time) {
        self.hold = None;
        if self.tracks() && self.ready_at > now {
            self.track_until(now);
        } else {
            self.look_at(
                self.ready_at.max(now),
                if self.ready_at > now { Lane::Reloaded } else { Lane::Fresh },
            );
        }
    }

    /// Looks now if it can, and keeps its place if it is waiting for its turn already.
    pub(crate) fn hurry(&mut self, now: Time) {
        if self.looks_at > now || (self.lane == Lane::Searching && !self.looks_early) {
            self.wake(now);
        }
    }

    #[inline]
    pub(crate) fn tracks(&self) -> bool {
        self.weapon().is_some_and(Weapon::tracks)
    }

    #[inline]
    pub(crate) fn look_at(&mut self, time: Time, lane: Lane) {
        (self.looks_at, self.lane, self.looks_early) = (time, lane, false);
    }

    /// Waits to look again, having found nothing.
    #[inline]
    pub(crate) fn rest_until(&mut self, time: Time) {
        self.look_at(time, Lane::Searching);
    }

    /// Looks again at this time or when the cooldown ends, whichever is sooner.
    pub(crate) fn track_until(&mut self, time: Time) {
        if time < self.ready_at {
            (self.looks_at, self.lane, self.looks_early) = (time, Lane::Searching, true);
        } else {
            self.look_at(self.ready_at, Lane::Reloaded);
        }
    }

    /// Lets a turret swing back to where it rests.
    pub(crate) fn stand_down(&mut self, now: Time) {
        self.hold = None;
        if let Some(traverse) = self.weapon().and_then(Traverse::of)
            && let Some(turret) = self.turret.as_deref_mut().filter(|turret| turret.goal != 0.0)
        {
            *turret = turret.redirected(0.0, now, traverse);
        }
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
        self.look_at(self.ready_at, Lane::Reloaded);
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

#[derive(Clone, Debug)]
pub(crate) struct StandingOrder<Id> {
    pub(crate) order: AttackOrder<Id>,
    /// When its target is next looked for, whether or not a weapon is due.
    pub(crate) check_at: Time,
}

/// It outlives a detach, so that attaching again cannot skip a cooldown.
#[derive(Debug)]
pub(crate) struct Loadout<Id> {
    pub(crate) id: Id,
    pub(crate) attached: bool,
    pub(crate) stance: Stance,
    /// Only an attached attacker has one.
    pub(crate) order: Option<Box<StandingOrder<Id>>>,
    pub(crate) booking: Booking,
    /// Where in the world the attacker was last found.
    pub(crate) world_hint: Slot,
    /// In slot order.
    pub(crate) mounts: SmallVec<[Mount<Id>; 1]>,
}

selection_core::clone_reusing!(Loadout<Id> { id, attached, stance, order, booking, world_hint, mounts });

impl<Id> Loadout<Id> {
    pub(crate) fn new(id: Id) -> Self {
        Self {
            id,
            attached: false,
            stance: Stance::FireAtWill,
            order: None,
            booking: Booking::default(),
            world_hint: NO_SLOT,
            mounts: SmallVec::new(),
        }
    }

    /// Which sources may name a weapon's target under the stance.
    #[inline]
    pub(crate) fn sources_for(&self, weapon: &Weapon) -> Sources {
        self.stance.narrow(weapon.sources)
    }

    /// The weapons that may fire.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = &Mount<Id>> {
        self.mounts.iter().filter(|mount| self.attached && mount.is_active())
    }

    #[inline]
    pub(crate) fn next_look(&self) -> Option<Time> {
        let mut first = self.order.as_ref().map(|standing| standing.check_at);
        for mount in self.active() {
            first = Some(first.map_or(mount.looks_at, |first| first.min(mount.looks_at)));
        }
        first
    }

    /// Shows `each` every time at which it is due, with the lane that it then belongs in.
    #[inline]
    pub(crate) fn for_each_appointment(&self, mut each: impl FnMut(Time, Lane)) {
        self.order.iter().for_each(|standing| each(standing.check_at, Lane::Searching));
        for mount in self.active() {
            each(mount.looks_at, mount.lane);
            if mount.looks_early {
                each(mount.ready_at, Lane::Reloaded);
            }
        }
    }

    /// The place among the mounts of the weapon in a slot.
    pub(crate) fn armed(&self, slot: WeaponSlot) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.slot == slot && !mount.is_empty())
    }
}
