//! The errors of engagement.

use alloc::string::String;

use selection_core::{GeometryError, OptionError};
use thiserror::Error;

/// Why the options of engagement are invalid.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum EngagementOptionError {
    /// An option is out of range.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The profile with this name has a value that is out of range.
    #[error("profile `{0}`: {1}")]
    Profile(String, OptionError),
    /// The new options lack the profile with this name, and a mob is using it.
    #[error("profile `{0}` cannot be removed while a watcher has it")]
    InUse(String),
}

/// Why a call to engagement failed. A call that fails changes nothing.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum EngagementError<Id> {
    /// The options have no profile with this name.
    #[error("there is no profile named `{0}`")]
    UnknownProfile(String),
    /// The entity is dead, or not in the world.
    #[error("{0:?} is dead or not in the world")]
    NotAlive(Id),
    /// The entity has no aggro profile. Give it one with `watch` or `watch_as`.
    #[error("{0:?} is not a watcher")]
    NotWatching(Id),
    /// These two members of a pack are in different zones.
    #[error("a pack must be in one zone, and {0:?} and {1:?} are not")]
    PackAcrossZones(Id, Id),
    /// A coordinate of the home is NaN or out of range.
    #[error("home: {0}")]
    Home(GeometryError),
    /// The mob was told to fight itself.
    #[error("{0:?} cannot fight itself")]
    OwnEnemy(Id),
    /// The host was built without engagement.
    #[error("this host has no engagement: add it with `HostBuilder::engagement`")]
    Disabled,
}
