//! The game's calls on entities. Each changes the world, and then tells the pieces.

mod duels;
mod labels;
mod lifecycle;
mod moves;
mod sides;
mod zones;

#[cfg(feature = "replay")]
pub(crate) use self::zones::{everyone_in, ids_found_by, whole_world};
