//! One weapon slot: what is in it, when it is ready, when it next scans, and its targets.

use alloc::{boxed::Box, string::String, sync::Arc};
use core::mem;

use selection_core::WeaponSlot;
use smallvec::SmallVec;
use targeting_support::{
    clone_reusing,
    collections::{NO_SLOT, Slot},
    time::{self, Time},
};

use crate::attack::weapon::{Traverse, Turret, Weapon, wrapped};

/// One of the weapons in the options. The weapon comes first, so that it is at the same offset as in
/// the other kinds of [`Armament`], and reaching it costs no branch.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct NamedWeapon {
    pub(crate) weapon: Weapon,
    pub(crate) name: String,
}

/// What is in a slot, and so whether it follows a new config.
#[derive(Debug)]
pub(crate) enum Armament {
    /// The weapon in the options, for an attacker that was never equipped.
    Default(Arc<Weapon>),
    Own(Arc<Weapon>),
    /// It follows the options, as the default one does.
    Named(Arc<NamedWeapon>),
    /// The slot stays, so that re-equipping cannot skip a cooldown.
    Empty,
    /// It has a name from the options, and numbers of its own.
    Edited(Arc<NamedWeapon>),
}

impl Clone for Armament {
    fn clone(&self) -> Self {
        match self {
            Self::Default(weapon) => Self::Default(Arc::clone(weapon)),
            Self::Own(weapon) => Self::Own(Arc::clone(weapon)),
            Self::Named(named) => Self::Named(Arc::clone(named)),
            Self::Empty => Self::Empty,
            Self::Edited(named) => Self::Edited(Arc::clone(named)),
        }
    }

    /// A checkpoint mostly holds the same weapon already, and atomic counts are slow to change.
    fn clone_from(&mut self, source: &Self) {
        match (&*self, source) {
            (Self::Default(old), Self::Default(new)) | (Self::Own(old), Self::Own(new))
                if Arc::ptr_eq(old, new) => {}
            (Self::Named(old), Self::Named(new)) | (Self::Edited(old), Self::Edited(new))
                if Arc::ptr_eq(old, new) => {}
            _ => *self = source.clone(),
        }
    }
}

/// What a weapon did last, which decides who goes first over budget. The most urgent is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Priority {
    /// It fired.
    Reloaded,
    /// It was attached, equipped or let go, and has not scanned since.
    Fresh,
    /// It found nothing.
    Searching,
}

impl Priority {
    pub(crate) const ALL: [Self; 3] = [Self::Reloaded, Self::Fresh, Self::Searching];
}

/// Why a weapon's last scan ended with a target and no shot, beside its cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HoldReason {
    /// It waits for a target that was named for it, or tracks one that is out of range.
    OutOfReach,
    Turning,
    /// It is disarmed or casting, or the game's gate said no.
    Gated,
    /// Its cooldown has started, and the attack lands at its next scan.
    WindingUp,
}

#[derive(Debug)]
pub(crate) struct Mount<Id> {
    pub(crate) slot: WeaponSlot,
    pub(crate) armament: Armament,
    pub(crate) holding_fire: bool,
    pub(crate) priority: Priority,
    /// Whether it scans before its cooldown ends, and so is due then too, as a fighter.
    pub(crate) scans_early: bool,
    pub(crate) hold: Option<HoldReason>,
    /// `None` until a turret has first turned.
    pub(crate) turret: Option<Box<Turret>>,
    /// When the cooldown ends.
    pub(crate) ready_at: Time,
    /// When the weapon next scans for a target. Only one that tracks or winds up does so before `ready_at`.
    pub(crate) scans_at: Time,
    pub(crate) targets: SmallVec<[Id; 2]>,
    /// The world slot of its last target, which is usually its next one too.
    pub(crate) target_hint: Slot,
}

clone_reusing!(Mount<Id> { slot, armament, holding_fire, priority, scans_early, hold, turret, ready_at, scans_at, targets, target_hint });

/// The time that one tick covers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickSpan {
    pub(crate) start: Time,
    pub(crate) now: Time,
}

impl<Id> Mount<Id> {
    pub(crate) fn new(slot: WeaponSlot, armament: Armament, now: Time) -> Self {
        Self {
            slot,
            armament,
            holding_fire: false,
            priority: Priority::Fresh,
            scans_early: false,
            hold: None,
            turret: None,
            ready_at: now,
            scans_at: now,
            targets: SmallVec::new(),
            target_hint: NO_SLOT,
        }
    }

    #[inline]
    pub(crate) fn weapon(&self) -> Option<&Weapon> {
        match &self.armament {
            Armament::Default(weapon) | Armament::Own(weapon) => Some(weapon),
            Armament::Named(named) | Armament::Edited(named) => Some(&named.weapon),
            Armament::Empty => None,
        }
    }

    /// The weapon's name in the options, if it was equipped by that.
    pub(crate) fn weapon_name(&self) -> Option<&str> {
        match &self.armament {
            Armament::Named(named) | Armament::Edited(named) => Some(&named.name),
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
        self.is_active() && self.scans_at <= now
    }

    pub(crate) fn unequip(&mut self) {
        (self.armament, self.holding_fire, self.turret) = (Armament::Empty, false, None);
    }

    /// Scans as soon as it is ready. Its wait starts afresh, so time spent stopped buys no place in the queue.
    pub(crate) fn wake(&mut self, now: Time) {
        if self.is_winding_up() {
            return;
        }
        self.hold = None;
        if self.tracks() && self.ready_at > now {
            self.track_until(now);
        } else {
            let priority = if self.ready_at > now { Priority::Reloaded } else { Priority::Fresh };
            self.scan_at(self.ready_at.max(now), priority);
        }
    }

    /// Like `wake`, but a weapon that is already queued to fire keeps its place.
    pub(crate) fn scan_now(&mut self, now: Time) {
        if self.scans_at > now || (self.priority == Priority::Searching && !self.scans_early) {
            self.wake(now);
        }
    }

    #[inline]
    pub(crate) fn tracks(&self) -> bool {
        self.weapon().is_some_and(Weapon::tracks)
    }

    #[inline]
    pub(crate) fn scan_at(&mut self, time: Time, priority: Priority) {
        (self.scans_at, self.priority, self.scans_early) = (time, priority, false);
    }

    /// Waits to scan again, having found nothing.
    #[inline]
    pub(crate) fn idle_until(&mut self, time: Time) {
        self.scan_at(time, Priority::Searching);
    }

    /// Scans again at this time or when the cooldown ends, whichever is sooner.
    pub(crate) fn track_until(&mut self, time: Time) {
        if time < self.ready_at {
            (self.scans_at, self.priority, self.scans_early) = (time, Priority::Searching, true);
        } else {
            self.scan_at(self.ready_at, Priority::Reloaded);
        }
    }

    /// Lets a turret swing back to where it rests.
    #[inline]
    pub(crate) fn return_to_rest(&mut self, now: Time) {
        self.hold = None;
        if let Some(traverse) = self.traverse()
            && let Some(turret) = self.turret.as_deref_mut().filter(|turret| turret.goal != 0.0)
        {
            *turret = turret.redirected(0.0, now, traverse);
        }
    }

    /// Swaps the weapon for a new version of it. Its cooldown goes on, and it keeps its targets until it scans.
    pub(crate) fn replace_weapon(&mut self, armament: Armament, now: Time) {
        let old = Self::new(self.slot, mem::replace(&mut self.armament, armament), now);
        if old.weapon() == self.weapon() {
            return;
        }
        self.turret = (self.turret.take().zip(old.traverse().zip(self.traverse())))
            .map(|(turret, (before, after))| Box::new(turret.with_traverse(now, before, after)));
        self.hold.take_if(|hold| *hold != HoldReason::WindingUp);
        // One that is waiting for its turn to fire keeps its place.
        if self.scans_at > now || self.ready_at > now {
            self.wake(now);
        }
    }

    /// How it turns, if it is a turret.
    pub(crate) fn traverse(&self) -> Option<Traverse> {
        Traverse::of(self.weapon()?)
    }

    /// Where a turret points, in degrees from its body's facing.
    pub(crate) fn turret_degrees(&self, now: Time) -> Option<f32> {
        let traverse = self.traverse()?;
        let angle = self.turret.as_ref().map_or(0.0, |turret| turret.angle_at(now, traverse));
        Some(wrapped(f64::from(self.weapon()?.mount_degrees) + angle) as f32)
    }

    /// When a turret points at its goal.
    pub(crate) fn turned_at(&self) -> Option<Time> {
        Some(self.turret.as_ref()?.arrival(self.traverse()?))
    }

    /// Starts a cooldown.
    #[inline]
    pub(crate) fn reload(
        &mut self,
        TickSpan { start, now }: TickSpan,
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
        self.scan_at(self.ready_at, Priority::Reloaded);
    }

    #[inline]
    pub(crate) fn is_winding_up(&self) -> bool {
        self.hold == Some(HoldReason::WindingUp)
    }

    /// Starts a cooldown, of which the first part is the wind-up.
    pub(crate) fn wind_up(&mut self, tick: TickSpan, cooldown: Time, last_this_tick: bool) {
        self.reload(tick, cooldown, last_this_tick);
        let windup = self.weapon().map_or(0, |weapon| time::nanos(weapon.windup));
        self.scan_at(self.ready_at - (cooldown - windup).max(0), Priority::Reloaded);
        self.hold = Some(HoldReason::WindingUp);
    }

    /// Gives the cooldown back, and returns whether it was winding up.
    pub(crate) fn cancel_windup(&mut self, now: Time) -> bool {
        let was_winding_up = self.is_winding_up();
        if was_winding_up {
            (self.hold, self.ready_at) = (None, now);
            self.scan_at(now, Priority::Reloaded);
        }
        was_winding_up
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_weapon_that_has_not_been_idle_keeps_its_rhythm() {
        let reloaded = |ready_at| {
            let mut mount = Mount::<u64>::new(WeaponSlot::PRIMARY, Armament::Empty, ready_at);
            mount.reload(TickSpan { start: 100, now: 110 }, 50, true);
            mount.ready_at
        };
        assert_eq!((reloaded(104), reloaded(20)), (154, 160));
    }
}
