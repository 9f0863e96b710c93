//! Despawning, removing components, and putting them back.

use std::time::Duration;

use bevy_app::FixedUpdate;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::prelude::*;
use targeting_bevy::bevy_0_20::prelude::*;

use crate::game::{Game, enemy, friend, gun, turret};

#[test]
fn whoever_despawns_between_steps_is_never_attacked_again() {
    // A step comes every 15 or 16 frames, and the despawn may fall after any of them.
    for frames in 0..15 {
        let mut game = Game::in_3d();
        game.spawn(turret(0.0));
        let [near, far] = [2.0, 5.0].map(|x| game.spawn(enemy(x)));
        assert_eq!(game.step(), [near]);

        (0..frames).for_each(|_| game.app.update());
        assert_eq!(game.steps(), 1);
        game.entity(near).despawn();
        assert_eq!(game.position(near), None);

        assert_eq!([game.step(), game.step(), game.step()], [[far]; 3]);
        assert!(game.events().contains(&HostEvent::Despawned(near)));
    }
}

#[test]
fn whoever_despawns_between_the_sync_and_the_tick_is_not_attacked() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let [near, far] = [2.0, 5.0].map(|x| game.spawn(enemy(x)));
    let despawn = move |mut commands: Commands| commands.entity(near).despawn();
    game.app.add_systems(
        FixedUpdate,
        despawn.after(TargetingSystems::Sync).before(TargetingSystems::Tick),
    );
    assert_eq!(game.step(), [far]);
}

#[test]
fn a_despawn_while_the_host_is_borrowed_is_not_missed() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let [near, far] = [2.0, 5.0].map(|x| game.spawn(enemy(x)));
    assert_eq!(game.step(), [near]);
    game.app.world_mut().resource_scope(|world, _combat: Mut<Combat>| world.despawn(near));
    assert_eq!(game.step(), [far]);
}

#[test]
fn a_despawn_is_the_first_event_and_takes_the_children_along() {
    let mut game = Game::with_engagement();
    let tank = game.spawn((turret(0.0), Watcher::named("sentry")));
    let rider = game.spawn((friend(0.0), ChildOf(tank)));
    let target = game.spawn(enemy(2.0));
    assert_eq!(game.step(), [target]);
    game.events();

    game.entity(tank).despawn();
    assert_eq!(game.step(), []);
    assert_eq!(game.events()[0], HostEvent::Despawned(tank));
    assert_eq!(game.position(rider), None);
}

#[test]
fn whoever_comes_and_goes_between_two_steps_never_joins() {
    let mut game = Game::in_3d();
    let passer = game.spawn(turret(0.0));
    game.app.update();
    game.entity(passer).despawn();
    game.step();
    assert_eq!((game.events(), game.errors()), (vec![], vec![]));
}

#[test]
fn no_event_is_lost_when_many_despawn_at_once() {
    let plugin = TargetingPlugin::new_3d().with_host::<()>(|host| host.max_unread_events(2));
    let mut game = Game::new(plugin.unwrap());
    let crowd = [0.0; 10].map(|x| game.spawn(enemy(x)));
    game.step();
    crowd.iter().for_each(|&entity| game.entity(entity).despawn());
    game.step();
    assert_eq!(game.events(), crowd.map(HostEvent::Despawned));
}

#[test]
fn an_entity_leaves_and_comes_back_armed() {
    type Change = fn(&mut EntityWorldMut);
    let ways: [(Change, Change); 3] = [
        (|unit| _ = unit.remove::<Combatant>(), |unit| _ = unit.insert(friend(0.0).0)),
        (|unit| _ = unit.remove::<Transform>(), |unit| _ = unit.insert(Transform::IDENTITY)),
        (|unit| _ = unit.insert(Disabled), |unit| _ = unit.remove::<Disabled>()),
    ];
    for (leave, come_back) in ways {
        let mut game = Game::in_3d();
        let (tower, target) = (game.spawn(turret(0.0)), game.spawn(enemy(2.0)));
        assert_eq!(game.step(), [target]);

        leave(&mut game.entity(tower));
        assert_eq!(game.position(tower), None);
        assert_eq!(game.step(), []);
        come_back(&mut game.entity(tower));
        assert_eq!(game.step(), [target]);

        // And with no step between the two.
        leave(&mut game.entity(tower));
        come_back(&mut game.entity(tower));
        assert_eq!(game.step(), [target]);
        assert_eq!(game.errors(), []);
    }
}

#[test]
fn removing_a_combatant_clears_its_threat_and_replacing_it_does_not() {
    let mut game = Game::with_engagement();
    let (mob, raider) = (game.spawn(friend(0.0)), game.spawn(enemy(2.0)));
    game.step();
    game.combat().report_damage(raider, mob, 5.0).unwrap();

    game.entity(raider).insert(enemy(3.0));
    game.step();
    assert_eq!(game.combat().threat().target(mob), Some(raider));

    game.entity(raider).remove::<Combatant>().insert(enemy(3.0));
    game.step();
    assert!(game.combat().is_alive(raider));
    assert_eq!(game.combat().threat().target(mob), None);
}

#[test]
fn removing_weapons_disarms_and_skips_no_cooldown() {
    let mut game = Game::in_3d();
    let slow = Weapons::new(gun().with_cooldown(Duration::from_millis(750)));
    let (tower, target) = (game.spawn((friend(0.0), slow.clone())), game.spawn(enemy(2.0)));
    assert_eq!(game.step(), [target]);

    game.entity(tower).remove::<Weapons>().insert(slow);
    assert_eq!([game.step(), game.step(), game.step()], [vec![], vec![], vec![target]]);

    game.entity(tower).remove::<Weapons>();
    assert!(!game.combat().targeting().is_attached(tower));
    assert!((0..4).all(|_| game.step().is_empty()));
}

#[test]
fn a_watcher_that_loses_its_weapons_while_dead_comes_back_unarmed() {
    let mut game = Game::with_engagement();
    let guard = game.spawn((turret(0.0), Watcher::named("sentry")));
    let target = game.spawn(enemy(2.0));
    assert_eq!(game.step(), [target]);

    game.combat().kill(guard);
    game.entity(guard).remove::<Weapons>();
    game.step();
    game.combat().revive(guard);
    assert!((0..3).all(|_| game.step().is_empty()));
    assert_eq!(game.combat().engagement().state_of(guard), Some(WatcherState::Fighting));
}

#[test]
fn without_its_watcher_an_entity_fires_at_will() {
    let mut game = Game::with_engagement();
    let (guard, target) = (game.spawn((turret(0.0), Watcher::default())), game.spawn(enemy(2.0)));
    assert_eq!(game.step(), []);

    game.entity(guard).remove::<Watcher>();
    assert_eq!(game.combat().engagement().state_of(guard), None);
    assert_eq!(game.step(), [target]);

    game.entity(guard).insert(Watcher::default());
    assert_eq!(game.step(), []);
}

#[test]
fn whoever_the_game_takes_out_of_the_host_stays_out_until_its_combatant_changes() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let target = game.spawn(enemy(2.0));
    assert_eq!(game.step(), [target]);

    game.combat().despawn(target);
    game.move_to(target, 3.0);
    assert_eq!((game.step(), game.errors()), (vec![], vec![]));

    game.entity(target).get_mut::<Combatant>().unwrap().set_changed();
    assert_eq!(game.step(), [target]);
}
