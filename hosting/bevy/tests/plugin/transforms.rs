//! Places and facings.

use std::{
    f32::consts::FRAC_PI_2,
    sync::{Arc, Mutex},
};

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Quat, Vec3};
use bevy_transform::prelude::*;
use targeting_bevy::{
    bevy_0_20::prelude::*,
    targeting_hosting::{
        IndexError, LinearScan, Placement, Point, Search, SearchVisitor, SpatialIndex,
    },
};

use crate::game::{Game, enemy, friend, gun, turret};

#[test]
fn nobody_stands_at_the_origin_before_transforms_propagate() {
    #[derive(Component)]
    struct Ambusher;

    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    game.spawn(enemy(50.0));
    let spawn = |mut commands: Commands| {
        commands.spawn((enemy(100.0), Weapons::new(gun()), Ambusher));
        commands.spawn(Transform::from_xyz(200.0, 0.0, 0.0)).with_child((
            enemy(1.0),
            Weapons::new(gun()),
            Ambusher,
        ));
    };
    game.app.add_systems(FixedUpdate, spawn.before(TargetingSystems::Sync));
    assert_eq!(game.step(), []);

    let world = game.app.world_mut();
    let ambushers: Vec<Entity> =
        world.query_filtered::<Entity, With<Ambusher>>().iter(world).collect();
    let mut places: Vec<f32> =
        ambushers.into_iter().map(|entity| game.position(entity).unwrap()[0]).collect();
    places.sort_by(f32::total_cmp);
    assert_eq!(places, [100.0, 201.0]);
}

#[test]
fn a_move_counts_in_the_step_that_makes_it() {
    let mut game = Game::in_3d();
    game.spawn(turret(0.0));
    let walker = game.spawn(enemy(18.0));
    let walk = move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(walker).unwrap().translation.x -= 4.0;
    };
    game.app.add_systems(FixedUpdate, walk.before(TargetingSystems::Sync));
    assert_eq!([game.step(), game.step()], [vec![], vec![walker]]);
}

#[test]
fn a_child_is_where_bevy_puts_it() {
    let mut game = Game::in_3d();
    let ship = Transform::from_xyz(10.0, 1.0, -3.0)
        .with_rotation(Quat::from_rotation_y(0.7))
        .with_scale(Vec3::new(2.0, 1.0, 3.0));
    let ship = game.spawn(ship);
    let deck = Transform::from_xyz(0.0, 2.0, 1.0).with_rotation(Quat::from_rotation_x(0.3));
    let deck = game.spawn((deck, ChildOf(ship)));
    let sailor = game.spawn((friend(1.5), ChildOf(deck)));

    for heading in [0.7, 2.0] {
        game.entity(ship).get_mut::<Transform>().unwrap().rotation = Quat::from_rotation_y(heading);
        game.step();
        let global = *game.entity(sailor).get::<GlobalTransform>().unwrap();
        let state = game.combat().entity(sailor).unwrap();
        assert!(Vec3::from(state.position).abs_diff_eq(global.translation(), 1e-4));
        assert!(Vec3::from(state.facing).normalize().abs_diff_eq(*global.forward(), 1e-4));
    }
}

#[test]
fn a_child_follows_every_change_of_ancestry() {
    let mut game = Game::in_3d();
    let [ship, raft] = [100.0, 20.0].map(|x| game.spawn(Transform::from_xyz(x, 0.0, 0.0)));
    let sailor = game.spawn(friend(1.0));
    let expect = |game: &mut Game, x| {
        game.step();
        assert_eq!(game.position(sailor), Some([x, 0.0, 0.0]));
    };
    expect(&mut game, 1.0);
    game.entity(sailor).insert(ChildOf(raft));
    expect(&mut game, 21.0);
    game.entity(raft).insert(ChildOf(ship));
    expect(&mut game, 121.0);
    game.move_to(ship, 200.0);
    expect(&mut game, 221.0);
    game.entity(raft).remove::<ChildOf>();
    expect(&mut game, 21.0);
    game.entity(sailor).remove::<ChildOf>();
    expect(&mut game, 1.0);
}

#[test]
fn in_3d_a_cone_points_along_negative_z_and_turns() {
    let mut game = Game::in_3d();
    let tower = game.spawn((friend(0.0), Weapons::new(gun().with_cone_degrees(30.0))));
    let left = game.spawn(enemy(-2.0));
    let ahead = game.spawn(enemy(0.0));
    game.entity(ahead).insert(Transform::from_xyz(0.0, 0.0, -5.0));
    assert_eq!(game.step(), [ahead]);
    game.entity(tower).get_mut::<Transform>().unwrap().rotate_y(FRAC_PI_2);
    assert_eq!(game.step(), [left]);
}

#[test]
fn in_3d_a_mount_turns_about_y() {
    let mut game = Game::in_3d();
    game.spawn((friend(0.0), Weapons::new(gun().with_cone_degrees(30.0).with_mount_degrees(90.0))));
    let [left, _right] = [-5.0, 2.0].map(|x| game.spawn(enemy(x)));
    assert_eq!(game.step(), [left]);
}

#[test]
fn in_2d_z_is_ignored_and_a_mirrored_sprite_looks_back() {
    let mut game = Game::new(TargetingPlugin::new_2d());
    let tower = game.spawn((friend(0.0), Weapons::new(gun().with_cone_degrees(30.0))));
    let [behind, ahead] = [-2.0, 5.0].map(|x| game.spawn(enemy(x)));
    game.entity(ahead).insert(Transform::from_xyz(5.0, 0.0, 900.0));
    assert_eq!(game.step(), [ahead]);
    game.entity(tower).get_mut::<Transform>().unwrap().scale.x = -1.0;
    assert_eq!(game.step(), [behind]);
}

#[test]
fn the_game_says_which_way_is_forward() {
    let mut game = Game::new(TargetingPlugin::new_2d().with_forward(Dir3::Y));
    game.spawn((friend(0.0), Weapons::new(gun().with_cone_degrees(30.0))));
    let [_beside, above] = [2.0, 0.0].map(|x| game.spawn(enemy(x)));
    game.entity(above).insert(Transform::from_xyz(0.0, 5.0, 0.0));
    assert_eq!(game.step(), [above]);
}

/// Notes the size of each bulk move, and refuses any place beyond x = 1000.
struct FencedIndex {
    scan: LinearScan<Entity>,
    batches: Arc<Mutex<Vec<usize>>>,
}

impl FencedIndex {
    fn check(id: Entity, position: Point) -> Result<(), IndexError<Entity>> {
        if position[0] > 1000.0 { Err(IndexError::UnknownEntity(id)) } else { Ok(()) }
    }
}

impl SpatialIndex<Entity> for FencedIndex {
    fn insert(&mut self, id: Entity, placement: Placement) {
        self.scan.insert(id, placement);
    }

    fn remove(&mut self, id: Entity) -> bool {
        self.scan.remove(id)
    }

    fn contains(&self, id: Entity) -> bool {
        self.scan.contains(id)
    }

    fn set_position(&mut self, id: Entity, position: Point) -> Result<(), IndexError<Entity>> {
        Self::check(id, position)?;
        self.scan.set_position(id, position)
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Entity>) {
        self.scan.search(search, visitor);
    }

    fn set_positions(&mut self, moves: &[(Entity, Point)]) -> Result<(), IndexError<Entity>> {
        self.batches.lock().unwrap().push(moves.len());
        moves.iter().try_for_each(|&(id, position)| Self::check(id, position))?;
        self.scan.set_positions(moves)
    }
}

fn fenced_game(batches: &Arc<Mutex<Vec<usize>>>) -> Game {
    let index = FencedIndex { scan: LinearScan::new(), batches: Arc::clone(batches) };
    Game::new(TargetingPlugin::new_3d().with_host::<()>(|host| host.index(index)).unwrap())
}

#[test]
fn only_those_that_move_are_sent_and_in_one_call() {
    let batches = Arc::default();
    let mut game = fenced_game(&batches);
    let crowd = [0.0; 50].map(|x| game.spawn(friend(x)));
    for parent in [crowd[0], crowd[49]] {
        game.spawn((friend(1.0), ChildOf(parent)));
    }
    game.step();
    batches.lock().unwrap().clear();

    game.step();
    crowd[..3].iter().for_each(|&entity| game.move_to(entity, 7.0));
    game.step();
    game.step();
    assert_eq!(*batches.lock().unwrap(), [4]);
}

#[test]
fn a_move_that_the_games_index_refuses_stops_no_other() {
    let mut game = fenced_game(&Arc::default());
    let [stray, walker] = [0.0; 2].map(|x| game.spawn(friend(x)));
    game.step();
    game.move_to(stray, 2000.0);
    game.move_to(walker, 5.0);
    game.step();
    assert_eq!(game.position(walker), Some([5.0, 0.0, 0.0]));
    assert!(matches!(game.errors()[..], [SyncError::Combatant { entity, .. }] if entity == stray));
}
