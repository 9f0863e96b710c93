//! A Bevy game: the host is a resource, ids are `Entity`, hostility reads components, and attacks
//! arrive as messages. It needs no lock and no copy of the world.
//!
//! With an `App`, use `insert_resource`, `add_message` and `add_systems(FixedUpdate, ..)`, and take
//! the step from `Time`.

use std::time::Duration;

use bevy_ecs::{
    message::{MessageRegistry, message_update_system},
    prelude::*,
    system::SystemParam,
};
use glam::Vec3;
use targeting_hosting::{Axis, Game, Pair, prelude::*};

const STEP: Duration = Duration::from_millis(100);
const STEPS: usize = 60;

#[derive(Resource)]
struct Combat(Host<Entity, BevyGame>);

/// Stands in for `Transform`. An entity takes part in combat while it has one.
#[derive(Component)]
struct Position(Vec3);

#[derive(Component)]
struct Velocity(Vec3);

#[derive(Component)]
struct Health(u32);

#[derive(Component)]
struct Armed;

#[derive(Component, PartialEq)]
enum Faction {
    Town,
    Horde,
}

#[derive(Message)]
struct Hit(Attack<Entity>);

/// What the host's seams borrow during a tick.
#[derive(SystemParam)]
struct CombatParams<'w, 's> {
    factions: Query<'w, 's, &'static Faction>,
    hits: MessageWriter<'w, Hit>,
}

struct BevyGame;

impl Game for BevyGame {
    type State<'w, 's> = CombatParams<'w, 's>;
}

fn relation(params: &CombatParams, pair: &Pair<Entity>) -> Relation {
    match params.factions.get_many([pair.source, pair.target]) {
        Ok([ours, theirs]) if ours == theirs => Relation::Friendly,
        Ok(_) => Relation::Hostile,
        Err(_) => Relation::Neutral,
    }
}

fn set_up(world: &mut World) -> Result<Schedule> {
    let host = Host::<Entity, BevyGame>::builder()
        // Y is up, and ranges are measured along the ground.
        .world(WorldOptions::default().with_up_axis(Axis::Y).with_planar(true))
        .targeting(TargetingOptions::default().with_range(10.0))
        .hostility(relation)
        .action_fn(|params, _, attack| _ = params.hits.write(Hit(*attack)))
        .build()?;
    world.insert_resource(Combat(host));
    MessageRegistry::register_message::<Hit>(world);

    let mut schedule = Schedule::default();
    schedule.add_systems(
        (message_update_system, walk, forward_despawns, sync_positions, arm, tick, take_hits)
            .chain(),
    );
    Ok(schedule)
}

fn forward_despawns(mut combat: ResMut<Combat>, mut removed: RemovedComponents<Position>) {
    for entity in removed.read() {
        combat.0.despawn(entity);
    }
}

fn sync_positions(
    mut combat: ResMut<Combat>,
    changed: Query<(Entity, Ref<Position>), Changed<Position>>,
) -> Result {
    for (entity, position) in changed.iter().filter(|(_, position)| position.is_added()) {
        combat.0.spawn(entity, EntityState::npc(position.0))?;
    }
    Ok(combat.0.set_positions(changed.iter().map(|(entity, position)| (entity, position.0)))?)
}

fn arm(mut combat: ResMut<Combat>, armed: Query<Entity, Added<Armed>>) -> Result {
    for entity in &armed {
        combat.0.targeting_mut().attach(entity)?;
    }
    Ok(())
}

fn tick(mut combat: ResMut<Combat>, mut params: CombatParams) {
    combat.0.tick(STEP, &mut params);
}

fn walk(mut walkers: Query<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in &mut walkers {
        position.0 += velocity.0 * STEP.as_secs_f32();
    }
}

fn take_hits(
    mut commands: Commands,
    mut hits: MessageReader<Hit>,
    names: Query<&Name>,
    mut healths: Query<&mut Health>,
) -> Result {
    for Hit(attack) in hits.read() {
        // Messages are read after the tick, so an earlier hit in it may have killed the target.
        let Some(mut health) = healths.get_mut(attack.target).ok().filter(|it| it.0 > 0) else {
            continue;
        };
        health.0 -= 1;
        let [attacker, target] = names.get_many([attack.attacker, attack.target])?;
        println!("the {attacker} hits the {target}, which has {} health left", health.0);
        if health.0 == 0 {
            commands.entity(attack.target).despawn();
        }
    }
    Ok(())
}

/// Returns the enemies: a harpy high above the tower, and an orc that starts out of range.
fn populate(world: &mut World) -> [Entity; 2] {
    let unit = |name, x, y, z| (Name::new(name), Position(Vec3::new(x, y, z)), Health(2));
    world.spawn((unit("tower", 0.0, 0.0, 0.0), Faction::Town, Armed));
    world.spawn((unit("farmer", 1.0, 0.0, 0.0), Faction::Town));
    world.spawn(unit("sheep", 0.0, 0.0, 2.0));
    [
        world.spawn((unit("harpy", 5.0, 30.0, 0.0), Faction::Horde)).id(),
        world.spawn((unit("orc", 0.0, 0.0, 22.0), Faction::Horde, Velocity(Vec3::Z * -4.0))).id(),
    ]
}

fn main() -> Result {
    let mut world = World::new();
    let mut schedule = set_up(&mut world)?;
    populate(&mut world);
    for _ in 0..STEPS {
        schedule.run(&mut world);
        world.clear_trackers();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy_ecs::message::MessageCursor;

    use super::*;

    #[test]
    fn only_enemies_are_hit_and_the_host_sees_moves_and_despawns() {
        let mut world = World::new();
        let mut schedule = set_up(&mut world).unwrap();
        let [harpy, orc] = populate(&mut world);
        let (mut cursor, mut targets) = (MessageCursor::<Hit>::default(), Vec::new());
        for _ in 0..STEPS {
            schedule.run(&mut world);
            world.clear_trackers();
            for Hit(attack) in cursor.read(world.resource::<Messages<Hit>>()) {
                let seen = world.resource::<Combat>().0.entity(attack.target).unwrap().position;
                assert!(seen[2] <= 10.0, "the orc must walk into range before it is hit");
                targets.push(attack.target);
            }
        }
        assert_eq!(targets, [harpy, harpy, orc, orc]);

        let Combat(host) = world.resource();
        assert_eq!([host.entity(harpy), host.entity(orc)], [None, None]);
        assert_eq!(host.ids().len(), 3);
    }
}
