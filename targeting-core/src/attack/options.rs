//! Weapons, and the options of auto-attack, which describe the default weapon too.

use alloc::{collections::BTreeMap, string::String};
use core::time::Duration;

use selection_core::{
    Layers, MAX_COORDINATE, OptionError, Point, Relation,
    internal::{checks, events::DEFAULT_MAX_UNREAD},
};

use super::{
    error::TargetingError,
    event::Rule,
    sets::{Relations, Sources},
};

/// Declares a struct with a weapon's fields and then its own, so that both take the same keys.
/// `serde(flatten)` would do that too, but cannot refuse unknown keys.
macro_rules! with_weapon_fields {
    ($(#[$doc:meta])* $name:ident { $($own:tt)* }) => {
        options! {
            $(#[$doc])* $name {
                /// How far away a target may be acquired.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "Range"))]
                range: f32 = 10.0,
                /// Anything nearer than this cannot be attacked.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "MinRange"))]
                min_range: f32 = 0.0,
                /// The full angle of the firing arc around the attacker's facing.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "ConeDegrees"))]
                cone_degrees: f32 = 360.0,
                /// The layers that may be attacked.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "LayerMask"))]
                layer_mask: Layers = Layers::ALL,
                /// The time between attacks.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(rename = "cooldown_seconds", alias = "CooldownSeconds", with = "selection_core::internal::config::seconds"))]
                cooldown: Duration = Duration::from_secs(1),
                /// Whether range, cone and order are measured to the target's edge.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "CountBodyRadius"))]
                count_body_radius: bool = false,
                /// The selector's key, or `None` for the default selector.
                #[cfg_attr(feature = "serde", serde(alias = "Selector", deserialize_with = "selection_core::internal::config::optional"))]
                selector: Option<String> = None,
                /// How many distinct targets are attacked for one cooldown, from 1 to 256.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "TargetsPerVolley", deserialize_with = "selection_core::internal::config::count"))]
                targets_per_volley: u32 = 1,
                /// Whether a target is kept while it stays valid, unless a higher tier appears.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "Sticky"))]
                sticky: bool = false,
                /// How far away a kept target is still attacked, or `None` for the range.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "LoseRange", deserialize_with = "selection_core::internal::config::optional"))]
                lose_range: Option<f32> = None,
                /// Whether the line of sight, if the game has one, must be clear. Turn it off for artillery.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "LineOfSight"))]
                line_of_sight: bool = true,
                /// The health that a shot reserves. Above 0, fully reserved targets are passed over.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "ExpectedDamage"))]
                expected_damage: f64 = 0.0,
                /// How long a reservation lasts if its shot never lands.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(rename = "reservation_seconds", alias = "ReservationSeconds", with = "selection_core::internal::config::seconds"))]
                reservation: Duration = Duration::from_secs(2),
                /// What may name its target.
                #[cfg_attr(feature = "serde", serde(alias = "Sources"))]
                sources: Sources = Sources::ALL,
                /// Whether the first source that names a living, visible target decides. If that one cannot
                /// be hit yet, the weapon holds its fire.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "WaitForTarget"))]
                wait_for_target: bool = false,
                /// The relations that it hits.
                #[cfg_attr(feature = "serde", serde(alias = "Targets"))]
                targets: Relations = Relations::HOSTILE,
                /// Whether it may hit projectiles and loot, whatever `exclude_non_combatants` says.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "NonCombatants"))]
                non_combatants: bool = false,
                /// Whether range runs from the attacker's edge.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "CountOwnRadius"))]
                count_own_radius: bool = false,
                /// How far it takes and holds a target that it cannot hit yet, or `None` for no farther than the range.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "AcquireRange", deserialize_with = "selection_core::internal::config::optional"))]
                acquire_range: Option<f32> = None,
                /// Where it is mounted: forward, left and up of the body. Range, cone and order run from there.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "Offset"))]
                offset: Point = [0.0; 3],
                /// Where it points at rest, anticlockwise about the up axis from the body's facing. Its cone is
                /// centred there.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "MountDegrees"))]
                mount_degrees: f32 = 0.0,
                /// How fast it turns, if it is a turret, which fires only once it points at its target.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "TurnDegreesPerSecond", deserialize_with = "selection_core::internal::config::optional"))]
                turn_degrees_per_second: Option<f32> = None,
                $($own)*
            }
        }

        impl $name {
            /// The selector's key, or `None` for the default selector.
            pub fn selector(&self) -> Option<&str> {
                self.selector.as_deref()
            }

            /// Chooses targets with the selector that has this key.
            pub fn with_selector(self, key: impl Into<String>) -> Self {
                Self { selector: Some(key.into()), ..self }
            }

            /// What may name its target, in the order in which they have their say.
            pub fn sources(&self) -> impl Iterator<Item = Rule> + use<> {
                self.sources.iter()
            }

            /// Lets only these name its target. [`Rule::Sticky`] counts as the selector.
            pub fn with_sources(self, sources: impl IntoIterator<Item = Rule>) -> Self {
                Self { sources: sources.into_iter().collect(), ..self }
            }

            /// The relations that it hits.
            pub fn targets(&self) -> impl Iterator<Item = Relation> + use<> {
                self.targets.iter()
            }

            /// Sets the relations that it hits. With only `Friendly` it is a healer or a repair beam.
            pub fn with_targets(self, targets: impl IntoIterator<Item = Relation>) -> Self {
                Self { targets: targets.into_iter().collect(), ..self }
            }

            /// Makes it track: it takes and holds a target out to this range, though it cannot hit it yet.
            pub fn with_acquire_range(self, range: f32) -> Self {
                Self { acquire_range: Some(range), ..self }
            }

            /// Makes it a turret, which tracks its target and fires only once it has turned to it.
            pub fn with_turn_degrees_per_second(self, rate: f32) -> Self {
                Self { turn_degrees_per_second: Some(rate), ..self }
            }

            /// Makes it sticky, and keeps attacking a target out to this range.
            pub fn with_lose_range(self, lose_range: f32) -> Self {
                Self { sticky: true, lose_range: Some(lose_range), ..self }
            }
        }
    };
}

macro_rules! options {
    ($(#[$doc:meta])* $name:ident { $($(#[$($meta:tt)*])* $field:ident: $type:ty = $default:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, getset::CopyGetters, getset::WithSetters)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
        #[must_use]
        pub struct $name {
            $($(#[$($meta)*])* pub(crate) $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

pub(crate) use options;

with_weapon_fields! {
    /// What one weapon can reach, how often it fires and how it chooses.
    ///
    /// ```
    /// use std::time::Duration;
    /// use targeting_core::Weapon;
    ///
    /// let mortar = Weapon::new().with_range(60.0).with_min_range(10.0).with_cooldown(Duration::from_secs(4));
    /// assert_eq!(mortar.min_range(), 10.0);
    /// ```
    Weapon {}
}

with_weapon_fields! {
    /// The default weapon, the named weapons and the driver's limits. In a config file this is the
    /// section `targeting`.
    TargetingOptions {
        /// The weapons that can be equipped by name.
        #[cfg_attr(feature = "serde", serde(alias = "Weapons"))]
        weapons: BTreeMap<String, Weapon> = BTreeMap::new(),
        /// How many attackers are evaluated in one tick at most.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "MaxUpdatesPerTick", deserialize_with = "selection_core::internal::config::count"))]
        max_updates_per_tick: u32 = 4096,
        /// How long a weapon that found nothing waits before it looks again.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(rename = "rescan_seconds", alias = "RescanSeconds", with = "selection_core::internal::config::seconds"))]
        rescan: Duration = Duration::from_millis(100),
        /// How often one weapon can fire in one tick, from 1 to 1024.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "MaxAttacksPerTick", deserialize_with = "selection_core::internal::config::count"))]
        max_attacks_per_tick: u32 = 1,
        /// Whether each attack is carried out before the next attacker chooses.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "Resolution"))]
        resolution: Resolution = Resolution::Sequential,
        /// The seed of random selectors.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "Seed", deserialize_with = "selection_core::internal::config::count"))]
        seed: u64 = 0,
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "MaxUnreadEvents", deserialize_with = "selection_core::internal::config::count"))]
        max_unread_events: u32 = DEFAULT_MAX_UNREAD,
        /// For a host: the stat that holds the cooldown of an attacker's primary weapon, in seconds.
        #[getset(get_copy = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "CooldownStatId", deserialize_with = "stat_id", serialize_with = "selection_core::internal::config::none_as_zero"))]
        cooldown_stat_id: Option<u16> = None,
        /// For a host: whether each player is attached on entering the world.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "AutoAttachPlayers"))]
        auto_attach_players: bool = false,
        /// For a host: whether projectiles and loot are never attacked.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "ExcludeNonCombatants"))]
        exclude_non_combatants: bool = true,
    }
}

/// How the attacks of one tick affect each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Resolution {
    /// Each attacker sees what the earlier attacks did. No shot is wasted on the dead, but of two
    /// that come due together the lower id strikes first, and so wins an even fight.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Sequential"))]
    Sequential,
    /// Every due weapon chooses before any attack is carried out, and every chosen attack is then
    /// delivered, in id order. A host puts off kills and despawns until after the last.
    #[cfg_attr(feature = "serde", serde(alias = "Simultaneous"))]
    Simultaneous,
}

#[cfg(feature = "serde")]
fn stat_id<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<u16>, D::Error> {
    use selection_core::internal::config::{optional_count, zero_as_none};
    zero_as_none(from, optional_count)
}

impl Weapon {
    /// The weapon with every default.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn validate(&self) -> Result<(), OptionError> {
        let range = f64::from(self.range);
        checks::not_negative("range", range)?;
        checks::within("min_range", self.min_range, 0.0..=range, "from 0 to `range`")?;
        if let Some(lose_range) = self.lose_range {
            checks::within(
                "lose_range",
                lose_range,
                range..=f64::MAX,
                "finite and not below `range`",
            )?;
            let allowed = if self.sticky { f64::MAX } else { range };
            checks::within(
                "lose_range",
                lose_range,
                range..=allowed,
                "left out unless `sticky` is on",
            )?;
        }
        checks::angle("cone_degrees", self.cone_degrees)?;
        checks::within(
            "targets_per_volley",
            self.targets_per_volley,
            1.0..=256.0,
            "from 1 to 256",
        )?;
        checks::not_negative("expected_damage", self.expected_damage)?;
        let listed = "a list whose length is 1 or more";
        checks::within("sources", self.sources.0, 1.0..=Sources::ALL.0.into(), listed)?;
        checks::within("targets", self.targets.0, 1.0..=Relations::ALL.0.into(), listed)?;
        let acquire_range = self.acquire_range.unwrap_or(self.range);
        checks::within(
            "acquire_range",
            acquire_range,
            range..=f64::MAX,
            "finite and not below `range`",
        )?;
        let bound = f64::from(MAX_COORDINATE);
        for part in self.offset {
            checks::within("offset", part, -bound..=bound, "three numbers from -1e9 to 1e9")?;
        }
        checks::within("mount_degrees", self.mount_degrees, -360.0..=360.0, "from -360 to 360")?;
        let rate = self.turn_degrees_per_second.unwrap_or(1.0);
        checks::within(
            "turn_degrees_per_second",
            rate,
            f64::MIN_POSITIVE..=f64::MAX,
            "finite and above 0",
        )
    }

    /// Whether it holds a target while it cannot fire.
    #[inline]
    pub(crate) fn tracks(&self) -> bool {
        self.acquire_range.is_some() || self.turn_degrees_per_second.is_some()
    }
}

impl TargetingOptions {
    /// Defines a weapon that can be equipped by name, in place of any with that name.
    pub fn with_weapon(mut self, name: impl Into<String>, weapon: Weapon) -> Self {
        self.weapons.insert(name.into(), weapon);
        self
    }

    /// The weapon that can be equipped by this name.
    pub fn weapon(&self, name: &str) -> Option<&Weapon> {
        self.weapons.get(name)
    }

    /// For a host: reads the cooldown of each attacker's primary weapon from this stat. 0 is none.
    pub fn with_cooldown_stat_id(self, id: u16) -> Self {
        Self { cooldown_stat_id: (id != 0).then_some(id), ..self }
    }

    pub(crate) fn default_weapon(&self) -> Weapon {
        Weapon {
            range: self.range,
            min_range: self.min_range,
            cone_degrees: self.cone_degrees,
            layer_mask: self.layer_mask,
            cooldown: self.cooldown,
            count_body_radius: self.count_body_radius,
            selector: self.selector.clone(),
            targets_per_volley: self.targets_per_volley,
            sticky: self.sticky,
            lose_range: self.lose_range,
            line_of_sight: self.line_of_sight,
            expected_damage: self.expected_damage,
            reservation: self.reservation,
            sources: self.sources,
            wait_for_target: self.wait_for_target,
            targets: self.targets,
            non_combatants: self.non_combatants,
            count_own_radius: self.count_own_radius,
            acquire_range: self.acquire_range,
            offset: self.offset,
            mount_degrees: self.mount_degrees,
            turn_degrees_per_second: self.turn_degrees_per_second,
        }
    }

    pub(crate) fn validate<Id>(&self) -> Result<(), TargetingError<Id>> {
        self.default_weapon().validate()?;
        checks::at_least_one("max_updates_per_tick", self.max_updates_per_tick)?;
        checks::within(
            "max_attacks_per_tick",
            self.max_attacks_per_tick,
            1.0..=1024.0,
            "from 1 to 1024",
        )?;
        self.weapons.iter().try_for_each(|(name, weapon)| {
            weapon.validate().map_err(|error| TargetingError::NamedWeapon(name.clone(), error))
        })
    }
}
