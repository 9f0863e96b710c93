//! Seams that read the game's components, and systems that reach the host.

use bevy_app::{FixedUpdate, Update};
use bevy_ecs::{
    prelude::*,
    schedule::{LogLevel, ScheduleBuildSettings},
    system::SystemParam,
};
use targeting_bevy::bevy_0_20::prelude::*;

use crate::game::{Game, enemy, friend, gun, turret};

#[derive(Component)]
struct Health(f64);

#[derive(Component)]
struct Cloaked;

#[derive(Component)]
struct Outlaw;

/// It stands across the x axis.
#[derive(Resource)]
struct Wall {
    x: f32,
}

#[derive(SystemParam)]
struct Senses<'w, 's> {
    healths: Query<'w, 's, &'static mut Health>,
    cloaked: Query<'w, 's, (), With<Cloaked>>,
    outlaws: Query<'w, 's, (), With<Outlaw>>,
    wall: Option<Res<'w, Wall>>,
    commands: Commands<'w, 's>,
}

fn relation(senses: &Senses, pair: &Pair<Entity>) -> Relation {
    if senses.outlaws.contains(pair.target) { Relation::Hostile } else { Relation::Neutral }
}

fn has_clear_line(senses: &Senses, pair: &Pair<Entity>) -> bool {
    let [from, to] = [pair.source_state, pair.target_state].map(|state| state.position[0]);
    senses.wall.as_ref().is_none_or(|wall| (from < wall.x) == (to < wall.x))
}

#[test]
fn hostility_visibility_and_line_of_sight_read_the_game() {
    let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
        host.targeting(TargetingOptions::default())
            .hostility_fn(relation)
            .visibility_fn(|senses, pair| !senses.cloaked.contains(pair.target))
            .line_of_sight_fn(has_clear_line)
    });
    let mut game = Game::new(plugin.unwrap());
    game.spawn(turret(0.0));
    game.spawn(enemy(1.0));
    let [rogue, bandit, thug] = [2.0, 4.0, -6.0].map(|x| game.spawn((enemy(x), Outlaw)));
    assert_eq!(game.step(), [rogue]);
    game.entity(rogue).insert(Cloaked);
    assert_eq!(game.step(), [bandit]);
    game.app.insert_resource(Wall { x: 3.0 });
    assert_eq!(game.step(), [thug]);
}

#[test]
fn health_prevents_overkill() {
    let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
        host.targeting(TargetingOptions::default()).hostility(TeamHostility).health_fn(
            |senses, pair| senses.healths.get(pair.target).map_or(0.0, |health| health.0),
        )
    });
    let mut game = Game::new(plugin.unwrap());
    for _ in 0..3 {
        game.spawn((friend(0.0), Weapons::new(gun().with_expected_damage(10.0))));
    }
    let weak = game.spawn((enemy(2.0), Health(10.0)));
    let strong = game.spawn((enemy(4.0), Health(100.0)));
    assert_eq!(game.step(), [weak, strong, strong]);
}

#[test]
fn an_action_kills_before_the_next_attacker_chooses() {
    let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
        host.targeting(TargetingOptions::default()).hostility(TeamHostility).action_fn(
            |senses, sim, attack| {
                let mut health = senses.healths.get_mut(attack.target).unwrap();
                health.0 -= 10.0;
                if health.0 <= 0.0 {
                    sim.kill(attack.target);
                    senses.commands.entity(attack.target).despawn();
                }
            },
        )
    });
    let mut game = Game::new(plugin.unwrap());
    game.spawn(turret(0.0));
    game.spawn(turret(0.0));
    let weak = game.spawn((enemy(2.0), Health(10.0)));
    let strong = game.spawn((enemy(4.0), Health(100.0)));
    assert_eq!(game.step(), [weak, strong]);
    assert_eq!(game.entity(strong).get::<Health>().unwrap().0, 90.0);
    assert!(game.events().contains(&HostEvent::Despawned(weak)));
}

#[test]
fn a_system_orders_a_unit_in_its_first_step_and_asks_the_seams() {
    #[derive(Resource)]
    struct Heading(Option<Entity>);

    let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
        host.targeting(TargetingOptions::default()).hostility_fn(relation)
    });
    let mut game = Game::new(plugin.unwrap());
    let soldier = game.spawn(turret(0.0));
    let [_near, far] = [2.0, 8.0].map(|x| game.spawn((enemy(x), Outlaw)));
    let order = move |mut combat: ResMut<Combat<Senses>>| {
        combat.targeting_mut().give_order(soldier, AttackOrder::on(far)).unwrap();
    };
    let steer = move |combat: Res<Combat<Senses>>, senses: Senses, mut heading: ResMut<Heading>| {
        heading.0 = combat.approach(soldier, &senses).map(|approach| approach.target);
    };
    game.app.insert_resource(Heading(None)).add_systems(Update, steer).add_systems(
        FixedUpdate,
        order.after(TargetingSystems::Sync).before(TargetingSystems::Tick),
    );
    assert_eq!(game.step(), [far]);
    assert_eq!(game.app.world().resource::<Heading>().0, Some(far));
}

#[test]
fn damage_that_a_system_reports_starts_a_fight() {
    let mut game = Game::with_engagement();
    let guard = game.spawn((turret(0.0), Watcher::default()));
    game.spawn(enemy(1.0));
    let raider = game.spawn((enemy(6.0), Weapons::new(gun())));
    let report = |mut attacks: MessageReader<AttackMessage>, mut combat: ResMut<Combat>| {
        for AttackMessage(attack) in attacks.read() {
            combat.report_damage(attack.attacker, attack.target, 10.0).unwrap();
        }
    };
    game.app.add_systems(FixedUpdate, report.after(TargetingSystems::Tick));
    assert_eq!(game.step(), [guard]);
    assert!(game.step().contains(&raider));
}

#[test]
fn the_plugins_systems_run_in_one_order() {
    let mut game = Game::in_3d();
    game.app.edit_schedule(FixedUpdate, |schedule| {
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection,
            ..Default::default()
        });
    });
    game.spawn(turret(0.0));
    let target = game.spawn(enemy(2.0));
    assert_eq!(game.step(), [target]);
}

#[test]
fn a_system_reconfigures_a_named_weapon() {
    let mut game = Game::with_engagement();
    game.spawn((friend(0.0), Weapons::named("rifle")));
    let target = game.spawn(enemy(40.0));
    assert_eq!(game.step(), []);

    let reload = |mut combat: ResMut<Combat>| {
        let mut config = HostConfig::default();
        config.targeting =
            Some(TargetingOptions::default().with_weapon("rifle", gun().with_range(50.0)));
        combat.reconfigure(config).unwrap();
    };
    game.app.add_systems(FixedUpdate, reload.before(TargetingSystems::Sync));
    assert_eq!(game.step(), [target]);
}
