//! The options of the threat tables.

use core::time::Duration;

use targeting_support::{
    DEFAULT_MAX_UNREAD,
    options::{InvalidOption, Limits},
};

use crate::error::ThreatOptionError;

targeting_support::options! {
    /// How threat is gained, kept and lost: the section `threat` of a config file.
    ///
    /// A threat table belongs to its *holder*, such as a mob, and has an entry for each *source* of
    /// threat.
    pub struct ThreatOptions {
        /// The fraction of each entry's threat that decays per second, from 0 to 1.
        decay_per_second: f64 = 0.0, limits(Limits::new(0, 1, "from 0 to 1"));
        /// The minimum time between sweeps for entries that have decayed away. It affects when the
        /// change of target is emitted, and never a threat value.
        decay_interval: Duration = Duration::from_millis(500), key(decay_interval_seconds);
        /// The bonus threat that a source gets when it enters a table.
        first_seen_bonus: f64 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// Whether only the puller, the source that enters an empty table, gets `first_seen_bonus`.
        bonus_for_opener_only: bool = false;
        /// An entry whose threat is at or below this value is removed from its table.
        forget_below: f64 = 0.01, limits(Limits::NOT_NEGATIVE);
        /// The most entries that one threat table can hold, at least 1.
        max_entries_per_holder: u32 = 64, spelling(count_as_float), limits(one_or_more());
        /// A source in melee range pulls aggro when it has more than this many times the current
        /// target's threat. 1.1 means 110%.
        melee_margin: f64 = 1.0, limits(one_or_more());
        /// A source outside melee range pulls aggro when it has more than this many times the
        /// current target's threat. 1.3 means 130%.
        ranged_margin: f64 = 1.0, limits(one_or_more());
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD, spelling(count_as_float);
        /// A source within this distance of the edge of the holder's body is in melee
        /// range.
        melee_range: f32 = 5.0, limits(Limits::NOT_NEGATIVE);
        /// On a host: whether an entity's weapons prefer its threat target.
        drive_targeting: bool = false;
        /// The threat per point of reported damage.
        damage_factor: f64 = 1.0, limits(Limits::NOT_NEGATIVE);
        /// The threat per point of reported healing.
        healing_factor: f64 = 0.5, limits(Limits::NOT_NEGATIVE);
        /// A holder gets healing threat only within this distance of the healer. If
        /// unset, the whole zone is in range.
        healing_range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// How many entries are checked for visibility in one tick. A table is always checked
        /// whole, so a tick can go over this number.
        max_sight_checks_per_tick: u32 = 4096, spelling(count_as_float), limits(one_or_more());
        /// Whether healing threat skips the threat tables of players and their pets.
        healing_skips_players: bool = false;
    }
}

fn one_or_more() -> Limits {
    Limits::new(1, f64::MAX, "finite and 1 or more")
}

impl ThreatOptions {
    /// Sets the classic MMO margins for pulling aggro: 110% in melee, and 130% at range.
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
