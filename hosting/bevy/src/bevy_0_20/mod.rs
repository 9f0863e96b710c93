//! The plugin for Bevy 0.20. It needs the feature `bevy_0_20`.
//!
//! Start with [`TargetingPlugin`].

mod arming;
mod combatant;
mod error;
mod ledger;
mod messages;
mod placing;
mod plugin;
mod pose;
pub mod prelude;
mod removals;
mod resource;
mod watcher;
mod weapons;

pub use combatant::Combatant;
pub use error::SyncError;
pub use messages::{AttackMessage, CombatMessage};
pub use plugin::{TargetingPlugin, TargetingSystems};
pub use resource::{BevyGame, Combat};
pub use watcher::Watcher;
pub use weapons::Weapons;
