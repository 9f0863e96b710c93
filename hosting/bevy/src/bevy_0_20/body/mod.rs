//! An entity in the host's world: its side, its status and its place.

mod combatant;
mod pose;
mod sync;

pub use self::combatant::{CombatStatus, Combatant};
pub(super) use self::sync::sync_bodies;
