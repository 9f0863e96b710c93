//! Why engagement refuses.

use alloc::string::String;

use selection_core::{GeometryError, OptionError};
use thiserror::Error;

/// What is wrong with the options.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum EngagementOptionError {
    /// An option has a bad number.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The profile with this name has a bad number.
    #[error("profile `{0}`: {1}")]
    Profile(String, OptionError),
    /// New options lack the profile with this name, which a watcher has.
    #[error("profile `{0}` cannot be removed while a watcher has it")]
    InUse(String),
}

/// Why a change to a watcher was refused. Nothing changes.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum EngagementError<Id> {
    /// The options have no profile with this name.
    #[error("there is no profile named `{0}`")]
    UnknownProfile(String),
    /// The entity is dead, or not in the world.
    #[error("{0:?} is dead or not in the world")]
    NotAlive(Id),
    /// The entity has no profile.
    #[error("{0:?} is not a watcher")]
    NotWatching(Id),
    /// These two members of a pack are in different zones.
    #[error("a pack must be in one zone, and {0:?} and {1:?} are not")]
    PackAcrossZones(Id, Id),
    /// A home has a bad coordinate.
    #[error("home: {0}")]
    Home(GeometryError),
    /// The watcher was told to fight itself.
    #[error("{0:?} cannot fight itself")]
    OwnEnemy(Id),
    /// The host was built without engagement.
    #[error("this host has no engagement: add it with `HostBuilder::engagement`")]
    Disabled,
}
