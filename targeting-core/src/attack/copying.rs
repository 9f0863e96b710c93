//! The attackers' part in a host's checkpoints and checksums.

use core::hash::Hash;

use selection_core::{
    EntityId,
    internal::{Checksum, time},
};

use super::{
    attackers::Attackers,
    loadout::{Armament, Mount},
    snapshot::SavedWeapon,
};

impl<Id: EntityId> Attackers<Id> {
    /// Takes the state of attackers that have the same options, between ticks, without their events.
    #[doc(hidden)] // For targeting-hosting.
    pub fn copy_state_from(&mut self, source: &Self) {
        debug_assert!(
            source.batch.is_empty() && source.turn.is_none() && source.undelivered.is_empty()
        );
        self.loadouts.clone_from(&source.loadouts);
        self.schedule.clone_from(&source.schedule);
        self.locks.copy_state_from(&source.locks);
        self.ordered.clone_from(&source.ordered);
        self.reservations.clone_from(&source.reservations);
        (self.attached, self.clock, self.counters) =
            (source.attached, source.clock, source.counters);
        self.report = source.report;
    }

    /// A hash of all that a snapshot holds.
    #[doc(hidden)] // For targeting-hosting.
    pub fn checksum(&self) -> u64 {
        let loadouts = Checksum::of_any_order(self.loadouts.iter(), |(id, loadout), sum| {
            let order = loadout.order.as_ref().map(|standing| (standing.order, standing.check_at));
            (id, loadout.attached, loadout.stance, order).hash(sum);
            loadout.mounts.iter().for_each(|mount| self.hash_mount(mount, sum));
        });
        let reservations =
            Checksum::of_any_order(self.reservations.shots.iter(), |(shot, held), sum| {
                (shot, held.attacker, held.target, held.damage.to_bits(), held.until).hash(sum);
            });
        let counters = &self.counters;
        let driver = (
            self.clock.now,
            counters.ticks,
            counters.shots,
            counters.spent_rolls,
            counters.fresh_balance < 0,
        );
        Checksum::of((driver, loadouts, reservations))
    }

    fn hash_mount(&self, mount: &Mount<Id>, sum: &mut Checksum) {
        let ready_in = time::left(self.clock.now, mount.ready_at);
        (
            mount.slot,
            mount.holding_fire,
            mount.lane,
            mount.looks_early,
            mount.hold,
            ready_in,
            mount.looks_at,
        )
            .hash(sum);
        mount
            .turret
            .as_ref()
            .map(|turret| (turret.angle.to_bits(), turret.since, turret.goal.to_bits()))
            .hash(sum);
        mount.targets.len().hash(sum);
        mount.targets.iter().for_each(|target| target.hash(sum));
        match &mount.armament {
            Armament::Empty => 0_u8.hash(sum),
            Armament::Default(_) => 1_u8.hash(sum),
            Armament::Named(named) => (2_u8, &named.name).hash(sum),
            Armament::Own(weapon) => SavedWeapon::new(weapon).hash(sum),
        }
    }
}
