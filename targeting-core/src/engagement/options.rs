//! Profiles, and the options of engagement, which describe the default profile too.

use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use core::time::Duration;

use selection_core::OptionError;
use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};

use super::error::EngagementOptionError;

targeting_support::options! {
    /// An aggro profile: how one kind of mob starts and ends its fights.
    ///
    /// The API calls a mob with a profile a *watcher*. Distances are in your world's units, from
    /// centre to centre.
    #[must_use]
    pub struct WatcherProfile {
        /// The aggro radius: the distance within which the mob aggroes on enemies. With 0, the
        /// default, it does not aggro by itself but still fights back.
        notice_radius: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// The full angle, in degrees and centred on the mob's facing, within which it aggroes. The
        /// default is 360.
        notice_cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// The social aggro radius: how far the mob's call for help carries. With 0, the default,
        /// it does not call.
        help_radius: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// The time from the start of a fight until the mob calls for help. The default is 0.
        help_delay: Duration = Duration::ZERO, key(help_delay_seconds);
        /// How far the mob can be pulled before it resets. The distance is measured from its home,
        /// unless `leash_follows_hits` moves that point. If unset, the default, there is no leash.
        leash_radius: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// Whether each hit that the mob deals or takes moves the centre of the leash to where the
        /// mob stands. Off by default.
        leash_follows_hits: bool = false;
        /// The distance beyond which an enemy is dropped from the mob's threat table. If unset, the
        /// default, there is no limit.
        drop_radius: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// How long the mob keeps fighting while it cannot attack anyone and is not hit. After that
        /// it resets. If unset, the default, it never gives up.
        give_up: Option<Duration> = None, key(give_up_seconds);
        /// How close to its home a returning mob must get to become idle. The default is 1.
        home_radius: f32 = 1.0, limits(Limits::NOT_NEGATIVE);
        /// Whether the mob evades, which makes it untargetable while it returns home. With this on,
        /// hits also do not delay `give_up_seconds` while every enemy in its threat table is
        /// unavailable. Off by default.
        evades: bool = false;
        /// How long an enemy stays in the mob's threat table when neither hits the other and the
        /// enemy gains no threat. If unset, the default, there is no limit.
        drop_after: Option<Duration> = None, key(drop_after_seconds);
        /// Whether an enemy that enters the mob's threat table also enters the tables of the
        /// fighting members of its pack, with no threat. Off by default.
        share_enemies: bool = false;
        /// Whether the mob answers other mobs' calls for help. On by default.
        answers_calls: bool = true;
        /// The names of the abilities that the mob casts in a fight, highest priority first. The
        /// default is none.
        casts: Vec<String> = Vec::new(), accessors(by_hand);
        /// Whether the mob keeps its threat and its kill credit while a player has charmed it. When
        /// the charm ends, it attacks its old enemies and the charmer. Off by default.
        resumes_after_charm: bool = false;
    }

    /// The options of engagement: the default aggro profile, the named profiles and the limits of a
    /// tick.
    ///
    /// In a config file, this is the section `engagement`.
    #[must_use]
    pub struct EngagementOptions: WatcherProfile {
        /// The aggro profiles that a mob can be given by name.
        profiles: BTreeMap<String, WatcherProfile> = BTreeMap::new(), accessors(by_hand), extends(default);
        /// Whether every NPC with no owner gets the default aggro profile when it spawns or
        /// revives. Off by default.
        auto_watch_npcs: bool = false;
        /// The time between checks for aggro, leashing and dropping threat. It is the longest that
        /// those can be delayed, as long as the checks fit in `max_checks_per_tick`. The default is
        /// 0.25 seconds.
        check_interval: Duration = Duration::from_millis(250), key(check_seconds);
        /// The most entities that are checked in one tick. The rest wait for a later tick. The
        /// default is 4096.
        max_checks_per_tick: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// Whether a pet's owner enters a mob's threat table along with the pet, with no threat. On
        /// by default.
        engage_owners: bool = true;
        /// How long an entity stays in combat after its own threat table is empty and it has left
        /// all others. The default is 5 seconds.
        combat_linger: Duration = Duration::from_secs(5), key(combat_linger_seconds);
        /// How many unread events from earlier ticks are kept. A host ignores this and uses its own
        /// `max_unread_events`. The default is 65536.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// The PvP combat timer. Two entities without aggro profiles leave each other's threat
        /// tables this long after the last hit, heal or other gain of threat between them. If
        /// unset, the default, there is no time limit.
        truce: Option<Duration> = None, key(truce_seconds);
        /// Whether a healer counts as a participant in the kill credit of the enemies that the heal
        /// gives threat to. Off by default.
        credit_healers: bool = false;
    }

    impl both {
        /// Returns the names of the abilities that the mob casts in a fight, highest priority
        /// first.
        pub fn casts(&self) -> &[String] {
            &self.casts
        }

        /// Sets the abilities that the mob casts in a fight, highest priority first. At each check,
        /// it casts the first one that it can.
        pub fn with_casts(self, abilities: impl IntoIterator<Item = impl Into<String>>) -> Self {
            Self { casts: abilities.into_iter().map(Into::into).collect(), ..self }
        }
    }
}

impl WatcherProfile {
    /// The aggro radius, capped at the drop radius, since an enemy beyond that would be dropped at
    /// once.
    pub(crate) fn effective_notice_radius(&self) -> f32 {
        self.drop_radius.map_or(self.notice_radius, |drop| drop.min(self.notice_radius))
    }
}

impl EngagementOptions {
    /// Defines an aggro profile that mobs can be given by name, replacing any that has the same
    /// name.
    pub fn with_profile(mut self, name: impl Into<String>, profile: WatcherProfile) -> Self {
        self.profiles.insert(name.into(), profile);
        self
    }

    /// Returns the profile with this name, or `None` if there is none.
    pub fn profile(&self, name: &str) -> Option<&WatcherProfile> {
        self.profiles.get(name)
    }

    /// Returns the default profile, which the profile keys of these options describe.
    ///
    /// Build a named profile from it to get the effect of `extends = "default"` in a config file.
    pub fn default_profile(&self) -> WatcherProfile {
        self.base()
    }

    pub(super) fn validate(&self) -> Result<(), EngagementOptionError> {
        self.check_limits().map_err(OptionError::from)?;
        self.profiles.iter().try_for_each(|(name, profile)| {
            profile
                .check_limits()
                .map_err(|error| EngagementOptionError::Profile(name.clone(), error.into()))
        })
    }
}

/// The options, with the profiles numbered: the default first, and then the others by name.
#[derive(Debug)]
pub(super) struct Config {
    pub(super) options: EngagementOptions,
    pub(super) profiles: Vec<NamedProfile>,
    /// The largest aggro radius of any profile.
    pub(super) widest_notice: f32,
    /// Whether any entry leaves a table after a time, by a truce or by `drop_after`.
    pub(super) has_time_limits: bool,
    /// Whether any profile has `casts`.
    pub(super) has_casts: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct NamedProfile {
    /// `None` for the default.
    pub(super) name: Option<String>,
    pub(super) profile: WatcherProfile,
    /// Its `casts`, in a form that can be held while the engagement changes.
    pub(super) casts: Arc<[String]>,
}

impl NamedProfile {
    fn new(name: Option<String>, profile: WatcherProfile) -> Self {
        Self { name, casts: profile.casts().into(), profile }
    }
}

impl Config {
    pub(super) const DEFAULT_PROFILE: usize = 0;

    pub(super) fn new(options: EngagementOptions) -> Arc<Self> {
        let named = (options.profiles.iter())
            .map(|(name, profile)| NamedProfile::new(Some(name.clone()), profile.clone()));
        let default = NamedProfile::new(None, options.base());
        let profiles: Vec<_> = [default].into_iter().chain(named).collect();
        let radii = profiles.iter().map(|named| named.profile.effective_notice_radius());
        let widest_notice = radii.fold(0.0, f32::max);
        let has_time_limits = options.truce.is_some()
            || profiles.iter().any(|named| named.profile.drop_after.is_some());
        let has_casts = profiles.iter().any(|named| !named.casts.is_empty());
        Arc::new(Self { options, profiles, widest_notice, has_time_limits, has_casts })
    }

    /// The number of the profile with this name.
    pub(super) fn find(&self, name: Option<&str>) -> Option<usize> {
        self.profiles.binary_search_by(|named| named.name.as_deref().cmp(&name)).ok()
    }
}
