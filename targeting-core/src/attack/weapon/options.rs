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
    /// A weapon's stats: what it can reach, how often it fires and how it chooses targets.
    ///
    /// Distances are in your world's units. A *volley* is the set of targets that the weapon
    /// attacks for one cooldown.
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
        /// The distance within which the weapon can attack a new target. The default is 10.
        range: f32 = 10.0, limits(Limits::NOT_NEGATIVE);
        /// The distance below which a target is too close to attack. The default is 0.
        min_range: f32 = 0.0, limits(Limits::new(0, *range, "from 0 to `range`"));
        /// The full angle of the firing arc, in degrees. It is centred on the attacker's facing,
        /// turned by `mount_degrees`. The default is 360.
        cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// The layers that the weapon can hit, such as ground or air. The default is all layers.
        layer_mask: Layers = Layers::ALL;
        /// The time between attacks (the swing timer). The default is 1 second.
        cooldown: Duration = Duration::from_secs(1), key(cooldown_seconds);
        /// Whether range, cone and nearness are measured to the edge of the target's body instead
        /// of its centre. Off by default.
        count_body_radius: bool = false;
        /// The key of the selector that picks the weapon's targets. If unset, the default selector
        /// is used.
        selector: Option<String> = None, accessors(by_hand);
        /// How many different targets the weapon attacks for one cooldown, from 1 to 256. The
        /// default is 1.
        targets_per_volley: u32 = 1, limits(Limits::new(1, 256, "from 1 to 256"));
        /// Whether the weapon keeps its target for as long as it is valid, unless a candidate in a
        /// higher tier appears. Off by default.
        sticky: bool = false;
        /// The distance out to which a `sticky` weapon keeps attacking its current target. If
        /// unset, it is `range`.
        lose_range: Option<f32> = None, limits(not_below(*range), needs_sticky(*sticky, *range)), accessors(by_hand);
        /// Whether the weapon needs a clear line of sight, if your game has that hook. On by
        /// default. Turn it off for artillery.
        line_of_sight: bool = true;
        /// The damage that each shot reserves on its target, to prevent overkill. If it is above 0,
        /// the weapon skips targets that shots in flight will already kill. The default is 0.
        expected_damage: f64 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// How long a shot's damage stays reserved if you never call `land` for it. The default is
        /// 2 seconds.
        reservation: Duration = Duration::from_secs(2), key(reservation_seconds);
        /// Where the weapon's targets may come from. In order of priority, the sources are `forced`
        /// (taunts and fixations), `order`, `selection`, `threat` and `selector`. The default is
        /// all of them.
        sources: Sources = Sources::all(), limits(Sources::not_empty()), accessors(by_hand);
        /// Whether the weapon waits for its preferred target, holding its fire until it can hit it.
        /// That target is the first living, visible one from a taunt, an order, the selection or
        /// threat. Off by default.
        wait_for_target: bool = false;
        /// The relations that the weapon can hit. The default is hostile only. With only friendly,
        /// the weapon is a healer.
        targets: Relations = Relations::HOSTILE, limits(Relations::not_empty()), accessors(by_hand);
        /// Whether the weapon can hit projectiles and loot despite `exclude_non_combatants`, as
        /// point defence does. Off by default.
        non_combatants: bool = false;
        /// Whether range is measured from the edge of the attacker's body instead of its centre.
        /// Off by default.
        count_own_radius: bool = false;
        /// The distance within which the weapon acquires and tracks a target that it cannot hit
        /// yet, as for attack-move. It must be at least `range`. Unset by default.
        acquire_range: Option<f32> = None, limits(not_below(*range));
        /// The weapon's position on the attacker's body, as distances forward, left and up. Range,
        /// cone and nearness are measured from there. The default is no offset.
        offset: Point = [0.0; 3], limits(Limits::new(-MAX_COORDINATE, MAX_COORDINATE, "three numbers from -1e9 to 1e9"));
        /// The direction in which the weapon points at rest, in degrees from the body's facing,
        /// anticlockwise about the up axis. The cone is centred on it. The default is 0.
        mount_degrees: f32 = 0.0, limits(Limits::new(-360, 360, "from -360 to 360"));
        /// The weapon's turn rate. Setting it makes the weapon a turret, which tracks its target
        /// and fires only once it points at it. Unset by default.
        turn_degrees_per_second: Option<f32> = None, limits(Limits::new(f64::MIN_POSITIVE, f64::MAX, "finite and above 0"));
        /// The time from the start of an attack until it lands. It is part of the cooldown, and is
        /// capped at the cooldown. The default is 0.
        windup: Duration = Duration::ZERO, key(windup_seconds);
        /// Whether the weapon fires at other targets while it cannot hit the target of an order or
        /// of `wait_for_target`. Off by default.
        fire_meanwhile: bool = false;
        /// Whether targets within `range` have priority over those that are only within
        /// `acquire_range`. If it is off, the selector ranks them all together. On by default.
        prefer_in_range: bool = true;
    }

    /// The options of auto-attack: the default weapon, the named weapons and the limits of a tick.
    ///
    /// In a config file, this is the section `targeting`.
    #[must_use]
    pub struct TargetingOptions: Weapon {
        /// The weapons that can be equipped by name.
        weapons: BTreeMap<String, Weapon> = BTreeMap::new(), accessors(by_hand), extends(default);
        /// The most attackers that scan for targets in one tick. The rest wait for a later tick.
        /// The default is 4096.
        max_updates_per_tick: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// How long a weapon that found no target waits before it scans again. The default is 0.1
        /// seconds.
        rescan: Duration = Duration::from_millis(100), key(rescan_seconds);
        /// The most volleys that one weapon can fire in one tick, from 1 to 1024. The default is 1.
        max_attacks_per_tick: u32 = 1, limits(Limits::new(1, 1024, "from 1 to 1024"));
        /// Whether each attack is carried out before the next attacker chooses (sequential, the
        /// default), or all attackers choose first (simultaneous).
        resolution: Resolution = Resolution::Sequential;
        /// The seed for random target selection. The default is 0.
        seed: u64 = 0;
        /// How many unread events from earlier ticks are kept. A host ignores this and uses its own
        /// `max_unread_events`. The default is 65536.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// Host only: the id of the stat that holds the cooldown of an attacker's primary weapon,
        /// in seconds. If it is 0 or unset, no stat is read.
        cooldown_stat_id: Option<u16> = None, spelling(zero_is_none), accessors(by_hand);
        /// Host only: whether auto-attack is turned on for each player that enters the world. Off
        /// by default.
        auto_attach_players: bool = false;
        /// Whether weapons ignore projectiles and loot, unless they have `non_combatants`. On by
        /// default.
        exclude_non_combatants: bool = true;
        /// Host only: whether auto-attack is turned on for each NPC with an owner that enters the
        /// world, such as a pet or a boss's add. Off by default.
        auto_attach_pets: bool = false;
    }

    impl both {
        /// Returns the key of the weapon's selector, or `None` for the default selector.
        pub fn selector(&self) -> Option<&str> {
            self.selector.as_deref()
        }

        /// Sets the key of the selector that picks targets: `nearest`, `farthest`, `random` or one
        /// that you register.
        pub fn with_selector(self, key: impl Into<String>) -> Self {
            Self { selector: Some(key.into()), ..self }
        }

        /// Returns the sources that the weapon's targets may come from, in order of priority.
        pub fn sources(&self) -> impl Iterator<Item = Rule> + use<> {
            self.sources.members()
        }

        /// Limits the sources that the weapon's targets may come from. The default is all of them.
        ///
        /// Their priority is fixed, whatever order you list them in. [`Rule::Sticky`] counts as the
        /// selector.
        pub fn with_sources(self, sources: impl IntoIterator<Item = Rule>) -> Self {
            Self { sources: sources.into_iter().map(Sources::from).collect(), ..self }
        }

        /// Returns the relations that the weapon can hit.
        pub fn targets(&self) -> impl Iterator<Item = Relation> + use<> {
            self.targets.members()
        }

        /// Sets the relations that the weapon can hit. The default is `Hostile`. With only
        /// `Friendly`, the weapon is a healer or a repair beam.
        pub fn with_targets(self, targets: impl IntoIterator<Item = Relation>) -> Self {
            Self { targets: targets.into_iter().map(Relations::from).collect(), ..self }
        }

        /// Returns the distance out to which a sticky weapon keeps attacking its target. `None`
        /// means `range`.
        pub fn lose_range(&self) -> Option<f32> {
            self.lose_range
        }

        /// Makes the weapon keep attacking its current target out to this distance. This also turns
        /// `sticky` on.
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

/// Whether the attacks of one tick are resolved one at a time or all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Resolution {
    /// Each attacker chooses after the earlier attacks have been carried out. This is the default.
    ///
    /// No shot is wasted on a dead target. But when two attackers are due at the same time, the
    /// lower id strikes first, so it wins an even fight.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Sequential"))]
    Sequential,
    /// Every weapon that is due chooses before any attack is carried out.
    ///
    /// All the chosen attacks are then delivered, in id order. A host delays kills and despawns
    /// until after the last attack.
    #[cfg_attr(feature = "serde", serde(alias = "Simultaneous"))]
    Simultaneous,
}

plain_values!(Resolution = Shape::Words(&["sequential", "simultaneous"]));

impl Weapon {
    /// Creates a weapon with the default stats.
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
    /// Defines a weapon that can be equipped by name, replacing any that has the same name.
    pub fn with_weapon(mut self, name: impl Into<String>, weapon: Weapon) -> Self {
        self.weapons.insert(name.into(), weapon);
        self
    }

    /// Returns the default weapon, which the weapon keys of these options describe.
    ///
    /// Build a named weapon from it to get the effect of `extends = "default"` in a config file.
    pub fn default_weapon(&self) -> Weapon {
        self.base()
    }

    /// Returns every named weapon, sorted by name.
    pub fn weapons(&self) -> impl Iterator<Item = (&str, &Weapon)> {
        self.weapons.iter().map(|(name, weapon)| (name.as_str(), weapon))
    }

    /// Returns the weapon with this name, or `None` if there is none.
    pub fn weapon(&self, name: &str) -> Option<&Weapon> {
        self.weapons.get(name)
    }

    /// Host only: returns the id of the stat that holds the cooldown of an attacker's primary
    /// weapon, in seconds.
    pub fn cooldown_stat_id(&self) -> Option<u16> {
        self.cooldown_stat_id
    }

    /// Host only: reads the cooldown of each attacker's primary weapon from this stat, in seconds.
    /// 0 means no stat.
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
