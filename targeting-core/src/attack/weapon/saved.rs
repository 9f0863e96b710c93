//! A weapon's stored form. It is released, so a new key goes into a new version of it.

use alloc::string::String;
use core::time::Duration;

use targeting_support::{storage::StoredAs, stored};

use super::options::Weapon;

/// Declares a stored struct for each version, from the keys that it adds and the types that they are
/// stored as. A later version names the field in which it holds the one before.
macro_rules! stored_keys {
    ($($(#[$meta:meta])* $name:ident $(($field:ident: $earlier:ident))? { $($key:ident: $type:ty,)* })*) => {
        // A key of `Weapon` that no version lists does not compile. Give it a new version.
        const _: fn(&Weapon) = |Weapon { $($($key: _,)*)* }| {};

        stored! {$(
            $(#[$meta])*
            pub(crate) struct $name { $($field: $earlier,)? $($key: $type,)* }
        )*}

        $(impl $name {
            pub(crate) fn new(weapon: &Weapon) -> Self {
                Self { $($field: $earlier::new(weapon),)? $($key: weapon.$key.store(),)* }
            }

            /// The weapon, with defaults for later keys. Its numbers have yet to be checked.
            pub(crate) fn load(&self) -> Weapon {
                let mut weapon = Weapon::default();
                $(weapon.clone_from(&self.$field.load());)?
                $(weapon.$key = StoredAs::load(&self.$key);)*
                weapon
            }
        })*
    };
}

stored_keys! {
    // Version 1. It is released: never edit it.
    #[cfg_attr(feature = "serde", serde(rename = "SavedWeapon"))]
    SavedBasics {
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
    // Version 2. It is released: never edit it.
    #[cfg_attr(feature = "serde", serde(rename = "SavedWeapon"))]
    SavedTactics(basics: SavedBasics) {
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

    // Version 3.
    SavedWeapon(tactics: SavedTactics) {
        windup: Duration,
        fire_meanwhile: bool,
        prefer_in_range: bool,
    }
}
