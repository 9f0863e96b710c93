//! All of a host's options, as a config file has them.

mod piece_kind;
#[cfg(feature = "serde")]
mod sections;
mod world;

use selection_core::AbilityOptions;
use targeting_core::{EngagementOptions, TargetSelectionOptions, TargetingOptions};
use targeting_support::{Checksum, DEFAULT_MAX_UNREAD, options::OptionValue};
use threat_core::ThreatOptions;

pub(crate) use self::piece_kind::PieceKind;
pub use self::world::WorldOptions;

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
    #[cfg_attr(feature = "serde", serde(alias = "World", deserialize_with = "sections::section"))]
    pub world: Option<WorldOptions>,
    /// The threat tables. Having the section adds the piece.
    #[cfg_attr(feature = "serde", serde(alias = "Threat", deserialize_with = "sections::section"))]
    pub threat: Option<ThreatOptions>,
    /// Auto-attack. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Targeting", deserialize_with = "sections::section")
    )]
    pub targeting: Option<TargetingOptions>,
    /// The selected target. Its key `enabled` adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "TargetSelection", deserialize_with = "sections::section")
    )]
    pub target_selection: Option<TargetSelectionOptions>,
    /// Abilities. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Abilities", deserialize_with = "sections::section")
    )]
    pub abilities: Option<AbilityOptions>,
    /// How many unread events from earlier ticks are kept.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "MaxUnreadEvents", with = "targeting_support::options::spelling::by_type")
    )]
    pub max_unread_events: Option<u32>,
    /// Engagement. Having the section adds the piece.
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Engagement", deserialize_with = "sections::section")
    )]
    pub engagement: Option<EngagementOptions>,
}

impl HostConfig {
    pub(crate) fn event_cap(&self) -> u32 {
        self.max_unread_events.unwrap_or(DEFAULT_MAX_UNREAD)
    }

    /// Whether it adds the piece.
    pub(crate) fn has(&self, piece: PieceKind) -> bool {
        match piece {
            PieceKind::Threat => self.threat.is_some(),
            PieceKind::Targeting => self.targeting.is_some(),
            PieceKind::Selection => {
                self.target_selection.as_ref().is_some_and(TargetSelectionOptions::enabled)
            }
            PieceKind::Abilities => self.abilities.is_some(),
            PieceKind::Engagement => self.engagement.is_some(),
        }
    }

    /// Feeds every key to a checksum. A key that is left out counts as its default.
    pub(crate) fn hash_options(&self, sum: &mut Checksum) {
        let Self {
            world,
            threat,
            targeting,
            target_selection,
            abilities,
            max_unread_events: _,
            engagement,
        } = self;
        world.clone().unwrap_or_default().hash_value(sum);
        threat.hash_value(sum);
        targeting.hash_value(sum);
        target_selection.clone().filter(TargetSelectionOptions::enabled).hash_value(sum);
        abilities.hash_value(sum);
        self.event_cap().hash_value(sum);
        engagement.hash_value(sum);
    }

    /// Each section of `newer`, and this one's where it has none. Target selection stays on.
    pub(crate) fn overlaid(self, newer: Self) -> Self {
        let stays_on = self.has(PieceKind::Selection);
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
