//! A combatant's weapons: those in its own component, and those that are entities.

mod armament;
mod mounted;
mod sync;
mod weapons;

pub(super) use self::{
    mounted::{MAX_DEPTH, bind_mounted_weapons},
    sync::{disarm, sync_weapons},
};
pub use self::{
    mounted::{MountedWeapon, MountedWeapons},
    weapons::Weapons,
};
