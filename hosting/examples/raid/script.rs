//! What the players do, and when the adds hatch. Nothing here tells a monster whom to attack.

use crate::units::Unit::{self, *};

#[derive(Clone, Copy)]
pub enum Action {
    /// Selects an enemy, and starts to auto-attack.
    Attack(Unit, Unit),
    /// Starts to auto-attack whatever the weapon chooses.
    OpenFire(Unit),
    /// Multiplies the threat that the unit gains.
    Stance(Unit, f64),
    Walk(Unit, [f32; 2]),
    Cast(Unit, &'static str, Unit),
    /// Casts on every enemy within a radius.
    Burst(Unit, &'static str, f32),
    Hatch,
}
use Action::*;

/// In order of time, in milliseconds.
pub const SCRIPT: &[(u64, Action)] = &[
    (1_000, Stance(Warrior, 4.0)),
    (1_000, Cast(Warrior, "throw", Dragon)),
    (1_000, Attack(Warrior, Dragon)),
    (4_000, Attack(Paladin, Dragon)),
    (4_000, Attack(Mage, Dragon)),
    (4_000, Attack(Rogue, Dragon)),
    (4_000, OpenFire(Turret)),
    (9_000, Stance(Paladin, 4.0)),
    (9_000, Cast(Paladin, "taunt", Dragon)),
    (9_500, Walk(Warrior, [-7.0, 0.0])),
    (12_000, Hatch),
    (17_000, Walk(Warrior, [-10.0, 6.0])),
    (18_500, Burst(Warrior, "thunderclap", 7.0)),
    (19_500, Walk(Warrior, [-7.0, 0.0])),
    (21_000, Cast(Mage, "combustion", Mage)),
    (30_000, Walk(Warrior, [-1.0, 1.0])),
];
