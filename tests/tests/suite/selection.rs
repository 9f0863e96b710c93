//! The server's rules for the selected target.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use SelectError::*;

use crate::support::*;

fn options() -> TargetSelectionOptions {
    TargetSelectionOptions::default()
}

fn server(
    options: TargetSelectionOptions,
    entities: impl IntoIterator<Item = EntityState<u64>>,
) -> Host<u64> {
    let builder = builder().target_selection(options).hostility(TeamHostility);
    populate(builder.policy_fn(|_, pair| pair.target_state.kind != Kind::Loot), entities)
}

fn changes(host: &mut Host<u64>) -> Vec<(Option<u64>, SelectionReason<u64>)> {
    let change = |event| match event {
        HostEvent::Selection(SelectionEvent::SelectionChanged { new, reason, .. }) => {
            Some((new, reason))
        }
        _ => None,
    };
    events(host).into_iter().filter_map(change).collect()
}

fn tab(host: &mut Host<u64>, direction: Direction) -> u64 {
    host.selection_mut(&()).cycle(1, direction, Among::Hostile).unwrap()
}

#[test]
fn an_event_is_raised_on_every_change_and_only_then() {
    let mut host = server(options(), [red(0.0), red(100.0)]);
    let mut session = host.selection_mut(&());
    assert_eq!([2, 2, 1].map(|target| session.select(1, target)), [Ok(true), Ok(false), Ok(true)]);
    assert_eq!((session.target_of(1), session.count()), (Some(1), 1));
    assert_eq!([session.clear(1), session.clear(1)], [true, false]);
    let selected = SelectionReason::Selected;
    assert_eq!(
        changes(&mut host),
        [(Some(2), selected), (Some(1), selected), (None, SelectionReason::Cleared)]
    );
}

#[test]
fn a_refusal_names_its_rule_and_keeps_the_old_selection() {
    let loot = EntityState::new(Kind::Loot, ORIGIN);
    let entities = [
        red(0.0),
        red(30.0),
        red(30.1),
        red(100.1),
        red(1.0).with_zone(Zone(1)),
        red(1.0),
        red(1.0),
        loot,
    ];
    let mut host = server(options().with_max_range(30.0).with_allow_self_target(false), entities);
    host.kill(6);
    assert_eq!([host.hide(7, 1), host.hide(7, 1)], [Ok(true), Ok(false)]);
    assert_eq!(host.hide(1, 1), Err(WorldError::HiddenFromItself(1)));
    let mut session = host.selection_mut(&());
    session.select(1, 2).unwrap();
    let refusals = [
        Oneself(1),
        OutOfRange(3),
        NotVisible(4),
        OtherZone(5),
        TargetDead(6),
        NotVisible(7),
        Denied(8),
        UnknownTarget(9),
    ];
    assert_eq!([1, 3, 4, 5, 6, 7, 8, 9].map(|target| session.select(1, target)), refusals.map(Err));
    assert_eq!(
        [6, 9].map(|actor| session.select(actor, 2)),
        [Err(ActorDead(6)), Err(UnknownActor(9))]
    );
    assert_eq!(session.target_of(1), Some(2));
}

#[test]
fn an_actor_sees_itself_whatever_the_interest_and_may_select_corpses_by_option() {
    let builder = builder().target_selection(options().with_allow_corpses(true));
    let mut host =
        populate(builder.interest_fn(|_, pair| pair.target == 2), [red(0.0), red(500.0), red(1.0)]);
    host.kill(2);
    assert_eq!(
        [1, 2, 3].map(|it| host.selection_mut(&()).select(1, it)),
        [Ok(true), Ok(true), Err(NotVisible(3))]
    );
}

#[test]
fn a_target_that_left_is_unusable_at_once_and_cleared_by_the_sweep() {
    let mut host = server(options(), [red(0.0), red(1.0)]);
    host.selection_mut(&()).select(1, 2).unwrap();
    assert_eq!(host.valid_target_of(1, &()), Some(2));
    host.set_position(2, at(101.0)).unwrap();
    assert_eq!((host.valid_target_of(1, &()), host.selection().last_target_of(1)), (None, Some(2)));
    host.tick(TICK, &mut ());
    assert_eq!(changes(&mut host)[1], (None, SelectionReason::Invalid(NotVisible(2))));
}

#[test]
fn the_sweep_is_fair_and_keeps_to_its_budget() {
    let world: BTreeMap<u64, _> = (0..10_000).map(|id| (id, red(0.0))).collect();
    let asked = RefCell::new(Vec::new());
    let policy = |_: &(), pair: &Pair<u64>| {
        asked.borrow_mut().push(pair.source);
        true
    };
    let mut selections = Selections::new(options().with_enabled(true)).unwrap();
    let mut session =
        selections.session(&world, SelectionSeams::<_>::new().with_policy(&policy), &());
    (0..10_000).for_each(|actor| _ = session.select(actor, 0));
    asked.take();
    let mut checked = BTreeSet::new();
    for _ in 0..10_000_usize.div_ceil(256) {
        session.tick();
        assert_eq!(asked.borrow().len(), 256);
        checked.extend(asked.take());
    }
    assert_eq!(checked.len(), 10_000);
}

#[test]
fn cycling_visits_each_target_once_even_while_they_move() {
    for direction in [Direction::Forward, Direction::Backward] {
        let mut dice = Dice::new(2);
        let mut host =
            server(options(), [red(0.0), red(1.0), blue(4.0), blue(2.0), blue(8.0), blue(6.0)]);
        let mut visited = [(); 8].map(|()| {
            let next = tab(&mut host, direction);
            host.set_positions((3..=6).map(|id| (id, dice.point(50.0)))).unwrap();
            next
        });
        if direction == Direction::Backward {
            visited.reverse();
        }
        assert_eq!(visited, [4, 3, 6, 5, 4, 3, 6, 5]);
    }
}

#[test]
fn cycling_starts_from_the_selection_skips_leavers_and_adds_newcomers_last() {
    let mut host = server(options(), [red(0.0), blue(2.0), blue(3.0), blue(4.0), blue(5.0)]);
    host.selection_mut(&()).select(1, 3).unwrap();
    assert_eq!(tab(&mut host, Direction::Forward), 4);
    host.despawn(5);
    host.spawn(5, blue(1.0)).unwrap();
    assert_eq!([(); 3].map(|()| tab(&mut host, Direction::Forward)), [2, 5, 3]);
    assert_eq!(tab(&mut host, Direction::Backward), 5);
    let mut session = host.selection_mut(&());
    assert_eq!(session.cycle(1, Direction::Forward, Among::Friendly), Err(NoTarget));
    assert_eq!(session.cycle(2, Direction::Forward, Among::Friendly), Ok(3));
    assert_eq!(session.cycle(5, Direction::Forward, Among::Anyone), Ok(1));
}

#[test]
fn assisting_takes_anothers_target_under_the_same_rules() {
    let mut host =
        server(options().with_max_range(20.0), [red(0.0), red(15.0), blue(5.0), blue(30.0)]);
    assert_eq!(host.selection_mut(&()).assist(1, 2), Err(NoTarget));
    for (target, expected) in [(4, Err(OutOfRange(4))), (3, Ok(3))] {
        host.selection_mut(&()).select(2, target).unwrap();
        assert_eq!(host.selection_mut(&()).assist(1, 2), expected);
    }
    host.hide(3, 1).unwrap();
    assert_eq!(host.selection_mut(&()).assist(1, 2), Err(NoTarget));
    host.hide(2, 1).unwrap();
    assert_eq!(host.selection_mut(&()).assist(1, 2), Err(NotVisible(2)));
}

#[test]
fn tab_takes_those_ahead_first_and_nobody_beyond_its_range() {
    let plain = TargetSelectionOptions::default;
    for (options, expected) in [
        (plain(), [2, 3, 4]),
        (plain().with_cycle_cone_degrees(90.0), [3, 4, 2]),
        (plain().with_cycle_cone_degrees(90.0).with_cycle_range(10.0), [3, 2, 3]),
    ] {
        let builder = builder().target_selection(options);
        let mut host = populate(builder, [player(0.0), npc(-5.0), npc(8.0), npc(30.0)]);
        let mut session = host.selection_mut(&());
        let tab = |()| session.cycle(1, Direction::Forward, Among::Hostile).unwrap();
        assert_eq!([(); 3].map(tab), expected);
        assert!(session.select(1, 4).is_ok(), "a click still reaches it");
    }
    assert_names(
        builder().target_selection(plain().with_cycle_range(-1.0)).build(),
        "`cycle_range`",
    );
    let wide = plain().with_cycle_cone_degrees(361.0);
    assert_names(builder().target_selection(wide).build(), "`cycle_cone_degrees`");
}
