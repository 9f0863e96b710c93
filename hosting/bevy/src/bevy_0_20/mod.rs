//! The plugin for Bevy 0.20. It needs the feature `bevy_0_20`.
//!
//! Start with [`TargetingPlugin`].

mod arms;
mod body;
mod error;
mod events;
mod host;
mod ledger;
mod orders;
mod output;
mod plugin;
pub mod prelude;
mod removals;
#[cfg(feature = "serde")]
mod saving;
mod space;
mod watcher;

pub use arms::{MountedWeapon, MountedWeapons, Weapons};
pub use body::{CombatStatus, Combatant};
pub use error::SyncError;
pub use events::{
    AttackMessage, CombatMessage, CombatantDied, TargetAcquired, TargetLost, WeaponFired,
};
pub use host::{BevyGame, Combat, CombatMut, CombatReport, CombatView};
pub use orders::{CombatStance, OrderedAttackers, OrderedOn};
pub use output::{CombatState, CurrentApproach, CurrentTargets, TurretAim};
pub use plugin::{TargetingPlugin, TargetingSystems};
#[cfg(feature = "serde")]
pub use saving::SavedBattle;
pub use space::Coordinates;
pub use watcher::Watcher;
