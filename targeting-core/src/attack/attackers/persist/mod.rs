//! The attackers in snapshots, hand-offs, checkpoints and checksums.
//!
//! Each of these takes [`State`] apart with no `..`, so a new field does not compile until it is covered.

mod format;
mod loadout;
#[cfg(feature = "serde")]
mod v1;
#[cfg(feature = "serde")]
mod v2;

use alloc::{boxed::Box, collections::BTreeSet, sync::Arc, vec::Vec};
use core::{
    hash::{Hash, Hasher},
    mem,
};

use selection_core::{EntityId, SnapshotError, WeaponSlot};
use targeting_support::{
    Checksum,
    collections::{NO_SLOT, Slot},
    storage::{BadSnapshot, ensure},
    time::{self, Time},
};

use self::{
    format::{
        Saved, SavedAttack, SavedAttacker, SavedDriver, SavedHold, SavedOrder, SavedReservation,
        SavedRule,
    },
    loadout::{hash_loadout, load_mount, save_loadout},
};
use super::{
    Attackers, Scratch, State,
    tick::{ChosenAttack, Counters},
};
use crate::attack::{
    event::{Attack, Shot},
    loadout::{ActiveOrder, AttackOrder, Loadout, ScheduleEntry, TickSpan},
    locks::Locks,
    reservations::Reservation,
    schedule::Schedule,
    weapon::Resolution,
};

pub use self::format::AttackSnapshot;

impl<Id: EntityId> Attackers<Id> {
    /// Saves the whole state. Call it between ticks. Equal states produce equal snapshots.
    pub fn snapshot(&self) -> AttackSnapshot<Id> {
        let State {
            clock,
            counters,
            loadouts,
            reservations,
            undelivered,
            report: _,
            attached: _,
            schedule: _,
            locks: _,
            ordered: _,
        } = &self.state;
        let save = |(_, loadout)| save_loadout(loadout, clock.now, |_| true);
        let mut attackers: Vec<_> = loadouts.iter().map(save).collect();
        attackers.sort_unstable_by_key(|attacker| attacker.id);
        let reservations = reservations.iter().map(|(Shot(shot), reservation)| {
            let Reservation { attacker, target, damage, until } = reservation;
            let remaining = time::left(clock.now, until);
            SavedReservation { shot, attacker, target, damage: damage.to_bits(), remaining }
        });
        AttackSnapshot(Saved {
            driver: save_counters(counters, clock.now),
            attackers,
            reservations: reservations.collect(),
            undelivered: undelivered.iter().map(save_attack).collect(),
            last_tick: time::left(clock.start, clock.now),
        })
    }

    /// Replaces the whole state with a snapshot, including the clock, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the current options. Nothing changes on an
    /// error.
    pub fn restore(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        let (saved, mut restored) = (&snapshot.0, Self::empty(Arc::clone(&self.config)));
        let SavedDriver { clock, ticks, shots, spent_rolls, fresh_are_idle } = saved.driver;
        let now = time::load_clock(clock)?;
        restored.state.clock =
            TickSpan { start: now.saturating_sub_unsigned(saved.last_tick), now };
        restored.state.counters =
            Counters { ticks, shots, spent_rolls, fresh_balance: -i64::from(fresh_are_idle) };
        saved.attackers.iter().try_for_each(|saved| restored.load_attacker(saved))?;
        saved.reservations.iter().try_for_each(|saved| restored.load_reservation(saved))?;
        let can_deliver =
            saved.undelivered.is_empty() || self.options().resolution == Resolution::Simultaneous;
        ensure(can_deliver, "it has attacks to deliver, and resolution is not simultaneous")?;
        for &SavedAttack { attacker, weapon, target, ref rule, shot } in &saved.undelivered {
            let (weapon, shot) = (WeaponSlot(weapon), Shot(shot));
            let attack = Attack { attacker, weapon, target, rule: rule.load(), shot };
            restored.state.undelivered.push_back(ChosenAttack { attack, slots: [NO_SLOT; 2] });
        }
        *self = restored;
        Ok(())
    }

    pub(crate) fn export(
        &self,
        group: &BTreeSet<Id>,
        mut lock: impl FnMut(Id, Id),
        mut order: impl FnMut(Id, Id),
    ) -> AttackSnapshot<Id> {
        let (State { loadouts, locks, ordered, .. }, mut attackers) = (&self.state, Vec::new());
        for &member in group {
            ordered.of(member).for_each(|attacker| order(attacker, member));
            locks.on(member).for_each(|weapon| lock(loadouts[weapon.index].id, member));
            if let Some(loadout) = loadouts.get(member) {
                loadout.order.iter().for_each(|active| order(member, active.order.target));
                let targets = loadout.mounts.iter().flat_map(|mount| &mount.targets);
                targets.for_each(|&target| lock(member, target));
                attackers.push(save_loadout(loadout, self.now(), |target| group.contains(target)));
            }
        }
        let (driver, reservations, undelivered, last_tick) = Default::default();
        AttackSnapshot(Saved { driver, attackers, reservations, undelivered, last_tick })
    }

    pub(crate) fn import(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        for saved in &snapshot.0.attackers {
            self.load_attacker(saved)?;
            if saved.mounts.iter().any(|mount| mount.state.hold == Some(SavedHold::WindingUp)) {
                self.resume_windups(saved.id);
            }
        }
        Ok(())
    }

    /// Copies the options and the state of `source`, reusing memory, and discards unread events.
    ///
    /// For rollback, keep a clone as a checkpoint. Copy into the clone to save, and from it to
    /// rewind.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        self.config = Arc::clone(&source.config);
        self.state.clone_from(&source.state);
        self.events.clear();
        // In the middle of a tick, those who wait for their turn are in the scratch and not on the schedule.
        let is_mid_tick =
            |scratch: &Scratch<Id>| scratch.turn.is_some() || !scratch.waiting.is_empty();
        if is_mid_tick(&self.scratch) || is_mid_tick(&source.scratch) {
            self.scratch.clone_from(&source.scratch);
        }
    }

    /// Returns a fast hash of everything in a snapshot, to detect desyncs between peers that run
    /// the same release.
    pub fn checksum(&self) -> u64 {
        let State {
            clock,
            counters,
            loadouts,
            reservations,
            undelivered,
            report: _,
            attached: _,
            schedule: _,
            locks: _,
            ordered: _,
        } = &self.state;
        let mut sum = Checksum::default();
        (save_counters(counters, clock.now), time::left(clock.start, clock.now)).hash(&mut sum);
        let loadouts = loadouts.iter().map(|(_, loadout)| loadout);
        sum.write_u64(Checksum::of_any_order(loadouts, |one, sum| {
            hash_loadout(one, clock.now, sum)
        }));
        for (shot, Reservation { attacker, target, damage, until }) in reservations.iter() {
            (shot, attacker, target, damage.to_bits(), until).hash(&mut sum);
        }
        undelivered.iter().for_each(|attack| save_attack(attack).hash(&mut sum));
        sum.finish()
    }

    /// Frees unused memory, for example after a large fight.
    ///
    /// Between ticks, this changes no result. If you call it during a tick, attackers that have not
    /// had their turn wait for the next tick.
    pub fn shrink_to_fit(&mut self) {
        self.shrink_to_slots(|_| NO_SLOT);
    }

    pub(crate) fn shrink_to_slots(&mut self, slot_of: impl Fn(Id) -> Slot) {
        let State {
            clock: _,
            counters: _,
            loadouts,
            reservations: _,
            undelivered,
            report: _,
            attached: _,
            schedule,
            locks,
            ordered: _,
        } = &mut self.state;
        // Packing changes the loadouts' indexes, so whatever holds one is built again.
        loadouts.pack();
        (*locks, *schedule) = (Locks::default(), Schedule::default());
        for index in 0..loadouts.slots().end() as Slot {
            let loadout = &mut loadouts[index];
            loadout.scheduled = ScheduleEntry::default();
            loadout.world_hint = slot_of(loadout.id);
            for mount in &mut loadout.mounts {
                mount.target_hint = NO_SLOT;
                for target in mem::take(&mut mount.targets) {
                    mount.target_hint = slot_of(target);
                    locks.add(index, mount, target, slot_of(target));
                }
            }
            schedule.reschedule(loadouts, index);
        }
        undelivered.shrink_to_fit();
        self.events.shrink_to_fit();
        self.scratch = Scratch::default();
    }

    fn load_attacker(&mut self, saved: &SavedAttacker<Id>) -> Result<(), BadSnapshot> {
        let SavedAttacker { id, attached, ref stance, ref order, ref mounts } = *saved;
        let (now, state) = (self.now(), &mut self.state);
        ensure(state.loadouts.get(id).is_none(), "an attacker is listed twice")?;
        let is_in_order = mounts.is_sorted_by(|one, next| one.state.slot < next.state.slot);
        let has_slots = !mounts.is_empty() || !attached;
        ensure(is_in_order && has_slots, "weapon slots are missing or out of order")?;
        let index = state.loadouts.slot_or_insert_with(id, || Loadout {
            attached,
            stance: stance.load(),
            ..Loadout::new(id)
        });
        for saved in mounts {
            let mut mount = load_mount(&saved.state, &self.config, now)?;
            for &target in &saved.targets {
                ensure(attached && mount.is_active(), "a stopped weapon has a target")?;
                let is_new = target != id && !mount.targets.contains(&target);
                ensure(is_new, "a target is repeated or is its own attacker")?;
                state.locks.add(index, &mut mount, target, NO_SLOT);
            }
            ensure(
                !mount.is_winding_up() || (attached && mount.is_active()),
                "a stopped weapon winds up",
            )?;
            state.loadouts[index].mounts.push(mount);
        }
        if let Some(SavedOrder { target, forced, check_in }) = *order {
            ensure(attached && target != id, "an order is for a stopped attacker, or on itself")?;
            let (order, check_at) = (AttackOrder { target, forced }, now.saturating_add(check_in));
            state.loadouts[index].order = Some(Box::new(ActiveOrder { order, check_at }));
            state.ordered.insert(target, id);
        }
        state.attached += usize::from(attached);
        state.schedule.reschedule(&mut state.loadouts, index);
        Ok(())
    }

    fn load_reservation(&mut self, saved: &SavedReservation<Id>) -> Result<(), BadSnapshot> {
        let SavedReservation { shot, attacker, target, damage, remaining } = *saved;
        let damage = f64::from_bits(damage);
        let until = self.now().saturating_add_unsigned(remaining);
        ensure(damage > 0.0 && damage.is_finite(), "a reserved damage is out of range")?;
        let is_new =
            shot < self.state.counters.shots && !self.state.reservations.release(Shot(shot));
        ensure(is_new, "a reservation is repeated or from the future")?;
        self.state.reservations.insert(Shot(shot), Reservation { attacker, target, damage, until });
        Ok(())
    }
}

fn save_counters(counters: &Counters, now: Time) -> SavedDriver {
    let Counters { ticks, shots, spent_rolls, fresh_balance } = *counters;
    SavedDriver { clock: now as u64, ticks, shots, spent_rolls, fresh_are_idle: fresh_balance < 0 }
}

fn save_attack<Id: Copy>(chosen: &ChosenAttack<Id>) -> SavedAttack<Id> {
    let Attack { attacker, weapon, target, rule, shot } = chosen.attack;
    SavedAttack { attacker, weapon: weapon.0, target, rule: SavedRule::new(rule), shot: shot.0 }
}
