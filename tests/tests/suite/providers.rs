//! Candidates from the game's own systems, which are never trusted.

use std::collections::BTreeMap;

use selection_core::AbilitySeams;

use crate::support::*;

fn with_provider(provider: impl TargetProvider<u64> + Send + Sync + 'static) -> Host<u64> {
    let entities = [red(0.0), red(5.0), red(1.0), red(2.0).with_zone(Zone(1)), red(3.0), blue(4.0)];
    populate(builder().provider("party", provider), entities)
}

fn answering(answer: ProviderAnswer<u64>) -> Host<u64> {
    with_provider(move |_: &(), _: &ProviderCall<'_, u64>| answer.clone())
}

#[test]
fn an_answer_is_cleaned_and_keeps_its_order() {
    let list =
        [Some(2), None, Some(99), Some(99), Some(1), Some(2), Some(4), Some(5), Some(3), Some(6)];
    let mut host = answering(ProviderAnswer::success("party-v1", list));
    host.kill(5);
    let query = Query::provider(1, "party").without_source().with_limit(2);
    let found = host.query_provider(&query, &()).unwrap();
    assert_eq!((ids(&found), found.matches(), found.is_truncated()), (vec![2, 3], 3, true));
    assert_eq!((found.as_slice()[0].location, found.as_slice()[0].distance), (Some(at(5.0)), 5.0));
    let Diagnostics { provider, stale, duplicates, .. } = found.diagnostics().unwrap();
    assert_eq!((&**provider, *stale, *duplicates), ("party-v1", 5, 1));

    let allies = query.with_teams(Teams::Only(Team(0))).with_life(Life::Any);
    assert_eq!(ids(&host.query_provider_filtered(&allies, &(), |id| id != 2).unwrap()), [5, 3]);
}

#[test]
fn a_provider_sees_the_whole_request() {
    let mut host = with_provider(|_: &(), call: &ProviderCall<'_, u64>| {
        assert_eq!((call.source, call.source_actor, call.origin), (1, Some(Actor(8)), at(7.0)));
        assert_eq!((call.radius, call.trace), (Some(3.0), Some((ORIGIN, at(1.0), 2.0))));
        assert_eq!((call.planar, call.exclude_source, call.limit), (true, true, 9));
        assert!(call.world.entity(2).is_some());
        ProviderAnswer::success("party", [call.parameters["slot"] as u64])
    });
    host.bind_actor(1, Actor(8)).unwrap();
    let query = Query::provider(1, "party").with_origin(at(7.0)).with_radius(3.0).with_trace(
        ORIGIN,
        at(1.0),
        2.0,
    );
    let query = query.planar().without_source().with_limit(9).with_parameter("slot", 2.0);
    assert_eq!(host.query_provider(&query, &()).unwrap().as_slice()[0].distance, 2.0);
}

#[test]
fn each_provider_fault_has_its_own_error() {
    struct Elsewhere;
    impl TargetProvider<u64> for Elsewhere {
        fn provide(&self, _: &(), _: &ProviderCall<'_, u64>) -> ProviderAnswer<u64> {
            unreachable!("it is bound to another world")
        }
        fn world_id(&self) -> Option<WorldId> {
            Some(WorldId(4))
        }
    }
    let (party, fine) =
        (|| Query::provider(1, "party"), || answering(ProviderAnswer::success("party", [2])));
    for (host, query, error) in [
        (fine(), Query::provider(1, "guild"), QueryError::UnknownProvider("guild".into())),
        (fine(), Query::provider(1, THREAT_PROVIDER), QueryError::UnknownProvider("threat".into())),
        (fine(), Query::provider(99, "party"), QueryError::UnknownSource(99)),
        (fine(), party().with_limit(0), QueryError::InvalidLimit(0)),
        (fine(), party().with_radius(-1.0), GeometryError::Radius(-1.0).into()),
        (fine(), party().with_origin(at(2e9)), GeometryError::Coordinate(2e9).into()),
        (fine(), party().with_parameter("", 1.0), QueryError::InvalidParameter(String::new(), 1.0)),
        (with_provider(Elsewhere), party(), QueryError::OtherWorld(WorldId(4))),
        (
            answering(ProviderAnswer::success(" ", [2])),
            party(),
            QueryError::UnnamedAnswer("party".into()),
        ),
        (
            answering(ProviderAnswer::failure("p", "no party")),
            party(),
            QueryError::ProviderFailed("p".into(), "no party".into()),
        ),
    ] {
        assert_eq!(host.query_provider(&query, &()), Err(error));
    }
}

#[test]
fn a_bound_provider_serves_only_the_world_with_its_id() {
    struct Bound(WorldId);
    impl TargetProvider<u64> for Bound {
        fn provide(&self, _: &(), _: &ProviderCall<'_, u64>) -> ProviderAnswer<u64> {
            ProviderAnswer::success("party", [2])
        }
        fn world_id(&self) -> Option<WorldId> {
            Some(self.0)
        }
    }
    let (here, elsewhere) = (WorldId(4), WorldId::default());
    for (id, expected) in [(here, Ok(vec![2])), (elsewhere, Err(QueryError::OtherWorld(elsewhere)))]
    {
        let world = builder().world(WorldOptions::default().with_id(here));
        let host = populate(world.provider("party", Bound(id)), [red(0.0), red(1.0)]);
        let found = host.query_provider(&Query::provider(1, "party"), &());
        assert_eq!(found.map(|found| ids(&found)), expected);
    }
}

#[test]
fn a_plain_world_knows_no_actors() {
    let world = BTreeMap::from([(1_u64, red(0.0))]);
    assert_eq!(world.actor_of(1), None);
    assert_eq!((world.entity_of(Actor(1)), world.actor_location(Actor(1))), (None, None));
}

#[test]
fn an_unplaced_entity_takes_its_actors_location_or_has_none() {
    struct Lobby(BTreeMap<u64, EntityState<u64>>);
    impl World<u64> for Lobby {
        fn entity(&self, id: u64) -> Option<EntityState<u64>> {
            self.0.entity(id)
        }
        fn for_each(&self, visitor: &mut dyn EntityVisitor<u64>) {
            World::for_each(&self.0, visitor);
        }
        fn is_unplaced(&self, id: u64) -> bool {
            id < 4
        }
        fn actor_of(&self, id: u64) -> Option<Actor> {
            (id == 2).then_some(Actor(2))
        }
        fn actor_location(&self, _: Actor) -> Option<Point> {
            Some(at(6.0))
        }
    }
    let provider = |_: &(), _: &ProviderCall<'_, u64>| ProviderAnswer::success("party", [2, 3, 4]);
    let lobby = Lobby(BTreeMap::from([(1, red(0.0))]));
    let with_sides = AbilitySeams::<u64, (), Lobby>::new().world_with(&lobby, &());
    for world in [&lobby as &dyn World<u64>, &with_sides] {
        let found =
            Query::provider(1, "party").run_with::<()>(world, &provider, &(), |_| true).unwrap();
        let places: Vec<_> = found.iter().map(|it| (it.location, it.distance)).collect();
        assert_eq!(places, [(Some(at(6.0)), 6.0), (None, f32::INFINITY)]);
    }
}

#[test]
fn the_threat_provider_lists_the_table_from_the_top() {
    let mut host =
        populate(builder().threat(Default::default()), [0.0, 1.0, 9.0, 2.0, 3.0].map(red));
    (2..=5).for_each(|source| _ = host.report_damage(source, 1, source as f64));
    host.threat_mut().make_unavailable(1, 4, UNTIL_RELEASED).unwrap();
    let query = || Query::provider(1, THREAT_PROVIDER);
    let ask = |query| host.query_provider(&query, &()).map(|found| ids(&found));
    assert_eq!(ask(query()), Ok(vec![5, 3, 2]));
    assert_eq!(ask(query().with_parameter("skip", 1.0)), Ok(vec![3, 2]));
    assert_eq!(ask(query().with_radius(3.0)), Ok(vec![5, 2]));
    assert_names(ask(query().with_parameter("skip", 0.5)), "0.5");
    assert_names(ask(query().with_parameter("skip", -1.0)), "-1");
    assert_names(ask(query().with_parameter("skpi", 1.0)), "`skpi`");
}
