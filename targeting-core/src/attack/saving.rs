//! Saving the attackers to a snapshot, and loading them from one.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use selection_core::{
    EntityId, SnapshotError,
    internal::{checks::ensure, time},
};

use super::{
    attacker::{Armament, Attacker, Mount},
    attackers::Attackers,
    event::{Shot, WeaponSlot},
    reservations::Reservation,
    snapshot::{
        AttackSnapshot, Saved, SavedArmament, SavedAttacker, SavedMount, SavedReservation,
        SavedWeapon, Version,
    },
};

impl<Id: EntityId> Attackers<Id> {
    /// The whole state. Take it between ticks. Equal states give equal snapshots.
    pub fn snapshot(&self) -> AttackSnapshot<Id> {
        let reservations = self.reservations.shots.iter().map(|(shot, it)| SavedReservation {
            shot: shot.0,
            attacker: it.attacker,
            target: it.target,
            damage: it.damage.to_bits(),
            remaining: time::left(self.now, it.until),
        });
        self.save(&self.attackers.keys().copied().collect(), |_| true, reservations.collect())
    }

    /// Replaces the whole state, clock included, and discards unread events. An error changes nothing.
    pub fn restore(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        let mut restored = Self::empty(self.options.clone());
        (restored.now, restored.shots) = (time::load_clock(saved.clock)?, saved.shots);
        restored.import(snapshot)?;
        for &SavedReservation { shot, attacker, target, damage, remaining } in &saved.reservations {
            let (damage, until) =
                (f64::from_bits(damage), restored.now.saturating_add_unsigned(remaining));
            ensure(damage > 0.0 && damage.is_finite(), "a reserved damage is out of range")?;
            ensure(
                shot < saved.shots && !restored.reservations.release(Shot(shot)),
                "a reservation is repeated or from the future",
            )?;
            restored
                .reservations
                .insert(Shot(shot), Reservation { attacker, target, damage, until });
        }
        *self = restored;
        Ok(())
    }

    /// A group's weapons, and the `(attacker, target)` locks that cross its edge and are left out.
    /// Reservations stay behind with their shots.
    #[doc(hidden)] // For targeting-hosting.
    pub fn export(&self, group: &BTreeSet<Id>) -> (AttackSnapshot<Id>, Vec<(Id, Id)>) {
        let mut locks = Vec::new();
        for &member in group {
            let mounts = self.attackers.get(&member).into_iter().flat_map(|it| &it.mounts);
            locks.extend(mounts.flat_map(|mount| &mount.targets).map(|&target| (member, target)));
            locks.extend(self.locks.on(member).iter().map(|&(holder, _)| (holder, member)));
        }
        locks.retain(|(attacker, target)| group.contains(attacker) != group.contains(target));
        (self.save(group, |target| group.contains(target), Vec::new()), locks)
    }

    /// Adds a snapshot's attackers. It stops half-way at a fault, so try `restore` on a scratch copy first.
    #[doc(hidden)] // For targeting-hosting.
    pub fn import(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        for &SavedAttacker { id, attached, ref mounts } in &saved.attackers {
            ensure(!self.attackers.contains_key(&id), "an attacker is listed twice")?;
            ensure(
                !mounts.is_empty() && mounts.is_sorted_by(|a, b| a.slot < b.slot),
                "weapon slots are missing or out of order",
            )?;
            let mut attacker = Attacker { attached, ..Attacker::new() };
            for saved in mounts {
                let mut mount = self.load_mount(saved)?;
                for &target in &saved.targets {
                    ensure(attached && mount.is_active(), "a stopped weapon has a target")?;
                    ensure(
                        target != id && !mount.targets.contains(&target),
                        "a target is repeated or is its own attacker",
                    )?;
                    self.locks.adopt(id, &mut mount, target);
                }
                attacker.mounts.push(mount);
            }
            self.attached += usize::from(attached);
            self.schedule.update(id, &mut attacker);
            self.attackers.insert(id, attacker);
        }
        Ok(())
    }

    fn save(
        &self,
        ids: &BTreeSet<Id>,
        may_target: impl Fn(&Id) -> bool,
        reservations: Vec<SavedReservation<Id>>,
    ) -> AttackSnapshot<Id> {
        let save_mount = |mount: &Mount<Id>| SavedMount {
            slot: mount.slot.0,
            armament: match &mount.armament {
                Armament::Default => SavedArmament::Default,
                Armament::Own(weapon) => SavedArmament::Own(SavedWeapon::new(weapon)),
                Armament::Empty => SavedArmament::Empty,
            },
            holding_fire: mount.holding_fire,
            ready_in: time::left(self.now, mount.ready_at),
            looks_in: mount.looks_at.saturating_sub(self.now),
            targets: mount.targets.iter().copied().filter(&may_target).collect(),
        };
        let attackers = ids.iter().filter_map(|&id| {
            let Attacker { attached, mounts, .. } = self.attackers.get(&id)?;
            Some(SavedAttacker {
                id,
                attached: *attached,
                mounts: mounts.iter().map(save_mount).collect(),
            })
        });
        AttackSnapshot(Version::V1(Saved {
            clock: self.now as u64,
            shots: self.shots,
            attackers: attackers.collect(),
            reservations,
        }))
    }

    fn load_mount(&self, saved: &SavedMount<Id>) -> Result<Mount<Id>, SnapshotError> {
        let armament = match &saved.armament {
            SavedArmament::Default => Armament::Default,
            SavedArmament::Own(weapon) => Armament::Own(Arc::new(weapon.load())),
            SavedArmament::Empty => Armament::Empty,
        };
        let mut mount = Mount::new(WeaponSlot(saved.slot), armament, self.now);
        mount.holding_fire = saved.holding_fire;
        mount.ready_at = self.now.saturating_add_unsigned(saved.ready_in);
        mount.looks_at = self.now.saturating_add(saved.looks_in);
        ensure(
            mount.weapon(&self.default_weapon).is_none_or(|it| it.validate().is_ok()),
            "a weapon has a bad number",
        )?;
        ensure(
            saved.ready_in == 0 || mount.looks_at >= mount.ready_at,
            "a weapon would fire before it is ready",
        )?;
        Ok(mount)
    }
}
