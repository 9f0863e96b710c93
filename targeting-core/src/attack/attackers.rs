//! Every attacker, and the calls that enrol and arm them.

use alloc::{
    collections::{BTreeMap, VecDeque},
    string::String,
    sync::Arc,
    vec::Vec,
};
use core::time::Duration;

use selection_core::{
    EntityId,
    internal::{
        events::Events,
        links::Links,
        slots::{NO_SLOT, Slot},
        time,
    },
};

use super::{
    driver::Counters,
    error::TargetingError,
    event::{Attack, AttackEvent, LossReason, Rejection, TickReport, WeaponSlot},
    foresight::Foresight,
    lanes::Waiter,
    loadout::{Armament, Loadout, Mount, NamedWeapon, Span},
    locks::{Handle, Holder, Locks},
    options::{TargetingOptions, Weapon},
    plan::Plan,
    reservations::Reservations,
    schedule::{Loadouts, Schedule},
    service::TargetingService,
    turn::Turn,
};

/// Every entity that attacks by itself: the [`TargetingService`].
///
/// Each tick, call [`begin_tick`](Self::begin_tick) and then [`next_attack`](Self::next_attack)
/// until it gives `None`. Report each [death](Self::kill) and [despawn](Self::remove).
///
/// ```
/// use std::{collections::BTreeMap, time::Duration};
/// use targeting_core::*;
///
/// let world = BTreeMap::from([(1_u64, EntityState::player([0.0; 3])), (2, EntityState::npc([6.0, 0.0, 0.0]))]);
/// let mut attackers = Attackers::new(TargetingOptions::default())?;
/// attackers.equip(1, WeaponSlot::PRIMARY, Weapon::new().with_range(8.0))?;
/// attackers.attach(1)?;
///
/// attackers.begin_tick(Duration::from_millis(33));
/// let attack = attackers.next_attack(&world, &AttackSeams::<_>::new(), &());
/// assert_eq!(attack.map(|attack| attack.target), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Attackers<Id> {
    pub(crate) options: TargetingOptions,
    pub(crate) default_weapon: Arc<Weapon>,
    pub(crate) named_weapons: BTreeMap<String, Arc<NamedWeapon>>,
    pub(crate) loadouts: Loadouts<Id>,
    pub(crate) attached: usize,
    pub(crate) schedule: Schedule<Id>,
    pub(crate) locks: Locks<Id>,
    /// From each target to the attackers that have an order on it.
    pub(crate) ordered: Links<Id>,
    pub(crate) reservations: Reservations<Id>,
    pub(crate) clock: Span,
    pub(crate) counters: Counters,
    /// Those still to be evaluated in this tick, the next one last.
    pub(crate) batch: Vec<Waiter<Id>>,
    pub(crate) turn: Option<Turn<Id>>,
    /// The volley of the weapon whose turn it is.
    pub(crate) plan: Plan<Id>,
    /// The looks that were worked out ahead of their turns.
    pub(crate) foresight: Vec<Foresight<Id>>,
    /// Under simultaneous resolution, the attacks that are chosen and not yet handed out.
    pub(crate) undelivered: VecDeque<Attack<Id>>,
    /// Where in the world the two sides of each of those probably are.
    pub(crate) undelivered_hints: VecDeque<[Slot; 2]>,
    /// Where in the world the two sides of the last shot are.
    pub(crate) acting: [Slot; 2],
    pub(crate) report: TickReport,
    /// Empty between calls, and kept for its memory.
    pub(crate) holders: Vec<Holder>,
}

impl<Id: EntityId> Default for Attackers<Id> {
    fn default() -> Self {
        Self::empty(TargetingOptions::default())
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// No attackers.
    ///
    /// # Errors
    ///
    /// The first option that is out of range.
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

    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn events_mut(&mut self) -> &mut Events<AttackEvent<Id>> {
        &mut self.locks.events
    }

    /// The weapon in a slot.
    pub fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon> {
        self.mount(entity, slot)?.weapon()
    }

    /// The name of the weapon in a slot, if it was [equipped by one](Self::equip_named).
    pub fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str> {
        self.mount(entity, slot)?.weapon_name()
    }

    /// The entity's weapons, in slot order.
    #[doc(hidden)] // For targeting-hosting and targeting-bevy.
    pub fn weapons_of(&self, entity: Id) -> impl Iterator<Item = (WeaponSlot, &Weapon)> {
        let mounts = self.loadouts.get(entity).into_iter().flat_map(|loadout| &loadout.mounts);
        mounts.filter_map(|mount| Some((mount.slot, mount.weapon()?)))
    }

    /// The targets that a weapon tracks, or else those of its last volley that it has not yet lost.
    pub fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id] {
        self.mount(entity, slot).map_or(&[], |mount| &mount.targets)
    }

    /// How long until a weapon is ready.
    pub fn cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration {
        let left = |mount: &Mount<Id>| time::left(self.clock.now, mount.ready_at);
        Duration::from_nanos(self.mount(entity, slot).map_or(0, left))
    }

    /// The damage that shots in flight are expected to do to the entity.
    pub fn reserved(&self, target: Id) -> f64 {
        self.reservations.against(target)
    }

    /// [Equips](TargetingService::equip) one of the weapons in the options.
    ///
    /// # Errors
    ///
    /// If no weapon has that name.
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
        self.arm(entity, slot, Armament::Named(Arc::clone(weapon)));
        Ok(())
    }

    /// Reports a death. The entity is detached, and leaves every lock and reservation. If it is
    /// attached again it has the same weapons, ready.
    pub fn kill(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Dead);
        let now = self.clock.now;
        for mount in
            self.loadouts.get_mut(entity).into_iter().flat_map(|loadout| &mut loadout.mounts)
        {
            mount.ready_at = now;
            mount.wake(now);
        }
    }

    /// Reports a despawn. A later entity with the same id starts clean.
    pub fn remove(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Gone);
        // Its slot may go to another attacker, so its turn cannot go on.
        if self.turn.take_if(|turn| turn.attacker.id == entity).is_some() {
            self.plan.clear();
        }
        self.loadouts.remove(entity);
    }

    /// Every weapon in use or in the options, in no particular order.
    #[doc(hidden)] // For targeting-hosting.
    pub fn all_weapons(&self) -> impl Iterator<Item = &Weapon> {
        let mounts = self.loadouts.iter().flat_map(|(_, loadout)| &loadout.mounts);
        let equipped = mounts.filter_map(|mount| mount.weapon());
        [&*self.default_weapon].into_iter().chain(self.options.weapons.values()).chain(equipped)
    }

    pub(crate) fn empty(options: TargetingOptions) -> Self {
        let share = |(name, weapon): (&String, &Weapon)| {
            (name.clone(), Arc::new(NamedWeapon { weapon: weapon.clone(), name: name.clone() }))
        };
        Self {
            default_weapon: Arc::new(options.default_weapon()),
            named_weapons: options.weapons.iter().map(share).collect(),
            options,
            loadouts: Loadouts::default(),
            attached: 0,
            schedule: Schedule::new(),
            locks: Locks::new(),
            ordered: Links::default(),
            reservations: Reservations::new(),
            clock: Span::default(),
            counters: Counters::default(),
            batch: Vec::new(),
            turn: None,
            plan: Plan::new(),
            foresight: Vec::new(),
            undelivered: VecDeque::new(),
            undelivered_hints: VecDeque::new(),
            acting: [NO_SLOT; 2],
            report: TickReport::default(),
            holders: Vec::new(),
        }
    }

    pub(crate) fn mount(&self, entity: Id, slot: WeaponSlot) -> Option<&Mount<Id>> {
        let loadout = self.loadouts.get(entity)?;
        Some(&loadout.mounts[loadout.armed(slot)?])
    }

    pub(crate) fn arm(&mut self, entity: Id, slot: WeaponSlot, armament: Armament) {
        let now = self.clock.now;
        self.change(entity, |Loadout { mounts, .. }| {
            for mount in mounts.iter_mut() {
                if mount.slot != slot && matches!(mount.armament, Armament::Default(_)) {
                    mount.unequip();
                }
            }
            let at = mounts.binary_search_by_key(&slot, |mount| mount.slot).unwrap_or_else(|at| {
                mounts.insert(at, Mount::new(slot, Armament::Empty, now));
                at
            });
            (mounts[at].armament, mounts[at].turret) = (armament, None);
            mounts[at].wake(now);
        });
    }

    pub(crate) fn change_mount<R>(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        change: impl FnOnce(&mut Mount<Id>) -> R,
    ) -> Result<R, TargetingError<Id>> {
        let at = self.loadouts.get(entity).and_then(|loadout| loadout.armed(slot));
        let at = at.ok_or(TargetingError::EmptySlot(entity, slot))?;
        Ok(self.change(entity, |loadout| change(&mut loadout.mounts[at])))
    }

    /// Applies a change, and then keeps the count, the locks and the schedule in step with it.
    pub(crate) fn change<R>(&mut self, id: Id, change: impl FnOnce(&mut Loadout<Id>) -> R) -> R {
        let record = self.loadouts.slot_or_insert_with(id, || Loadout::new(id));
        let (attacker, loadout) = (Handle { id, record }, &mut self.loadouts[record]);
        self.attached -= usize::from(loadout.attached);
        let result = change(loadout);
        self.attached += usize::from(loadout.attached);
        for mount in
            loadout.mounts.iter_mut().filter(|mount| !loadout.attached || !mount.is_active())
        {
            self.locks.stop(attacker, mount);
            mount.stand_down(self.clock.now);
            if self.turn.is_some_and(|turn| turn.is_of(Holder { record, weapon: mount.slot })) {
                self.plan.clear();
            }
        }
        self.schedule.book(&mut self.loadouts, record);
        result
    }

    fn withdraw(&mut self, entity: Id, why: Rejection) {
        self.detach(entity);
        self.locks.list(entity, &self.loadouts, &mut self.holders);
        self.locks.forget(entity);
        for holder @ Holder { record, weapon } in self.holders.drain(..) {
            let (Loadout { id, mounts, .. }, mut wakes) = (&mut self.loadouts[record], false);
            for mount in mounts.iter_mut().filter(|mount| mount.slot == weapon) {
                self.locks.lose(
                    Handle { id: *id, record },
                    mount,
                    entity,
                    LossReason::Rejected(why),
                );
                if mount.tracks() {
                    mount.hurry(self.clock.now);
                    wakes = true;
                }
            }
            if wakes {
                self.schedule.book(&mut self.loadouts, record);
            }
            if let Some(turn) = self.turn.as_mut().filter(|turn| turn.is_of(holder)) {
                turn.spoiled |= self.plan.awaits_shot(entity);
            }
        }
        for attacker in self.ordered.take(entity) {
            self.end_order(attacker, LossReason::Rejected(why));
        }
        self.reservations.remove(entity);
    }
}
