//! The players' input: what each command does, and a script that stands in for the players.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use targeting_hosting::prelude::*;

use crate::{
    army::{Class, EMPIRE, NORTH, SOUTH},
    field::{Field, Vector},
    fog::are_allies,
};

/// The frame in which the south turns on the north.
pub const BETRAYAL: u32 = 600;

/// What a player tells its whole army in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub enum Command {
    #[default]
    Nothing,
    AttackMove(Vector),
    /// The tanks attack this unit.
    Focus(u64),
    FireAtWill,
    ReturnFire,
    HoldFire,
    DeclareWar(u32),
}

/// A command on the wire. ggrs cuts a packet into equal parts for a peer's players, so every input needs the same size.
#[derive(Serialize, Deserialize)]
struct Packed {
    kind: u8,
    number: u64,
    point: Vector,
}

impl From<Command> for Packed {
    fn from(command: Command) -> Self {
        let plain = |kind| Self { kind, number: 0, point: Vector::default() };
        match command {
            Command::Nothing => plain(0),
            Command::AttackMove(point) => Self { point, ..plain(1) },
            Command::Focus(number) => Self { number, ..plain(2) },
            Command::FireAtWill => plain(3),
            Command::ReturnFire => plain(4),
            Command::HoldFire => plain(5),
            Command::DeclareWar(team) => Self { number: team.into(), ..plain(6) },
        }
    }
}

impl From<Packed> for Command {
    fn from(Packed { kind, number, point }: Packed) -> Self {
        match kind {
            1 => Self::AttackMove(point),
            2 => Self::Focus(number),
            3 => Self::FireAtWill,
            4 => Self::ReturnFire,
            5 => Self::HoldFire,
            6 => Self::DeclareWar(number as u32),
            _ => Self::Nothing,
        }
    }
}

impl Command {
    pub fn obey(self, team: Team, field: &mut Field, sim: &mut Simulation<u64>) -> Result<()> {
        if let Self::DeclareWar(enemy) = self {
            sim.set_relation(team, Team(enemy), Relation::Hostile)?;
        }
        for (&id, unit) in field.units.iter_mut().filter(|(_, unit)| unit.team == team) {
            match self {
                Self::AttackMove(goal) => unit.goal = Some(goal),
                // The target may have died since the player clicked.
                Self::Focus(target) if unit.class == Class::Tank && sim.is_alive(target) => {
                    sim.targeting_mut().give_order(id, AttackOrder::on(target))?;
                }
                Self::FireAtWill => _ = sim.targeting_mut().set_stance(id, Stance::FireAtWill)?,
                Self::ReturnFire => _ = sim.targeting_mut().set_stance(id, Stance::ReturnFire)?,
                Self::HoldFire => _ = sim.targeting_mut().set_stance(id, Stance::HoldFire)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The empire waits to be hit, the south holds its fire until it is close, and later turns coat.
    pub fn scripted(frame: u32, team: Team, field: &Field, sim: &Simulation<u64>) -> Self {
        let mut enemies = field.units.iter().filter(|(_, unit)| !are_allies(sim, team, unit.team));
        match (frame, team) {
            (0, EMPIRE) => Self::ReturnFire,
            (0, SOUTH) => Self::HoldFire,
            (360, EMPIRE | SOUTH) => Self::FireAtWill,
            (BETRAYAL, SOUTH) => Self::DeclareWar(NORTH.0),
            (..360, EMPIRE) => Self::Nothing,
            _ if frame % 120 == 1 => {
                enemies.next().map_or(Self::Nothing, |(_, unit)| Self::AttackMove(unit.position))
            }
            (_, NORTH) if frame % 120 == 60 => enemies
                .filter(|(_, unit)| field.fog.shows(team, unit.position))
                .min_by_key(|(_, unit)| unit.health)
                .map_or(Self::Nothing, |(&id, _)| Self::Focus(id)),
            _ => Self::Nothing,
        }
    }
}
