//! The model of auto-attack: who is armed, when they fire, and whom they choose.

pub mod armoury;
mod choice;
mod firing;
pub mod orders;
