//! What each weapon's shot does, and the flight of those that take time.

use anyhow::Result;
use targeting_hosting::{Shot, intercept, prelude::*};

use crate::{
    army::{Class, FULL_HEALTH},
    field::{FRAME, Field, Vector},
    fog::are_allies,
};

const REPAIR: i32 = 3;
const IN_THE_AIR: Layers = Layers(2);

#[derive(Clone, Hash)]
pub struct Shell {
    attacker: u64,
    team: Team,
    class: Class,
    shot: Shot,
    /// A howitzer's shell is an entity, so that point defence can find it.
    entity: Option<u64>,
    position: Vector,
    aim: Vector,
}

struct Ballistics {
    speed: f32,
    blast_radius: f32,
    damage: i32,
}

impl Ballistics {
    fn of(class: Class) -> Self {
        match class {
            Class::Artillery => Self { speed: 16.0, blast_radius: 2.5, damage: 20 },
            _ => Self { speed: 30.0, blast_radius: 0.5, damage: 12 },
        }
    }
}

/// The host's action.
pub fn fire(field: &mut Field, sim: &mut Simulation<u64>, attack: &Attack<u64>) {
    match field.units[&attack.attacker].class {
        Class::Tank | Class::Artillery => launch(field, sim, attack),
        Class::Repair => {
            let patient = field.units.get_mut(&attack.target).expect("its selector takes units");
            patient.health = (patient.health + REPAIR).min(FULL_HEALTH);
            field.tally.repairs += 1;
        }
        Class::Flak => {
            field.shells.retain(|shell| shell.entity != Some(attack.target));
            field.tally.shot_down += u32::from(sim.despawn(attack.target));
        }
    }
}

fn launch(field: &mut Field, sim: &mut Simulation<u64>, attack: &Attack<u64>) {
    let (gunner, target) = (&field.units[&attack.attacker], &field.units[&attack.target]);
    let (class, team, position) = (gunner.class, gunner.team, gunner.position);
    let lead = intercept(position, Ballistics::of(class).speed, target.position, target.velocity);
    let aim = lead.ok().flatten().map_or(target.position, Vector::from);
    let entity = (class == Class::Artillery).then(|| {
        field.last_id += 1;
        let state = EntityState::new(Kind::Projectile, position).with_team(team);
        sim.spawn(field.last_id, state.with_layers(IN_THE_AIR)).expect("the id is free");
        field.last_id
    });
    let Attack { attacker, shot, .. } = *attack;
    field.shells.push(Shell { attacker, team, class, shot, entity, position, aim });
    field.tally.shells += 1;
}

/// Moves every shell, bursts those that arrive, and removes the units that they destroy.
pub fn fly(field: &mut Field, sim: &mut Simulation<u64>) -> Result<()> {
    for mut shell in std::mem::take(&mut field.shells) {
        let speed = Ballistics::of(shell.class).speed;
        if shell.position.distance(shell.aim) <= speed * FRAME.as_secs_f32() {
            burst(&shell, field, sim)?;
            continue;
        }
        shell.position = shell.position.after_a_frame(shell.position.towards(shell.aim, speed));
        if let Some(entity) = shell.entity {
            sim.set_position(entity, shell.position)?;
        }
        field.shells.push(shell);
    }
    for (id, _) in field.units.extract_if(.., |_, unit| unit.health <= 0) {
        sim.despawn(id);
    }
    Ok(())
}

fn burst(shell: &Shell, field: &mut Field, sim: &mut Simulation<u64>) -> Result<()> {
    let Ballistics { blast_radius, damage, .. } = Ballistics::of(shell.class);
    sim.targeting_mut().land(shell.shot);
    if let Some(entity) = shell.entity {
        sim.despawn(entity);
    }
    for (&id, unit) in &mut field.units {
        if unit.position.distance(shell.aim) <= blast_radius
            && !are_allies(sim, shell.team, unit.team)
        {
            unit.health -= damage;
            field.tally.hits += 1;
            if sim.is_alive(shell.attacker) {
                sim.report_damage(shell.attacker, id, damage.into())?;
            }
        }
    }
    Ok(())
}
