//! Weapons that are entities, upgrades, and turrets.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use targeting_bevy::bevy_0_20::prelude::*;

use crate::game::*;

#[derive(Resource, Default)]
struct Fired(Vec<Entity>);

/// The entities on which the next step's attacks are observed.
fn fired(game: &mut Game) -> Vec<Entity> {
    if !game.app.world().contains_resource::<Fired>() {
        game.app.init_resource::<Fired>().add_observer(
            |event: On<WeaponFired>, mut fired: ResMut<Fired>| fired.0.push(event.entity),
        );
    }
    game.step();
    std::mem::take(&mut game.app.world_mut().resource_mut::<Fired>().0)
}

fn mount(game: &mut Game, parent: Entity) -> Entity {
    game.spawn((MountedWeapon::new(gun()), ChildOf(parent)))
}

#[test]
fn attacks_name_the_weapon_entity_which_shares_its_bodys_life() {
    let mut game = Game::in_3d();
    let [hero, _] = [game.spawn(turret(0.0)), game.spawn(enemy(2.0))];
    let [whip, wand] = [(); 2].map(|()| mount(&mut game, hero));
    assert_eq!(fired(&mut game), [hero, whip, wand]);

    game.entity(hero).remove::<Weapons>();
    game.entity(whip).insert(Disabled);
    assert_eq!(fired(&mut game), [wand]);
    game.combat().kill(hero);
    game.entity(whip).remove::<Disabled>();
    game.entity(wand).despawn();
    assert_eq!(fired(&mut game), []);
    game.combat().revive(hero);
    assert_eq!(fired(&mut game), [whip]);
    assert_eq!(game.errors(), []);
}

#[test]
fn a_weapon_goes_with_an_ancestor_to_another_body() {
    let mut game = Game::in_3d();
    let [red, blue] = [game.spawn(friend(0.0)), game.spawn(enemy(2.0))];
    let hand = game.spawn(ChildOf(red));
    let sword = mount(&mut game, hand);
    assert_eq!(game.step(), [blue]);
    game.entity(hand).insert(ChildOf(blue));
    assert_eq!(game.step(), [red]);

    game.entity(sword).remove::<ChildOf>();
    assert_eq!([game.step(), game.step()], [[]; 2]);
    assert!(matches!(game.errors()[..], [SyncError::Misplaced { entity, .. }] if entity == sword));
}

#[test]
fn a_weapon_gives_way_when_its_body_takes_its_slot() {
    let mut game = Game::in_3d();
    let [hero, _] = [game.spawn(friend(0.0)), game.spawn(enemy(2.0))];
    let whip = mount(&mut game, hero);
    game.step();
    let slot = game.get::<MountedWeapon>(whip).unwrap().slot().unwrap();
    game.entity(hero).insert(Weapons::default().with(slot, gun()));
    assert_eq!(fired(&mut game), [hero, whip]);
}

#[test]
fn weapons_on_a_plain_child_are_told_what_to_add() {
    let mut game = Game::in_3d();
    let hero = game.spawn(friend(0.0));
    game.spawn((Weapons::new(gun()), ChildOf(hero)));
    game.step();
    let [error] = &game.errors()[..] else { panic!("one error") };
    assert!(error.to_string().contains("use `MountedWeapon`"), "{error}");
}

#[test]
fn a_turret_keeps_its_angle_when_it_gets_a_longer_range() {
    let mut game = Game::in_3d();
    let cannon = gun().with_turn_degrees_per_second(45.0);
    let [tank, target] =
        [game.spawn((friend(0.0), Weapons::new(cannon.clone()))), game.spawn(enemy(5.0))];
    while game.step().is_empty() {}
    game.entity(tank)
        .get_mut::<Weapons>()
        .unwrap()
        .equip(WeaponSlot::PRIMARY, cannon.with_range(20.0));
    assert_eq!(game.step(), [target]);
    assert_eq!(game.combat().targeting().turret_degrees(tank, WeaponSlot::PRIMARY), Some(-90.0));
}

#[test]
fn two_upgrades_between_steps_both_count_and_keep_the_name() {
    let mut game = Game::with_engagement();
    let hero = game.spawn((friend(0.0), Weapons::named("rifle")));
    let mounted = game.spawn((MountedWeapon::named("rifle"), ChildOf(hero)));
    let upgrade = |mut own: Single<&mut Weapons>,
                   mut mounted: Single<&mut MountedWeapon>,
                   view: CombatView| {
        let longer = |weapon: Weapon| weapon.clone().with_range(weapon.range() + 5.0);
        assert!(own.edit(WeaponSlot::PRIMARY, &view, longer) && mounted.edit(&view, longer));
    };
    game.run(upgrade);
    game.run(upgrade);
    game.step();

    let slots = [WeaponSlot::PRIMARY, game.get::<MountedWeapon>(mounted).unwrap().slot().unwrap()];
    let combat = game.combat();
    for slot in slots {
        assert_eq!(combat.targeting().weapon(hero, slot).unwrap().range(), 40.0);
        assert_eq!(combat.targeting().weapon_name(hero, slot), Some("rifle"));
    }
}

#[test]
fn a_turret_points_at_its_target_under_any_mirroring() {
    let turned =
        |axis, scale| Transform::from_rotation(Quat::from_axis_angle(axis, 0.7)).with_scale(scale);
    for is_2d in [true, false] {
        let (up, forward) = if is_2d { (Vec3::Z, Vec3::X) } else { (Vec3::Y, Vec3::NEG_Z) };
        let target = Vec3::new(3.0, 4.0, 4.0).reject_from(up);
        let mirrored = Vec3::new(-1.0, 1.0, 1.0);
        for (hull, own) in [
            (Vec3::ONE, Vec3::ONE),
            (mirrored, Vec3::ONE),
            (mirrored * Vec3::new(2.0, 1.0, 3.0), -Vec3::ONE),
        ] {
            let mut game = Game::new(if is_2d {
                TargetingPlugin::new_2d()
            } else {
                TargetingPlugin::new_3d()
            });
            let cannon = gun().with_turn_degrees_per_second(180.0);
            game.spawn((enemy(0.0).0, Transform::from_translation(target)));
            let tank = game.spawn((friend(0.0).0, turned(up, hull), Weapons::new(cannon.clone())));
            let ring = game.spawn((turned(up, Vec3::ONE), ChildOf(tank)));
            let plain =
                game.spawn((TurretAim::default(), Transform::from_scale(own), ChildOf(ring)));
            let mounted =
                game.spawn((TurretAim::default(), MountedWeapon::new(cannon), ChildOf(tank)));
            (0..8).for_each(|_| _ = game.step());

            for turret in [plain, mounted] {
                let points = game
                    .get::<GlobalTransform>(turret)
                    .unwrap()
                    .affine()
                    .transform_vector3(forward);
                assert!(points.angle_between(target) < 0.01, "{points} for {target}, under {hull}");
            }
        }
    }
}
