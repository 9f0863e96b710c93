//! Every attacker: the state, and the one path by which a loadout changes.

mod commands;
mod inspect;
mod persist;
mod service;
mod tick;

use alloc::{
    collections::{BTreeMap, VecDeque},
    string::String,
    sync::Arc,
    vec::Vec,
};
use core::mem;

use derive_where::derive_where;
use selection_core::{EntityId, WeaponSlot};
use targeting_support::{
    EventQueue, clone_reusing,
    collections::{Links, Slot},
    time::{self, Time},
};

use self::tick::{ChosenAttack, Counters, Turn};
use super::{
    choice::Volley,
    error::TargetingError,
    event::{AttackEvent, LossReason, Rejection},
    loadout::{Armament, Loadout, Loadouts, Mount, NamedWeapon, TickSpan},
    locks::{AttackerRef, Locks, WeaponRef},
    report::TickReport,
    reservations::Reservations,
    schedule::{DueAttacker, Schedule},
    weapon::{TargetingOptions, Weapon},
};

pub use self::{
    persist::AttackSnapshot,
    service::TargetingService,
    tick::{PrecomputedChoices, Step},
};

/// Auto-attack without a host: the weapons, cooldowns, orders and targets of every attacker.
///
/// Arm entities and start them attacking through [`TargetingService`]. In each tick, call
/// [`begin_tick`](Self::begin_tick), and then call [`next_attack`](Self::next_attack) until it
/// returns `None`. Report each death with [`kill`](Self::kill), and each despawn with
/// [`remove`](Self::remove).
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
    config: Arc<Config>,
    state: State<Id>,
    events: EventQueue<AttackEvent<Id>>,
    scratch: Scratch<Id>,
}

/// The options, with their weapons in the form that mounts share.
#[derive(Debug)]
struct Config {
    options: TargetingOptions,
    default_weapon: Arc<Weapon>,
    named_weapons: BTreeMap<String, Arc<NamedWeapon>>,
}

/// All that a snapshot, a checkpoint and the checksum cover.
#[derive(Debug)]
#[derive_where(Default)]
struct State<Id> {
    clock: TickSpan,
    counters: Counters,
    loadouts: Loadouts<Id>,
    reservations: Reservations<Id>,
    /// Under simultaneous resolution, the attacks that are chosen and not yet handed out.
    undelivered: VecDeque<ChosenAttack<Id>>,
    report: TickReport,
    // The rest follows from the loadouts.
    attached: usize,
    schedule: Schedule<Id>,
    locks: Locks<Id>,
    /// From each target to the attackers that have an order on it.
    ordered: Links<Id>,
}

clone_reusing!(State<Id> { clock, counters, loadouts, reservations, undelivered, report, attached, schedule, locks, ordered });

/// What lasts no longer than a tick.
#[derive(Clone, Debug)]
#[derive_where(Default)]
struct Scratch<Id> {
    /// Those still to have their turn in this tick, the next one last.
    waiting: Vec<DueAttacker<Id>>,
    turn: Option<Turn<Id>>,
    /// The volley of the weapon whose turn it is.
    volley: Volley<Id>,
    precomputed: Vec<PrecomputedChoices<Id>>,
    /// The probable world slots of the last attack's attacker and target.
    acting: [Slot; 2],
    /// Empty between calls, and kept for its memory.
    weapons: Vec<WeaponRef>,
}

impl Config {
    fn new(options: TargetingOptions) -> Arc<Self> {
        let share = |(name, weapon): (&String, &Weapon)| {
            (name.clone(), Arc::new(NamedWeapon { weapon: weapon.clone(), name: name.clone() }))
        };
        let named_weapons = options.weapons.iter().map(share).collect();
        Arc::new(Self { default_weapon: Arc::new(options.base()), named_weapons, options })
    }

    fn default_armament(&self) -> Armament {
        Armament::Default(Arc::clone(&self.default_weapon))
    }

    fn named_armament(&self, name: &str) -> Option<Armament> {
        self.named_weapons.get(name).cloned().map(Armament::Named)
    }
}

impl<Id: EntityId> Default for Attackers<Id> {
    fn default() -> Self {
        Self::empty(Config::new(TargetingOptions::default()))
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// Creates auto-attack with these options and no attackers.
    ///
    /// # Errors
    ///
    /// [`TargetingError::Option`] or [`TargetingError::NamedWeapon`] for the first option that is
    /// out of range.
    pub fn new(options: TargetingOptions) -> Result<Self, TargetingError<Id>> {
        options.validate()?;
        Ok(Self::empty(Config::new(options)))
    }

    /// Returns the current options.
    pub fn options(&self) -> &TargetingOptions {
        &self.config.options
    }

    /// Removes and returns the oldest unread event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<AttackEvent<Id>> {
        self.events.poll(|count| AttackEvent::Lost { count })
    }

    /// Reports that an entity has died.
    ///
    /// The entity is detached, every weapon loses it as a target, and damage reservations by it and
    /// on it end. It keeps its weapons, which are ready to fire if you attach it again.
    pub fn kill(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Dead);
        let State { loadouts, clock, .. } = &mut self.state;
        for mount in loadouts.get_mut(entity).into_iter().flat_map(|loadout| &mut loadout.mounts) {
            mount.ready_at = clock.now;
            mount.wake(clock.now);
        }
    }

    /// Reports that an entity has despawned, and forgets everything about it. Its id can then be
    /// reused.
    pub fn remove(&mut self, entity: Id) {
        self.withdraw(entity, Rejection::Gone);
        // Its index may go to another attacker, so its turn cannot go on.
        if self.scratch.turn.take_if(|turn| turn.attacker.id == entity).is_some() {
            self.scratch.volley.clear();
        }
        self.state.loadouts.remove(entity);
    }

    /// Replaces the options while the game is running.
    ///
    /// Attackers that hold the default weapon or a named weapon get the new version of it, and keep
    /// their cooldowns and targets.
    ///
    /// # Errors
    ///
    /// If an option is out of range, as for [`new`](Self::new). [`TargetingError::WeaponInUse`] if
    /// the new options lack a named weapon that is equipped. Nothing changes on an error.
    pub fn reconfigure(&mut self, options: TargetingOptions) -> Result<(), TargetingError<Id>> {
        let blank = Self::new(options)?;
        if let Some((name, holder)) = self.weapon_missing_from(&blank) {
            return Err(TargetingError::WeaponInUse(name.into(), holder));
        }
        self.take_options(&blank);
        Ok(())
    }

    pub(crate) fn events_mut(&mut self) -> &mut EventQueue<AttackEvent<Id>> {
        &mut self.events
    }

    pub(crate) fn weapon_missing_from(&self, blank: &Self) -> Option<(&str, Id)> {
        let held = self.state.loadouts.iter().flat_map(|(id, loadout)| {
            loadout.mounts.iter().filter_map(move |mount| Some((mount.weapon_name()?, id)))
        });
        held.filter(|&(name, _)| blank.options().weapon(name).is_none()).min()
    }

    pub(crate) fn take_options(&mut self, blank: &Self) {
        if self.options() == blank.options() {
            return;
        }
        let old = mem::replace(&mut self.config, Arc::clone(&blank.config));
        let (config, now) = (&blank.config, self.now());
        let everyone: Vec<Id> = self.state.loadouts.iter().map(|(id, _)| id).collect();
        for id in everyone {
            self.change(id, |loadout| {
                for mount in &mut loadout.mounts {
                    let successor = match &mount.armament {
                        Armament::Default(_) => Some(config.default_armament()),
                        Armament::Named(named) => config.named_armament(&named.name),
                        Armament::Own(_) | Armament::Edited(_) | Armament::Empty => None,
                    };
                    if let Some(armament) = successor {
                        mount.replace_weapon(armament, now);
                    }
                }
                if config.options.rescan < old.options.rescan {
                    loadout.end_rescans_by(time::after(now, config.options.rescan));
                }
            });
        }
    }

    fn empty(config: Arc<Config>) -> Self {
        Self {
            config,
            state: State::default(),
            events: EventQueue::default(),
            scratch: Scratch::default(),
        }
    }

    fn now(&self) -> Time {
        self.state.clock.now
    }

    /// When a weapon that finds nothing now scans again.
    #[inline]
    fn next_rescan(&self) -> Time {
        time::after(self.now(), self.options().rescan)
    }

    /// Applies a change to a loadout, and then keeps the count, the locks and the schedule in step with it.
    fn change<R>(&mut self, id: Id, change: impl FnOnce(&mut Loadout<Id>) -> R) -> R {
        let State { loadouts, attached, locks, schedule, clock, .. } = &mut self.state;
        let index = loadouts.slot_or_insert_with(id, || Loadout::new(id));
        let loadout = &mut loadouts[index];
        *attached -= usize::from(loadout.attached);
        let result = change(loadout);
        *attached += usize::from(loadout.attached);
        let is_stopped = |mount: &&mut Mount<Id>| !loadout.attached || !mount.is_active();
        for stopped in loadout.mounts.iter_mut().filter(is_stopped) {
            let attacker = AttackerRef { id, index };
            if stopped.cancel_windup(clock.now) {
                self.events
                    .push(AttackEvent::WindupCancelled { attacker: id, weapon: stopped.slot });
            }
            while let Some(&target) = stopped.targets.first() {
                self.events.push(locks.lose(attacker, stopped, target, LossReason::Stopped));
            }
            stopped.return_to_rest(clock.now);
            // An action can stop the very weapon that is firing, in the middle of its volley.
            let weapon = WeaponRef { index, weapon: stopped.slot };
            if self.scratch.turn.is_some_and(|turn| turn.is_of(weapon)) {
                self.scratch.volley.clear();
            }
        }
        schedule.reschedule(loadouts, index);
        result
    }

    fn change_mount<R>(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        change: impl FnOnce(&mut Mount<Id>) -> R,
    ) -> Result<R, TargetingError<Id>> {
        let at = self.state.loadouts.get(entity).and_then(|loadout| loadout.position_of(slot));
        let at = at.ok_or(TargetingError::EmptySlot(entity, slot))?;
        Ok(self.change(entity, |loadout| change(&mut loadout.mounts[at])))
    }

    /// Takes an entity out of the fight, as an attacker and as a target.
    fn withdraw(&mut self, entity: Id, why: Rejection) {
        let reason = LossReason::Rejected(why);
        self.detach(entity);
        let State { loadouts, locks, schedule, clock, .. } = &mut self.state;
        let Scratch { weapons, turn, volley, .. } = &mut self.scratch;
        weapons.extend(locks.on(entity));
        weapons.sort_unstable_by_key(|lock| (loadouts.slots().id(lock.index), lock.weapon));
        locks.forget(entity);
        for lock @ WeaponRef { index, weapon } in weapons.drain(..) {
            let Loadout { id, ref mut mounts, .. } = loadouts[index];
            if let Some(mount) = mounts.iter_mut().find(|mount| mount.slot == weapon) {
                self.events.push(locks.lose(AttackerRef { id, index }, mount, entity, reason));
                if mount.targets.is_empty() && mount.cancel_windup(clock.now) {
                    self.events.push(AttackEvent::WindupCancelled { attacker: id, weapon });
                    schedule.reschedule(loadouts, index);
                    continue;
                }
                // A tracking weapon finds its next target at once, so that it can turn while it reloads.
                if mount.tracks() {
                    mount.scan_now(clock.now);
                    schedule.reschedule(loadouts, index);
                }
            }
            if let Some(turn) = turn.as_mut().filter(|turn| turn.is_of(lock)) {
                turn.target_gone |= volley.awaits_shot(entity);
            }
        }
        for attacker in self.state.ordered.take(entity) {
            self.end_order(attacker, reason);
        }
        self.state.reservations.remove(entity);
    }
}
