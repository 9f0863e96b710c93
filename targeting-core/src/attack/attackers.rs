//! Every attacker, and the calls that enrol and arm them.

use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use core::time::Duration;

use hashbrown::HashMap;
use selection_core::{
    EntityId,
    internal::time::{self, Time},
};

use super::{
    attacker::{Armament, Attacker, Mount, Turn},
    error::TargetingError,
    event::{AttackEvent, LossReason, Rejection, Shot, TickReport, WeaponSlot},
    locks::Locks,
    options::{TargetingOptions, Weapon},
    reservations::Reservations,
    schedule::Schedule,
};

/// The everyday operations on attackers. Each change says whether it changed anything.
pub trait TargetingService<Id> {
    /// Makes the entity attack by itself, with the default weapon unless it is ever equipped.
    ///
    /// It starts ready, except that a cooldown from before a detach runs on.
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;

    /// Stops the entity attacking. It keeps its weapons and their cooldowns.
    fn detach(&mut self, entity: Id) -> bool;

    /// Whether the entity attacks by itself.
    fn is_attached(&self, entity: Id) -> bool;

    /// How many entities are attached.
    fn count(&self) -> usize;

    /// Puts a weapon in a slot, whose running cooldown goes on. The entity no longer uses the
    /// default weapon, and is not attached by this.
    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>>;

    /// Empties a slot.
    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;

    /// Reports that a shot hit or missed, which ends its reservation. Says whether it had one.
    fn land(&mut self, shot: Shot) -> bool;

    /// Stops one weapon firing, or lets it fire again.
    fn hold_fire(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<Id>>;
}

/// Every entity that attacks by itself: the [`TargetingService`].
///
/// Each tick, call [`begin_tick`](Self::begin_tick) and then [`next_attack`](Self::next_attack)
/// until it gives `None`. Report each [death](Self::kill) and [despawn](Self::remove).
#[derive(Clone, Debug)]
pub struct Attackers<Id> {
    pub(crate) options: TargetingOptions,
    pub(crate) default_weapon: Weapon,
    named_weapons: BTreeMap<String, Arc<Weapon>>,
    pub(crate) attackers: HashMap<Id, Attacker<Id>>,
    pub(crate) attached: usize,
    pub(crate) schedule: Schedule<Id>,
    pub(crate) locks: Locks<Id>,
    pub(crate) reservations: Reservations<Id>,
    /// How many attacks there have ever been. It numbers shots, and drives random selectors.
    pub(crate) shots: u64,
    pub(crate) tick_start: Time,
    pub(crate) now: Time,
    /// Those still to be evaluated in this tick, the next one last.
    pub(crate) batch: Vec<Id>,
    pub(crate) turn: Option<Turn<Id>>,
    pub(crate) report: TickReport,
}

impl<Id: EntityId> Default for Attackers<Id> {
    fn default() -> Self {
        Self::empty(TargetingOptions::default())
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// No attackers, or the first option that is out of range.
    pub fn new(options: TargetingOptions) -> Result<Self, TargetingError<Id>> {
        options.validate()?;
        Ok(Self::empty(options))
    }

    /// The options in force.
    pub fn options(&self) -> &TargetingOptions {
        &self.options
    }

    /// The oldest unread event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<AttackEvent<Id>> {
        self.locks.events.poll(|count| AttackEvent::Lost { count })
    }

    /// The weapon in a slot.
    pub fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon> {
        self.mount(entity, slot)?.weapon(&self.default_weapon)
    }

    /// The targets of a weapon's last volley that it has not yet lost.
    pub fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id] {
        self.mount(entity, slot).map_or(&[], |mount| &mount.targets)
    }

    /// How long until a weapon is ready.
    pub fn cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration {
        Duration::from_nanos(
            self.mount(entity, slot).map_or(0, |it| time::left(self.now, it.ready_at)),
        )
    }

    /// The damage that shots in flight are expected to do to the entity.
    pub fn reserved(&self, target: Id) -> f64 {
        self.reservations.against(target)
    }

    /// [Equips](TargetingService::equip) one of the weapons in the options.
    pub fn equip_named(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: &str,
    ) -> Result<(), TargetingError<Id>> {
        let weapon = self
            .named_weapons
            .get(name)
            .ok_or_else(|| TargetingError::UnknownWeapon(name.into()))?;
        self.arm(entity, slot, Arc::clone(weapon));
        Ok(())
    }

    /// Reports a death. The entity is detached, and leaves every lock and reservation. If it is
    /// attached again it has the same weapons, ready.
    pub fn kill(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Dead);
        for mount in self.attackers.get_mut(&entity).into_iter().flat_map(|it| &mut it.mounts) {
            (mount.ready_at, mount.looks_at) = (self.now, self.now);
        }
    }

    /// Reports a despawn. A later entity with the same id starts clean.
    pub fn remove(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Gone);
        self.attackers.remove(&entity);
    }

    /// Every weapon in use or in the options, in no particular order.
    #[doc(hidden)] // For targeting-hosting.
    pub fn all_weapons(&self) -> impl Iterator<Item = &Weapon> {
        let mounts = self.attackers.values().flat_map(|attacker| &attacker.mounts);
        let equipped = mounts.filter_map(|mount| mount.weapon(&self.default_weapon));
        [&self.default_weapon].into_iter().chain(self.options.weapons.values()).chain(equipped)
    }

    pub(crate) fn empty(options: TargetingOptions) -> Self {
        Self {
            default_weapon: options.default_weapon(),
            named_weapons: options
                .weapons
                .iter()
                .map(|(name, it)| (name.clone(), Arc::new(it.clone())))
                .collect(),
            options,
            attackers: HashMap::new(),
            attached: 0,
            schedule: Schedule::new(),
            locks: Locks::new(),
            reservations: Reservations::new(),
            shots: 0,
            tick_start: 0,
            now: 0,
            batch: Vec::new(),
            turn: None,
            report: TickReport::default(),
        }
    }

    fn mount(&self, entity: Id, slot: WeaponSlot) -> Option<&Mount<Id>> {
        self.attackers.get(&entity)?.armed(slot)
    }

    fn arm(&mut self, entity: Id, slot: WeaponSlot, weapon: Arc<Weapon>) {
        let now = self.now;
        self.change(entity, |attacker| {
            let mounts = &mut attacker.mounts;
            for mount in mounts
                .iter_mut()
                .filter(|it| it.slot != slot && matches!(it.armament, Armament::Default))
            {
                (mount.armament, mount.holding_fire) = (Armament::Empty, false);
            }
            let at = mounts.binary_search_by_key(&slot, |mount| mount.slot).unwrap_or_else(|at| {
                mounts.insert(at, Mount::new(slot, Armament::Empty, now));
                at
            });
            mounts[at].armament = Armament::Own(weapon);
            mounts[at].wake(now);
        });
    }

    fn change_mount<R>(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        change: impl FnOnce(&mut Mount<Id>) -> R,
    ) -> Result<R, TargetingError<Id>> {
        let at = (self.attackers.get(&entity))
            .and_then(|it| {
                it.mounts.iter().position(|mount| mount.slot == slot && !mount.is_empty())
            })
            .ok_or(TargetingError::EmptySlot(entity, slot))?;
        Ok(self.change(entity, |attacker| change(&mut attacker.mounts[at])))
    }

    /// Applies a change, and then keeps the count, the locks and the schedule in step with it.
    fn change<R>(&mut self, entity: Id, change: impl FnOnce(&mut Attacker<Id>) -> R) -> R {
        let attacker = self.attackers.entry(entity).or_insert_with(Attacker::new);
        self.attached -= usize::from(attacker.attached);
        let result = change(attacker);
        self.attached += usize::from(attacker.attached);
        for mount in
            attacker.mounts.iter_mut().filter(|mount| !attacker.attached || !mount.is_active())
        {
            self.locks.stop(entity, mount);
            if let Some(turn) = self
                .turn
                .as_mut()
                .filter(|it| it.attacker == entity && it.slot == mount.slot.0.into())
            {
                turn.plan.clear();
            }
        }
        self.schedule.update(entity, attacker);
        result
    }

    fn withdraw(&mut self, entity: Id, why: Rejection) {
        self.detach(entity);
        for (holder, slot) in self.locks.take(entity) {
            let mounts = self.attackers.get_mut(&holder).into_iter().flat_map(|it| &mut it.mounts);
            for mount in mounts.filter(|mount| mount.slot == slot) {
                self.locks.lose(holder, mount, entity, LossReason::Rejected(why));
            }
        }
        self.reservations.remove(entity);
    }
}

impl<Id: EntityId> TargetingService<Id> for Attackers<Id> {
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>> {
        if self.is_attached(entity) {
            return Ok(false);
        }
        let now = self.now;
        self.change(entity, |attacker| {
            if attacker.mounts.is_empty() {
                attacker.mounts.push(Mount::new(WeaponSlot::PRIMARY, Armament::Default, now));
            }
            attacker.mounts.iter_mut().for_each(|mount| mount.wake(now));
            attacker.attached = true;
        });
        Ok(true)
    }

    fn detach(&mut self, entity: Id) -> bool {
        self.is_attached(entity)
            && self.change(entity, |attacker| core::mem::take(&mut attacker.attached))
    }

    fn is_attached(&self, entity: Id) -> bool {
        self.attackers.get(&entity).is_some_and(|attacker| attacker.attached)
    }

    fn count(&self) -> usize {
        self.attached
    }

    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>> {
        weapon.validate()?;
        self.arm(entity, slot, Arc::new(weapon));
        Ok(())
    }

    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>> {
        self.change_mount(entity, slot, |mount| {
            (mount.armament, mount.holding_fire) = (Armament::Empty, false)
        })
    }

    fn land(&mut self, shot: Shot) -> bool {
        self.reservations.release(shot)
    }

    fn hold_fire(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<Id>> {
        let now = self.now;
        self.change_mount(entity, slot, |mount| {
            let changed = core::mem::replace(&mut mount.holding_fire, hold) != hold;
            if changed {
                mount.wake(now);
            }
            changed
        })
    }
}
