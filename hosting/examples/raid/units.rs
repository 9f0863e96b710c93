//! Who fights, and with what.

use std::fmt;

use targeting_hosting::{Point, prelude::*};

pub const RAID: Team = Team(0);
pub const MONSTERS: Team = Team(1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Warrior,
    Paladin,
    Priest,
    Mage,
    Rogue,
    Turret,
    Dragon,
    Whelp(u8),
}
use Unit::*;

pub const PARTY: [Unit; 6] = [Warrior, Paladin, Priest, Mage, Rogue, Turret];
pub const WHELPS: [Unit; 3] = [Whelp(1), Whelp(2), Whelp(3)];

pub struct Profile {
    pub health: f64,
    /// A name from `raid.toml`.
    pub weapon: Option<&'static str>,
    pub damage: f64,
    pub start: [f32; 2],
    /// Where it stands relative to its target, if it follows one.
    pub flank: Option<[f32; 2]>,
}

impl Unit {
    pub fn profile(self) -> Profile {
        let (health, weapon, damage, start, flank) = match self {
            Warrior => (1500.0, Some("sword"), 20.0, [-1.0, 2.0], None),
            Paladin => (1500.0, Some("sword"), 20.0, [-1.0, -2.0], None),
            Priest => (600.0, None, 0.0, [-14.0, 7.0], None),
            Mage => (600.0, Some("bolts"), 58.0, [-15.0, -4.0], None),
            Rogue => (700.0, Some("daggers"), 45.0, [-6.0, 0.0], Some([3.6, -1.0])),
            Turret => (400.0, Some("cannon"), 70.0, [-9.0, -10.0], None),
            Dragon => (15_000.0, Some("jaws"), 450.0, [15.0, 0.0], Some([4.0, 0.0])),
            Whelp(number) => {
                let (start, flank) = match number {
                    1 => ([12.0, 11.0], [-0.5, 2.4]),
                    2 => ([15.0, 10.0], [1.7, 1.7]),
                    _ => ([18.0, 11.0], [2.4, -0.5]),
                };
                (300.0, Some("claws"), 25.0, start, Some(flank))
            }
        };
        Profile { health, weapon, damage, start, flank }
    }

    pub fn is_monster(self) -> bool {
        matches!(self, Dragon | Whelp(_))
    }

    pub fn is_tank(self) -> bool {
        matches!(self, Warrior | Paladin)
    }

    pub fn initial_state(self) -> EntityState<Unit> {
        let [x, y] = self.profile().start;
        let at: Point = [x, y, 0.0];
        let state = match self {
            Dragon => EntityState::npc(at).with_body_radius(2.0).with_facing([-1.0, 0.0, 0.0]),
            Whelp(_) => EntityState::npc(at).with_body_radius(0.6),
            Turret => EntityState::npc(at).with_body_radius(0.8).with_facing([0.8, 1.0, 0.0]),
            _ => EntityState::player(at).with_body_radius(0.8),
        };
        state.with_team(if self.is_monster() { MONSTERS } else { RAID })
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warrior => f.pad("Warrior"),
            Paladin => f.pad("Paladin"),
            Priest => f.pad("Priest"),
            Mage => f.pad("Mage"),
            Rogue => f.pad("Rogue"),
            Turret => f.pad("Turret"),
            Dragon => f.pad("Dragon"),
            Whelp(number) => f.pad(&format!("Whelp {number}")),
        }
    }
}

/// The library's errors and explanations name an id by its `Debug`.
impl fmt::Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
