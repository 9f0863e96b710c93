//! What each team sees: the squares in and around which it, or an ally, has a unit.

use std::collections::BTreeSet;

use targeting_hosting::prelude::*;

use crate::{
    army::TEAMS,
    field::{Unit, Vector},
};

const SQUARE: f32 = 14.0;

#[derive(Clone, Default, Hash)]
pub struct Fog {
    lit: BTreeSet<(Team, [i32; 2])>,
}

impl Fog {
    pub fn around<'a>(units: impl Iterator<Item = &'a Unit>, sim: &Simulation<u64>) -> Self {
        let held: BTreeSet<_> = units.map(|unit| (unit.team, square(unit.position))).collect();
        let mut lit = BTreeSet::new();
        for (holder, [x, y]) in held {
            for team in TEAMS.into_iter().filter(|&team| are_allies(sim, holder, team)) {
                lit.extend((0..9).map(|nth| (team, [x + nth % 3 - 1, y + nth / 3 - 1])));
            }
        }
        Self { lit }
    }

    pub fn shows(&self, team: Team, position: Vector) -> bool {
        self.lit.contains(&(team, square(position)))
    }
}

pub fn are_allies(sim: &Simulation<u64>, one: Team, other: Team) -> bool {
    sim.alliances().is_some_and(|alliances| alliances.between(one, other) == Relation::Friendly)
}

fn square(Vector(x, y): Vector) -> [i32; 2] {
    [x, y].map(|part| (part / SQUARE).floor() as i32)
}
