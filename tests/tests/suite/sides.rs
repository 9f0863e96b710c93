//! Changes of side, alliances, and the hints that let a search skip friends.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::support::*;

fn join(host: &mut Host<u64>, id: u64, team: u32) {
    host.update(id, |state| state.team = Some(Team(team))).unwrap();
}

#[test]
fn a_charmed_mob_that_is_released_forgets_its_quarrel_with_its_ally() {
    let (ally, charmed, player) = (1, 2, 3);
    let mut host = populate(
        driven(Default::default()).hostility(TeamHostility),
        [red(0.0), red(1.0), blue(2.0)],
    );
    join(&mut host, charmed, 1);
    host.report_damage(charmed, ally, 500.0).unwrap();
    host.report_damage(player, ally, 10.0).unwrap();
    for team in [0, 1] {
        join(&mut host, charmed, team);
        assert_eq!(host.threat().target(ally), Some(player));
        host.tick(TICK, &mut ());
    }
}

#[test]
fn a_tamed_beast_bites_neither_its_owner_nor_the_owners_friends() {
    let mut host = turret(driven(Default::default()), [player(1.0), player(2.0)]);
    host.report_damage(2, 1, 50.0).unwrap();
    host.report_damage(3, 1, 20.0).unwrap();
    host.update(1, |state| state.owner = Some(2)).unwrap();
    assert_eq!(sources(&host, 1), [3], "the owner goes at once");
    assert_eq!((next_hits(&mut host), sources(&host, 1)), (vec![], vec![]));
}

#[test]
fn a_mind_controlled_tank_that_is_made_unavailable_keeps_its_threat() {
    let mut host = populate(
        driven(Default::default()).hostility(TeamHostility),
        [red(0.0), blue(1.0), blue(2.0)],
    );
    host.report_damage(2, 1, 900.0).unwrap();
    host.report_damage(3, 1, 100.0).unwrap();
    host.threat_mut().make_unavailable(1, 2, UNTIL_RELEASED).unwrap();
    join(&mut host, 2, 0);
    host.tick(TICK, &mut ());
    assert_eq!(host.threat().target(1), Some(3));
    join(&mut host, 2, 1);
    host.threat_mut().release(1, 2, ThreatEffect::Unavailable);
    assert_eq!((host.threat().target(1), host.threat().threat(1, 2)), (Some(2), 900.0));
}

#[test]
fn an_alliance_ends_a_fight_is_saved_and_can_be_broken() {
    let build = || driven(Default::default()).hostility(Alliances::default());
    let mut host = turret(build(), [blue(1.0), npc(2.0).with_team(Team(4000))]);
    host.report_damage(2, 1, 50.0).unwrap();
    assert_eq!(host.set_relation(Team(1), Team(0), Relation::Friendly), Ok(true));
    let mut twin = build().build().unwrap();
    twin.restore(&host.snapshot()).unwrap();
    assert_names(
        driven(Default::default()).build().unwrap().restore(&host.snapshot()),
        "hostility",
    );
    for host in [&mut host, &mut twin] {
        assert_eq!((next_hits(host), sources(host, 1)), (vec![3], vec![]));
        host.set_relation(Team(0), Team(4000), Relation::Neutral).unwrap();
        assert_eq!(next_hits(host), NOBODY);
        host.set_relation(Team(0), Team(1), Relation::Hostile).unwrap();
        assert_eq!(next_hits(host), [2]);
    }
}

#[test]
fn a_bad_alliance_is_refused_and_changes_nothing() {
    let mut host = battle(Default::default()).build().unwrap();
    assert_names(
        host.set_relation(Team(3), Team(3), Relation::Hostile),
        "Team(3) is always friendly to itself",
    );
    assert_eq!(host.alliances(), Some(&Alliances::default()));
    assert_names(
        builder().build().unwrap().set_relation(Team(0), Team(1), Relation::Friendly),
        "no alliances",
    );
}

#[test]
fn a_games_own_diplomacy_drops_threat_with_one_call() {
    let mut host = Host::<u64, Plain<Relation>>::builder()
        .threat(Default::default())
        .hostility_fn(|&relation, _| relation)
        .build()
        .unwrap();
    (1..=2).for_each(|id| host.spawn(id, npc(0.0)).unwrap());
    host.report_damage(2, 1, 50.0).unwrap();
    host.tick(TICK, &mut Relation::Hostile);
    host.tick(TICK, &mut Relation::Friendly);
    assert_eq!(sources(&host, 1), [2]);
    host.report_diplomacy();
    host.tick(TICK, &mut Relation::Friendly);
    assert_eq!(sources(&host, 1), NOBODY);
}

#[test]
fn a_hint_keeps_a_search_from_visiting_friends() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&asked);
    let builder = builder()
        .targeting(Default::default())
        .hostility_fn(move |_, pair| {
            counter.fetch_add(1, Ordering::Relaxed);
            if pair.target_state.team == Some(Team(1)) {
                Relation::Hostile
            } else {
                Relation::Friendly
            }
        })
        .may_be_hostile_fn(|_, _, side| side.team == Some(Team(1)));
    let mut host =
        turret(builder, [blue(9.0)].into_iter().chain([npc(1.0).with_team(Team(2)); 500]));
    assert_eq!((next_hits(&mut host), asked.load(Ordering::Relaxed)), (vec![2], 1));
}

#[test]
fn the_stock_hostilities_hint_by_themselves() {
    /// An index that counts whom it shows.
    struct Counting(RstarIndex<u64>, Arc<AtomicUsize>);
    struct Counted<'a>(&'a mut dyn SearchVisitor<u64>, &'a AtomicUsize);
    impl SearchVisitor<u64> for Counted<'_> {
        fn visit(&mut self, found: Found<u64>) -> f32 {
            self.1.fetch_add(1, Ordering::Relaxed);
            self.0.visit(found)
        }
        fn wants_side(&self, side: Side) -> bool {
            self.0.wants_side(side)
        }
    }
    impl SpatialIndex<u64> for Counting {
        fn insert(&mut self, id: u64, placement: Placement) {
            self.0.insert(id, placement);
        }
        fn remove(&mut self, id: u64) -> bool {
            self.0.remove(id)
        }
        fn contains(&self, id: u64) -> bool {
            self.0.contains(id)
        }
        fn set_position(&mut self, id: u64, to: Point) -> Result<(), IndexError<u64>> {
            self.0.set_position(id, to)
        }
        fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<u64>) {
            self.0.search(search, &mut Counted(visitor, &self.1));
        }
    }
    let mut alliances = Alliances::new(Relation::Neutral);
    alliances.set(Team(0), Team(1), Relation::Hostile).unwrap();
    for builder in [builder(), builder().hostility(alliances)] {
        let shown = Arc::new(AtomicUsize::new(0));
        let builder = builder
            .targeting(Default::default())
            .index(Counting(RstarIndex::new(), Arc::clone(&shown)));
        let crowd = (0..500).map(|nth| player(1.0).with_team(Team(2 + nth % 5)));
        let mut host =
            populate(builder, [player(0.0).with_team(Team(0)), blue(9.0)].into_iter().chain(crowd));
        host.targeting_mut().attach(1).unwrap();
        assert_eq!((next_hits(&mut host), shown.load(Ordering::Relaxed)), (vec![2], 1));
    }
}

#[test]
fn tab_goes_by_grudges_as_weapons_do() {
    let mut host = populate(
        driven(Default::default()).target_selection(Default::default()),
        [player(0.0), player(1.0)],
    );
    let tab =
        |host: &mut Host<u64>| host.selection_mut(&()).cycle(1, Direction::Forward, Among::Hostile);
    assert_eq!(tab(&mut host), Err(SelectError::NoTarget));
    host.threat_mut().add(1, 2, 10.0).unwrap();
    assert_eq!(tab(&mut host), Ok(2));
}

#[test]
fn a_target_that_the_games_orders_call_unavailable_is_ruled_out_whatever_names_it() {
    struct Sanctuary;
    impl TargetOrders<u64> for Sanctuary {
        fn offer(&self, _: &(), _: u64, visitor: &mut dyn OrderVisitor<u64>) {
            let _: ControlFlow<()> = visitor.visit(2, Rule::Order);
        }
        fn standing(&self, _: &(), pair: &Pair<u64>) -> Standing {
            if pair.target == 2 { Standing::Unavailable } else { Standing::Normal }
        }
    }
    let selection = TargetSelectionOptions::default().with_drive_auto_attack(true);
    let mut host = turret(
        driven(Default::default()).target_selection(selection).orders(Sanctuary),
        [blue(1.0), blue(2.0)],
    );
    host.threat_mut().taunt(1, 2, UNTIL_RELEASED).unwrap();
    host.selection_mut(&()).select(1, 2).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
}
