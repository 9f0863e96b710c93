//! All of a host's options, as a config file has them.

use getset::{CopyGetters, WithSetters};
use selection_core::{AbilityOptions, Axis, WorldId, internal::events::DEFAULT_MAX_UNREAD};
use targeting_core::{EngagementOptions, TargetSelectionOptions, TargetingOptions};
use threat_core::ThreatOptions;

/// The sections of a config file, for [`HostBuilder::config`](crate::HostBuilder::config) and
/// [`Host::reconfigure`](crate::Host::reconfigure).
///
/// It loads through serde from any self-describing format. Keys may be in PascalCase, a missing key
/// takes its default, and an unknown one is an error.
///
/// ```
/// # #[cfg(feature = "serde")] {
/// use targeting_hosting::prelude::*;
///
/// let config: HostConfig = toml::from_str("targeting = { range = 30 }")?;
/// let host = Host::<u64>::builder().config(config).build()?;
/// assert_eq!(host.targeting().options().range(), 30.0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct HostConfig {
    /// The built-in world.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "World", deserialize_with = "crate::sections::section")
    )]
    pub world: Option<WorldOptions>,
    /// The threat tables. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Threat", deserialize_with = "crate::sections::section")
    )]
    pub threat: Option<ThreatOptions>,
    /// Auto-attack. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Targeting", deserialize_with = "crate::sections::section")
    )]
    pub targeting: Option<TargetingOptions>,
    /// The selected target. Its key `enabled` adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "TargetSelection", deserialize_with = "crate::sections::section")
    )]
    pub target_selection: Option<TargetSelectionOptions>,
    /// Abilities. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Abilities", deserialize_with = "crate::sections::section")
    )]
    pub abilities: Option<AbilityOptions>,
    /// How many unread events from earlier ticks are kept.
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "MaxUnreadEvents",
            deserialize_with = "selection_core::internal::config::optional_count"
        )
    )]
    pub max_unread_events: Option<u32>,
    /// Engagement. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Engagement", deserialize_with = "crate::sections::section")
    )]
    pub engagement: Option<EngagementOptions>,
}

impl HostConfig {
    pub(crate) fn event_cap(&self) -> u32 {
        self.max_unread_events.unwrap_or(DEFAULT_MAX_UNREAD)
    }

    pub(crate) fn has_selection(&self) -> bool {
        self.target_selection.as_ref().is_some_and(TargetSelectionOptions::enabled)
    }

    /// Each section of `newer`, and this one's where it has none. Target selection stays on.
    pub(crate) fn overlaid(self, newer: Self) -> Self {
        let stays_on = self.has_selection();
        let selection = (newer.target_selection)
            .map(|section| if stays_on { section.with_enabled(true) } else { section });
        Self {
            world: newer.world.or(self.world),
            threat: newer.threat.or(self.threat),
            targeting: newer.targeting.or(self.targeting),
            target_selection: selection.or(self.target_selection),
            abilities: newer.abilities.or(self.abilities),
            engagement: newer.engagement.or(self.engagement),
            max_unread_events: newer.max_unread_events.or(self.max_unread_events),
        }
    }
}

/// The options of the built-in world. In a config file this is the section `world`.
#[derive(Clone, Debug, PartialEq, CopyGetters, WithSetters)]
#[getset(get_copy = "pub", set_with = "pub")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct WorldOptions {
    /// The axis that planar measures ignore.
    #[cfg_attr(feature = "serde", serde(alias = "UpAxis"))]
    up_axis: Axis,
    /// Whether weapons, selection, interest, melee and ability ranges ignore the up axis.
    #[cfg_attr(feature = "serde", serde(alias = "Planar"))]
    planar: bool,
    /// Whether `planar` applies to queries too.
    #[cfg_attr(feature = "serde", serde(alias = "PlanarQueries"))]
    planar_queries: bool,
    /// How far an entity sees, unless the game has its own [`Interest`](crate::Interest).
    #[cfg_attr(feature = "serde", serde(alias = "InterestRadius"))]
    interest_radius: f32,
    /// Which world this is, for providers that are bound to one.
    #[cfg_attr(feature = "serde", serde(alias = "Id", deserialize_with = "world_id"))]
    id: WorldId,
}

impl Default for WorldOptions {
    fn default() -> Self {
        Self {
            up_axis: Axis::default(),
            planar: false,
            planar_queries: false,
            interest_radius: 100.0,
            id: WorldId::default(),
        }
    }
}

#[cfg(feature = "serde")]
fn world_id<'de, D: serde::Deserializer<'de>>(from: D) -> Result<WorldId, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(untagged, expecting = "expected a whole number")]
    enum Spelling {
        Bare(#[serde(deserialize_with = "selection_core::internal::config::count")] u64),
        /// RON writes a newtype in brackets.
        Bracketed([u64; 1]),
    }

    if !from.is_human_readable() {
        return serde::Deserialize::deserialize(from);
    }
    let (Spelling::Bare(id) | Spelling::Bracketed([id])) = serde::Deserialize::deserialize(from)?;
    Ok(WorldId(id))
}
