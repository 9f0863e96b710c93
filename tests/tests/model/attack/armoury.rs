//! The model of attackers and their weapons, between ticks.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{
    AttackOrder, LossReason, Rejection, Rule, Stance, TargetingError, Weapon, WeaponSlot,
};

use super::orders::EndedOrder;

/// Every slot that the tests use, in firing order.
pub const SLOTS: [WeaponSlot; 3] = [WeaponSlot(0), WeaponSlot(1), WeaponSlot(2)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeaponEvent {
    pub attacker: u64,
    pub slot: WeaponSlot,
    pub target: u64,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Acquired(Rule),
    Attacked { rule: Rule, shot: u64 },
    Lost(LossReason),
}

#[derive(Clone, Debug, Default)]
pub struct Mount {
    /// `None` once unequipped, while its cooldown runs on.
    pub weapon: Option<Weapon>,
    pub holds_fire: bool,
    pub ready_at: Duration,
    /// When it next looks for a target.
    pub looks_at: Duration,
    pub targets: Vec<u64>,
    pub last: LastLook,
    /// Whether that look is only to track, before the cooldown ends.
    pub looks_early: bool,
}

impl Mount {
    pub fn tracks(&self) -> bool {
        self.weapon.as_ref().is_some_and(|weapon| weapon.acquire_range().is_some())
    }

    /// A reloading weapon looks when it is ready, or at `sooner` if it tracks.
    pub fn await_reload(&mut self, sooner: Duration) {
        self.looks_early = self.tracks() && sooner < self.ready_at;
        (self.looks_at, self.last) = if self.looks_early {
            (sooner, LastLook::FoundNothing)
        } else {
            (self.ready_at, LastLook::Fired)
        };
    }

    /// Like waking, but one that is in the queue to fire or to track keeps its place.
    pub fn hurry(&mut self, now: Duration) {
        if self.looks_at > now || (self.last == LastLook::FoundNothing && !self.looks_early) {
            self.wake(now);
        }
    }

    /// A cooldown runs on, but time spent stopped is not time spent waiting for the budget.
    fn wake(&mut self, now: Duration) {
        if self.ready_at > now {
            self.await_reload(now);
        } else {
            (self.looks_at, self.last, self.looks_early) = (now, LastLook::NotYet, false);
        }
    }
}

/// The most urgent first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LastLook {
    Fired,
    #[default]
    NotYet,
    FoundNothing,
}

#[derive(Clone, Debug, Default)]
pub struct Attacker {
    pub attached: bool,
    has_own_weapons: bool,
    pub stance: Stance,
    pub order: Option<AttackOrder<u64>>,
    pub checks_order_at: Duration,
    pub mounts: BTreeMap<WeaponSlot, Mount>,
}

impl Attacker {
    /// The mounts that may fire.
    pub fn active(&self) -> impl Iterator<Item = (WeaponSlot, &Mount)> {
        let mounts = self.mounts.iter().map(|(&slot, mount)| (slot, mount));
        mounts.filter(|(_, mount)| self.attached && mount.weapon.is_some() && !mount.holds_fire)
    }

    /// Each time up to `now` at which it has come due, and how urgently.
    pub fn due(&self, now: Duration) -> Vec<(Duration, LastLook)> {
        let mut times =
            Vec::from_iter(self.order.map(|_| (self.checks_order_at, LastLook::FoundNothing)));
        for (_, mount) in self.active() {
            times.push((mount.looks_at, mount.last));
            times.extend(mount.looks_early.then_some((mount.ready_at, LastLook::Fired)));
        }
        times.retain(|&(time, _)| time <= now);
        times
    }
}

#[derive(Default)]
pub struct Armoury {
    pub default_weapon: Weapon,
    pub attackers: BTreeMap<u64, Attacker>,
    pub now: Duration,
    pub ticks: u64,
    pub shots: u64,
    /// Whether each of the latest tick's first looks fired.
    pub first_looks: Vec<bool>,
    pub events: Vec<WeaponEvent>,
    pub ended_orders: Vec<EndedOrder>,
}

impl Armoury {
    pub fn is_attached(&self, entity: u64) -> bool {
        self.attackers.get(&entity).is_some_and(|it| it.attached)
    }

    pub fn mount(&self, entity: u64, slot: WeaponSlot) -> Option<&Mount> {
        self.attackers.get(&entity)?.mounts.get(&slot)
    }

    pub fn mount_mut(&mut self, entity: u64, slot: WeaponSlot) -> &mut Mount {
        self.attackers.entry(entity).or_default().mounts.entry(slot).or_default()
    }

    pub fn attach(&mut self, entity: u64) -> bool {
        if self.is_attached(entity) {
            return false;
        }
        let attacker = self.attackers.entry(entity).or_default();
        attacker.attached = true;
        if !attacker.has_own_weapons {
            self.mount_mut(entity, WeaponSlot::PRIMARY).weapon = Some(self.default_weapon.clone());
        }
        self.slots(entity).into_iter().for_each(|slot| self.wake(entity, slot));
        true
    }

    pub fn detach(&mut self, entity: u64) -> bool {
        let attached = self.is_attached(entity);
        self.end_order(entity, LossReason::Stopped);
        self.slots(entity).into_iter().for_each(|slot| self.stop(entity, slot));
        self.attackers.entry(entity).or_default().attached = false;
        attached
    }

    pub fn equip(&mut self, entity: u64, slot: WeaponSlot, weapon: Weapon) {
        let attacker = self.attackers.entry(entity).or_default();
        if !std::mem::replace(&mut attacker.has_own_weapons, true) && slot != WeaponSlot::PRIMARY {
            let _ = self.unequip(entity, WeaponSlot::PRIMARY);
        }
        self.mount_mut(entity, slot).weapon = Some(weapon);
        self.wake(entity, slot);
    }

    pub fn unequip(&mut self, entity: u64, slot: WeaponSlot) -> Result<(), TargetingError<u64>> {
        self.require_weapon(entity, slot)?;
        self.stop(entity, slot);
        self.attackers.entry(entity).or_default().has_own_weapons = true;
        let mount = self.mount_mut(entity, slot);
        (mount.weapon, mount.holds_fire) = (None, false);
        Ok(())
    }

    pub fn hold_fire(
        &mut self,
        entity: u64,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<u64>> {
        self.require_weapon(entity, slot)?;
        let changed = std::mem::replace(&mut self.mount_mut(entity, slot).holds_fire, hold) != hold;
        if changed {
            self.stop(entity, slot);
            self.wake(entity, slot);
        }
        Ok(changed)
    }

    pub fn kill(&mut self, entity: u64) {
        self.withdraw(entity, Rejection::Dead);
        for slot in self.slots(entity) {
            self.mount_mut(entity, slot).ready_at = Duration::ZERO;
        }
    }

    pub fn remove(&mut self, entity: u64) {
        self.withdraw(entity, Rejection::Gone);
        self.attackers.remove(&entity);
    }

    pub fn lose(&mut self, attacker: u64, slot: WeaponSlot, target: u64, reason: LossReason) {
        let targets = &mut self.mount_mut(attacker, slot).targets;
        if targets.contains(&target) {
            targets.retain(|&it| it != target);
            self.events.push(WeaponEvent { attacker, slot, target, deed: Deed::Lost(reason) });
        }
    }

    fn slots(&self, entity: u64) -> Vec<WeaponSlot> {
        self.attackers.get(&entity).into_iter().flat_map(|it| it.mounts.keys().copied()).collect()
    }

    fn withdraw(&mut self, entity: u64, why: Rejection) {
        self.detach(entity);
        for attacker in self.attackers.keys().copied().collect::<Vec<_>>() {
            for slot in self.slots(attacker) {
                let (now, mount) = (self.now, self.mount_mut(attacker, slot));
                if mount.tracks() && mount.targets.contains(&entity) {
                    mount.hurry(now);
                }
                self.lose(attacker, slot, entity, LossReason::Rejected(why));
            }
            self.end_order_on(attacker, entity, why);
        }
    }

    fn require_weapon(&self, entity: u64, slot: WeaponSlot) -> Result<(), TargetingError<u64>> {
        let armed = self.mount(entity, slot).is_some_and(|it| it.weapon.is_some());
        if armed { Ok(()) } else { Err(TargetingError::EmptySlot(entity, slot)) }
    }

    fn stop(&mut self, entity: u64, slot: WeaponSlot) {
        for target in self.mount_mut(entity, slot).targets.clone() {
            self.lose(entity, slot, target, LossReason::Stopped);
        }
    }

    fn wake(&mut self, entity: u64, slot: WeaponSlot) {
        let now = self.now;
        self.mount_mut(entity, slot).wake(now);
    }
}
