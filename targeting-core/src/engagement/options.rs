//! Profiles, and the options of engagement, which describe the default profile too.

use alloc::{collections::BTreeMap, string::String};
use core::time::Duration;

use selection_core::{
    OptionError,
    internal::{checks, events::DEFAULT_MAX_UNREAD},
};

use crate::attack::options::options;

/// Declares a struct with a profile's fields and then its own, so that both take the same keys.
macro_rules! with_profile_fields {
    ($(#[$doc:meta])* $name:ident { $($own:tt)* }) => {
        options! {
            $(#[$doc])* $name {
                /// How far it notices enemies. With 0 it only fights back.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "NoticeRadius"))]
                notice_radius: f32 = 0.0,
                /// The full angle, around its facing, in which it notices them.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "NoticeConeDegrees"))]
                notice_cone_degrees: f32 = 360.0,
                /// How far its call for help carries. With 0 it makes none.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "HelpRadius"))]
                help_radius: f32 = 0.0,
                /// How long after the start of a fight it calls.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(rename = "help_delay_seconds", alias = "HelpDelaySeconds", with = "selection_core::internal::config::seconds"))]
                help_delay: Duration = Duration::ZERO,
                /// How far it goes from its anchor, which starts at its home, or `None` for no limit.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "LeashRadius", deserialize_with = "selection_core::internal::config::optional"))]
                leash_radius: Option<f32> = None,
                /// Whether a hit, given or taken, moves the anchor to where it stands.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "LeashFollowsHits"))]
                leash_follows_hits: bool = false,
                /// How far away a source leaves its table, or `None` for no limit.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "DropRadius", deserialize_with = "selection_core::internal::config::optional"))]
                drop_radius: Option<f32> = None,
                /// How long it goes on while it can attack nobody and is not hit, or `None` for no limit.
                #[getset(get_copy = "pub")]
                #[cfg_attr(feature = "serde", serde(rename = "give_up_seconds", alias = "GiveUpSeconds", with = "optional_seconds"))]
                give_up: Option<Duration> = None,
                /// How near counts as home.
                #[getset(get_copy = "pub", set_with = "pub")]
                #[cfg_attr(feature = "serde", serde(alias = "HomeRadius"))]
                home_radius: f32 = 1.0,
                $($own)*
            }
        }

        impl $name {
            /// Sets how far it goes from its anchor.
            pub fn with_leash_radius(self, radius: f32) -> Self {
                Self { leash_radius: Some(radius), ..self }
            }

            /// Sets how far away a source leaves its table.
            pub fn with_drop_radius(self, radius: f32) -> Self {
                Self { drop_radius: Some(radius), ..self }
            }

            /// Sets how long it goes on while it can attack nobody and is not hit.
            pub fn with_give_up(self, time: Duration) -> Self {
                Self { give_up: Some(time), ..self }
            }
        }
    };
}

with_profile_fields! {
    /// How one kind of watcher starts and ends its fights.
    WatcherProfile {}
}

with_profile_fields! {
    /// The default profile, the named profiles and the piece's limits. In a config file this is the
    /// section `engagement`.
    EngagementOptions {
        /// The profiles that a watcher can be given by name.
        #[cfg_attr(feature = "serde", serde(alias = "Profiles"))]
        profiles: BTreeMap<String, WatcherProfile> = BTreeMap::new(),
        /// Whether every NPC with no owner gets the default profile as it spawns or revives.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "AutoWatchNpcs"))]
        auto_watch_npcs: bool = false,
        /// The longest wait before a notice, a leash or a drop, while under budget.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(rename = "check_seconds", alias = "CheckSeconds", with = "selection_core::internal::config::seconds"))]
        check_interval: Duration = Duration::from_millis(250),
        /// How many entities are checked in one tick at most.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "MaxChecksPerTick", deserialize_with = "selection_core::internal::config::count"))]
        max_checks_per_tick: u32 = 4096,
        /// Whether a pet that enters a watcher's table brings its owner, with no threat.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "EngageOwners"))]
        engage_owners: bool = true,
        /// How long an entity stays in combat once it has no table and is in none.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(rename = "combat_linger_seconds", alias = "CombatLingerSeconds", with = "selection_core::internal::config::seconds"))]
        combat_linger: Duration = Duration::from_secs(5),
        /// How many unread events from earlier ticks are kept, without a host.
        #[getset(get_copy = "pub", set_with = "pub")]
        #[cfg_attr(feature = "serde", serde(alias = "MaxUnreadEvents", deserialize_with = "selection_core::internal::config::count"))]
        max_unread_events: u32 = DEFAULT_MAX_UNREAD,
    }
}

impl WatcherProfile {
    pub(crate) fn validate(&self) -> Result<(), OptionError> {
        checks::not_negative("notice_radius", self.notice_radius)?;
        checks::angle("notice_cone_degrees", self.notice_cone_degrees)?;
        checks::not_negative("help_radius", self.help_radius)?;
        checks::not_negative("leash_radius", self.leash_radius.unwrap_or(0.0))?;
        checks::not_negative("drop_radius", self.drop_radius.unwrap_or(0.0))?;
        checks::not_negative("home_radius", self.home_radius)
    }

    /// It would only drop again whoever it noticed beyond its drop radius.
    pub(crate) fn reach_of_notice(&self) -> f32 {
        self.drop_radius.map_or(self.notice_radius, |drop| drop.min(self.notice_radius))
    }
}

impl EngagementOptions {
    /// Defines a profile that can be given by name, in place of any with that name.
    pub fn with_profile(mut self, name: impl Into<String>, profile: WatcherProfile) -> Self {
        self.profiles.insert(name.into(), profile);
        self
    }

    /// The profile that can be given by this name.
    pub fn profile(&self, name: &str) -> Option<&WatcherProfile> {
        self.profiles.get(name)
    }

    pub(crate) fn default_profile(&self) -> WatcherProfile {
        WatcherProfile {
            notice_radius: self.notice_radius,
            notice_cone_degrees: self.notice_cone_degrees,
            help_radius: self.help_radius,
            help_delay: self.help_delay,
            leash_radius: self.leash_radius,
            leash_follows_hits: self.leash_follows_hits,
            drop_radius: self.drop_radius,
            give_up: self.give_up,
            home_radius: self.home_radius,
        }
    }
}

#[cfg(feature = "serde")]
mod optional_seconds {
    use core::time::Duration;

    use selection_core::internal::config::{optional, seconds};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Seconds(#[serde(with = "seconds")] Duration);

    pub(super) fn serialize<S: Serializer>(
        time: &Option<Duration>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        time.map(Seconds).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Duration>, D::Error> {
        Ok(optional(from)?.map(|Seconds(time)| time))
    }
}
