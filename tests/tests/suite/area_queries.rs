//! Queries by zone, with no limit, by score and in a box, and moves that skip the bad.

use std::collections::BTreeMap;

use crate::support::*;

fn npc(position: Point) -> EntityState<u64> {
    EntityState::npc(position)
}

#[test]
fn a_shell_splashes_after_its_tank_is_gone() {
    let elsewhere = |x| blue(x).with_zone(Zone(4));
    let mut host =
        populate(builder(), [elsewhere(0.0), elsewhere(21.0), blue(20.0), elsewhere(20.0)]);
    host.despawn(1);
    let splash = Query::radius(Zone(4), at(20.0), 3.0).by_zone();
    assert_eq!(ids(&host.query(&splash.clone().without_source()).unwrap()), [4, 2]);
    assert_eq!(host.query(&splash.without_hidden()), Err(QueryError::NeedsSource));
    assert_eq!(host.query(&Query::hit(Zone(4), Actor(1)).by_zone()), Err(QueryError::NeedsSource));
}

#[test]
fn an_aura_reaches_every_mob_in_one_order_before_and_after_a_restore() {
    let mut dice = Dice::new(1);
    let mobs: Vec<_> = (0..524).map(|_| npc(dice.point(9.0).map(f32::round))).collect();
    let (host, mut twin) = (populate(builder(), mobs), builder().build().unwrap());
    twin.restore(&host.snapshot()).unwrap();
    let aura = Query::radius(1, ORIGIN, 20.0).without_limit();
    let found = host.query(&aura).unwrap();
    assert_eq!((found.len(), found.is_truncated()), (524, false));
    assert!(found.iter().map(|mob| (mob.distance, mob.id)).is_sorted());
    assert_eq!(twin.query(&aura), Ok(found));
    assert_eq!(host.query(&Query::chain(1, ORIGIN, 40.0).without_limit()).unwrap().len(), 524);
    for limit in [0, 257, usize::MAX] {
        assert_eq!(
            host.query(&aura.clone().with_limit(limit)),
            Err(QueryError::InvalidLimit(limit))
        );
    }
}

#[test]
fn a_provider_can_be_asked_with_no_limit() {
    let listing = builder().provider_fn("all", |_, _| ProviderAnswer::success("all", 1..=300_u64));
    let host = populate(listing, [red(0.0); 300]);
    assert_eq!(
        host.query_provider(&Query::provider(1, "all").without_limit(), &()).unwrap().len(),
        300
    );
}

#[test]
fn a_chain_heal_prefers_the_most_hurt() {
    let host = populate(builder(), [red(0.0), red(2.0), red(6.0), red(15.0)]);
    let health = BTreeMap::from([(2, 0.95), (3, 0.1), (4, 0.05)]);
    let chain = Query::chain(1, ORIGIN, 10.0).without_source().with_limit(2);
    let healed = chain.run_scored(host.world(), |_, ally| Some(-health[&ally.id])).unwrap();
    assert_eq!(ids(&healed), [3, 4]);
}

#[test]
fn each_hop_of_a_chain_can_go_by_what_the_last_victim_sees() {
    let mut host = populate(builder(), [red(0.0), blue(5.0), blue(8.0), blue(6.0)]);
    host.hide(3, 1).unwrap();
    host.hide(4, 2).unwrap();
    let (chain, world) =
        (Query::chain(1, ORIGIN, 5.0).without_source().with_limit(2), host.world());
    assert_eq!(ids(&chain.clone().without_hidden().run(world).unwrap()), [2, 4]);
    let by_sight = |from: Option<u64>, next: &Candidate<u64>| {
        (!world.is_hidden(next.id, from.unwrap_or(1))).then_some(0.0)
    };
    assert_eq!(ids(&chain.run_scored(world, by_sight).unwrap()), [2, 3]);
}

#[test]
fn scores_rank_before_the_limit_and_ties_go_to_the_nearer() {
    let host = populate(builder(), (0..300).map(|nth| red(300.0 - nth as f32)));
    let score = |_, ally: &Candidate<u64>| match ally.id {
        1 => Some(f64::INFINITY),
        300 => None,
        299 => Some(-0.0),
        _ => Some(0.0),
    };
    let query = Query::radius(1, ORIGIN, 999.0).with_limit(3);
    let mut found = query.run_scored(host.world(), score).unwrap();
    assert_eq!((ids(&found), found.matches()), (vec![1, 299, 298], 299));

    let broken = |_, ally: &Candidate<u64>| Some(if ally.id < 300 { f64::NAN } else { 0.0 });
    for query in [query, Query::chain(1, ORIGIN, 1.0)] {
        let outcome = query.run_scored_into(host.world(), broken, &mut found);
        assert_eq!((outcome, found.len()), (Err(QueryError::InvalidScore(299)), 0));
    }
}

#[test]
fn a_box_turns_with_its_facing_and_includes_its_edges() {
    let corner = [-1.0, 7.0, 1.0];
    let beside = npc([6.0, -4.5, 0.0]).with_body_radius(2.6);
    let spots = [ORIGIN, corner, [3.3, 4.4, 0.0], [0.0, 1.0, 1.5]];
    let host = populate(builder(), spots.map(npc).into_iter().chain([beside]));
    let query = || Query::oriented_box(1, ORIGIN, [3.0, 4.0, 0.0], [5.0, 5.0, 1.0]);
    assert_eq!(ids(&host.query(&query()).unwrap()), [1, 2]);
    assert_eq!(ids(&host.query(&query().planar()).unwrap()), [1, 4, 2]);
    assert_eq!(ids(&host.query(&query().counting_body_radius()).unwrap()), [1, 5, 2]);

    let upright = Query::oriented_box(1, [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [2.0, 0.5, 0.5]);
    assert_eq!(ids(&host.query(&upright).unwrap()), [4]);
    assert_names(host.query(&upright.planar()), "must have a direction");
    assert_names(
        host.query(&Query::oriented_box(1, ORIGIN, at(1.0), [1.0, -2.0, 1.0])),
        "half extent",
    );
    assert_names(host.query(&Query::oriented_box(1, ORIGIN, at(f32::NAN), [1.0; 3])), "facing");
}

#[test]
fn a_box_stands_on_the_worlds_up_axis() {
    let y_up = builder().world(WorldOptions::default().with_up_axis(Axis::Y));
    let host = populate(y_up, [npc([0.0, 3.0, 0.0]), npc(xz([0.0, 3.0]))]);
    let wide_and_low = Query::oriented_box(1, ORIGIN, xz([1.0, 0.0]), [1.0, 4.0, 1.0]);
    assert_eq!(ids(&host.query(&wide_and_low).unwrap()), [2]);
}

#[test]
fn the_tree_and_the_scan_agree_on_boxes_with_no_limit_and_by_score() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut draw =
            |_| npc(dice.point(20.0).map(f32::round)).with_body_radius(dice.below(3) as f32);
        let crowd: Vec<_> = (0..800).map(&mut draw).collect();
        let hosts = [builder(), builder().index(LinearScan::new())]
            .map(|builder| populate(builder, crowd.clone()));
        for _ in 0..40 {
            let (origin, facing, size) =
                (dice.point(15.0), dice.point(1.0), dice.point(25.0).map(f32::abs));
            let mut query = match dice.below(4) {
                0 => Query::radius(1, origin, size[0]).without_limit(),
                1 => Query::chain(1, origin, 5.0).with_limit(9),
                2 => Query::oriented_box(1, origin, facing, size),
                _ => Query::oriented_box(1, origin, facing, size).without_limit(),
            };
            query = if dice.one_in(3) { query.planar() } else { query };
            query = if dice.one_in(3) { query.counting_body_radius() } else { query };
            let [tree, scan] = hosts.each_ref().map(|host| {
                // Rolled scores differ unless the candidates are asked about in one order.
                let mut rolls = Dice::new(seed);
                let score = |_, _: &Candidate<u64>| rolls.pick(&[None, Some(1.0), Some(2.0)]);
                (host.query(&query).unwrap(), query.run_scored(host.world(), score).unwrap())
            });
            assert_eq!(tree, scan, "{query:?}");
            assert_eq!(query.run_scored(hosts[0].world(), |_, _| Some(0.0)), Ok(tree.0));
        }
    }
}

/// It prunes by the hints that the first release gave an index, and knows nothing of boxes.
#[derive(Default)]
struct PruningIndex {
    scan: LinearScan<u64>,
    placed: BTreeMap<u64, (Point, f32)>,
    /// A fault, for the conformance check to catch.
    misses_boxes: bool,
}

impl SpatialIndex<u64> for PruningIndex {
    fn insert(&mut self, id: u64, placement: Placement) {
        self.placed.insert(id, (placement.position(), placement.body_radius()));
        self.scan.insert(id, placement);
    }

    fn remove(&mut self, id: u64) -> bool {
        self.placed.remove(&id).is_some() && self.scan.remove(id)
    }

    fn contains(&self, id: u64) -> bool {
        self.placed.contains_key(&id)
    }

    fn set_position(&mut self, id: u64, position: Point) -> Result<(), IndexError<u64>> {
        self.scan.set_position(id, position)?;
        self.placed.entry(id).and_modify(|(old, _)| *old = position);
        Ok(())
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<u64>) {
        let region = search.region;
        self.scan.search(search, &mut |found: Found<u64>| {
            let (position, body) = self.placed[&found.id];
            let in_sphere =
                |(centre, radius)| region.metric().distance(centre, position, body) <= radius;
            if region.as_sphere().is_none_or(in_sphere)
                && (body > 0.0 || region.may_touch(position, position))
                && !(self.misses_boxes && region.as_box().is_some())
            {
                visitor.visit(found);
            }
        });
    }
}

#[test]
fn the_conformance_check_covers_boxes_and_an_older_index_passes_it() {
    let ids: Vec<u64> = (0..100).collect();
    let check = |misses_boxes, seed| {
        check_conformance(&mut PruningIndex { misses_boxes, ..Default::default() }, &ids, seed)
    };
    (0..12).for_each(|seed| assert_eq!(check(false, seed), Ok(())));
    assert_names(check(true, 0), "Box");
}

#[test]
fn queries_are_planar_only_in_a_planar_world_that_asks() {
    for (planar, planar_queries) in [(false, false), (true, false), (false, true), (true, true)] {
        let options =
            WorldOptions::default().with_planar(planar).with_planar_queries(planar_queries);
        let builder = builder().world(options).provider_fn("flat", |_, call| {
            ProviderAnswer::success("flat", [call.planar.then_some(2)])
        });
        let host = populate(builder, [npc(xy([0.0, 0.0])), npc([3.0, 0.0, 50.0])]);
        let query = Query::radius(1, ORIGIN, 5.0).without_source();
        let provided = host.query_provider(&Query::provider(1, "flat"), &());
        for found in [host.query(&query), query.run(&host.world_with(&())), provided] {
            let distances: Vec<_> = found.unwrap().iter().map(|flier| flier.distance).collect();
            assert_eq!(distances, Vec::from_iter((planar && planar_queries).then_some(3.0)));
        }
    }
}

#[test]
fn one_bad_move_does_not_freeze_the_crowd() {
    let moves = [(1, at(10.0)), (2, at(f32::INFINITY)), (9, at(10.0)), (3, at(11.0))];
    let bad = [
        IndexError::Geometry(2, GeometryError::Coordinate(f32::INFINITY)),
        IndexError::UnknownEntity(9),
    ];
    for builder in [builder(), builder().index(LinearScan::new())] {
        let mut host = populate(builder, [red(0.0); 3]);
        assert_eq!(host.set_valid_positions(moves), bad.map(WorldError::from));
        assert_eq!(ids(&host.query(&Query::radius(1, at(10.0), 2.0)).unwrap()), [1, 3]);
        assert_eq!(host.set_valid_positions([(2, at(4.0))]), []);
        assert_eq!(host.entity(2).unwrap().position, at(4.0));
    }
    let mut index = RstarIndex::new();
    (1..=3).for_each(|id| index.insert(id, red(0.0).placement().unwrap()));
    assert_eq!(index.set_valid_positions(&moves), bad);
    let far = Search::new(
        Zone(0),
        Region::sphere(at(12.0), 1.0, Metric::default()).unwrap(),
        Filter::default(),
    );
    assert_eq!(index.nearest(&far).map(|found| found.id), Some(3));
}
