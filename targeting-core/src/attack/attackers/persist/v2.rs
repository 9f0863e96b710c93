//! The second stored form of the attackers, and its upgrade. It is released, so never edit its types.

use alloc::{string::String, vec::Vec};

use targeting_support::{storage::map_all, stored};

use super::format::{
    self as v3, SavedAttack, SavedDriver, SavedHold, SavedLane, SavedOrder, SavedReservation,
    SavedStance, SavedTurret,
};
use crate::attack::weapon::{SavedTactics, SavedWeapon};

stored! {
    pub(crate) struct Saved<Id> {
        pub(super) driver: SavedDriver,
        pub(super) attackers: Vec<SavedAttacker<Id>>,
        pub(super) reservations: Vec<SavedReservation<Id>>,
        pub(super) undelivered: Vec<SavedAttack<Id>>,
    }

    pub(super) struct SavedAttacker<Id> {
        pub(super) id: Id,
        pub(super) attached: bool,
        pub(super) stance: SavedStance,
        pub(super) order: Option<SavedOrder<Id>>,
        pub(super) mounts: Vec<SavedMount<Id>>,
    }

    pub(super) struct SavedMount<Id> {
        pub(super) state: SavedMountState,
        pub(super) targets: Vec<Id>,
    }

    pub(super) struct SavedMountState {
        pub(super) slot: u8,
        pub(super) armament: SavedArmament,
        pub(super) holding_fire: bool,
        pub(super) lane: SavedLane,
        pub(super) ready_in: u64,
        pub(super) looks_in: i64,
        pub(super) looks_early: bool,
        pub(super) hold: Option<SavedHold>,
        pub(super) turret: Option<SavedTurret>,
    }

    pub(super) enum SavedArmament {
        Default,
        Own(SavedTactics),
        Empty,
        Named { name: String, weapon: SavedTactics },
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn upgrade(self) -> v3::Saved<Id> {
        let Self { driver, attackers, reservations, undelivered } = self;
        let attackers =
            map_all(attackers, |SavedAttacker { id, attached, stance, order, mounts }| {
                let mounts = map_all(mounts, |SavedMount { state, targets }| v3::SavedMount {
                    state: state.upgrade(),
                    targets,
                });
                v3::SavedAttacker { id, attached, stance, order, mounts }
            });
        v3::Saved { driver, attackers, reservations, undelivered, last_tick: 0 }
    }
}

impl SavedMountState {
    fn upgrade(self) -> v3::SavedMountState {
        let Self {
            slot,
            armament,
            holding_fire,
            lane,
            ready_in,
            looks_in,
            looks_early,
            hold,
            turret,
        } = self;
        let upgrade = |weapon: SavedTactics| SavedWeapon::new(&weapon.load());
        let armament = match armament {
            SavedArmament::Default => v3::SavedArmament::Default,
            SavedArmament::Own(weapon) => v3::SavedArmament::Own(upgrade(weapon)),
            SavedArmament::Empty => v3::SavedArmament::Empty,
            SavedArmament::Named { name, weapon } => {
                v3::SavedArmament::Named { name, weapon: upgrade(weapon) }
            }
        };
        v3::SavedMountState {
            slot,
            armament,
            holding_fire,
            lane,
            ready_in,
            looks_in,
            looks_early,
            hold,
            turret,
        }
    }
}
