//! Orders, stances and status as components.

use bevy_ecs::prelude::*;
use targeting_bevy::{
    bevy_0_20::{OrderedAttackers, prelude::*},
    targeting_hosting::Status,
};

use crate::game::*;

#[test]
fn an_order_to_a_unit_of_the_same_frame_holds_until_its_target_dies() {
    let mut game = Game::in_3d();
    let [near, far] = [2.0, 8.0].map(|x| game.spawn(enemy(x)));
    let tank = game.spawn((turret(0.0), OrderedOn::new(far)));
    assert_eq!([game.step(), game.step()], [[far]; 2]);
    assert_eq!(Vec::from_iter(game.get::<OrderedAttackers>(far).unwrap().iter()), [tank]);

    game.combat().kill(far);
    assert_eq!(game.step(), [near]);
    assert_eq!((game.errors(), game.get::<OrderedOn>(tank)), (vec![], None));
}

#[test]
fn removing_or_replacing_the_component_does_so_to_the_order() {
    let mut game = Game::in_3d();
    let [near, far, wall] =
        [game.spawn(enemy(2.0)), game.spawn(enemy(8.0)), game.spawn(friend(5.0))];
    let tank = game.spawn((turret(0.0), OrderedOn::new(far)));
    game.step();
    game.entity(tank).insert(OrderedOn::forced(wall));
    assert_eq!(game.step(), [wall]);
    game.entity(tank).remove::<OrderedOn>();
    assert_eq!(game.combat().targeting().order_of(tank), None);
    assert_eq!(game.step(), [near]);
}

#[test]
fn an_order_that_is_replaced_and_removed_between_steps_is_cancelled() {
    let mut game = Game::in_3d();
    let [near, first, second] = [2.0, 7.0, 8.0].map(|x| game.spawn(enemy(x)));
    let tank = game.spawn((turret(0.0), OrderedOn::new(first)));
    game.step();
    game.entity(tank).insert(OrderedOn::new(second)).remove::<OrderedOn>();
    assert_eq!(game.step(), [near]);
}

#[test]
fn a_change_of_side_ends_an_order_whatever_else_changes() {
    let mut game = Game::in_3d();
    let target = game.spawn(enemy(2.0));
    let tank = game.spawn((turret(0.0), OrderedOn::new(target)));
    game.step();
    game.entity(tank)
        .insert((Combatant::npc().with_team(Team(2)), Weapons::new(gun().with_range(12.0))));
    game.step();
    assert_eq!(game.get::<OrderedOn>(tank), None);
}

#[test]
fn the_end_of_an_old_order_leaves_a_new_one() {
    let mut game = Game::in_3d();
    let [_near, first, second] = [2.0, 7.0, 8.0].map(|x| game.spawn(enemy(x)));
    let tank = game.spawn((turret(0.0), OrderedOn::new(first)));
    game.step();
    game.entity(first).despawn();
    game.entity(tank).insert(OrderedOn::new(second));
    assert_eq!([game.step(), game.step()], [[second]; 2]);
}

#[test]
fn an_observer_can_give_the_next_order_as_one_ends() {
    let mut game = Game::in_3d();
    let [_near, first, second] = [2.0, 7.0, 8.0].map(|x| game.spawn(enemy(x)));
    let tank = game.spawn((turret(0.0), OrderedOn::new(first)));
    game.entity(tank).observe(move |ended: On<Remove<OrderedOn>>, mut commands: Commands| {
        commands.entity(ended.entity).insert(OrderedOn::new(second));
    });
    game.step();
    game.combat().kill(first);
    assert_eq!(game.step(), [second]);
}

#[test]
fn an_order_that_cannot_be_obeyed_is_reported_and_removed() {
    let mut game = Game::in_3d();
    let [scenery, gone, there] = [game.spawn(()), game.spawn(enemy(2.0)), game.spawn(enemy(3.0))];
    game.step();
    game.combat().despawn(gone);
    let armed = Weapons::new(gun());
    for (weapons, target) in [(armed.clone(), scenery), (armed, gone), (Weapons::default(), there)]
    {
        let tank = game.spawn((friend(0.0), weapons, OrderedOn::new(target)));
        game.step();
        assert!(matches!(game.errors()[..], [SyncError::Order { entity, .. }] if entity == tank));
        assert_eq!(game.get::<OrderedOn>(tank), None);
    }
}

#[test]
fn neither_a_status_nor_a_lost_parent_overwrites_what_was_set_on_the_host() {
    let mut game = Game::in_3d();
    let cart = game.spawn(());
    let rider = game.spawn((friend(0.0), ChildOf(cart)));
    game.step();
    game.combat().update(rider, |state| state.zone = Zone(7)).unwrap();
    game.entity(rider).insert(CombatStatus(Status::ROOTED)).remove::<ChildOf>();
    game.step();
    let state = game.combat().entity(rider).unwrap();
    assert_eq!((state.zone, state.status), (Zone(7), Status::ROOTED));
}

#[test]
fn a_stance_and_a_status_hold_from_the_first_step_until_they_are_removed() {
    let mut game = Game::in_3d();
    let target = game.spawn(enemy(2.0));
    let calm = game.spawn((turret(0.0), CombatStance(Stance::HoldFire)));
    let stunned = game.spawn((turret(1.0), CombatStatus(Status::STUNNED)));
    assert_eq!(game.step(), []);

    game.entity(stunned).remove::<CombatStatus>();
    assert_eq!(game.step(), [target]);
    game.combat().kill(calm);
    game.entity(calm).remove::<CombatStance>();
    game.combat().revive(calm);
    assert_eq!(game.step(), [target; 2]);
}
