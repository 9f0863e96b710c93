//! The plugin for Bevy 0.20. It needs the feature `bevy_0_20`.
//!
//! Start with [`TargetingPlugin`].

mod body_sync;
mod combatant;
mod error;
mod ledger;
mod messages;
mod plugin;
mod pose;
pub mod prelude;
mod removals;
mod resource;
mod watcher;
mod weapon_sync;
mod weapons;

pub use combatant::Combatant;
pub use error::SyncError;
pub use messages::{AttackMessage, CombatMessage};
pub use plugin::{TargetingPlugin, TargetingSystems};
pub use resource::{BevyGame, Combat};
pub use watcher::Watcher;
pub use weapons::Weapons;
