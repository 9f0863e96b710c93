//! The plugin's everyday types, with the host's prelude. None of the names clashes with Bevy's prelude.

pub use targeting_hosting::prelude::*;

pub use super::{
    AttackMessage, Combat, CombatMessage, Combatant, SyncError, TargetingPlugin, TargetingSystems,
    Watcher, Weapons,
};
