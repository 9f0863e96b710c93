//! The first stored form of the attackers, and its upgrade. It is released, so never edit its types.

use alloc::vec::Vec;

use targeting_support::{storage::map_all, stored};

use super::{
    format::{SavedDriver, SavedLane, SavedReservation, SavedStance},
    v2,
};
use crate::attack::weapon::{SavedBasics, SavedTactics};

stored! {
    pub(crate) struct Saved<Id> {
        clock: u64,
        shots: u64,
        attackers: Vec<SavedAttacker<Id>>,
        reservations: Vec<SavedReservation<Id>>,
    }

    struct SavedAttacker<Id> {
        id: Id,
        attached: bool,
        mounts: Vec<SavedMount<Id>>,
    }

    struct SavedMount<Id> {
        slot: u8,
        armament: SavedArmament,
        holding_fire: bool,
        ready_in: u64,
        looks_in: i64,
        targets: Vec<Id>,
    }

    enum SavedArmament {
        Default,
        Own(SavedBasics),
        Empty,
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn upgrade(self) -> v2::Saved<Id> {
        v2::Saved {
            driver: SavedDriver { clock: self.clock, shots: self.shots, ..Default::default() },
            attackers: map_all(self.attackers, |SavedAttacker { id, attached, mounts }| {
                v2::SavedAttacker {
                    id,
                    attached,
                    stance: SavedStance::FireAtWill,
                    order: None,
                    mounts: map_all(mounts, SavedMount::upgrade),
                }
            }),
            reservations: self.reservations,
            undelivered: Vec::new(),
        }
    }
}

impl<Id> SavedMount<Id> {
    fn upgrade(self) -> v2::SavedMount<Id> {
        let Self { slot, armament, holding_fire, ready_in, looks_in, targets } = self;
        // What it did last was not stored, but mostly shows.
        let lane = if ready_in > 0 || !targets.is_empty() {
            SavedLane::Reloaded
        } else if looks_in > 0 {
            SavedLane::Searching
        } else {
            SavedLane::Fresh
        };
        let armament = match armament {
            SavedArmament::Default => v2::SavedArmament::Default,
            SavedArmament::Own(weapon) => v2::SavedArmament::Own(SavedTactics::new(&weapon.load())),
            SavedArmament::Empty => v2::SavedArmament::Empty,
        };
        let state = v2::SavedMountState {
            slot,
            armament,
            holding_fire,
            lane,
            ready_in,
            looks_in,
            looks_early: false,
            hold: None,
            turret: None,
        };
        v2::SavedMount { state, targets }
    }
}
