//! The keys of a weapon, and the options of auto-attack, which describe the default weapon too.
//!
//! A new weapon key does not compile until `saved.rs` stores it.

use alloc::{collections::BTreeMap, string::String};
use core::time::Duration;

use selection_core::{Layers, MAX_COORDINATE, OptionError, Point, Relation};
use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits, plain_values};

use super::sets::{Relations, Sources};
use crate::attack::{error::TargetingError, event::Rule};

targeting_support::options! {
    /// What one weapon can reach, how often it fires and how it chooses.
    ///
    /// ```
    /// use std::time::Duration;
    /// use targeting_core::Weapon;
    ///
    /// let mortar = Weapon::new().with_range(60.0).with_min_range(10.0).with_cooldown(Duration::from_secs(4));
    /// assert_eq!(mortar.min_range(), 10.0);
    /// ```
    #[must_use]
    pub struct Weapon {
        /// How far away a target may be acquired.
        range: f32 = 10.0, limits(Limits::NOT_NEGATIVE);
        /// Anything nearer than this cannot be attacked.
        min_range: f32 = 0.0, limits(Limits::new(0, *range, "from 0 to `range`"));
        /// The full angle of the firing arc around the attacker's facing.
        cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// The layers that may be attacked.
        layer_mask: Layers = Layers::ALL;
        /// The time between attacks.
        cooldown: Duration = Duration::from_secs(1), key(cooldown_seconds);
        /// Whether range, cone and order are measured to the target's edge.
        count_body_radius: bool = false;
        /// The selector's key, or `None` for the default selector.
        selector: Option<String> = None, accessors(by_hand);
        /// How many distinct targets are attacked for one cooldown, from 1 to 256.
        targets_per_volley: u32 = 1, limits(Limits::new(1, 256, "from 1 to 256"));
        /// Whether a target is kept while it stays valid, unless a higher tier appears.
        sticky: bool = false;
        /// How far away a kept target is still attacked, or `None` for the range.
        lose_range: Option<f32> = None, limits(not_below(*range), needs_sticky(*sticky, *range)), accessors(by_hand);
        /// Whether the line of sight, if the game has one, must be clear. Turn it off for artillery.
        line_of_sight: bool = true;
        /// The health that a shot reserves. Above 0, fully reserved targets are passed over.
        expected_damage: f64 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// How long a reservation lasts if its shot never lands.
        reservation: Duration = Duration::from_secs(2), key(reservation_seconds);
        /// What may name its target.
        sources: Sources = Sources::all(), limits(Sources::not_empty()), accessors(by_hand);
        /// Whether the first source that names a living, visible target decides. If that one cannot
        /// be hit yet, the weapon holds its fire.
        wait_for_target: bool = false;
        /// The relations that it hits.
        targets: Relations = Relations::HOSTILE, limits(Relations::not_empty()), accessors(by_hand);
        /// Whether it may hit projectiles and loot, whatever `exclude_non_combatants` says.
        non_combatants: bool = false;
        /// Whether range runs from the attacker's edge.
        count_own_radius: bool = false;
        /// If set, the weapon tracks: it takes and holds a target out to this range, though it cannot
        /// hit it yet.
        acquire_range: Option<f32> = None, limits(not_below(*range));
        /// Where it is mounted: forward, left and up of the body. Range, cone and order run from there.
        offset: Point = [0.0; 3], limits(Limits::new(-MAX_COORDINATE, MAX_COORDINATE, "three numbers from -1e9 to 1e9"));
        /// Where it points at rest, anticlockwise about the up axis from the body's facing. Its cone is
        /// centred there.
        mount_degrees: f32 = 0.0, limits(Limits::new(-360, 360, "from -360 to 360"));
        /// If set, it is a turret that turns this fast. It tracks its target, and fires only once it
        /// points at it.
        turn_degrees_per_second: Option<f32> = None, limits(Limits::new(f64::MIN_POSITIVE, f64::MAX, "finite and above 0"));
        /// How long after its start an attack lands. That time is part of the cooldown, and never more than it.
        windup: Duration = Duration::ZERO, key(windup_seconds);
        /// Whether it fires at others while it cannot hit the target that it is ordered on or waits for.
        fire_meanwhile: bool = false;
        /// Whether whoever is in range comes before anyone who can only be tracked. Otherwise the selector ranks
        /// everyone in `acquire_range` alike.
        prefer_in_range: bool = true;
    }

    /// The default weapon, the named weapons and the limits of a tick. In a config file this is the
    /// section `targeting`.
    #[must_use]
    pub struct TargetingOptions: Weapon {
        /// The weapons that can be equipped by name.
        weapons: BTreeMap<String, Weapon> = BTreeMap::new(), accessors(by_hand), extends(default);
        /// How many attackers are evaluated in one tick at most.
        max_updates_per_tick: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// How long a weapon that found nothing waits before it looks again.
        rescan: Duration = Duration::from_millis(100), key(rescan_seconds);
        /// How often one weapon can fire in one tick, from 1 to 1024.
        max_attacks_per_tick: u32 = 1, limits(Limits::new(1, 1024, "from 1 to 1024"));
        /// Whether each attack is carried out before the next attacker chooses.
        resolution: Resolution = Resolution::Sequential;
        /// The seed of random selectors.
        seed: u64 = 0;
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// For a host: the stat that holds the cooldown of an attacker's primary weapon, in seconds.
        cooldown_stat_id: Option<u16> = None, spelling(zero_is_none), accessors(by_hand);
        /// For a host: whether each player is attached on entering the world.
        auto_attach_players: bool = false;
        /// Whether projectiles and loot are never attacked.
        exclude_non_combatants: bool = true;
    }

    impl both {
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
            self.sources.members()
        }

        /// Lets only these name its target. [`Rule::Sticky`] counts as the selector.
        pub fn with_sources(self, sources: impl IntoIterator<Item = Rule>) -> Self {
            Self { sources: sources.into_iter().map(Sources::from).collect(), ..self }
        }

        /// The relations that it hits.
        pub fn targets(&self) -> impl Iterator<Item = Relation> + use<> {
            self.targets.members()
        }

        /// Sets the relations that it hits. With only `Friendly` it is a healer or a repair beam.
        pub fn with_targets(self, targets: impl IntoIterator<Item = Relation>) -> Self {
            Self { targets: targets.into_iter().map(Relations::from).collect(), ..self }
        }

        /// How far away a kept target is still attacked, or `None` for the range.
        pub fn lose_range(&self) -> Option<f32> {
            self.lose_range
        }

        /// Makes it sticky, and keeps attacking a target out to this range.
        pub fn with_lose_range(self, lose_range: f32) -> Self {
            Self { sticky: true, lose_range: Some(lose_range), ..self }
        }

    }
}

fn not_below(range: f32) -> Limits {
    Limits::new(range, f64::MAX, "finite and not below `range`")
}

/// A weapon that is not sticky keeps no target, so a wider `lose_range` would silently do nothing.
fn needs_sticky(sticky: bool, range: f32) -> Limits {
    Limits::new(range, if sticky { f32::MAX } else { range }, "left out unless `sticky` is on")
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

plain_values!(Resolution = Shape::Words(&["sequential", "simultaneous"]));

impl Weapon {
    /// The weapon with every default.
    pub fn new() -> Self {
        Self::default()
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

    /// The weapon that its own keys describe. A named one that starts from this is `extends = "default"` in code.
    pub fn default_weapon(&self) -> Weapon {
        self.base()
    }

    /// Every weapon that can be equipped by name, in the order of their names.
    pub fn weapons(&self) -> impl Iterator<Item = (&str, &Weapon)> {
        self.weapons.iter().map(|(name, weapon)| (name.as_str(), weapon))
    }

    /// The weapon that can be equipped by this name.
    pub fn weapon(&self, name: &str) -> Option<&Weapon> {
        self.weapons.get(name)
    }

    /// For a host: the stat that holds the cooldown of an attacker's primary weapon, in seconds.
    pub fn cooldown_stat_id(&self) -> Option<u16> {
        self.cooldown_stat_id
    }

    /// For a host: reads the cooldown of each attacker's primary weapon from this stat. 0 is none.
    pub fn with_cooldown_stat_id(self, id: u16) -> Self {
        Self { cooldown_stat_id: (id != 0).then_some(id), ..self }
    }

    pub(crate) fn validate<Id>(&self) -> Result<(), TargetingError<Id>> {
        self.check_limits().map_err(OptionError::from)?;
        for (name, weapon) in &self.weapons {
            let checked = weapon.check_limits();
            checked.map_err(|error| TargetingError::NamedWeapon(name.clone(), error.into()))?;
        }
        Ok(())
    }
}
