//! The options of the selected target.

use getset::{CopyGetters, WithSetters};
use selection_core::{
    OptionError,
    internal::{checks, events::DEFAULT_MAX_UNREAD},
};

/// What may be selected, and who is told. In a config file this is the section `target_selection`.
#[derive(Clone, Debug, PartialEq, CopyGetters, WithSetters)]
#[getset(get_copy = "pub", set_with = "pub")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct TargetSelectionOptions {
    /// While this is off, nothing can be selected and no request is served.
    #[cfg_attr(feature = "serde", serde(alias = "Enabled"))]
    enabled: bool,
    /// Whether an actor may select itself.
    #[cfg_attr(feature = "serde", serde(alias = "AllowSelfTarget"))]
    allow_self_target: bool,
    /// Whether corpses may be selected. A death still clears the selections made before it.
    #[cfg_attr(feature = "serde", serde(alias = "AllowCorpses"))]
    allow_corpses: bool,
    #[getset(skip)]
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxRange",
            deserialize_with = "max_range",
            serialize_with = "selection_core::internal::config::none_as_zero"
        )
    )]
    max_range: Option<f32>,
    #[getset(skip)]
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "CycleRange",
            deserialize_with = "selection_core::internal::config::optional"
        )
    )]
    cycle_range: Option<f32>,
    /// The full angle ahead of the actor in which cycling takes its first targets.
    #[cfg_attr(feature = "serde", serde(alias = "CycleConeDegrees"))]
    cycle_cone_degrees: f32,
    /// How many selections one tick checks again at most.
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxRevalidationsPerTick",
            deserialize_with = "selection_core::internal::config::count"
        )
    )]
    max_revalidations_per_tick: u32,
    /// How many of one client's requests are validated in one tick.
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxRequestsPerTick",
            deserialize_with = "selection_core::internal::config::count"
        )
    )]
    max_requests_per_tick: u32,
    /// Whether observers are told whom an actor has selected.
    #[cfg_attr(feature = "serde", serde(alias = "RevealTargets"))]
    reveal_targets: bool,
    /// For a host: whether observers are shown a mob's threat target as its selection.
    #[cfg_attr(feature = "serde", serde(alias = "RevealThreatTargets"))]
    reveal_threat_targets: bool,
    /// How many pairs of an actor and a client one tick checks for reveals, to the next whole actor.
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxRevealChecksPerTick",
            deserialize_with = "selection_core::internal::config::count"
        )
    )]
    max_reveal_checks_per_tick: u32,
    /// How many unread events from earlier ticks are kept. A host uses its own option instead.
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxUnreadEvents",
            deserialize_with = "selection_core::internal::config::count"
        )
    )]
    max_unread_events: u32,
    /// For a host: whether attackers prefer their selected target.
    #[cfg_attr(feature = "serde", serde(alias = "DriveAutoAttack"))]
    drive_auto_attack: bool,
}

impl Default for TargetSelectionOptions {
    fn default() -> Self {
        Self {
            enabled: false,
            allow_self_target: true,
            allow_corpses: false,
            max_range: None,
            cycle_range: None,
            cycle_cone_degrees: 360.0,
            max_revalidations_per_tick: 256,
            max_requests_per_tick: 16,
            reveal_targets: false,
            reveal_threat_targets: false,
            max_reveal_checks_per_tick: 65_536,
            max_unread_events: DEFAULT_MAX_UNREAD,
            drive_auto_attack: false,
        }
    }
}

impl TargetSelectionOptions {
    /// How far away a target may be, or `None` for anything in view.
    pub fn max_range(&self) -> Option<f32> {
        self.max_range
    }

    /// Limits how far away a target may be. 0 is no limit.
    pub fn with_max_range(self, max_range: f32) -> Self {
        Self { max_range: (max_range != 0.0).then_some(max_range), ..self }
    }

    /// How far away cycling looks, or `None` for anything that can be selected.
    pub fn cycle_range(&self) -> Option<f32> {
        self.cycle_range
    }

    /// Limits how far away cycling looks.
    pub fn with_cycle_range(self, range: f32) -> Self {
        Self { cycle_range: Some(range), ..self }
    }

    pub(crate) fn reveals_anything(&self) -> bool {
        self.reveal_targets || self.reveal_threat_targets
    }

    pub(crate) fn validate(&self) -> Result<(), OptionError> {
        checks::at_least_one("max_reveal_checks_per_tick", self.max_reveal_checks_per_tick)?;
        checks::not_negative("cycle_range", self.cycle_range.unwrap_or(0.0))?;
        checks::angle("cycle_cone_degrees", self.cycle_cone_degrees)?;
        checks::not_negative("max_range", self.max_range.unwrap_or(0.0))?;
        checks::at_least_one("max_revalidations_per_tick", self.max_revalidations_per_tick)?;
        checks::at_least_one("max_requests_per_tick", self.max_requests_per_tick)
    }
}

#[cfg(feature = "serde")]
fn max_range<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    use selection_core::internal::config::{optional, zero_as_none};
    zero_as_none(from, optional)
}
