//! The components that the plugin keeps true, and the events that are observed.

use bevy_ecs::prelude::*;
use targeting_bevy::bevy_0_20::{TargetAcquired, TargetLost, prelude::*};

use crate::game::*;

fn outputs() -> impl Bundle {
    (CurrentTargets::default(), CurrentApproach::default(), CombatState::default())
}

#[test]
fn outputs_agree_with_the_host_and_change_only_when_it_does() {
    // The larger crowd has its approaches listed, and the smaller has each asked for.
    for bystanders in [0, 300] {
        let mut game = Game::with_engagement();
        (0..bystanders).for_each(|nth| _ = game.spawn((friend(1000.0 + nth as f32), outputs())));
        let guard = game.spawn((
            friend(0.0),
            Watcher::named("sentry"),
            Weapons::new(gun().with_range(3.0)),
            outputs(),
        ));
        let thief = game.spawn((enemy(50.0), outputs()));
        let read = |game: &mut Game| {
            let entity = game.entity(guard);
            let values = (
                entity.get::<CurrentTargets>().unwrap().clone(),
                *entity.get::<CurrentApproach>().unwrap(),
                *entity.get::<CombatState>().unwrap(),
            );
            let changed = (
                entity.get_ref::<CurrentTargets>().unwrap().last_changed(),
                entity.get_ref::<CurrentApproach>().unwrap().last_changed(),
                entity.get_ref::<CombatState>().unwrap().last_changed(),
            );
            (values, changed)
        };
        game.step();
        let peace = game.combat().snapshot();
        let mut seen = Vec::new();
        for step in 0..30 {
            match step {
                2 => game.move_to(thief, 6.0),
                8 => game.move_to(thief, 2.0),
                14 => game.combat().restore(&peace).unwrap(),
                18 => game.move_to(thief, 2.5),
                24 => _ = game.combat().kill(guard),
                _ => {}
            }
            let (old, old_ticks) = read(&mut game);
            game.step();
            let (new, ticks) = read(&mut game);
            let is_changed =
                (ticks.0 != old_ticks.0, ticks.1 != old_ticks.1, ticks.2 != old_ticks.2);
            assert_eq!(is_changed, (new.0 != old.0, new.1 != old.1, new.2 != old.2), "step {step}");

            let (combat, (targets, approach, state)) = (game.combat(), new);
            assert_eq!(
                targets.first().as_slice(),
                combat.targeting().targets(guard, WeaponSlot::PRIMARY),
                "step {step}"
            );
            assert_eq!(approach.0, combat.approach(guard, &()));
            assert_eq!(
                (state.is_alive, state.watcher),
                (combat.is_alive(guard), combat.engagement().state_of(guard))
            );
            assert_eq!(state.is_in_combat, combat.engagement().is_in_combat(guard));
            seen.push((targets.first().is_some(), approach.0.is_some(), state.is_alive));
        }
        seen.dedup();
        assert_eq!(
            seen[..4],
            [(false, false, true), (false, true, true), (true, true, true), (false, false, true)]
        );
        assert_eq!(seen.last(), Some(&(false, false, false)));
    }
}

#[test]
fn a_weapon_entity_has_its_own_targets_even_if_they_are_asked_for_late() {
    let mut game = Game::in_3d();
    let [hero, near, far] =
        [game.spawn(turret(0.0)), game.spawn(enemy(2.0)), game.spawn(enemy(8.0))];
    let bow = game.spawn((MountedWeapon::new(gun().with_min_range(5.0)), ChildOf(hero)));
    game.step();
    for entity in [hero, bow] {
        game.entity(entity).insert(CurrentTargets::default());
    }
    game.step();
    let targets = |game: &Game, entity| {
        Vec::from_iter(game.get::<CurrentTargets>(entity).unwrap().iter().map(|(_, target)| target))
    };
    assert_eq!([targets(&game, hero), targets(&game, bow)], [vec![near, far], vec![far]]);
    game.entity(far).despawn();
    game.step();
    assert_eq!([targets(&game, hero), targets(&game, bow)], [vec![near], vec![]]);
}

#[test]
fn a_death_that_an_observer_causes_is_observed_in_the_same_step() {
    #[derive(Resource, Default)]
    struct Log(Vec<&'static str>);

    let mut game = Game::in_3d();
    game.app.init_resource::<Log>();
    let [tower, victim] = [game.spawn(turret(0.0)), game.spawn(enemy(2.0))];
    game.entity(tower)
        .observe(|_: On<TargetAcquired>, mut log: ResMut<Log>| log.0.push("acquired"))
        .observe(|fired: On<WeaponFired>, mut combat: CombatMut| {
            _ = combat.host().kill(fired.attack.target)
        })
        .observe(|_: On<TargetLost>, mut log: ResMut<Log>| log.0.push("lost"));
    game.entity(victim).observe(|_: On<CombatantDied>, mut log: ResMut<Log>| log.0.push("died"));
    game.step();
    assert_eq!(game.app.world().resource::<Log>().0, ["acquired", "died", "lost"]);
    assert_eq!(game.app.world().resource::<CombatReport>().0.attacks, 1);
}
