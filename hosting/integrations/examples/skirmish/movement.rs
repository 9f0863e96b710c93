//! Attack-move: a unit goes for whomever the host names, and otherwise on to its goal.

use anyhow::Result;

use crate::{
    field::{Field, Unit, Vector},
    game::SkirmishHost,
};

/// How near its goal a unit stops.
const ARRIVED: f32 = 8.0;

pub fn advance(field: &mut Field, host: &mut SkirmishHost) -> Result<()> {
    let velocities: Vec<_> =
        field.units.iter().map(|(&id, unit)| steer(id, unit, field, host)).collect();
    for ((&id, unit), velocity) in field.units.iter_mut().zip(velocities) {
        (unit.position, unit.velocity) = (unit.position.after_a_frame(velocity), velocity);
        if velocity != Vector::default() {
            host.set_facing(id, velocity)?;
        }
    }
    Ok(host.set_positions(field.units.iter().map(|(&id, unit)| (id, unit.position)))?)
}

fn steer(id: u64, unit: &Unit, field: &Field, host: &SkirmishHost) -> Vector {
    let (to, nearest, farthest) = match (host.approach(id, field), unit.goal) {
        (Some(approach), _) => {
            (field.units[&approach.target].position, approach.min_range, approach.range)
        }
        (None, Some(goal)) => (goal, 0.0, ARRIVED),
        (None, None) => return Vector::default(),
    };
    match unit.position.distance(to) {
        distance if distance > farthest => unit.position.towards(to, unit.class.speed()),
        distance if distance < nearest => unit.position.towards(to, -unit.class.speed()),
        _ => Vector::default(),
    }
}
