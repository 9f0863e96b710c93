//! What a step of the plugin costs over a bare host that is given the same moves. docs/performance.md has the method.

use std::time::{Duration, Instant};

use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use targeting_bevy::bevy_0_20::prelude::*;

const UNITS: usize = 50_000;
/// One unit in this many has a weapon.
const ARMED: usize = 5;
const STEP: Duration = Duration::from_millis(33);
const WARM_UP: usize = 40;
const STEPS: usize = 200;

/// Each unit circles its own place on a grid.
fn position(unit: usize, step: usize) -> Vec3 {
    let (sin, cos) = (unit as f32 + step as f32 * 0.03).sin_cos();
    Vec3::new((unit % 250) as f32 * 8.0 + 3.0 * cos, (unit / 250) as f32 * 8.0 + 3.0 * sin, 0.0)
}

fn team(unit: usize) -> Team {
    Team(unit as u32 % 2)
}

fn weapon() -> Weapon {
    Weapon::new().with_range(6.0).with_acquire_range(9.0)
}

/// Takes the units that move and their new places, and gives the time that the step took and its attacks.
type Contender = Box<dyn FnMut(&[(usize, Vec3)]) -> (Duration, usize)>;

fn bare_host() -> Contender {
    let world = WorldOptions::default().with_planar(true);
    let mut host = Host::<usize>::builder()
        .world(world)
        .targeting(TargetingOptions::default())
        .hostility(TeamHostility)
        .build()
        .unwrap();
    for unit in 0..UNITS {
        host.spawn(unit, EntityState::npc(position(unit, 0)).with_team(team(unit))).unwrap();
        if unit % ARMED == 0 {
            host.targeting_mut().equip(unit, WeaponSlot::PRIMARY, weapon()).unwrap();
            host.targeting_mut().attach(unit).unwrap();
        }
    }
    Box::new(move |moves| {
        let started = Instant::now();
        host.set_positions(moves.iter().copied()).unwrap();
        let attacks = host.tick(STEP, &mut ()).attacks;
        while host.poll_event().is_some() {}
        (started.elapsed(), attacks)
    })
}

fn plugin(outputs: impl Bundle + Clone) -> Contender {
    let mut app = App::new();
    app.add_plugins(TargetingPlugin::new_2d()).insert_resource(Time::<Fixed>::from_duration(STEP));
    let entities = Vec::from_iter((0..UNITS).map(|unit| {
        let body = (
            Combatant::npc().with_team(team(unit)),
            Transform::from_translation(position(unit, 0)),
        );
        let mut entity = app.world_mut().spawn((body, outputs.clone()));
        if unit % ARMED == 0 {
            entity.insert(Weapons::new(weapon()));
        }
        entity.id()
    }));
    Box::new(move |moves| {
        let world = app.world_mut();
        for &(unit, to) in moves {
            world.get_mut::<Transform>(entities[unit]).unwrap().translation = to;
        }
        let started = Instant::now();
        world.run_schedule(FixedUpdate);
        let elapsed = started.elapsed();
        world.resource_mut::<Messages<AttackMessage>>().update();
        world.resource_mut::<Messages<CombatMessage>>().update();
        (elapsed, world.resource::<CombatReport>().0.attacks)
    })
}

fn main() {
    println!("moving,contender,median_ms,over_bare_host,attacks");
    for moving in [UNITS, UNITS / 10, 0] {
        let outputs =
            (CurrentTargets::default(), CurrentApproach::default(), CombatState::default());
        let contenders = [
            ("bare host", bare_host()),
            ("plugin", plugin(())),
            ("plugin with outputs", plugin(outputs)),
        ];
        let mut results = contenders.map(|(name, contender)| (name, contender, Vec::new(), 0));
        // They take turns, so that the machine's noise falls on each alike.
        for step in 0..WARM_UP + STEPS {
            let moves = Vec::from_iter((0..moving).map(|unit| (unit, position(unit, step))));
            for (_, contender, times, all_attacks) in &mut results {
                let (time, attacks) = contender(&moves);
                times.extend((step >= WARM_UP).then_some(time));
                *all_attacks += attacks;
            }
        }
        let medians = results.map(|(name, _, mut times, attacks)| {
            (name, times.select_nth_unstable(STEPS / 2).1.as_secs_f64() * 1e3, attacks)
        });
        for (name, median, attacks) in medians {
            println!("{moving},{name},{median:.2},{:.2},{attacks}", median / medians[0].1);
        }
    }
}
