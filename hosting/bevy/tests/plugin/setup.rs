//! What a game chooses as it builds its app: disabling components, seams, the world and the schedule.

use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::{
    prelude::*,
    system::{RunSystemOnce, SystemParam},
};
use bevy_math::{Vec2, Vec3};
use bevy_time::{Time, Virtual};
use bevy_transform::prelude::*;
use targeting_bevy::{bevy_0_20::prelude::*, targeting_hosting::Query as TargetQuery};

use crate::game::*;

#[derive(Component)]
struct Pooled;

#[test]
fn a_disabling_component_of_the_games_own_counts_as_disabled() {
    for is_registered_first in [true, false] {
        let mut app = App::new();
        if is_registered_first {
            app.register_disabling_component::<Pooled>();
        }
        let mut game = Game::in_app(app, TargetingPlugin::new_3d());
        game.app.register_disabling_component::<Pooled>();
        game.spawn(turret(0.0));
        let [ghost, far] = [2.0, 8.0].map(|x| game.spawn(enemy(x)));
        let recruit = game.spawn((enemy(4.0), Pooled));
        assert_eq!(game.step(), [ghost]);

        game.entity(ghost).insert(Pooled);
        game.entity(ghost).despawn();
        assert_eq!(game.step(), [far]);
        game.entity(recruit).remove::<Pooled>();
        assert_eq!(game.step(), [recruit]);

        let cart = game.spawn((Transform::from_xyz(50.0, 0.0, 0.0), Pooled));
        let rider = game.spawn((enemy(1.0), ChildOf(cart)));
        game.step();
        assert_eq!(game.position(rider), Some([51.0, 0.0, 0.0]));
    }
}

#[derive(Component)]
struct Hero;

#[derive(SystemParam)]
struct Senses<'w, 's> {
    hero: Single<'w, 's, Entity, With<Hero>>,
}

fn with_senses() -> Game {
    let plugin = TargetingPlugin::new_3d().with_seams::<Senses>(|host| {
        let host = host.targeting(TargetingOptions::default()).hostility(TeamHostility);
        host.visibility_fn(|senses, pair| pair.target != *senses.hero)
    });
    Game::new(plugin.unwrap())
}

#[test]
fn a_single_that_finds_nothing_is_reported_once() {
    let mut game = with_senses();
    game.spawn((turret(0.0), CurrentApproach::default()));
    let [hero, other] = [game.spawn((enemy(2.0), Hero)), game.spawn(enemy(5.0))];
    assert_eq!(game.step(), [other]);

    game.entity(hero).despawn();
    assert_eq!([game.step(), game.step()], [[]; 2]);
    let [error] = &game.errors()[..] else { panic!("one error") };
    assert!(error.to_string().contains("::hero`: No matching entities"), "{error}");
    game.spawn(Hero);
    assert_eq!(game.step(), [other]);
}

#[test]
fn a_view_needs_no_name_for_the_seams_and_sees_each_change() {
    let mut game = with_senses();
    let hero = game.spawn((enemy(2.0), Hero));
    game.step();
    assert_eq!(game.run(move |view: CombatView| view.position(hero)), Some(Vec3::X * 2.0));
    game.run(move |mut combat: CombatMut<Senses>| combat.host().kill(hero));
    assert!(!game.run(move |view: CombatView| view.is_alive(hero)));
}

#[test]
fn a_parameter_that_does_not_fit_the_plugin_says_so() {
    let mut game = Game::new(TargetingPlugin::new_3d().with_host::<Senses>(|host| host).unwrap());
    let view = game.app.world_mut().run_system_once(|_: CombatView| {}).unwrap_err();
    assert!(view.to_string().contains("`with_seams`"), "{view}");
    let other_seams = game.app.world_mut().run_system_once(|_: CombatMut| {}).unwrap_err();
    assert!(other_seams.to_string().contains("that same `P`"), "{other_seams}");
}

#[test]
fn a_query_in_2d_ignores_the_order_of_drawing() {
    let mut game = Game::new(TargetingPlugin::new_2d());
    let [one, other] =
        [0.0, 1.0].map(|x| game.spawn((Combatant::npc(), Transform::from_xyz(x, 0.0, 10.0))));
    game.step();
    game.combat()
        .reconfigure(serde_json::from_str(r#"{ "world": { "interest_radius": 5 } }"#).unwrap())
        .unwrap();
    let found = game.run(move |view: CombatView| {
        let translation = Vec3::Z * 10.0;
        let queries = [
            TargetQuery::radius(one, translation, 2.0),
            view.radius(one, translation, 2.0),
            view.cone(one, Vec2::ZERO, 2.0, Vec2::X, 10.0),
            view.trace(one, Vec2::new(1.0, -5.0), Vec2::new(1.0, 5.0), 0.1),
        ];
        queries.map(|query| Vec::from_iter(view.query(&query.without_source()).unwrap().ids()))
    });
    assert_eq!(found, [[other]; 4]);
}

#[test]
fn y_stays_up_under_a_config_that_does_not_mention_it() {
    let config =
        serde_json::from_str(r#"{ "world": { "planar": true }, "targeting": {} }"#).unwrap();
    let plugin = TargetingPlugin::new_3d()
        .with_host::<()>(|host| host.config(config).hostility(TeamHostility));
    let mut game = Game::new(plugin.unwrap());
    game.spawn(turret(0.0));
    let [_far, above] = [Vec3::Z, Vec3::new(0.01, 1.0, 0.0)]
        .map(|way| game.spawn((enemy(0.0).0, Transform::from_translation(way * 500.0))));
    assert_eq!(game.step(), [above]);
}

#[test]
fn in_update_the_host_keeps_the_frames_time_and_pauses_with_it() {
    let mut game = Game::new(TargetingPlugin::new_3d().in_schedule(Update));
    game.spawn((friend(0.0), Weapons::new(gun().with_cooldown(Duration::from_millis(160)))));
    game.spawn(enemy(2.0));
    let attacks_in_100_frames = |game: &mut Game| {
        let attacks = (0..100).map(|_| {
            game.app.update();
            game.app.world().resource::<CombatReport>().0.attacks
        });
        attacks.sum::<usize>()
    };
    assert_eq!(attacks_in_100_frames(&mut game), 10);
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(attacks_in_100_frames(&mut game), 0);
}
