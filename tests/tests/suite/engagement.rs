//! Fights from first sight to going home.

use EngagementCause::*;
use WatcherState::*;

use crate::support::*;

fn options() -> EngagementOptions {
    EngagementOptions::default().with_auto_watch_npcs(true)
}

fn mobs(options: EngagementOptions) -> HostBuilder<u64> {
    builder().threat(Default::default()).engagement(options)
}

fn pass(host: &mut Host<u64>, seconds: f64) {
    (0..(seconds / 0.05).round() as u32).for_each(|_| _ = host.tick(TICK, &mut ()));
}

fn states<const N: usize>(host: &Simulation<u64>, ids: [u64; N]) -> [WatcherState; N] {
    ids.map(|id| host.engagement().state_of(id).unwrap())
}

fn changes(host: &mut Simulation<u64>) -> Vec<(u64, WatcherState, EngagementCause<u64>)> {
    let change = |event| match event {
        HostEvent::Engagement(EngagementEvent::StateChanged { watcher, state, cause, .. }) => {
            Some((watcher, state, cause))
        }
        _ => None,
    };
    events(host).into_iter().filter_map(change).collect()
}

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
fn a_returning_mob_takes_no_threat_and_can_be_pulled_at_home() {
    let mut host = populate(mobs(options().with_leash_radius(20.0)), [npc(0.0), player(30.0)]);
    host.report_damage(2, 1, 5.0).unwrap();
    host.report_damage(1, 2, 5.0).unwrap();
    host.set_position(1, at(21.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(host.report_damage(2, 1, 50.0), Ok(ThreatOutcome::Ignored));
    host.threat_mut().taunt(1, 2, secs(3.0)).unwrap();
    assert_eq!(host.engagement_mut().engage(1, 2), Ok(false));
    pass(&mut host, 1.0);
    assert_eq!(
        (states(&host, [1]), sources(&host, 1), sources(&host, 2)),
        ([Returning], vec![], vec![])
    );
    host.set_position(1, at(1.0)).unwrap();
    pass(&mut host, 0.25);
    host.report_damage(2, 1, 50.0).unwrap();
    let expected = [
        (1, Fighting, Provoked(2)),
        (1, Returning, Leashed),
        (1, Idle, Home),
        (1, Fighting, Provoked(2)),
    ];
    assert_eq!(changes(&mut host), expected);
}

#[test]
fn a_pet_brings_its_owner_who_has_the_credit() {
    let mut host =
        populate(mobs(options()), [npc(0.0), player(30.0), npc(1.0).with_owner(2), player(5.0)]);
    host.report_damage(3, 1, 5.0).unwrap();
    assert!(host.kill(3));
    assert_eq!((host.threat().target(1), host.threat().threat(1, 2)), (Some(2), 0.0));
    host.report_damage(4, 1, 70.0).unwrap();
    let threat = host.threat().threat(1, 4);
    assert_eq!(host.engagement().kill_credit(1), None);
    assert!(host.kill(1));
    assert_eq!(
        host.engagement().kill_credit(1),
        Some(KillCredit::new(Some(2), vec![(4, threat), (2, 0.0)]))
    );
    assert!(host.despawn(2));
    assert_eq!(host.engagement().kill_credit(1), Some(KillCredit::new(None, vec![(4, threat)])));
    assert!(host.revive(1));
    assert_eq!((host.engagement().kill_credit(1), states(&host, [1])), (None, [Idle]));

    let mut host = populate(
        mobs(options().with_engage_owners(false)),
        [npc(0.0), player(30.0), npc(1.0).with_owner(2)],
    );
    host.report_damage(3, 1, 5.0).unwrap();
    assert_eq!(sources(&host, 1), [3]);
}

#[test]
fn a_mob_gives_up_on_an_archer_who_then_leaves_combat() {
    let builder = mobs(options().with_give_up(secs(5.0)))
        .targeting(TargetingOptions::default().with_range(2.0));
    let mut host = populate(builder, [npc(0.0), player(20.0)]);
    host.report_damage(2, 1, 5.0).unwrap();
    pass(&mut host, 3.1);
    host.report_damage(2, 1, 5.0).unwrap();
    pass(&mut host, 4.95);
    events(&mut host);
    pass(&mut host, 0.05);
    assert_eq!(changes(&mut host), [(1, Returning, GaveUp)]);
    pass(&mut host, 4.95);
    assert!(host.engagement().is_in_combat(2));
    pass(&mut host, 0.05);
    assert!(events(&mut host).contains(&HostEvent::Engagement(EngagementEvent::LeftCombat(2))));
    assert!(!host.engagement().is_in_combat(2));
}

#[test]
fn a_mob_that_could_attack_does_not_give_up() {
    let slow = TargetingOptions::default().with_cooldown(secs(60.0));
    for builder in [
        mobs(options().with_give_up(secs(1.0))).targeting(slow),
        mobs(options().with_give_up(secs(1.0))),
    ] {
        let mut host = populate(builder, [npc(0.0), player(1.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        pass(&mut host, 4.0);
        assert_eq!(states(&host, [1]), [Fighting]);
    }
}

#[test]
fn home_is_where_a_patrol_was_pulled_unless_the_game_has_set_one() {
    let mut host = populate(mobs(options().with_leash_radius(10.0)), [npc(0.0), player(45.0)]);
    host.set_position(1, at(40.0)).unwrap();
    // The tables' own editor tells engagement nothing until the next change, which must come first.
    host.threat_mut().add(1, 2, 5.0).unwrap();
    host.set_position(1, at(49.0)).unwrap();
    pass(&mut host, 1.0);
    let engagement = host.engagement();
    assert_eq!((engagement.home_of(1), engagement.anchor_of(1)), (Some(at(40.0)), Some(at(40.0))));
    host.engagement_mut().set_home(1, Some(ORIGIN)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!((states(&host, [1]), host.engagement().home_of(1)), ([Returning], Some(ORIGIN)));
    assert_eq!([(); 2].map(|()| host.engagement_mut().report_home(1)), [true, false]);
}

#[test]
fn hits_move_the_anchor_and_not_the_home() {
    let options = options().with_leash_radius(10.0).with_leash_follows_hits(true);
    let mut host = populate(mobs(options), [npc(0.0), player(45.0)]);
    for x in [0.0, 9.0, 18.0, 27.0] {
        host.set_position(1, at(x)).unwrap();
        pass(&mut host, 0.5);
        host.report_damage(2, 1, 5.0).unwrap();
    }
    assert_eq!(
        (host.engagement().anchor_of(1), host.engagement().home_of(1)),
        (Some(at(27.0)), Some(ORIGIN))
    );
}

fn pack() -> Host<u64> {
    let options = options().with_leash_radius(20.0).with_give_up(secs(5.0));
    let mut host =
        populate(mobs(options), [npc(0.0), npc(30.0), npc(60.0), player(-1.0), player(90.0)]);
    host.engagement_mut().link_pack(&[3, 1, 2, 1]).unwrap();
    host.report_damage(4, 1, 5.0).unwrap();
    host
}

#[test]
fn a_pack_fights_and_returns_together() {
    let mut host = pack();
    assert_eq!(
        changes(&mut host),
        [(1, Fighting, Provoked(4)), (2, Fighting, Pack(1)), (3, Fighting, Pack(1))]
    );
    pass(&mut host, 12.0);
    assert_eq!(changes(&mut host), [], "one of them can attack");
    host.set_position(3, at(81.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(
        changes(&mut host)[..3],
        [(3, Returning, Leashed), (1, Returning, Pack(3)), (2, Returning, Pack(3))]
    );
}

#[test]
fn a_member_with_no_enemies_joins_those_that_have() {
    let mut host = pack();
    host.report_damage(5, 2, 5.0).unwrap();
    host.kill(4);
    assert_eq!([1, 2, 3].map(|mob| sources(&host, mob)), [[5]; 3]);
    host.despawn(2);
    assert_eq!(host.engagement().pack_of(1), [1, 3]);
}

#[test]
fn a_member_that_comes_home_joins_a_pack_that_was_pulled_again() {
    let mut host = pack();
    host.set_position(3, at(70.0)).unwrap();
    host.engagement_mut().send_home(1);
    pass(&mut host, 0.25);
    host.report_damage(4, 1, 5.0).unwrap();
    assert_eq!(states(&host, [1, 2, 3]), [Fighting, Fighting, Returning]);
    host.set_position(3, at(60.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(sources(&host, 3), [4]);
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
fn neither_decay_nor_a_fade_ends_a_fight() {
    let mut host = populate(mobs(options()), [npc(0.0), player(5.0)]);
    host.report_damage(2, 1, 0.0).unwrap();
    host.threat_mut().add(1, 2, -1e9).unwrap();
    host.tick(secs(1e6), &mut ());
    assert_eq!((states(&host, [1]), sources(&host, 1)), ([Fighting], vec![2]));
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
        assert_eq!((report.checks, report.over_budget), (budget as usize, true));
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
fn bad_input_is_named_and_changes_nothing() {
    assert_names(builder().engagement(options()).build(), "HostBuilder::threat");
    for (options, cause) in [
        (options().with_notice_radius(-1.0), "`notice_radius`"),
        (options().with_notice_cone_degrees(361.0), "`notice_cone_degrees`"),
        (options().with_help_radius(f32::NAN), "`help_radius`"),
        (options().with_leash_radius(-1.0), "`leash_radius`"),
        (options().with_home_radius(-1.0), "`home_radius`"),
        (options().with_max_checks_per_tick(0), "`max_checks_per_tick`"),
        (
            options().with_profile("elite", Profile::default().with_drop_radius(-1.0)),
            "profile `elite`: `drop_radius`",
        ),
    ] {
        assert_names(mobs(options).build(), cause);
    }
    let mut host =
        populate(mobs(options()), [npc(0.0), npc(0.0).with_zone(Zone(1)), player(0.0), npc(1.0)]);
    let before = host.snapshot();
    let mut engagement = host.engagement_mut();
    assert_names(engagement.watch_as(1, "elite"), "no profile named `elite`");
    assert_names(engagement.watch(9), "9 is dead or not in the world");
    assert_names(engagement.link_pack(&[1, 4, 2]), "one zone");
    assert_names(engagement.link_pack(&[1, 3]), "3 is not a watcher");
    assert_names(engagement.set_home(1, Some(at(f32::NAN))), "coordinate");
    assert_names(engagement.engage(1, 1), "itself");
    assert_eq!(host.snapshot(), before);
    assert_names(
        populate(builder(), [npc(0.0)]).engagement_mut().watch(1),
        "HostBuilder::engagement",
    );
}

#[test]
fn a_config_file_gives_a_working_mob() {
    let text = "[threat]\n[targeting]\n[engagement]\nauto_watch_npcs = true\nNoticeRadius = 8\ngive_up_seconds = 5\n\
        [engagement.profiles.elite]\nleash_radius = 40.5\ngive_up_seconds = 0.5";
    let config: HostConfig = toml::from_str(text).unwrap();
    assert_eq!(toml::from_str::<HostConfig>(&toml::to_string(&config).unwrap()).unwrap(), config);
    let mut host = populate(builder().config(config), [npc(0.0), player(5.0)]);
    assert_eq!(hits(&mut host, TICK), [2]);
    host.engagement_mut().watch_as(1, "elite").unwrap();
    assert_eq!(
        host.engagement().profile_of(1),
        Some(&Profile::default().with_leash_radius(40.5).with_give_up(secs(0.5)))
    );
    assert_names(toml::from_str::<HostConfig>("[engagement]\ngive_up_seconds = -1"), "not a time");
    assert_names(toml::from_str::<HostConfig>("[engagement]\nleash = 1"), "leash");
}

#[test]
fn a_fight_is_handed_off_with_its_timers() {
    let mut old = pack();
    old.set_position(4, at(-10.0)).unwrap();
    pass(&mut old, 3.0);
    let export = old.export([1, 2, 4]).unwrap();
    let lost_mates = export.dropped.iter().filter(|dropped| dropped.kind == ReferenceKind::Pack);
    assert_eq!(
        lost_mates.map(|dropped| (dropped.from, dropped.to)).collect::<Vec<_>>(),
        [(1, 3), (2, 3), (3, 1), (3, 2)]
    );
    assert_names(
        builder().threat(Default::default()).build().unwrap().import(&export.handoff, |id| id),
        "engagement",
    );

    let mut new = mobs(old.engagement().options().clone()).build().unwrap();
    pass(&mut new, 7.0);
    new.import(&export.handoff, |id| id + 10).unwrap();
    assert!(events(&mut new).contains(&HostEvent::Engagement(EngagementEvent::EnteredCombat(14))));
    pass(&mut new, 1.95);
    assert_eq!(
        (states(&new, [11, 12]), new.engagement().pack_of(11)),
        ([Fighting; 2], &[11, 12][..])
    );
    pass(&mut new, 0.05);
    assert_eq!(changes(&mut new)[..2], [(11, Returning, GaveUp), (12, Returning, Pack(11))]);
}

#[test]
fn a_snapshot_from_a_host_without_engagement_starts_its_fights() {
    let mut old = populate(builder().threat(Default::default()), [npc(0.0), player(5.0), npc(9.0)]);
    old.report_damage(2, 1, 5.0).unwrap();
    let mut new = mobs(options()).build().unwrap();
    new.restore(&old.snapshot()).unwrap();
    new.tick(TICK, &mut ());
    assert_eq!((states(&new, [1, 3]), new.engagement().is_in_combat(2)), ([Fighting, Idle], true));

    let mut elite = populate(mobs(options().with_profile("elite", Profile::default())), [npc(0.0)]);
    elite.engagement_mut().watch_as(1, "elite").unwrap();
    assert_names(new.restore(&elite.snapshot()), "profile");
}

struct Link(ThreatTables<u64>);

impl ThreatLink<u64> for Link {
    fn engage(&mut self, holder: u64, source: u64) -> bool {
        self.0.edit().engage(holder, source).is_ok() && self.0.contains(holder, source)
    }

    fn drop_source(&mut self, holder: u64, source: u64) {
        self.0.drop_source(holder, source);
    }

    fn table(&self, holder: u64) -> Vec<(u64, f64)> {
        self.0.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn holders_of(&self, source: u64) -> Vec<u64> {
        self.0.holders_of(source)
    }

    fn target(&self, holder: u64) -> Option<u64> {
        self.0.target(holder)
    }
}

#[test]
fn it_works_without_a_host_even_if_a_departure_is_not_reported() {
    let mut world = std::collections::BTreeMap::from([(1, npc(0.0)), (2, player(3.0))]);
    let (mut engagement, mut threat) =
        (Engagement::new(options().with_notice_radius(5.0)).unwrap(), Link(Default::default()));
    let mut editor = engagement.edit(&world, &mut threat);
    [1, 2].into_iter().for_each(|id| editor.report_arrival(id));
    editor.tick(TICK, &EngagementSeams::<u64>::new(), &());
    assert_eq!((engagement.state_of(1), threat.0.target(1)), (Some(Fighting), Some(2)));

    world.remove(&2);
    threat.0.edit().remove(2);
    (0..6).for_each(|_| {
        _ = engagement.edit(&world, &mut threat).tick(
            secs(1.0),
            &EngagementSeams::<u64>::new(),
            &(),
        )
    });
    assert_eq!(
        (engagement.state_of(1), engagement.is_in_combat(1), engagement.is_in_combat(2)),
        (Some(Idle), false, false)
    );
}
