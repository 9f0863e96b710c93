//! The options of the threat tables.

use core::time::Duration;

use targeting_support::{
    DEFAULT_MAX_UNREAD,
    options::{InvalidOption, Limits},
};

use crate::error::ThreatOptionError;

targeting_support::options! {
    /// How threat is gained, kept and lost. In a config file this is the section `threat`.
    pub struct ThreatOptions {
        /// The fraction of each entry that is lost per second, from 0 to 1.
        decay_per_second: f64 = 0.0, limits(Limits::new(0, 1, "from 0 to 1"));
        /// The least time between sweeps, which announce expired entries. It changes no value.
        decay_interval: Duration = Duration::from_millis(500), key(decay_interval_seconds);
        /// Threat that a source gets on entering a table.
        first_seen_bonus: f64 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// Whether only a source that enters an empty table gets the first-seen bonus.
        bonus_for_opener_only: bool = false;
        /// An entry at or below this is forgotten.
        forget_below: f64 = 0.01, limits(Limits::NOT_NEGATIVE);
        /// The capacity of one table, at least 1.
        max_entries_per_holder: u32 = 64, spelling(count_as_float), limits(one_or_more());
        /// A challenger in melee takes over with more than this many times the target's threat.
        melee_margin: f64 = 1.0, limits(one_or_more());
        /// Any other challenger takes over with more than this many times the target's threat.
        ranged_margin: f64 = 1.0, limits(one_or_more());
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD, spelling(count_as_float);
        /// For a host: a source within this distance of the holder's edge is in melee.
        melee_range: f32 = 5.0, limits(Limits::NOT_NEGATIVE);
        /// For a host: whether attackers prefer their threat target.
        drive_targeting: bool = false;
        /// For a host: the threat per point of damage.
        damage_factor: f64 = 1.0, limits(Limits::NOT_NEGATIVE);
        /// For a host: the threat per point of healing.
        healing_factor: f64 = 0.5, limits(Limits::NOT_NEGATIVE);
        /// For a host: how near the healer a holder must be for healing threat. Unset, the whole zone is.
        healing_range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// How many entries are checked for visibility in one tick. A table that is begun is finished.
        max_sight_checks_per_tick: u32 = 4096, spelling(count_as_float), limits(one_or_more());
        /// For a host: whether the tables of players and their pets take no share of healing threat.
        healing_skips_players: bool = false;
    }
}

fn one_or_more() -> Limits {
    Limits::new(1, f64::MAX, "finite and 1 or more")
}

impl ThreatOptions {
    /// The margins that MMO players know: 110% in melee, and 130% at range.
    #[must_use]
    pub fn with_classic_margins(self) -> Self {
        self.with_melee_margin(1.1).with_ranged_margin(1.3)
    }

    pub(crate) fn validate(&self) -> Result<(), ThreatOptionError> {
        let convert = |InvalidOption { option, value, expected }| ThreatOptionError {
            option,
            value,
            expected,
        };
        self.check_limits().map_err(convert)
    }
}
