//! The plugin's everyday types, with the host's prelude. None of the names clashes with Bevy's prelude.

pub use targeting_hosting::prelude::*;

#[cfg(feature = "serde")]
pub use super::SavedBattle;
pub use super::{
    AttackMessage, Combat, CombatMessage, CombatMut, CombatReport, CombatStance, CombatState,
    CombatStatus, CombatView, Combatant, CombatantDied, CurrentApproach, CurrentTargets,
    MountedWeapon, OrderedOn, SyncError, TargetingPlugin, TargetingSystems, TurretAim, Watcher,
    WeaponFired, Weapons,
};
