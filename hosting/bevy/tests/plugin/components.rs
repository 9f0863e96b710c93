//! Adding and changing components.

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use targeting_bevy::bevy_0_20::prelude::*;

use crate::game::{Game, STEP, enemy, friend, gun, turret};

const SECOND: WeaponSlot = WeaponSlot(200);

fn slots_fired(game: &mut Game) -> Vec<WeaponSlot> {
    game.step_for_attacks().iter().map(|attack| attack.weapon).collect()
}

#[test]
fn a_turret_shoots_the_nearest_enemy_at_its_own_rate() {
    let mut game = Game::in_3d();
    game.spawn((friend(0.0), Weapons::new(gun().with_cooldown(STEP * 4))));
    game.spawn(friend(1.0));
    let [_far, near] = [8.0, 4.0].map(|x| game.spawn(enemy(x)));
    let attacks: Vec<_> = (0..12).flat_map(|_| game.step_for_attacks()).collect();
    assert_eq!(attacks.iter().map(|attack| attack.target).collect::<Vec<_>>(), [near; 3]);

    let events = game.events();
    assert!(matches!(events[0], HostEvent::Attack(AttackEvent::TargetAcquired { .. })));
    assert_eq!(events[1], HostEvent::Attack(AttackEvent::Attacked(attacks[0])));
}

#[test]
fn every_field_of_a_combatant_reaches_the_host() {
    let mut game = Game::in_3d();
    let [player, unit] = [0.0, 2.0].map(|x| game.spawn(friend(x)));
    game.step();
    *game.entity(unit).get_mut().unwrap() = Combatant::new(Kind::Custom(7))
        .with_team(Team(3))
        .with_owner(player)
        .with_zone(Zone(4))
        .with_layers(Layers(6))
        .with_body_radius(1.5);
    game.step();
    let expected = EntityState::new(Kind::Custom(7), [2.0, 0.0, 0.0])
        .with_facing([0.0, 0.0, -1.0])
        .with_team(Team(3))
        .with_owner(player)
        .with_zone(Zone(4))
        .with_layers(Layers(6))
        .with_body_radius(1.5);
    assert_eq!(game.combat().entity(unit), Some(expected));
}

#[test]
fn changed_weapons_take_effect() {
    let mut game = Game::with_engagement();
    let tower = game.spawn((friend(0.0), Weapons::default()));
    game.spawn(enemy(5.0));
    assert_eq!(slots_fired(&mut game), []);

    game.entity(tower).insert(Weapons::new(gun()).with_named(SECOND, "rifle"));
    assert_eq!(slots_fired(&mut game), [WeaponSlot::PRIMARY, SECOND]);

    let short = gun().with_range(1.0);
    game.entity(tower).get_mut::<Weapons>().unwrap().equip(WeaponSlot::PRIMARY, short);
    assert_eq!(slots_fired(&mut game), [SECOND]);

    assert!(game.entity(tower).get_mut::<Weapons>().unwrap().unequip(SECOND));
    assert_eq!(slots_fired(&mut game), []);
    assert_eq!(game.errors(), []);
}

#[test]
fn a_turret_keeps_turning_while_other_slots_change() {
    let mut game = Game::in_3d();
    let cannon = gun().with_turn_degrees_per_second(90.0);
    let (tank, target) = (game.spawn((friend(0.0), Weapons::new(cannon))), game.spawn(enemy(5.0)));
    let mut targets = Vec::new();
    for _ in 0..6 {
        game.entity(tank).get_mut::<Weapons>().unwrap().equip(SECOND, gun().with_range(1.0));
        targets.extend(game.step());
    }
    assert_eq!(targets.first(), Some(&target));
}

#[test]
fn a_turret_that_is_swapped_for_its_like_takes_the_new_name() {
    let cannon = gun().with_turn_degrees_per_second(90.0);
    let options = TargetingOptions::default().with_weapon("cannon", cannon.clone());
    let plugin = TargetingPlugin::new_3d().with_host::<()>(|host| host.targeting(options));
    let mut game = Game::new(plugin.unwrap());
    let tank = game.spawn((friend(0.0), Weapons::new(cannon.clone())));
    game.step();
    for (weapons, name) in
        [(Weapons::named("cannon"), Some("cannon")), (Weapons::new(cannon), None)]
    {
        game.entity(tank).insert(weapons);
        game.step();
        assert_eq!(game.combat().targeting().weapon_name(tank, WeaponSlot::PRIMARY), name);
    }
}

#[test]
fn changed_weapons_do_not_undo_a_detach() {
    let mut game = Game::in_3d();
    let (tower, target) = (game.spawn(turret(0.0)), game.spawn(enemy(5.0)));
    assert_eq!(game.step(), [target]);
    game.combat().targeting_mut().detach(tower);
    game.entity(tower).insert(Weapons::new(gun().with_range(20.0)));
    assert_eq!(game.step(), []);
}

#[test]
fn weapons_wait_for_a_combatant() {
    let mut game = Game::in_3d();
    let (tower, target) = (game.spawn(Weapons::new(gun())), game.spawn(enemy(5.0)));
    assert_eq!((game.step(), game.errors()), (vec![], vec![]));
    game.entity(tower).insert(friend(0.0));
    assert_eq!(game.step(), [target]);
}

#[test]
fn a_corpse_stays_dead_through_changes_and_has_them_when_revived() {
    let mut game = Game::in_3d();
    let (tower, target) = (game.spawn(turret(0.0)), game.spawn(enemy(20.0)));
    game.step();
    game.combat().kill(tower);
    game.entity(tower).insert((friend(1.0), Weapons::new(gun().with_range(30.0))));
    assert_eq!(game.step(), []);
    assert!(!game.combat().is_alive(tower));

    game.combat().revive(tower);
    assert_eq!((game.step(), game.errors()), (vec![target], vec![]));
}

#[test]
fn a_changed_profile_takes_effect() {
    let mut game = Game::with_engagement();
    let (guard, target) = (game.spawn((turret(0.0), Watcher::default())), game.spawn(enemy(5.0)));
    assert_eq!([game.step(), game.step()], [[]; 2]);
    assert_eq!(game.combat().engagement().state_of(guard), Some(WatcherState::Idle));

    game.entity(guard).insert(Watcher::named("sentry"));
    assert_eq!(game.step(), [target]);
}

#[test]
fn a_paused_tick_loses_no_change() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::in_3d();
    game.app
        .insert_resource(Paused)
        .configure_sets(FixedUpdate, TargetingSystems::Tick.run_if(not(resource_exists::<Paused>)));
    game.spawn(turret(0.0));
    let target = game.spawn(enemy(5.0));
    assert_eq!(game.step(), []);
    game.app.world_mut().remove_resource::<Paused>();
    assert_eq!(game.step(), [target]);
}
