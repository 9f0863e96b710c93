//! Profiles, and the options of engagement, which describe the default profile too.

use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use core::time::Duration;

use selection_core::OptionError;
use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};

use super::error::EngagementOptionError;

targeting_support::options! {
    /// How one kind of watcher starts and ends its fights.
    #[must_use]
    pub struct WatcherProfile {
        /// How far it notices enemies. With 0 it only fights back.
        notice_radius: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// The full angle, around its facing, in which it notices them.
        notice_cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// How far its call for help carries. With 0 it makes none.
        help_radius: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// How long after the start of a fight it calls.
        help_delay: Duration = Duration::ZERO, key(help_delay_seconds);
        /// How far it goes from its anchor, which starts at its home. Unset, there is no limit.
        leash_radius: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// Whether a hit, given or taken, moves the anchor to where it stands.
        leash_follows_hits: bool = false;
        /// How far away a source leaves its table. Unset, there is no limit.
        drop_radius: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// How long it goes on while it can attack nobody and is not hit. Unset, there is no limit.
        give_up: Option<Duration> = None, key(give_up_seconds);
        /// How near counts as home.
        home_radius: f32 = 1.0, limits(Limits::NOT_NEGATIVE);
        /// Whether it is untargetable while it returns. Hits then do not delay its giving up either, while
        /// every source is unavailable.
        evades: bool = false;
        /// How long a source stays in its table with no hit either way and no gain of threat. Unset, there
        /// is no limit.
        drop_after: Option<Duration> = None, key(drop_after_seconds);
        /// Whether whoever enters its table enters those of its fighting pack, with no threat.
        share_enemies: bool = false;
        /// Whether a call for help can move it.
        answers_calls: bool = true;
        /// The abilities that it uses in a fight, the most wanted first.
        casts: Vec<String> = Vec::new(), accessors(by_hand);
    }

    /// The default profile, the named profiles and the piece's limits. In a config file this is the
    /// section `engagement`.
    #[must_use]
    pub struct EngagementOptions: WatcherProfile {
        /// The profiles that a watcher can be given by name.
        profiles: BTreeMap<String, WatcherProfile> = BTreeMap::new(), accessors(by_hand), extends(default);
        /// Whether every NPC with no owner gets the default profile as it spawns or revives.
        auto_watch_npcs: bool = false;
        /// The longest wait before a notice, a leash or a drop, while under budget.
        check_interval: Duration = Duration::from_millis(250), key(check_seconds);
        /// How many entities are checked in one tick at most.
        max_checks_per_tick: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// Whether a pet that enters a watcher's table brings its owner, with no threat.
        engage_owners: bool = true;
        /// How long an entity stays in combat once it has no table and is in none.
        combat_linger: Duration = Duration::from_secs(5), key(combat_linger_seconds);
        /// How many unread events from earlier ticks are kept, without a host.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// How long after the last hit or heal between them two entities that are not watchers leave each
        /// other's tables. Unset, they never do.
        truce: Option<Duration> = None, key(truce_seconds);
    }

    impl both {
        /// The abilities that it uses in a fight, the most wanted first.
        pub fn casts(&self) -> &[String] {
            &self.casts
        }

        /// Sets the abilities that it uses in a fight. At each check it activates the first that it can.
        pub fn with_casts(self, abilities: impl IntoIterator<Item = impl Into<String>>) -> Self {
            Self { casts: abilities.into_iter().map(Into::into).collect(), ..self }
        }
    }
}

impl WatcherProfile {
    /// It would only drop again whoever it noticed beyond its drop radius.
    pub(crate) fn effective_notice_radius(&self) -> f32 {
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

    /// The profile that its own keys describe. A named one that starts from this is `extends = "default"` in code.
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
    /// How far any watcher notices.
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
