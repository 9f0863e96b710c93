//! Saving the attackers to a snapshot, and loading them from one.

use alloc::{boxed::Box, collections::BTreeSet, sync::Arc, vec::Vec};

use selection_core::{
    EntityId, SnapshotError,
    internal::{checks::ensure, slots::NO_SLOT, time},
};

use super::{
    attackers::Attackers,
    commands::AttackOrder,
    driver::Counters,
    event::{Attack, Shot, WeaponSlot},
    loadout::{Armament, Loadout, Mount, StandingOrder},
    locks::Handle,
    options::Resolution,
    reservations::Reservation,
    snapshot::{
        AttackSnapshot, Saved, SavedArmament, SavedAttack, SavedAttacker, SavedDriver, SavedHold,
        SavedLane, SavedMount, SavedMountState, SavedOrder, SavedReservation, SavedRule,
        SavedStance, SavedTurret, SavedWeapon,
    },
    turret::Turret,
};

impl<Id: EntityId> Attackers<Id> {
    /// The whole state. Take it between ticks. Equal states give equal snapshots.
    pub fn snapshot(&self) -> AttackSnapshot<Id> {
        let Counters { ticks, shots, spent_rolls, fresh_balance, .. } = self.counters;
        let (clock, fresh_are_idle) = (self.clock.now as u64, fresh_balance < 0);
        let reservations = self.reservations.shots.iter().map(|(shot, held)| SavedReservation {
            shot: shot.0,
            attacker: held.attacker,
            target: held.target,
            damage: held.damage.to_bits(),
            remaining: time::left(self.clock.now, held.until),
        });
        let undelivered = self.undelivered.iter().map(|attack| SavedAttack {
            attacker: attack.attacker,
            weapon: attack.weapon.0,
            target: attack.target,
            rule: SavedRule::new(attack.rule),
            shot: attack.shot.0,
        });
        let everyone = self.loadouts.iter().map(|(id, _)| id).collect();
        AttackSnapshot(Saved {
            driver: SavedDriver { clock, ticks, shots, spent_rolls, fresh_are_idle },
            attackers: self.save_attackers(&everyone, |_| true),
            reservations: reservations.collect(),
            undelivered: undelivered.collect(),
        })
    }

    /// Replaces the whole state, clock included, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        let (saved, mut restored) = (&snapshot.0, Self::empty(self.options.clone()));
        let SavedDriver { clock, ticks, shots, spent_rolls, fresh_are_idle } = saved.driver;
        let fresh_balance = -i64::from(fresh_are_idle);
        restored.clock.now = time::load_clock(clock)?;
        restored.counters = Counters { ticks, shots, spent_rolls, fresh_balance, place: 0 };
        restored.import(snapshot)?;
        saved.reservations.iter().try_for_each(|saved| restored.load_reservation(saved))?;
        ensure(
            saved.undelivered.is_empty() || self.options.resolution == Resolution::Simultaneous,
            "it has attacks to deliver, and resolution is not simultaneous",
        )?;
        restored.undelivered.extend(saved.undelivered.iter().map(|saved| Attack {
            attacker: saved.attacker,
            weapon: WeaponSlot(saved.weapon),
            target: saved.target,
            rule: saved.rule.load(),
            shot: Shot(saved.shot),
        }));
        *self = restored;
        Ok(())
    }

    /// A group's weapons, and the `(attacker, target)` locks and then orders that cross its edge and are left out.
    /// Reservations stay behind with their shots.
    #[doc(hidden)] // For targeting-hosting.
    pub fn export(&self, group: &BTreeSet<Id>) -> (AttackSnapshot<Id>, [Vec<(Id, Id)>; 2]) {
        let (mut locks, mut orders, mut holders) = (Vec::new(), Vec::new(), Vec::new());
        for &member in group {
            orders.extend(self.order_of(member).map(|order| (member, order.target)));
            orders.extend(self.ordered.of(member).map(|attacker| (attacker, member)));
            let mounts = self.loadouts.get(member).into_iter().flat_map(|loadout| &loadout.mounts);
            locks.extend(mounts.flat_map(|mount| &mount.targets).map(|&target| (member, target)));
            self.locks.list(member, &self.loadouts, &mut holders);
            locks.extend(holders.drain(..).map(|holder| (self.loadouts[holder.record].id, member)));
        }
        for pairs in [&mut locks, &mut orders] {
            pairs.retain(|(attacker, target)| group.contains(attacker) != group.contains(target));
        }
        let saved = Saved {
            driver: SavedDriver::default(),
            attackers: self.save_attackers(group, |target| group.contains(target)),
            reservations: Vec::new(),
            undelivered: Vec::new(),
        };
        (AttackSnapshot(saved), [locks, orders])
    }

    /// Adds a snapshot's attackers. It stops half-way at a fault, so try `restore` on a scratch copy first.
    #[doc(hidden)] // For targeting-hosting.
    pub fn import(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        for &SavedAttacker { id, attached, ref stance, ref order, ref mounts } in
            &snapshot.0.attackers
        {
            ensure(self.loadouts.get(id).is_none(), "an attacker is listed twice")?;
            ensure(
                (!mounts.is_empty() || !attached)
                    && mounts.is_sorted_by(|one, next| one.state.slot < next.state.slot),
                "weapon slots are missing or out of order",
            )?;
            let record = self.loadouts.slot_or_insert_with(id, || Loadout {
                attached,
                stance: stance.load(),
                ..Loadout::new(id)
            });
            for saved in mounts {
                let mut mount = self.load_mount(&saved.state)?;
                for &target in &saved.targets {
                    ensure(attached && mount.is_active(), "a stopped weapon has a target")?;
                    ensure(
                        target != id && !mount.targets.contains(&target),
                        "a target is repeated or is its own attacker",
                    )?;
                    self.locks.adopt(Handle { id, record }, &mut mount, target, NO_SLOT);
                }
                self.loadouts[record].mounts.push(mount);
            }
            if let &Some(SavedOrder { target, forced, check_in }) = order {
                ensure(
                    attached && target != id,
                    "an order is for a stopped attacker, or on itself",
                )?;
                let (order, check_at) =
                    (AttackOrder { target, forced }, self.clock.now.saturating_add(check_in));
                self.loadouts[record].order = Some(Box::new(StandingOrder { order, check_at }));
                self.ordered.insert(target, id);
            }
            self.attached += usize::from(attached);
            self.schedule.book(&mut self.loadouts, record);
        }
        Ok(())
    }

    fn save_attackers(
        &self,
        ids: &BTreeSet<Id>,
        may_target: impl Fn(&Id) -> bool,
    ) -> Vec<SavedAttacker<Id>> {
        let save_mount = |mount: &Mount<Id>| SavedMount {
            state: self.save_mount(mount),
            targets: mount.targets.iter().copied().filter(&may_target).collect(),
        };
        let save = |loadout: &Loadout<Id>| SavedAttacker {
            id: loadout.id,
            attached: loadout.attached,
            stance: SavedStance::new(loadout.stance),
            order: loadout
                .order
                .as_ref()
                .filter(|standing| may_target(&standing.order.target))
                .map(|standing| SavedOrder {
                    target: standing.order.target,
                    forced: standing.order.forced,
                    check_in: standing.check_at.saturating_sub(self.clock.now),
                }),
            mounts: loadout.mounts.iter().map(save_mount).collect(),
        };
        ids.iter().filter_map(|&id| self.loadouts.get(id)).map(save).collect()
    }

    fn save_mount(&self, mount: &Mount<Id>) -> SavedMountState {
        SavedMountState {
            slot: mount.slot.0,
            armament: match &mount.armament {
                Armament::Default(_) => SavedArmament::Default,
                Armament::Own(weapon) => SavedArmament::Own(SavedWeapon::new(weapon)),
                Armament::Named(named) => SavedArmament::Named {
                    name: named.name.clone(),
                    weapon: SavedWeapon::new(&named.weapon),
                },
                Armament::Empty => SavedArmament::Empty,
            },
            holding_fire: mount.holding_fire,
            lane: SavedLane::new(mount.lane),
            ready_in: time::left(self.clock.now, mount.ready_at),
            looks_in: mount.looks_at.saturating_sub(self.clock.now),
            looks_early: mount.looks_early,
            hold: mount.hold.map(SavedHold::new),
            turret: mount.turret.as_ref().map(|turret| SavedTurret {
                angle: turret.angle.to_bits(),
                age: self.clock.now.abs_diff(turret.since),
                goal: turret.goal.to_bits(),
            }),
        }
    }

    fn load_mount(&self, saved: &SavedMountState) -> Result<Mount<Id>, SnapshotError> {
        let armament = match &saved.armament {
            SavedArmament::Default => Armament::Default(Arc::clone(&self.default_weapon)),
            SavedArmament::Own(weapon) | SavedArmament::Named { weapon, .. } => {
                Armament::Own(Arc::new(weapon.load()))
            }
            SavedArmament::Empty => Armament::Empty,
        };
        let now = self.clock.now;
        let mut mount = Mount {
            holding_fire: saved.holding_fire,
            lane: saved.lane.load(),
            looks_early: saved.looks_early,
            hold: saved.hold.as_ref().map(SavedHold::load),
            turret: saved.turret.as_ref().map(|turret| {
                Box::new(Turret {
                    angle: f64::from_bits(turret.angle),
                    since: now.saturating_sub_unsigned(turret.age),
                    goal: f64::from_bits(turret.goal),
                })
            }),
            ready_at: now.saturating_add_unsigned(saved.ready_in),
            looks_at: now.saturating_add(saved.looks_in),
            ..Mount::new(WeaponSlot(saved.slot), armament, now)
        };
        ensure(
            mount.weapon().is_none_or(|weapon| weapon.validate().is_ok()),
            "a weapon has a bad number",
        )?;
        ensure(
            saved.ready_in == 0
                || mount.looks_at >= mount.ready_at
                || mount.tracks()
                || mount.is_empty(),
            "a weapon would fire before it is ready",
        )?;
        ensure(
            !mount.looks_early || mount.looks_at <= mount.ready_at,
            "a weapon looks early, and late",
        )?;
        let is_angle = |degrees: f64| degrees.abs() <= 180.0;
        ensure(
            mount
                .turret
                .as_ref()
                .is_none_or(|turret| is_angle(turret.angle) && is_angle(turret.goal)),
            "a turret's angle is out of range",
        )?;
        // Its state was checked against the weapon that it had, and now follows this host's.
        if let SavedArmament::Named { name, .. } = &saved.armament
            && let Some(named) = self.named_weapons.get(name)
        {
            mount.refit(Armament::Named(Arc::clone(named)), now);
        }
        Ok(mount)
    }

    fn load_reservation(&mut self, saved: &SavedReservation<Id>) -> Result<(), SnapshotError> {
        let SavedReservation { shot, attacker, target, damage, remaining } = *saved;
        let (damage, until) =
            (f64::from_bits(damage), self.clock.now.saturating_add_unsigned(remaining));
        ensure(damage > 0.0 && damage.is_finite(), "a reserved damage is out of range")?;
        ensure(
            shot < self.counters.shots && !self.reservations.release(Shot(shot)),
            "a reservation is repeated or from the future",
        )?;
        self.reservations.insert(Shot(shot), Reservation { attacker, target, damage, until });
        Ok(())
    }
}
