//! The stored form of the attackers. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

use selection_core::Layers;

use super::options::Weapon;

/// The state of [`Attackers`](crate::Attackers) between ticks, without their options or unread events.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct AttackSnapshot<Id>(pub(crate) Version<Id>);

selection_core::stored! {
    pub(crate) enum Version<Id> {
        V1(Saved<Id>),
    }

    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) shots: u64,
        pub(crate) attackers: Vec<SavedAttacker<Id>>,
        pub(crate) reservations: Vec<SavedReservation<Id>>,
    }

    pub(crate) struct SavedAttacker<Id> {
        pub(crate) id: Id,
        pub(crate) attached: bool,
        pub(crate) mounts: Vec<SavedMount<Id>>,
    }

    pub(crate) struct SavedMount<Id> {
        pub(crate) slot: u8,
        pub(crate) armament: SavedArmament,
        pub(crate) holding_fire: bool,
        pub(crate) ready_in: u64,
        /// Below 0 for a weapon that is waiting for its turn.
        pub(crate) looks_in: i64,
        pub(crate) targets: Vec<Id>,
    }

    pub(crate) enum SavedArmament {
        Default,
        Own(SavedWeapon),
        Empty,
    }

    pub(crate) struct SavedWeapon {
        range: u32,
        min_range: u32,
        cone_degrees: u32,
        layer_mask: u32,
        cooldown: Duration,
        count_body_radius: bool,
        selector: Option<String>,
        targets_per_volley: u32,
        sticky: bool,
        lose_range: Option<u32>,
        line_of_sight: bool,
        expected_damage: u64,
        reservation: Duration,
    }

    pub(crate) struct SavedReservation<Id> {
        pub(crate) shot: u64,
        pub(crate) attacker: Id,
        pub(crate) target: Id,
        pub(crate) damage: u64,
        pub(crate) remaining: u64,
    }
}

impl<Id> AttackSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that the snapshot holds.
    #[doc(hidden)] // For targeting-hosting.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AttackSnapshot<New> {
        let Version::V1(Saved { clock, shots, attackers, reservations }) = self.0;
        let attackers = attackers.into_iter().map(|SavedAttacker { id, attached, mounts }| {
            let mounts = mounts.into_iter().map(|mount| mount.map_ids(&mut rename)).collect();
            SavedAttacker { id: rename(id), attached, mounts }
        });
        let attackers = attackers.collect();
        let reservations = reservations.into_iter().map(|it| {
            let SavedReservation { shot, attacker, target, damage, remaining } = it;
            SavedReservation {
                shot,
                attacker: rename(attacker),
                target: rename(target),
                damage,
                remaining,
            }
        });
        AttackSnapshot(Version::V1(Saved {
            clock,
            shots,
            attackers,
            reservations: reservations.collect(),
        }))
    }
}

impl<Id> SavedMount<Id> {
    fn map_ids<New>(self, rename: impl FnMut(Id) -> New) -> SavedMount<New> {
        let Self { slot, armament, holding_fire, ready_in, looks_in, targets } = self;
        SavedMount {
            slot,
            armament,
            holding_fire,
            ready_in,
            looks_in,
            targets: targets.into_iter().map(rename).collect(),
        }
    }
}

impl SavedWeapon {
    pub(crate) fn new(weapon: &Weapon) -> Self {
        Self {
            range: weapon.range.to_bits(),
            min_range: weapon.min_range.to_bits(),
            cone_degrees: weapon.cone_degrees.to_bits(),
            layer_mask: weapon.layer_mask.0,
            cooldown: weapon.cooldown,
            count_body_radius: weapon.count_body_radius,
            selector: weapon.selector.clone(),
            targets_per_volley: weapon.targets_per_volley,
            sticky: weapon.sticky,
            lose_range: weapon.lose_range.map(f32::to_bits),
            line_of_sight: weapon.line_of_sight,
            expected_damage: weapon.expected_damage.to_bits(),
            reservation: weapon.reservation,
        }
    }

    pub(crate) fn load(&self) -> Weapon {
        Weapon {
            range: f32::from_bits(self.range),
            min_range: f32::from_bits(self.min_range),
            cone_degrees: f32::from_bits(self.cone_degrees),
            layer_mask: Layers(self.layer_mask),
            cooldown: self.cooldown,
            count_body_radius: self.count_body_radius,
            selector: self.selector.clone(),
            targets_per_volley: self.targets_per_volley,
            sticky: self.sticky,
            lose_range: self.lose_range.map(f32::from_bits),
            line_of_sight: self.line_of_sight,
            expected_damage: f64::from_bits(self.expected_damage),
            reservation: self.reservation,
        }
    }
}
