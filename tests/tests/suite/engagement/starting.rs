//! Noticing, calls for help, and what they cost.

use super::*;

#[test]
fn helpers_do_not_call_in_turn() {
    let mut host = populate(
        mobs(options().with_help_radius(10.0)),
        [npc(0.0), npc(8.0), npc(16.0), player(-20.0)],
    );
    host.report_damage(4, 1, 5.0).unwrap();
    pass(&mut host, 2.0);
    assert_eq!(changes(&mut host), [(1, Fighting, Provoked(4)), (2, Fighting, Called(1))]);
    assert_eq!((host.threat().target(2), host.threat().threat(2, 4)), (Some(4), 0.0));
}

#[test]
fn a_call_waits_for_its_delay_and_dies_with_the_caller() {
    for ending in ["none", "death", "return"] {
        let options = options().with_help_radius(10.0).with_help_delay(secs(1.0));
        let mut host = populate(mobs(options), [npc(0.0), npc(8.0), player(-20.0)]);
        host.report_damage(3, 1, 5.0).unwrap();
        pass(&mut host, 0.95);
        assert_eq!(states(&host, [2]), [Idle]);
        match ending {
            "death" => assert!(host.kill(1)),
            "return" => assert!(host.engagement_mut().send_home(1)),
            _ => {}
        }
        pass(&mut host, 0.05);
        assert_eq!(states(&host, [2]), [if ending == "none" { Fighting } else { Idle }]);
    }
}

#[test]
fn a_call_needs_a_line_of_sight_and_a_team_or_the_seam() {
    let builder = mobs(options().with_help_radius(10.0))
        .hostility(TeamHostility)
        .line_of_sight_fn(|_, pair| pair.target != 2)
        .answers_call_fn(|_, pair| pair.source == 4 && pair.target == 1);
    let stranger = |x| npc(x).with_team(Team(2));
    let mut host = populate(
        builder,
        [
            red(0.0),
            red(1.0),
            stranger(2.0),
            stranger(3.0),
            red(4.0),
            player(30.0).with_team(Team(1)),
        ],
    );
    host.report_damage(6, 1, 5.0).unwrap();
    pass(&mut host, 0.05);
    assert_eq!(states(&host, [2, 3, 4, 5]), [Idle, Idle, Fighting, Fighting]);
}

#[test]
fn the_nearest_enemy_that_passes_every_test_is_noticed() {
    let builder = mobs(options().with_notice_radius(20.0).with_notice_cone_degrees(180.0))
        .visibility_fn(|_, pair| pair.target != 3)
        .line_of_sight_fn(|_, pair| pair.target != 4)
        .notice_radius_fn(|_, pair, radius| match pair.target {
            5 => 2.0,
            _ => radius * 9.0,
        });
    let others =
        [player(-1.0), player(2.0), player(3.0), player(4.0), npc(0.5), player(25.0), player(21.0)];
    let mut host = populate(builder, [npc(0.0)].into_iter().chain(others));
    host.engagement_mut().unwatch(6);
    pass(&mut host, 1.0);
    assert_eq!(changes(&mut host), []);
    host.set_positions([(7, at(19.0)), (8, at(18.0))]).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(changes(&mut host), [(1, Fighting, Noticed(8))]);
}

#[test]
fn a_notice_is_never_later_than_the_check_interval() {
    for dt in [0.01, 0.1, 0.24] {
        for start in 0..30 {
            let mut host =
                populate(mobs(options().with_notice_radius(5.0)), [npc(0.0), player(50.0)]);
            (0..start).for_each(|_| _ = host.tick(secs(dt), &mut ()));
            host.set_position(2, at(1.0)).unwrap();
            (0..(0.25 / dt) as u32).for_each(|_| _ = host.tick(secs(dt), &mut ()));
            assert_eq!(states(&host, [1]), [Fighting], "{dt} {start}");
        }
    }
}

#[test]
fn npcs_notice_each_other_after_a_move_or_a_declaration_of_war() {
    let builder = || mobs(options().with_notice_radius(5.0)).hostility(TeamHostility);
    for bulk in [false, true] {
        let mut host = populate(builder(), [red(0.0), blue(50.0)]);
        host.engagement_mut().unwatch(2);
        pass(&mut host, 1.0);
        if bulk { host.set_positions([(2, at(4.0))]) } else { host.set_position(2, at(4.0)) }
            .unwrap();
        pass(&mut host, 0.25);
        assert_eq!(sources(&host, 1), [2]);
    }
    let mut host = populate(builder(), [red(0.0), blue(4.0)]);
    host.set_relation(Team(0), Team(1), Relation::Neutral).unwrap();
    pass(&mut host, 1.0);
    assert_eq!(states(&host, [1, 2]), [Idle; 2]);
    host.set_relation(Team(0), Team(1), Relation::Hostile).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(states(&host, [1, 2]), [Fighting; 2]);
}

#[test]
fn weapons_fire_only_in_a_fight_and_never_at_the_camp() {
    let mut host =
        populate(mobs(options()).targeting(Default::default()), [npc(0.0), npc(1.0), player(50.0)]);
    assert_eq!(host.targeting_mut().attach(1), Ok(false));
    assert_eq!(host.tick(secs(1.0), &mut ()).evaluated, 0);
    host.report_damage(3, 1, 5.0).unwrap();
    assert_eq!(next_hits(&mut host), NOBODY);
    assert_eq!(host.approach(1, &()).map(|approach| approach.target), Some(3));
    host.set_position(3, at(5.0)).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
    host.engagement_mut().send_home(1);
    assert_eq!(host.tick(secs(1.0), &mut ()).evaluated, 0);
}

#[test]
fn the_work_follows_the_players() {
    let checks = |count: u32, is_own: bool| {
        let builder = mobs(options().with_notice_radius(5.0));
        let builder = if is_own { builder.hostility_fn(|_, _| Relation::Hostile) } else { builder };
        let mut host =
            populate(builder, (0..count).map(|x| npc(x as f32 * 10.0)).chain([player(-50.0)]));
        pass(&mut host, 1.0);
        let still: Vec<_> = (0..count).map(|x| (u64::from(x) + 1, at(x as f32 * 10.0))).collect();
        let tick = |_| {
            host.set_positions(still.iter().copied()).unwrap();
            host.tick(TICK, &mut ());
            host.engagement().report().checks
        };
        (0..20).map(tick).sum::<usize>()
    };
    assert_eq!([checks(500, false), checks(5000, false), checks(5000, true)], [4; 3]);
}

#[test]
fn over_budget_everyone_is_served_and_players_first() {
    for budget in [1, 16] {
        let options = options().with_notice_radius(2.0).with_max_checks_per_tick(budget);
        let pairs = (0..40).flat_map(|x| [red(x as f32 * 10.0), blue(x as f32 * 10.0 + 1.0)]);
        let mut host = populate(
            mobs(options).hostility(TeamHostility),
            pairs.chain([red(-50.0), player(-51.0).with_team(Team(1))]),
        );
        host.tick(TICK, &mut ());
        let report = host.engagement().report();
        assert_eq!((report.checks, report.backlog > 0), (budget as usize, true));
        assert!(budget == 1 || states(&host, [81]) == [Fighting]);
        pass(&mut host, 20.0);
        assert!((1..=81).all(|id| states(&host, [id]) == [Fighting]));
    }
}

#[test]
fn a_seam_that_panics_costs_only_its_own_check() {
    let builder = mobs(options().with_notice_radius(5.0)).notice_radius_fn(|_, pair, radius| {
        assert_ne!(pair.source, 1);
        radius
    });
    let mut host = populate(builder, [npc(0.0), player(1.0), npc(50.0), player(51.0)]);
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| host.tick(TICK, &mut ())))
            .is_err()
    );
    assert_eq!(changes(&mut host), [(3, Fighting, Noticed(4))]);
}

#[test]
fn nobody_is_noticed_who_would_be_dropped_at_once() {
    let options = options().with_notice_radius(20.0).with_drop_radius(10.0);
    let mut host = populate(mobs(options), [npc(0.0), player(15.0)]);
    pass(&mut host, 1.0);
    assert_eq!(changes(&mut host), []);
    host.set_position(2, at(10.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(changes(&mut host), [(1, Fighting, Noticed(2))]);
}
