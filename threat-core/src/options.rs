//! The options of the threat tables.

use core::time::Duration;

use getset::{CopyGetters, WithSetters};

use crate::error::ThreatOptionError;

/// How threat is gained, kept and lost. In a config file this is the section `threat`.
#[derive(Clone, Debug, PartialEq, CopyGetters, WithSetters)]
#[getset(get_copy = "pub", set_with = "pub")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct ThreatOptions {
    /// The fraction of each entry that is lost per second, from 0 to 1.
    #[cfg_attr(feature = "serde", serde(alias = "DecayPerSecond"))]
    decay_per_second: f64,
    /// The least time between sweeps, which announce expired entries. It changes no value.
    #[cfg_attr(
        feature = "serde",
        serde(
            rename = "decay_interval_seconds",
            alias = "DecayIntervalSeconds",
            with = "crate::config::seconds"
        )
    )]
    decay_interval: Duration,
    /// Threat that a source gets on entering a table.
    #[cfg_attr(feature = "serde", serde(alias = "FirstSeenBonus"))]
    first_seen_bonus: f64,
    /// Whether only a source that enters an empty table gets the first-seen bonus.
    #[cfg_attr(feature = "serde", serde(alias = "BonusForOpenerOnly"))]
    bonus_for_opener_only: bool,
    /// An entry at or below this is forgotten.
    #[cfg_attr(feature = "serde", serde(alias = "ForgetBelow"))]
    forget_below: f64,
    /// The capacity of one table, at least 1.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "MaxEntriesPerHolder", deserialize_with = "crate::config::count")
    )]
    max_entries_per_holder: u32,
    /// A challenger in melee takes over with more than this many times the target's threat.
    #[cfg_attr(feature = "serde", serde(alias = "MeleeMargin"))]
    melee_margin: f64,
    /// Any other challenger takes over with more than this many times the target's threat.
    #[cfg_attr(feature = "serde", serde(alias = "RangedMargin"))]
    ranged_margin: f64,
    /// How many unread events from earlier ticks are kept. A host uses its own option instead.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "MaxUnreadEvents", deserialize_with = "crate::config::count")
    )]
    max_unread_events: u32,
    /// For a host: a source within this distance of the holder's edge is in melee.
    #[cfg_attr(feature = "serde", serde(alias = "MeleeRange"))]
    melee_range: f32,
    /// For a host: whether attackers prefer their threat target.
    #[cfg_attr(feature = "serde", serde(alias = "DriveTargeting"))]
    drive_targeting: bool,
    /// For a host: the threat per point of damage.
    #[cfg_attr(feature = "serde", serde(alias = "DamageFactor"))]
    damage_factor: f64,
    /// For a host: the threat per point of healing.
    #[cfg_attr(feature = "serde", serde(alias = "HealingFactor"))]
    healing_factor: f64,
    /// For a host: how near the healer a holder must be for healing threat, or `None` for the whole zone.
    #[getset(skip)]
    #[cfg_attr(
        feature = "serde",
        serde(alias = "HealingRange", deserialize_with = "crate::config::optional")
    )]
    healing_range: Option<f32>,
    /// How many entries one sweep over sight checks, to the next whole table.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "MaxSightChecksPerTick", deserialize_with = "crate::config::count")
    )]
    max_sight_checks_per_tick: u32,
}

impl Default for ThreatOptions {
    fn default() -> Self {
        Self {
            decay_per_second: 0.0,
            decay_interval: Duration::from_millis(500),
            first_seen_bonus: 0.0,
            bonus_for_opener_only: false,
            forget_below: 0.01,
            max_entries_per_holder: 64,
            melee_margin: 1.0,
            ranged_margin: 1.0,
            max_unread_events: 65_536,
            melee_range: 5.0,
            drive_targeting: false,
            damage_factor: 1.0,
            healing_factor: 0.5,
            healing_range: None,
            max_sight_checks_per_tick: 4096,
        }
    }
}

impl ThreatOptions {
    /// The margins that MMO players know: 110% in melee, and 130% at range.
    #[must_use]
    pub fn with_classic_margins(self) -> Self {
        self.with_melee_margin(1.1).with_ranged_margin(1.3)
    }

    /// For a host: how near the healer a holder must be for healing threat, or `None` for the whole zone.
    pub fn healing_range(&self) -> Option<f32> {
        self.healing_range
    }

    /// For a host: limits healing threat to holders this near the healer.
    #[must_use]
    pub fn with_healing_range(self, range: f32) -> Self {
        Self { healing_range: Some(range), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), ThreatOptionError> {
        let fraction = (0.0..=1.0, "from 0 to 1");
        let from_zero = (0.0..=f64::MAX, "finite and 0 or more");
        let from_one = (1.0..=f64::MAX, "finite and 1 or more");
        let checks = [
            ("decay_per_second", self.decay_per_second, &fraction),
            ("first_seen_bonus", self.first_seen_bonus, &from_zero),
            ("forget_below", self.forget_below, &from_zero),
            ("max_entries_per_holder", self.max_entries_per_holder.into(), &from_one),
            ("melee_margin", self.melee_margin, &from_one),
            ("ranged_margin", self.ranged_margin, &from_one),
            ("melee_range", self.melee_range.into(), &from_zero),
            ("damage_factor", self.damage_factor, &from_zero),
            ("healing_factor", self.healing_factor, &from_zero),
            ("healing_range", self.healing_range.unwrap_or(0.0).into(), &from_zero),
            ("max_sight_checks_per_tick", self.max_sight_checks_per_tick.into(), &from_one),
        ];
        for (option, value, (allowed, expected)) in checks {
            if !allowed.contains(&value) {
                return Err(ThreatOptionError { option, value, expected });
            }
        }
        Ok(())
    }
}
