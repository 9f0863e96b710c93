//! Laying some keys over a config.

use serde::{Deserialize, Deserializer, de::Error};
use targeting_support::options::{
    Given, Parent,
    spelling::{BadParent, Pass, read_table},
};
use thiserror::Error;

use super::keys::{PRESET, preset_named};
use crate::config::HostConfig;

/// A partial config that holds only the keys to change, such as a hotfix. Apply it with [`HostConfig::with_layer`].
///
/// It is loaded through serde, and written in the same way as a whole config.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// let mut host = Host::<u64>::builder().config(HostConfig::mmo()).build()?;
/// let hotfix = toml::from_str("engagement.leash_radius = 60")?;
/// host.reconfigure(host.config().clone().with_layer(&hotfix)?)?;
///
/// let engagement = host.engagement().options();
/// assert_eq!((engagement.leash_radius(), engagement.notice_radius()), (Some(60.0), 12.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ConfigLayer {
    /// The keys that were given have their values here, and the others mean nothing.
    keys: HostConfig,
}

/// The error for an `extends` key that names an unknown entry, or that makes a loop.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{key} {fault}")]
#[non_exhaustive]
pub struct ExtendsError {
    /// The key's path in a config file, such as `targeting.weapons.flak.extends`.
    pub key: String,
    /// What is wrong, worded to be printed after the path.
    pub fault: String,
}

impl HostConfig {
    /// Returns this config with the layer's keys applied. Every other key keeps its value.
    ///
    /// If the layer changes a key that a weapon, profile, policy or ability inherits, that entry gets the new value
    /// too. If the layer names a `preset`, the preset's sections replace this config's before the layer's keys are
    /// applied.
    ///
    /// # Errors
    ///
    /// If an `extends` names an unknown entry, or makes a loop.
    pub fn with_layer(mut self, layer: &ConfigLayer) -> Result<Self, ExtendsError> {
        if let Parent::Named(name) = &layer.keys.given.parent
            && let Some(preset) = preset_named(name)
        {
            self = self.overlaid(preset);
        }
        let convert = |BadParent { key, fault }| ExtendsError { key, fault };
        self.inherit(Pass::Disinherit).map_err(convert)?;
        self.lay(&layer.keys);
        self.inherit(Pass::Inherit).map_err(convert)?;
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for ConfigLayer {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut given = Given::default();
        let keys = read_table(from, &mut given, Some(&PRESET))?;
        Ok(Self { keys: HostConfig { given, ..keys } })
    }
}

// It is spelt as serde's derive spells it, which is how the released API lists it.
impl<'de> Deserialize<'de> for HostConfig
where
    HostConfig: Default,
{
    fn deserialize<__D>(from: __D) -> Result<Self, __D::Error>
    where
        __D: Deserializer<'de>,
    {
        Self::default().with_layer(&ConfigLayer::deserialize(from)?).map_err(Error::custom)
    }
}
