//! The teams, the classes of unit, and where they start.

use std::{cmp::Reverse, collections::BTreeMap};

use targeting_hosting::prelude::*;

use crate::layout;

pub const NORTH: Team = Team(0);
pub const SOUTH: Team = Team(1);
pub const EMPIRE: Team = Team(2);
/// In the order of their players.
pub const TEAMS: [Team; 3] = [NORTH, SOUTH, EMPIRE];

pub const FULL_HEALTH: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Tank,
    Artillery,
    Repair,
    Flak,
}

impl Class {
    /// The class of a team's nth unit.
    pub fn of_recruit(nth: usize) -> Self {
        match nth % 8 {
            2 => Self::Artillery,
            4 => Self::Repair,
            6 => Self::Flak,
            _ => Self::Tank,
        }
    }

    /// Its name in skirmish.toml.
    pub fn weapon(self) -> &'static str {
        match self {
            Self::Tank => "cannon",
            Self::Artillery => "howitzer",
            Self::Repair => "repair_beam",
            Self::Flak => "point_defence",
        }
    }

    pub fn speed(self) -> f32 {
        if self == Self::Tank { 4.0 } else { 3.0 }
    }
}

/// Two small armies in the west, and a larger one beyond their sight in the east.
pub fn generate() -> Vec<layout::Unit> {
    let camps = [(NORTH, 10, [0.0, 20.0]), (SOUTH, 10, [0.0, -28.0]), (EMPIRE, 16, [70.0, -6.0])];
    let units = camps.into_iter().flat_map(|(team, size, [x, y])| {
        let facing = [if team == EMPIRE { -1.0 } else { 1.0 }, 0.0, 0.0];
        (0..size).map(move |nth: u8| {
            let position = [x + f32::from(nth / 4) * 4.0, y + f32::from(nth % 4) * 4.0, 0.0];
            EntityState::npc(position).with_team(team).with_facing(facing)
        })
    });
    (1..).zip(units).collect()
}

/// Makes a layout's largest team the empire, and deals the others to the two allies in turn.
pub fn take_sides(mut units: Vec<layout::Unit>) -> Vec<layout::Unit> {
    let mut sizes = BTreeMap::<Team, usize>::new();
    for team in units.iter().filter_map(|(_, state)| state.team) {
        *sizes.entry(team).or_default() += 1;
    }
    let mut by_size: Vec<_> = sizes.keys().copied().collect();
    by_size.sort_by_key(|team| Reverse(sizes[team]));
    let sides = [EMPIRE].into_iter().chain([NORTH, SOUTH].into_iter().cycle());
    let side_of: BTreeMap<_, _> = by_size.into_iter().zip(sides).collect();
    for (_, state) in &mut units {
        state.team = state.team.map(|team| side_of[&team]);
    }
    units
}
