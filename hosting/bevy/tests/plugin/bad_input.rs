//! Components that the host refuses.

use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::prelude::*;
use targeting_bevy::bevy_0_20::prelude::*;

use crate::game::{Game, enemy, friend, gun, turret};

/// The text of the one error, which must be about this entity.
#[track_caller]
fn only_error(game: &mut Game, entity: Entity) -> String {
    let errors = game.errors();
    assert_eq!(errors.iter().map(SyncError::entity).collect::<Vec<_>>(), [entity], "{errors:?}");
    errors[0].to_string()
}

#[test]
fn a_nan_is_reported_once_stops_nobody_else_and_can_be_mended() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let [broken, walker] = [30.0, 40.0].map(|x| game.spawn(enemy(x)));
    game.step();

    for x in [5.0, 6.0] {
        game.move_to(broken, f32::NAN);
        game.move_to(walker, x);
        assert_eq!(game.step(), [walker]);
        assert_eq!(game.position(walker), Some([x, 0.0, 0.0]));
    }
    assert_eq!(
        only_error(&mut game, broken),
        format!(
            "the `Transform` of {broken} or of an ancestor: \
             a coordinate must be from -1e9 to 1e9, not NaN"
        )
    );
    assert_eq!(game.position(broken), Some([30.0, 0.0, 0.0]));

    game.move_to(broken, 2.0);
    assert_eq!(game.step(), [broken]);
    game.move_to(broken, f32::INFINITY);
    game.step();
    assert!(only_error(&mut game, broken).ends_with("not inf"));
}

#[test]
fn one_spawned_with_a_nan_joins_when_it_is_mended() {
    let mut game = Game::in_3d();
    let (tower, target) = (game.spawn(turret(f32::NAN)), game.spawn(enemy(2.0)));
    assert_eq!([game.step(), game.step()], [[]; 2]);
    assert!(only_error(&mut game, tower).contains("NaN"));
    assert_eq!(game.position(tower), None);

    game.move_to(tower, 0.0);
    assert_eq!((game.step(), game.errors()), (vec![target], vec![]));
}

#[test]
fn a_change_of_side_does_not_wait_for_a_bad_transform() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let traitor = game.spawn(friend(2.0));
    game.step();
    game.entity(traitor).insert(enemy(f32::NAN));
    assert_eq!(game.step(), [traitor]);
}

#[test]
fn mending_a_transform_brings_back_nobody_whom_the_game_took_out() {
    let mut game = Game::in_3d();
    let ghost = game.spawn(enemy(2.0));
    game.step();
    game.combat().despawn(ghost);
    for x in [f32::NAN, 3.0] {
        game.move_to(ghost, x);
        game.step();
    }
    assert_eq!(game.position(ghost), None);
}

#[test]
fn a_nan_in_an_ancestors_rotation_is_reported_and_can_be_mended() {
    let mut game = Game::in_3d();
    let ship = game.spawn(Transform::from_rotation(Quat::NAN));
    let sailor = game.spawn((friend(1.0), ChildOf(ship)));
    game.step();
    game.step();
    assert!(only_error(&mut game, sailor).contains("NaN"));

    game.entity(ship).insert(Transform::IDENTITY);
    game.step();
    assert_eq!(game.position(sailor), Some([1.0, 0.0, 0.0]));
}

#[test]
fn a_loop_of_parents_is_reported() {
    // Without Bevy's own propagation, which makes no promise about loops.
    let mut app = bevy_app::App::new();
    let world = app.add_plugins(TargetingPlugin::new_3d()).world_mut();
    let ring = [(); 3].map(|()| world.spawn(Transform::IDENTITY).id());
    for (place, &link) in ring.iter().enumerate() {
        world.entity_mut(link).insert(ChildOf(ring[(place + 1) % ring.len()]));
    }
    let rider = world.spawn((friend(0.0), ChildOf(ring[0]))).id();
    world.run_schedule(bevy_app::FixedUpdate);
    let errors: Vec<SyncError> = world.resource_mut::<Messages<_>>().drain().collect();
    assert!(matches!(errors[..], [SyncError::ParentLoop { entity, .. }] if entity == rider));
}

#[test]
fn a_bad_radius_is_reported_and_can_be_mended() {
    let mut game = Game::in_3d();
    let (tower, target) = (game.spawn(turret(0.0)), game.spawn(enemy(2.0)));
    game.entity(tower).get_mut::<Combatant>().unwrap().body_radius = -1.0;
    assert_eq!(game.step(), []);
    assert!(only_error(&mut game, tower).contains("a radius must be finite and 0 or more, not -1"));

    game.entity(tower).get_mut::<Combatant>().unwrap().body_radius = 1.0;
    assert_eq!(game.step(), [target]);
}

#[test]
fn a_bad_weapon_is_reported_and_no_default_takes_its_place() {
    let mut game = Game::in_3d();
    let tower = game.spawn((friend(0.0), Weapons::named("lazer")));
    let target = game.spawn(enemy(2.0));
    assert_eq!(game.step(), []);
    assert_eq!(
        only_error(&mut game, tower),
        format!("slot 0 in the `Weapons` of {tower}: there is no weapon named `lazer`")
    );

    game.entity(tower).insert(Weapons::new(gun().with_range(-1.0)).with(WeaponSlot(1), gun()));
    assert_eq!(game.step(), [target]);
    assert!(only_error(&mut game, tower).contains("range"));
}

#[test]
fn an_unknown_profile_is_reported() {
    let mut game = Game::with_engagement();
    let guard = game.spawn((friend(0.0), Watcher::named("sentri")));
    game.step();
    assert!(only_error(&mut game, guard).ends_with("there is no profile named `sentri`"));
}

#[test]
fn a_component_names_the_piece_that_the_host_lacks() {
    let mut game = Game::new(TargetingPlugin::new_3d().with_host::<()>(|host| host).unwrap());
    let tower = game.spawn(turret(0.0));
    game.step();
    assert!(only_error(&mut game, tower).contains("`HostBuilder::targeting`"));
    game.entity(tower).insert(Watcher::default());
    game.step();
    assert!(only_error(&mut game, tower).contains("`HostBuilder::engagement`"));
}

#[test]
fn a_bad_option_is_an_error() {
    let plugin = TargetingPlugin::new_3d()
        .with_host::<()>(|host| host.targeting(TargetingOptions::default().with_range(f32::NAN)));
    assert!(plugin.unwrap_err().to_string().contains("range"));
}
