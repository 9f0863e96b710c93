//! The keys at the top of a config file.

use serde::{Deserializer, Serialize, Serializer, ser::SerializeStruct};
use targeting_support::options::{
    Given,
    spelling::{BadParent, Key, Pass, Shape, Spelling, Table},
};

use super::sections::section;
use crate::config::HostConfig;

/// Declares the presets, by the function that makes each.
macro_rules! presets {
    ($($name:ident),*) => {
        pub(super) const PRESET: Key = Key {
            name: "preset",
            alias: "Preset",
            doc: "A genre's whole config, which the file's own keys are laid over.",
            shape: Shape::Optional(&Shape::Words(&[$(stringify!($name)),*])),
        };

        pub(super) fn preset_named(name: &str) -> Option<HostConfig> {
            match name {
                $(stringify!($name) => Some(HostConfig::$name()),)*
                _ => None,
            }
        }
    };
}
presets!(mmo, rts, survivors);

/// Declares each field of [`HostConfig`] as a key, with the function that reads it.
macro_rules! keys {
    ($($(#[doc = $doc:literal])+ $field:ident: $type:ty, $alias:literal, $read:expr;)*) => {
        #[doc(hidden)]
        impl Table for HostConfig {
            const NAME: &str = "HostConfig";
            const KEYS: &[Key] = &[$(
                Key { name: stringify!($field), alias: $alias, doc: concat!($($doc),+), shape: <Option<$type>>::SHAPE }
            ),*];
            const SPELLINGS: &[&str] = &[$(stringify!($field), $alias,)* PRESET.name, PRESET.alias];

            fn read_key<'de, D: Deserializer<'de>>(&mut self, name: &str, from: D, given: &mut Given) -> Result<(), D::Error> {
                match name {
                    $(stringify!($field) => self.$field = $read(from, given)?,)*
                    _ => {}
                }
                Ok(())
            }
        }

        impl Serialize for HostConfig {
            fn serialize<__S>(&self, to: __S) -> Result<__S::Ok, __S::Error> where __S: Serializer {
                // Some YAML readers take a `null` for an empty section, which would add its piece.
                let writes_none = !to.is_human_readable();
                let count = [$(self.$field.is_some()),*].iter().filter(|&&is_some| is_some || writes_none).count();
                let mut table = to.serialize_struct(Self::NAME, count)?;
                $(if self.$field.is_some() || writes_none {
                    table.serialize_field(stringify!($field), &self.$field)?;
                })*
                table.end()
            }
        }

        impl HostConfig {
            /// Takes the keys that a layer was given. A section that it lacks, or has as none, stays.
            pub(super) fn lay(&mut self, layer: &Self) {
                let Self { $($field,)* given } = self;
                $(if let (Some(_), Some(given)) = (&layer.$field, layer.given.get(stringify!($field))) {
                    $field.lay(&layer.$field, given);
                })*
                given.merge(&layer.given);
            }

            /// Runs a pass over every named weapon, profile, policy and ability.
            pub(super) fn inherit(&mut self, pass: Pass) -> Result<(), BadParent> {
                $(if let Some(section) = &mut self.$field {
                    section.inherit(self.given.add(stringify!($field)), pass).map_err(|error| {
                        BadParent { key: format!("{}.{}", stringify!($field), error.key), ..error }
                    })?;
                })*
                Ok(())
            }
        }
    };
}

keys! {
    /// The world's options, such as the up axis.
    world: crate::WorldOptions, "World", section;
    /// Threat tables. The host has them if this section is present.
    threat: crate::ThreatOptions, "Threat", section;
    /// Auto-attack, with the keys of the default weapon. The host has it if this section is present.
    targeting: crate::TargetingOptions, "Targeting", section;
    /// Target selection (tab targeting). The host has it only if the key `enabled` is true.
    target_selection: crate::TargetSelectionOptions, "TargetSelection", section;
    /// Abilities. The host has them if this section is present.
    abilities: crate::AbilityOptions, "Abilities", section;
    /// How many unread events from earlier ticks are kept. The default is 65536.
    max_unread_events: u32, "MaxUnreadEvents", Option::read;
    /// Aggro, leashes and combat state, with the default profile's keys. The host has them if this section is present.
    engagement: crate::EngagementOptions, "Engagement", section;
    /// Who is whose enemy. A hostility that is set in code overrides this section.
    sides: crate::SidesOptions, "Sides", section;
}
