//! A weapon's stored form. It is released, so a new key goes into a new version of it.

use alloc::string::String;
use core::time::Duration;

use targeting_support::{storage::StoredAs, stored};

use super::options::Weapon;

/// Declares the stored structs and both conversions, from each key and the type that it is stored as.
macro_rules! stored_keys {
    (V1 { $($first:ident: $first_type:ty,)* } V2 { $($second:ident: $second_type:ty,)* }) => {
        stored! {
            /// The whole of a weapon in the first version.
            #[cfg_attr(feature = "serde", serde(rename = "SavedWeapon"))]
            pub(crate) struct SavedBasics { $($first: $first_type,)* }

            pub(crate) struct SavedWeapon { basics: SavedBasics, $($second: $second_type,)* }
        }

        impl SavedWeapon {
            pub(crate) fn new(weapon: &Weapon) -> Self {
                let basics = SavedBasics { $($first: weapon.$first.store(),)* };
                Self { basics, $($second: weapon.$second.store(),)* }
            }

            /// The weapon, whose numbers have yet to be checked.
            pub(crate) fn load(&self) -> Weapon {
                // This names every field, so a key that is not listed below does not compile.
                Weapon {
                    $($first: StoredAs::load(&self.basics.$first),)*
                    $($second: StoredAs::load(&self.$second),)*
                }
            }
        }
    };
}

stored_keys! {
    V1 {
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
    V2 {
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
}

#[cfg(feature = "serde")]
impl SavedWeapon {
    /// A weapon of the first version, whose later keys have their defaults.
    pub(crate) fn upgraded(basics: SavedBasics) -> Self {
        Self { basics, ..Self::new(&Weapon::default()) }
    }
}
