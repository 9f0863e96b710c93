//! All of a host's options, as a config file has them.

#[cfg(feature = "serde")]
mod file;
mod piece_kind;
mod presets;
mod sides;
mod warnings;
mod world;

use derive_where::derive_where;
use selection_core::{AbilityOptions, Alliances, Axis};
use targeting_core::{EngagementOptions, TargetSelectionOptions, TargetingOptions};
use targeting_support::{
    Checksum, DEFAULT_MAX_UNREAD,
    options::{Given, OptionValue},
};
use threat_core::ThreatOptions;

#[cfg(feature = "serde")]
pub use self::file::{ConfigLayer, ExtendsError};
pub(crate) use self::{piece_kind::PieceKind, sides::BadSides};
pub use self::{
    sides::{SideRule, SidesOptions},
    warnings::ConfigWarning,
    world::WorldOptions,
};

/// All of a host's options, as the sections of a config file.
///
/// Pass it to [`HostBuilder::config`](crate::HostBuilder::config) or [`Host::reconfigure`](crate::Host::reconfigure).
/// It loads through serde, and is tested with TOML, JSON, YAML and RON. A file can start from a preset, such as
/// [`mmo`](Self::mmo), and its named entries can inherit from each other with `extends`. A missing key takes its
/// default, and an unknown key is an error. Serialising a config writes every key, and no `preset` or `extends`.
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
#[derive(Clone, Default, PartialEq)]
#[derive_where(Debug)]
#[non_exhaustive]
pub struct HostConfig {
    /// The world's options, such as the up axis.
    pub world: Option<WorldOptions>,
    /// Threat tables. The host has them if this section is present.
    pub threat: Option<ThreatOptions>,
    /// Auto-attack. The host has it if this section is present.
    pub targeting: Option<TargetingOptions>,
    /// Target selection (tab targeting). The host has it only if the section's `enabled` is true.
    pub target_selection: Option<TargetSelectionOptions>,
    /// Abilities. The host has them if this section is present.
    pub abilities: Option<AbilityOptions>,
    /// How many unread events from earlier ticks are kept. The default is 65,536.
    pub max_unread_events: Option<u32>,
    /// Aggro, leashes and combat state. The host has them if this section is present.
    pub engagement: Option<EngagementOptions>,
    /// Who is whose enemy. A hostility that you give the builder overrides this section.
    pub sides: Option<SidesOptions>,
    /// Which keys its files gave, and so which are inherited and follow a later layer. It changes no fight.
    #[derive_where(skip)]
    given: Given,
}

impl HostConfig {
    /// The path of a key where it was written, if the entry that `path` names has inherited it.
    pub(crate) fn origin_of(&self, path: &str) -> String {
        self.given.origin_of(path)
    }

    pub(crate) fn event_cap(&self) -> u32 {
        self.max_unread_events.unwrap_or(DEFAULT_MAX_UNREAD)
    }

    /// The alliances of its `sides`, if those are valid and go by teams.
    pub(crate) fn alliances(&self) -> Option<Alliances> {
        self.sides.as_ref()?.alliances().ok()?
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
            // The host hashes its alliances, whether they came from here or from code.
            sides: _,
            given: _,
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
        let mut given = self.given.clone();
        for (section, is_new) in [
            ("targeting", newer.targeting.is_some()),
            ("engagement", newer.engagement.is_some()),
            ("abilities", newer.abilities.is_some()),
        ] {
            if is_new {
                *given.add(section) = newer.given.get(section).cloned().unwrap_or_default();
            }
        }
        let stays_on = self.has(PieceKind::Selection);
        let world = newer.world.map(|section| match &self.world {
            // Which way is up belongs to the game's engine, so a file or a preset that is silent on it leaves it.
            Some(old)
                if section.up_axis() == Axis::default()
                    && newer
                        .given
                        .get("world")
                        .is_some_and(|keys| keys.get("up_axis").is_none()) =>
            {
                section.with_up_axis(old.up_axis())
            }
            _ => section,
        });
        let selection = (newer.target_selection)
            .map(|section| if stays_on { section.with_enabled(true) } else { section });
        Self {
            world: world.or(self.world),
            threat: newer.threat.or(self.threat),
            targeting: newer.targeting.or(self.targeting),
            target_selection: selection.or(self.target_selection),
            abilities: newer.abilities.or(self.abilities),
            engagement: newer.engagement.or(self.engagement),
            max_unread_events: newer.max_unread_events.or(self.max_unread_events),
            sides: newer.sides.or(self.sides),
            given,
        }
    }
}
