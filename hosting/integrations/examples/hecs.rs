//! A hecs game: its own `Entity` ids, hostility that reads components, attacks that change them,
//! and no lock.

use std::time::Duration;

use anyhow::{Result, ensure};
use hecs::{Entity, World};
use targeting_hosting::{Pair, prelude::*};

struct Name(&'static str);
struct Position([f32; 3]);
struct Speed(f32);
struct Health(f64);
#[derive(PartialEq)]
enum Faction {
    Town,
    Horde,
}

fn relation(world: &World, pair: &Pair<Entity>) -> Relation {
    match (world.get::<&Faction>(pair.source), world.get::<&Faction>(pair.target)) {
        (Ok(ours), Ok(theirs)) if *ours == *theirs => Relation::Friendly,
        (Ok(_), Ok(_)) => Relation::Hostile,
        _ => Relation::Neutral,
    }
}

fn strike(world: &mut World, sim: &mut Simulation<Entity>, attack: &Attack<Entity>) {
    let Ok((name, health)) = world.query_one_mut::<(&Name, &mut Health)>(attack.target) else {
        return;
    };
    health.0 -= 10.0;
    println!("the {} is hit, and has {} left", name.0, health.0);
    // The next attacker in this tick already sees that it is gone.
    if health.0 <= 0.0 && world.despawn(attack.target).is_ok() {
        sim.despawn(attack.target);
    }
}

fn main() -> Result<()> {
    let mut host = Host::<Entity, Plain<World>>::builder()
        .targeting(TargetingOptions::default().with_range(12.0))
        .hostility(relation)
        .action(strike)
        .build()?;

    let mut world = World::new();
    let tower = world.spawn((Name("tower"), Position([0.0; 3]), Health(100.0), Faction::Town));
    let sheep = world.spawn((Name("sheep"), Position([1.0, 0.0, 0.0]), Health(5.0)));
    for (name, x) in [("orc", 15.0), ("troll", 20.0)] {
        world.spawn((
            Name(name),
            Position([x, 0.0, 0.0]),
            Speed(-0.2),
            Health(20.0),
            Faction::Horde,
        ));
    }
    for (entity, position, faction) in world.query_mut::<(Entity, &Position, Option<&Faction>)>() {
        host.spawn(entity, EntityState::npc(position.0))?;
        if faction.is_some() {
            host.targeting_mut().attach(entity)?;
        }
    }

    for _ in 0..80 {
        let walkers = world.query_mut::<(Entity, &mut Position, &Speed)>();
        host.set_positions(walkers.into_iter().map(|(entity, position, speed)| {
            position.0[0] += speed.0;
            (entity, position.0)
        }))?;
        host.tick(Duration::from_millis(100), &mut world);
    }
    ensure!(
        world.len() == 2 && world.contains(tower) && world.contains(sheep),
        "the town should have won"
    );
    println!("the town holds");
    Ok(())
}
