//! Saving a battle, and loading it in another app.

use std::collections::BTreeSet;

use bevy_ecs::{entity::EntityHashMap, entity_disabling::Disabled, prelude::*};
use bevy_transform::prelude::*;
use targeting_bevy::{bevy_0_20::prelude::*, targeting_hosting::Status};

use crate::game::*;

/// Two lines with many equal distances, and every component.
fn battle() -> Game {
    let mut game = Game::with_engagement();
    // Entities of later generations sort apart from the rest.
    for _ in 0..300 {
        let entity = game.spawn(());
        game.entity(entity).despawn();
    }
    let cannon = gun().with_cooldown(STEP * 3).with_turn_degrees_per_second(40.0);
    let enemies = [-4.0, 4.0, -7.0, 7.0].map(|x| {
        game.spawn((
            enemy(x),
            Watcher::named("sentry"),
            Weapons::named("rifle"),
            CombatState::default(),
        ))
    });
    let tank = game.spawn((
        friend(0.0),
        CurrentTargets::default(),
        CurrentApproach::default(),
        OrderedOn::new(enemies[3]),
    ));
    let ring = game.spawn((Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(tank)));
    game.spawn((MountedWeapon::new(cannon), TurretAim::default(), ChildOf(ring)));
    game.spawn((MountedWeapon::named("rifle"), ChildOf(tank)));
    game.spawn((turret(0.0), CombatStance(Stance::ReturnFire), CombatStatus(Status::ROOTED)));
    game.spawn((friend(0.0).0.with_owner(tank), Weapons::new(gun().with_cooldown(STEP * 2))));
    game.step();
    game.run(|mut weapons: Query<&mut MountedWeapon>, view: CombatView| {
        weapons
            .iter_mut()
            .for_each(|mut weapon| _ = weapon.edit(&view, |weapon| weapon.with_range(12.3)));
    });
    (0..4).for_each(|_| _ = game.step());
    game
}

fn save(game: &mut Game) -> SavedBattle {
    SavedBattle::new(game.app.world_mut()).unwrap()
}

#[test]
fn a_loaded_battle_goes_on_alike() {
    let by_json = |battle: &SavedBattle| {
        serde_json::from_str(&serde_json::to_string(battle).unwrap()).unwrap()
    };
    let by_postcard = |battle: &SavedBattle| {
        postcard::from_bytes(&postcard::to_allocvec(battle).unwrap()).unwrap()
    };
    for through_a_file in [by_json as fn(&SavedBattle) -> SavedBattle, by_postcard] {
        let (mut old, mut new) = (battle(), Game::with_engagement());
        let entities = through_a_file(&save(&mut old)).spawn(new.app.world_mut()).unwrap();
        let mut attacks = 0;
        for _ in 0..20 {
            let mut expected = old.step_for_attacks();
            for attack in &mut expected {
                (attack.attacker, attack.target) =
                    (entities[&attack.attacker], entities[&attack.target]);
            }
            assert_eq!(new.step_for_attacks(), expected);
            attacks += expected.len();
        }
        assert!(attacks > 50, "{attacks}");
        let mut expected = save(&mut old);
        bevy_ecs::entity::MapEntities::map_entities(&mut expected, &mut entities.clone());
        assert_eq!(save(&mut new), expected);
        assert_eq!(new.errors(), []);
    }
}

#[test]
fn a_load_keeps_what_was_pending_and_leaves_out_what_was_out() {
    let mut old = Game::in_3d();
    let weapon = || MountedWeapon::new(gun());
    old.spawn(enemy(2.0));
    let [revived, evicted] = [(); 2].map(|()| old.spawn(turret(0.0)));
    let corpse = old.spawn((turret(0.0), CombatStance(Stance::HoldFire)));
    let [pooled, hero] = [(); 2].map(|()| old.spawn((friend(0.0), children![weapon(), weapon()])));
    old.step();
    old.entity(pooled).insert(Disabled);
    old.combat().despawn(evicted);
    assert!(
        old.combat().kill(corpse) && old.combat().kill(revived) && old.combat().revive(revived)
    );
    old.entity(corpse).remove::<CombatStance>();
    let recruit = old.spawn(turret(0.0));

    let mut new = Game::in_3d();
    let entities = save(&mut old).spawn(new.app.world_mut()).unwrap();
    let children =
        Vec::from_iter(old.get::<Children>(hero).unwrap().iter().map(|child| entities[&child]));
    assert_eq!(**new.get::<Children>(entities[&hero]).unwrap(), children);
    new.entity(entities[&hero]).despawn_children();
    new.combat().revive(entities[&corpse]);
    let attackers =
        BTreeSet::from_iter(new.step_for_attacks().iter().map(|attack| attack.attacker));
    assert_eq!(attackers, [revived, corpse, recruit].map(|old| entities[&old]).into());
}

#[test]
fn the_first_version_still_opens() {
    let battle: SavedBattle = serde_json::from_str(include_str!("battle-v1.json")).unwrap();
    let mut game = Game::with_engagement();
    assert_eq!(battle.spawn(game.app.world_mut()).unwrap().len(), 10);
    assert!(game.step().len() > 3 && game.errors().is_empty());
}

#[test]
fn a_detached_unit_that_is_loaded_with_its_components_stays_detached() {
    let mut old = Game::in_3d();
    let [tower, target] = [old.spawn(turret(0.0)), old.spawn(enemy(2.0))];
    old.step();
    old.combat().targeting_mut().detach(tower);

    let mut new = Game::in_3d();
    let entities =
        EntityHashMap::from([(tower, new.spawn(turret(0.0))), (target, new.spawn(enemy(2.0)))]);
    new.combat().restore(&old.combat().snapshot().map_ids(|id| entities[&id])).unwrap();
    assert_eq!(new.step(), []);
}

#[test]
fn a_load_that_the_host_refuses_changes_nothing() {
    let mut game = Game::in_3d();
    let [_, target] = [game.spawn(turret(0.0)), game.spawn(enemy(2.0))];
    game.step();
    let transforms = |game: &mut Game| game.run(|all: Query<&Transform>| all.count());
    assert!(save(&mut battle()).spawn(game.app.world_mut()).is_err());
    assert_eq!((transforms(&mut game), game.step()), (2, vec![target]));
}

#[test]
fn those_who_were_there_before_a_load_fight_on() {
    let mut game = Game::with_engagement();
    let [_, target] = [game.spawn(turret(500.0)), game.spawn(enemy(502.0))];
    game.step();
    save(&mut battle()).spawn(game.app.world_mut()).unwrap();
    assert!(game.step().contains(&target));
}

#[cfg(feature = "reflect")]
#[test]
fn a_component_is_stored_and_mapped_through_reflection() {
    use bevy_ecs::relationship::RelationshipHookMode;
    use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
    use serde::de::DeserializeSeed;

    let mut game = Game::in_3d();
    let [old_owner, new_owner, pet] = [(); 3].map(|()| game.spawn(()));
    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let text = serde_json::to_string(&ReflectSerializer::new(
        &Combatant::npc().with_owner(old_owner),
        &registry,
    ))
    .unwrap();
    let value = ReflectDeserializer::new(&registry)
        .deserialize(&mut serde_json::Deserializer::from_str(&text))
        .unwrap();

    let component = registry
        .get_with_type_path("targeting_bevy::bevy_0_20::Combatant")
        .unwrap()
        .data::<ReflectComponent>()
        .unwrap();
    component.apply_or_insert_mapped(
        &mut game.entity(pet),
        &*value,
        &registry,
        &mut (old_owner, new_owner),
        RelationshipHookMode::Run,
    );
    assert_eq!(game.get::<Combatant>(pet).unwrap().owner, Some(new_owner));
}
