//! Listing ability targets by shape.

use std::collections::BTreeMap;

use crate::support::*;

fn world(points: &[[f32; 2]]) -> Host<u64> {
    let others = points.iter().map(|&[x, y]| EntityState::npc([x, y, 0.0]));
    populate(builder(), [red(0.0)].into_iter().chain(others))
}

fn found(host: &Host<u64>, query: Query<u64>) -> Vec<u64> {
    ids(&host.query(&query.without_source()).unwrap())
}

#[test]
fn equal_distances_are_ordered_by_id_in_every_insertion_order() {
    for order in [[8, 3, 5], [8, 5, 3], [3, 8, 5], [3, 5, 8], [5, 3, 8], [5, 8, 3]] {
        let mut host = world(&[]);
        for (id, position) in order.into_iter().zip([at(4.0), at(-4.0), [0.0, 4.0, 0.0]]) {
            host.spawn(id, EntityState::npc(position)).unwrap();
        }
        let found =
            host.query(&Query::radius(1, ORIGIN, 4.0).with_limit(2).without_source()).unwrap();
        assert_eq!((ids(&found), found.matches(), found.is_truncated()), (vec![3, 5], 3, true));
    }
}

#[test]
fn a_candidate_has_its_actor_location_and_distances() {
    let mut host = world(&[[3.0, 4.0]]);
    host.bind_actor(2, Actor(7)).unwrap();
    let found = host.query(&Query::trace(1, ORIGIN, at(9.0), 4.0).without_source()).unwrap();
    let Candidate { id, actor, location, distance, miss_distance, .. } = found.as_slice()[0];
    assert_eq!((id, actor, location), (2, Some(Actor(7)), Some([3.0, 4.0, 0.0])));
    assert_eq!((distance, miss_distance, found.diagnostics()), (3.0, 4.0, None));
}

#[test]
fn each_bad_query_has_its_own_error() {
    let host = world(&[]);
    let radius = |source, radius| Query::radius(source, ORIGIN, radius);
    for (query, error) in [
        (radius(1, 5.0).with_limit(0), QueryError::InvalidLimit(0)),
        (radius(1, 5.0).with_limit(257), QueryError::InvalidLimit(257)),
        (radius(9, 5.0), QueryError::UnknownSource(9)),
        (radius(1, -5.0), GeometryError::Radius(-5.0).into()),
        (Query::ring(1, ORIGIN, 6.0, 5.0), GeometryError::InnerRadius(6.0).into()),
        (Query::cone(1, ORIGIN, 5.0, at(1.0), 361.0), GeometryError::Angle(361.0).into()),
        (Query::trace(1, ORIGIN, at(-2e9), 1.0), GeometryError::Coordinate(-2e9).into()),
        (Query::radius(Actor(3), ORIGIN, 5.0).by_actor(), QueryError::UnresolvedActor(Actor(3))),
    ] {
        assert_eq!(host.query(&query), Err(error));
    }
    for (origin, count) in [(at(1e9), 0), (ORIGIN, 1)] {
        let found = host.query(&Query::radius(1, origin, 0.0).with_limit(256)).unwrap();
        assert_eq!((found.len(), found.is_empty()), (count, count == 0));
    }
}

#[test]
fn a_trace_is_a_capsule_sorted_by_progress_then_miss_then_id() {
    let host = world(&[
        [5.0, 1.0],
        [5.0, -0.5],
        [5.0, -1.0],
        [2.0, 1.0],
        [11.0, 0.0],
        [-1.0, 0.0],
        [11.0, 1.0],
        [5.0, 1.1],
    ]);
    assert_eq!(found(&host, Query::trace(1, ORIGIN, at(10.0), 1.0)), [7, 5, 3, 2, 4, 6]);
    assert_eq!(found(&host, Query::trace(1, at(5.0), at(5.0), 1.0)), [3, 2, 4]);
}

#[test]
fn a_ring_includes_both_edges() {
    let host = world(&[[1.9, 0.0], [2.0, 0.0], [0.0, 4.0], [4.1, 0.0]]);
    assert_eq!(found(&host, Query::ring(1, ORIGIN, 2.0, 4.0)), [3, 4]);
    assert_eq!(found(&host, Query::cone(1, ORIGIN, 4.0, [0.0, 1.0, 0.0], 90.0)), [4]);
}

#[test]
fn a_chain_hops_to_the_nearest_that_is_not_yet_hit() {
    let host = world(&[[2.0, 0.0], [-3.0, 0.0], [6.0, 0.0], [6.0, 4.0], [20.0, 0.0]]);
    assert_eq!(found(&host, Query::chain(1, ORIGIN, 5.0)), [2, 4, 5]);
    let cut = host.query(&Query::chain(1, ORIGIN, 5.0).without_source().with_limit(2)).unwrap();
    assert_eq!((ids(&cut), cut.is_truncated()), (vec![2, 4], true));
}

#[test]
fn a_hit_resolves_to_a_live_entity_or_is_an_error() {
    let mut host = world(&[[3.0, 4.0], [1.0, 0.0], [1.0, 0.0]]);
    for (id, actor) in [(1, 10), (2, 19), (2, 20), (3, 30), (4, 40)] {
        host.bind_actor(id, Actor(actor)).unwrap();
    }
    host.kill(3);
    host.update(4, |state| state.zone = Zone(1)).unwrap();
    let hit = host.query(&Query::hit(Actor(10), Actor(20)).by_actor()).unwrap().as_slice()[0];
    assert_eq!((hit.id, hit.actor, hit.distance), (2, Some(Actor(20)), 5.0));
    for actor in [30, 40, 50].map(Actor) {
        assert_eq!(host.query(&Query::hit(1, actor)), Err(QueryError::UnresolvedActor(actor)));
    }
    assert_eq!(found(&host, Query::hit(1, Actor(30)).with_life(Life::Dead)), [3]);
    assert_eq!(found(&host, Query::hit(1, Actor(10))), NOBODY);
}

#[test]
fn filters_apply_before_truncation_and_counting() {
    let enemies = [blue(8.0), blue(9.0).with_layers(Layers(1) | Layers(2))];
    let mut host = populate(builder(), (0..40).map(|_| red(0.0)).chain(enemies));
    host.hide(41, 1).unwrap();
    let all = Query::radius(1, ORIGIN, 10.0);
    let rivals = all.clone().with_teams(Teams::RivalsOf(Team(0)));
    let counted = |found: Candidates<u64>| (ids(&found), found.matches());
    assert_eq!(counted(host.query(&all).unwrap()), ((1..=32).collect(), 42));
    assert_eq!(counted(host.query(&rivals).unwrap()), (vec![41, 42], 2));
    assert_eq!(found(&host, rivals.without_hidden()), [42]);
    assert_eq!(found(&host, all.clone().with_layer_mask(Layers(2))), [42]);
    assert_eq!(found(&host, all.clone().with_teams(Teams::Only(Team(1)))), [41, 42]);
    assert_eq!(
        counted(all.run_filtered(host.world(), |id| id > 39).unwrap()),
        (vec![40, 41, 42], 3)
    );
}

#[test]
fn every_shape_is_the_same_on_the_tree_as_on_the_scan() {
    let (mut truncated, mut buffer) = (0, Candidates::new());
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let point = |dice: &mut Dice| {
            dice.point(30.0).map(|it| if seed % 2 == 0 { it.round() } else { it })
        };
        let (mut host, mut scan) = (world(&[]), BTreeMap::from([(1, red(0.0))]));
        for _ in 0..1500 {
            let id = 2 + dice.below(1200);
            host.despawn(id);
            let state = EntityState::npc(point(&mut dice))
                .with_team(Team(dice.below(2) as u32))
                .with_body_radius(dice.pick(&[0.0, 0.0, 3.0]));
            host.spawn(id, state).unwrap();
            scan.insert(id, state);
            if !dice.one_in(4) {
                continue;
            }
            let (from, to, size) =
                (point(&mut dice), point(&mut dice), dice.between(0.0, 25.0).round());
            let mut query = match dice.below(5) {
                0 => Query::radius(1, from, size),
                1 => Query::ring(1, from, size / 2.0, size),
                2 => Query::cone(1, from, size, to, dice.pick(&[45.0, 90.0, 180.0, 300.0])),
                3 => Query::trace(1, from, to, size / 4.0),
                _ => Query::chain(1, from, size),
            };
            query = query
                .with_limit(dice.pick(&[1, 5, 32]))
                .with_teams(dice.pick(&[Teams::Any, Teams::RivalsOf(Team(0))]));
            for option in [Query::planar, Query::counting_body_radius, Query::without_source] {
                query = if dice.one_in(3) { option(query) } else { query };
            }
            query.run_into(host.world(), |_| true, &mut buffer).unwrap();
            assert_eq!(buffer, query.run(&scan).unwrap(), "seed {seed}: {query:?}");
            truncated += usize::from(buffer.is_truncated());
        }
    }
    assert!(truncated > 500, "only {truncated} were truncated");
}

#[test]
fn a_shortlist_keeps_what_a_full_sort_would() {
    let mut dice = Dice::new(5);
    for (count, limit) in
        [(5000, 32), (130, 32), (33, 32), (32, 32), (7, 32), (300, 1), (900, 256), (9, 0)]
    {
        let mut all: Vec<_> = (0..count)
            .map(|id| Found::new(id ^ 0x55, dice.below(40) as f32, dice.below(2) as f32))
            .collect();
        let mut shortlist = Shortlist::new(limit);
        all.iter().for_each(|&found| _ = shortlist.visit(found));
        all.sort_by_key(|it| (it.distance as u32, it.miss_distance as u32, it.id));
        assert_eq!((shortlist.matches(), shortlist.sorted()), (count, &all[..limit.min(count)]));
    }
}
