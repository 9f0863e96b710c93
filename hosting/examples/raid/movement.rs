//! Walking and turning. A monster goes for whomever its threat table names.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Result;
use targeting_hosting::prelude::*;

use crate::units::Unit;

const SPEED: f32 = 6.0;

/// Whom the unit attends to, as the library has it.
pub fn target_of(sim: &Simulation<Unit>, unit: Unit) -> Option<Unit> {
    let last_attacked = sim.targeting().targets(unit, WeaponSlot::PRIMARY).first().copied();
    sim.threat().target(unit).or(last_attacked).or(sim.selection().last_target_of(unit))
}

pub fn advance(
    sim: &mut Simulation<Unit>,
    destinations: &BTreeMap<Unit, [f32; 2]>,
    dt: Duration,
) -> Result<()> {
    for unit in sim.ids().into_iter().filter(|&unit| unit != Unit::Turret) {
        let Some(state) = sim.entity(unit).filter(|state| state.alive) else { continue };
        let [x, y, _] = state.position;
        let target = target_of(sim, unit).and_then(|it| sim.entity(it)).map(|it| it.position);
        let flank = target.zip(unit.profile().flank).map(|(at, by)| [at[0] + by[0], at[1] + by[1]]);

        if let Some([goal_x, goal_y]) = flank.or(destinations.get(&unit).copied()) {
            let (dx, dy) = (goal_x - x, goal_y - y);
            let share = (SPEED * dt.as_secs_f32() / (dx * dx + dy * dy).sqrt()).min(1.0);
            sim.set_position(unit, [x + dx * share, y + dy * share, 0.0])?;
        }
        if let Some([target_x, target_y, _]) = target {
            sim.set_facing(unit, [target_x - x, target_y - y, 0.0])?;
        }
    }
    Ok(())
}
