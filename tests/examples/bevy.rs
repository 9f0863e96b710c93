//! A headless Bevy game on `targeting-bevy`: hostility reads a component, and attacks arrive as messages.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use bevy_transform::prelude::*;
use targeting_bevy::{bevy_0_20::prelude::*, targeting_hosting::Axis};

const STEP: Duration = Duration::from_millis(100);
const FRAME: Duration = Duration::from_millis(20);
const FRAMES: usize = 300;

#[derive(Component)]
struct Velocity(Vec3);

#[derive(Component)]
struct Health(u32);

#[derive(Component, PartialEq)]
enum Faction {
    Town,
    Horde,
}

/// What the host's seams borrow during a tick.
#[derive(SystemParam)]
struct Senses<'w, 's> {
    factions: Query<'w, 's, &'static Faction>,
}

fn relation(senses: &Senses, pair: &Pair<Entity>) -> Relation {
    match senses.factions.get_many([pair.source, pair.target]) {
        Ok([ours, theirs]) if ours == theirs => Relation::Friendly,
        Ok(_) => Relation::Hostile,
        Err(_) => Relation::Neutral,
    }
}

fn new_app() -> Result<App> {
    let targeting = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
        // Ranges are measured along the ground.
        host.world(WorldOptions::default().with_up_axis(Axis::Y).with_planar(true))
            .targeting(TargetingOptions::default())
            .hostility_fn(relation)
    })?;
    let mut app = App::new();
    app.add_plugins((TimePlugin, targeting))
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        // Frames of one length, so that the fight takes no real time.
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_systems(
            FixedUpdate,
            (walk.before(TargetingSystems::Sync), take_hits.after(TargetingSystems::Tick)),
        );
    Ok(app)
}

fn walk(time: Res<Time>, mut walkers: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut walkers {
        transform.translation += velocity.0 * time.delta_secs();
    }
}

fn take_hits(
    mut commands: Commands,
    mut attacks: MessageReader<AttackMessage>,
    names: Query<&Name>,
    mut healths: Query<&mut Health>,
) -> Result {
    for AttackMessage(attack) in attacks.read() {
        // Messages are read after the tick, so an earlier hit in it may have killed the target.
        let Some(mut health) = healths.get_mut(attack.target).ok().filter(|health| health.0 > 0)
        else {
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
    let unit = |name, x, y, z| {
        (Name::new(name), Combatant::npc(), Transform::from_xyz(x, y, z), Health(2))
    };
    let bow = Weapons::new(Weapon::new().with_range(10.0));
    world.spawn((unit("tower", 0.0, 0.0, 0.0), Faction::Town, bow));
    world.spawn((unit("farmer", 1.0, 0.0, 0.0), Faction::Town));
    world.spawn(unit("sheep", 0.0, 0.0, 2.0));
    [
        world.spawn((unit("harpy", 5.0, 30.0, 0.0), Faction::Horde)).id(),
        world.spawn((unit("orc", 0.0, 0.0, 22.0), Faction::Horde, Velocity(Vec3::Z * -4.0))).id(),
    ]
}

fn main() -> Result {
    let mut app = new_app()?;
    populate(app.world_mut());
    for _ in 0..FRAMES {
        app.update();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy_ecs::message::MessageCursor;

    use super::*;

    #[test]
    fn only_enemies_are_hit_and_the_host_sees_moves_and_despawns() {
        let mut app = new_app().unwrap();
        let [harpy, orc] = populate(app.world_mut());
        let (mut cursor, mut targets) = (MessageCursor::default(), Vec::new());
        for _ in 0..FRAMES {
            app.update();
            for AttackMessage(attack) in cursor.read(app.world().resource()) {
                if let Some(seen) = app.world().get::<Transform>(attack.target) {
                    assert!(seen.translation.z <= 10.0, "the orc must first walk into range");
                }
                targets.push(attack.target);
            }
        }
        assert_eq!(targets, [harpy, harpy, orc, orc]);

        let combat = app.world().resource::<Combat<Senses>>();
        assert_eq!([combat.entity(harpy), combat.entity(orc)], [None, None]);
        assert_eq!(combat.ids().len(), 3);
    }
}
