//! The tree against the scan.

use crate::support::*;

fn placement(position: Point) -> Placement {
    EntityState::<u64>::npc(position).placement().unwrap()
}

fn around(origin: Point, radius: f32) -> Search {
    Search::new(
        Zone(0),
        Region::sphere(origin, radius, Metric::default()).unwrap(),
        Filter::default(),
    )
}

#[test]
fn the_tree_conforms_to_the_scan() {
    let ids: Vec<u64> = (0..1500).collect();
    for seed in 0..32 {
        check_conformance(&mut RstarIndex::new(), &ids, seed).unwrap();
    }
}

#[test]
fn a_despawned_entity_is_gone_at_once() {
    let mut host = populate(builder(), [red(0.0)]);
    host.spawn(4, red(1.0)).unwrap();
    host.spawn(5, red(2.0)).unwrap();
    host.despawn(4);
    let found = host.query(&Query::radius(1, ORIGIN, 10.0).with_limit(1).without_source()).unwrap();
    assert_eq!((ids(&found), found.matches(), found.is_truncated()), (vec![5], 1, false));
}

#[test]
fn many_entities_on_one_spot_are_inserted_found_and_removed() {
    let spot = |id: u64| if id < 33 { [5.0, id as f32, 0.0] } else { [1.0, 1.0, 0.0] };
    let mut index = RstarIndex::new();
    (0..2033).for_each(|id| index.insert(id, placement(spot(id))));
    let mut found = Shortlist::new(3);
    index.search(&around(ORIGIN, 100.0), &mut found);
    assert_eq!((found.matches(), index.len()), (2033, 2033));
    assert_eq!(found.sorted().iter().map(|it| it.id).collect::<Vec<_>>(), [33, 34, 35]);
    for id in 0..2033 {
        assert_eq!(index.nearest(&around(spot(id), 0.0)).map(|it| it.id), Some(id));
        assert!(!index.is_empty() && index.remove(id));
    }
    assert!(index.is_empty());
}

#[test]
fn a_bulk_move_is_all_or_nothing_in_any_order() {
    let indexes: [&mut dyn SpatialIndex<u64>; 2] = [&mut RstarIndex::new(), &mut LinearScan::new()];
    for index in indexes {
        (0..3).for_each(|id| index.insert(id, placement(ORIGIN)));
        index.set_positions(&[(0, at(1.0)), (1, at(2.0)), (2, at(3.0))]).unwrap();
        index.remove(0);
        assert_eq!(
            index.set_positions(&[(1, at(9.0)), (0, at(9.0))]),
            Err(IndexError::UnknownEntity(0))
        );
        assert_names(index.set_positions(&[(1, at(9.0)), (2, at(2e9))]), "2000000000");
        assert_eq!(index.nearest(&around(at(9.0), 1.0)), None);
        index.set_positions(&[(2, at(50.0)), (1, at(20.0)), (2, at(9.0))]).unwrap();
        assert_eq!(index.nearest(&around(at(9.0), 0.0)).map(|it| it.id), Some(2));
    }
}

#[test]
fn a_few_movers_who_drop_out_and_return_each_get_their_own_move() {
    let (mut dice, mut index) = (Dice::new(1), RstarIndex::new());
    (0..300_u64).for_each(|id| index.insert(id, placement(ORIGIN)));
    for round in 1..100 {
        let movers = (0..60_u64).filter(|_| dice.below(8) > 0);
        let moves: Vec<_> = movers.map(|id| (id, [id as f32, round as f32, 0.0])).collect();
        index.set_positions(&moves).unwrap();
        for (id, position) in moves {
            assert_eq!(index.nearest(&around(position, 0.0)).map(|found| found.id), Some(id));
        }
    }
}

#[test]
fn a_drifting_crowd_stays_equal_to_the_scan() {
    let mut dice = Dice::new(3);
    let mut crowd: Vec<_> = (0..3000_u64).map(|id| (id, dice.point(100.0))).collect();
    let steps: Vec<_> = crowd.iter().map(|_| dice.point(1.5)).collect();
    let (mut tree, mut scan) = (RstarIndex::new(), LinearScan::new());
    for &(id, position) in &crowd {
        tree.insert(id, placement(position));
        scan.insert(id, placement(position));
    }
    for tick in 0..120 {
        // It spreads out, and then gathers on one spot.
        let pull = if tick < 60 { 1.0 } else { 0.9 };
        for ((_, position), step) in crowd.iter_mut().zip(&steps) {
            *position = [0, 1, 2].map(|axis| position[axis] * pull + step[axis]);
        }
        tree.set_positions(&crowd).unwrap();
        scan.set_positions(&crowd).unwrap();
        tree.tidy();
        for _ in 0..5 {
            let search = around(dice.pick(&crowd).1.map(|it| it + 1.0), 25.0);
            let [ours, theirs] = [&tree as &dyn SpatialIndex<u64>, &scan].map(|index| {
                let mut found = Shortlist::new(8);
                index.search(&search, &mut found);
                (index.nearest(&search), found.matches(), found.sorted().to_vec())
            });
            assert_eq!(ours, theirs, "tick {tick}");
        }
    }
}

#[test]
fn a_body_larger_than_the_world_is_found_once() {
    let giant = red(5.0).with_body_radius(f32::MAX);
    let host = populate(builder(), [red(0.0), giant]);
    let found = host.query(&Query::radius(1, at(-1e9), 1.0).counting_body_radius()).unwrap();
    assert_eq!(ids(&found), [2]);
}
