//! A weapon's stored form. It is released, so a new key goes into a new version of it.

use alloc::string::String;
use core::time::Duration;

use selection_core::Layers;
use targeting_support::{storage::StoredAs, stored};

use super::{
    options::Weapon,
    sets::{Relations, Sources},
};

stored! {

    pub(crate) struct SavedWeapon {
        basics: SavedBasics,
        sources: u8,
        wait_for_target: bool,
        targets: u8,
        non_combatants: bool,
        count_own_radius: bool,
        acquire_range: Option<u32>,
        offset: [u32; 3],
        mount_degrees: u32,
        turn_degrees_per_second: Option<u32>,
    }

    /// The whole of a weapon in the first version.
    #[cfg_attr(feature = "serde", serde(rename = "SavedWeapon"))]

    pub(crate) struct SavedBasics {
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

}

impl SavedWeapon {
    pub(crate) fn new(weapon: &Weapon) -> Self {
        // No `..` here, so that a key which is not stored does not compile.
        let Weapon {
            range,
            min_range,
            cone_degrees,
            layer_mask,
            cooldown,
            count_body_radius,
            selector,
            targets_per_volley,
            sticky,
            lose_range,
            line_of_sight,
            expected_damage,
            reservation,
            sources,
            wait_for_target,
            targets,
            non_combatants,
            count_own_radius,
            acquire_range,
            offset,
            mount_degrees,
            turn_degrees_per_second,
        } = weapon.clone();
        let basics = SavedBasics {
            range: range.store(),
            min_range: min_range.store(),
            cone_degrees: cone_degrees.store(),
            layer_mask: layer_mask.0,
            cooldown,
            count_body_radius,
            selector,
            targets_per_volley,
            sticky,
            lose_range: lose_range.store(),
            line_of_sight,
            expected_damage: expected_damage.store(),
            reservation,
        };
        Self {
            basics,
            sources: sources.bits(),
            wait_for_target,
            targets: targets.bits(),
            non_combatants,
            count_own_radius,
            acquire_range: acquire_range.store(),
            offset: offset.store(),
            mount_degrees: mount_degrees.store(),
            turn_degrees_per_second: turn_degrees_per_second.store(),
        }
    }

    /// A weapon of the first version, whose later keys have their defaults.
    #[cfg(feature = "serde")]
    pub(crate) fn upgraded(basics: SavedBasics) -> Self {
        Self { basics, ..Self::new(&Weapon::default()) }
    }

    /// The weapon, whose numbers have yet to be checked.
    pub(crate) fn load(&self) -> Weapon {
        let basics = &self.basics;
        Weapon {
            range: StoredAs::load(&basics.range),
            min_range: StoredAs::load(&basics.min_range),
            cone_degrees: StoredAs::load(&basics.cone_degrees),
            layer_mask: Layers(basics.layer_mask),
            cooldown: basics.cooldown,
            count_body_radius: basics.count_body_radius,
            selector: basics.selector.clone(),
            targets_per_volley: basics.targets_per_volley,
            sticky: basics.sticky,
            lose_range: StoredAs::load(&basics.lose_range),
            line_of_sight: basics.line_of_sight,
            expected_damage: StoredAs::load(&basics.expected_damage),
            reservation: basics.reservation,
            sources: Sources::from_bits_retain(self.sources),
            wait_for_target: self.wait_for_target,
            targets: Relations::from_bits_retain(self.targets),
            non_combatants: self.non_combatants,
            count_own_radius: self.count_own_radius,
            acquire_range: StoredAs::load(&self.acquire_range),
            offset: StoredAs::load(&self.offset),
            mount_degrees: StoredAs::load(&self.mount_degrees),
            turn_degrees_per_second: StoredAs::load(&self.turn_degrees_per_second),
        }
    }
}
