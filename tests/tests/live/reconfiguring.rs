//! What a new config does to each piece's state.

use crate::support::*;

fn sources(host: &Host<u64>, holder: u64) -> Vec<u64> {
    host.threat().ranked(holder).iter().map(|line| line.source).collect()
}

#[test]
fn a_named_weapon_gets_its_new_range_and_threat_keeps_its_value() {
    let text = |range, decay| {
        format!("threat.decay_per_second = {decay}\ntargeting.weapons.bow.range = {range}")
    };
    let mut host = host(&text(5, 0.01), [mob(0.0), player(8.0)]);
    arm(&mut host, 1, "bow");
    host.report_damage(2, 1, 1000.0).unwrap();
    assert_eq!(host.tick(secs(10.25), &mut ()).attacks, 0);
    let threat = host.threat().threat(1, 2);
    assert_eq!(threat.round(), 902.0);

    host.reconfigure(config(&text(9, 0.5))).unwrap();
    assert_eq!((range_of(&host, 1), host.threat().threat(1, 2)), (9.0, threat));
    assert_eq!(host.tick(secs(1.0), &mut ()).attacks, 1);
    assert!((host.threat().threat(1, 2) - threat / 2.0).abs() < 1e-9);
}

#[test]
fn threat_expires_by_the_new_rate_and_floor_and_what_has_expired_stays_so() {
    let mut host = host("threat.decay_interval_seconds = 99", [mob(0.0), player(1.0), player(2.0)]);
    host.report_damage(2, 1, 100.0).unwrap();
    host.report_damage(3, 1, 10.0).unwrap();
    let text = |floor| {
        format!(
            "threat = {{ decay_per_second = 0.5, forget_below = {floor}, decay_interval_seconds = 99 }}"
        )
    };
    host.reconfigure(config(&text(6))).unwrap();
    host.tick(secs(1.0), &mut ());
    host.reconfigure(config(&text(0))).unwrap();
    assert_eq!(sources(&host, 1), [2]);

    events(&mut host);
    host.reconfigure(config(&text(60))).unwrap();
    assert!(matches!(
        events(&mut host)[..],
        [HostEvent::Threat(ThreatEvent::TargetChanged {
            new: None,
            reason: ThreatReason::Expired,
            ..
        })]
    ));
}

#[test]
fn a_smaller_table_keeps_its_target_its_taunters_and_then_the_highest() {
    let mut host = host("[threat]", [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(mob));
    (2..=6).for_each(|source| _ = host.threat_mut().add(1, source, source as f64).unwrap());
    host.threat_mut().taunt(1, 3, UNTIL_RELEASED).unwrap();
    host.threat_mut().taunt(1, 2, UNTIL_RELEASED).unwrap();
    for (capacity, kept) in [(3, &[6, 3, 2][..]), (1, &[2])] {
        host.reconfigure(config(&format!("threat.max_entries_per_holder = {capacity}"))).unwrap();
        assert_eq!((&sources(&host, 1)[..], host.threat().target(1)), (kept, Some(2)));
    }
    assert!(host.threat().holders_of(6).is_empty());
}

#[test]
fn new_margins_and_a_new_melee_range_decide_the_target() {
    let classic = "[threat]\nmelee_margin = 1.1\nranged_margin = 1.3\n";
    for (change, ticks) in [("[threat]".into(), 0), (format!("{classic}melee_range = 30"), 1)] {
        let mut host = host(classic, [mob(0.0), player(1.0), player(20.0)]);
        host.report_damage(2, 1, 100.0).unwrap();
        host.report_damage(3, 1, 120.0).unwrap();
        assert_eq!(host.threat().target(1), Some(2));
        host.reconfigure(config(&change)).unwrap();
        (0..ticks).for_each(|_| _ = host.tick(TICK, &mut ()));
        assert_eq!(host.threat().target(1), Some(3), "{change}");
    }
}

#[test]
fn the_default_weapon_follows_and_a_weapon_from_code_does_not() {
    let mut host = host("targeting.cooldown_seconds = 4", [mob(0.0), mob(1.0), player(2.0)]);
    host.targeting_mut().equip(2, PRIMARY, Weapon::new()).unwrap();
    (1..=2).for_each(|id| _ = host.targeting_mut().attach(id).unwrap());
    host.tick(TICK, &mut ());
    host.reconfigure(config("targeting = { range = 3, cooldown_seconds = 0.5 }")).unwrap();
    assert_eq!([1, 2].map(|id| range_of(&host, id)), [3.0, 10.0]);
    assert_eq!(host.targeting().cooldown_left(1, PRIMARY), secs(4.0));
    host.tick(secs(4.0), &mut ());
    assert_eq!(host.targeting().cooldown_left(1, PRIMARY), secs(0.5));
}

#[test]
fn a_turret_goes_on_from_where_it_points() {
    let text = |rate| format!("targeting.weapons.gun.turn_degrees_per_second = {rate}");
    let aside = EntityState::player([0.0, 5.0, 0.0]).with_team(Team(1));
    let mut host = host(&text(10), [mob(0.0).with_facing([1.0, 0.0, 0.0]), aside]);
    arm(&mut host, 1, "gun");
    host.tick(TICK, &mut ());
    host.tick(secs(2.0), &mut ());
    let degrees = |host: &Host<u64>| host.targeting().turret_degrees(1, PRIMARY).map(f32::round);
    host.reconfigure(config(&text(40))).unwrap();
    assert_eq!(degrees(&host), Some(20.0));
    host.tick(secs(1.0), &mut ());
    assert_eq!(degrees(&host), Some(60.0));
    host.reconfigure(config("[targeting.weapons.gun]")).unwrap();
    assert_eq!((degrees(&host), host.tick(TICK, &mut ()).attacks), (None, 1));
}

#[test]
fn a_shorter_rescan_cuts_the_wait_short_and_no_cooldown() {
    let text =
        |rescan| format!("targeting = {{ rescan_seconds = {rescan}, cooldown_seconds = 9 }}");
    let mut host = host(&text(500), [mob(0.0), mob(100.0), player(101.0)]);
    (1..=2).for_each(|id| _ = host.targeting_mut().attach(id).unwrap());
    host.tick(TICK, &mut ());
    host.reconfigure(config(&text(1))).unwrap();
    let readiness = [1, 2].map(|id| host.targeting().readiness(id, PRIMARY).unwrap());
    assert_eq!(readiness, [Readiness::Rescanning(secs(1.0)), Readiness::Cooling(secs(9.0))]);
    assert_eq!(host.tick(secs(1.0), &mut ()).evaluated, 1);
}

#[test]
fn the_cooldown_stat_comes_and_goes_behind_the_games_cadence() {
    let builder = builder("[targeting]")
        .stats_fn(|_, lookup| Some(lookup.stat.into()))
        .cadence_fn(|_, reload| reload.cooldown * 2);
    let mut host = populate(builder, [mob(0.0), player(1.0)]);
    host.targeting_mut().attach(1).unwrap();
    for (stat, cooldown) in [(3, 6.0), (4, 8.0), (0, 2.0)] {
        host.reconfigure(config(&format!("targeting.cooldown_stat_id = {stat}"))).unwrap();
        host.targeting_mut().set_cooldown(1, PRIMARY, Duration::ZERO).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(host.targeting().cooldown_left(1, PRIMARY), secs(cooldown));
    }
}

#[test]
fn a_watcher_keeps_its_profile_by_name_and_notices_those_who_stand_still() {
    let mut host = host("[threat]\n[engagement.profiles.wolf]", [mob(0.0), player(8.0)]);
    host.engagement_mut().watch_as(1, "wolf").unwrap();
    host.tick(secs(1.0), &mut ());
    host.reconfigure(config("engagement.profiles = { bear = {}, wolf.notice_radius = 9 }"))
        .unwrap();
    host.tick(TICK, &mut ());
    assert_eq!(host.engagement().state_of(1), Some(WatcherState::Fighting));
}

#[test]
fn a_new_leash_and_a_shorter_check_apply_to_a_running_fight() {
    let mut host = host("[threat]\n[engagement]\ncheck_seconds = 900", [mob(0.0), player(8.0)]);
    host.engagement_mut().watch(1).unwrap();
    host.report_damage(2, 1, 5.0).unwrap();
    host.set_position(1, [7.0, 0.0, 0.0]).unwrap();
    host.reconfigure(config("engagement.leash_radius = 5")).unwrap();
    host.tick(secs(0.25), &mut ());
    assert_eq!(host.engagement().state_of(1), Some(WatcherState::Returning));
}

#[test]
fn cooldowns_and_casts_go_on_by_name() {
    let old = "[abilities.definitions]
        gone.cooldown_seconds = 7
        kick = { cooldown_seconds = 5, shared_cooldowns = { melee = 3 } }
        pray.cast_seconds = 2";
    let new = "[abilities.definitions]
        bash.shared_cooldowns = { global = 1 }
        charm = {}
        kick = { cooldown_seconds = 1, shared_cooldowns = { melee = 1 } }
        pray = { cast_seconds = 30, cooldown_seconds = 8 }";
    let mut host = host(old, [player(0.0)]);
    ["gone", "kick", "pray"].into_iter().for_each(|ability| activate(&mut host, ability, 1));
    host.queue_activation(&Activation::new("gone", 1)).unwrap();
    host.reconfigure(config(new)).unwrap();

    let left = ["bash", "charm", "kick"].map(|ability| host.cooldown_left(1, ability).as_secs());
    let shared = ["global", "melee"].map(|name| host.shared_cooldown_left(1, name).as_secs());
    assert_eq!((left, shared), ([0, 0, 5], [0, 3]));
    assert_eq!(host.casting(1).map(|(cast, left)| (cast.ability, left)), Some(("pray", secs(2.0))));
    host.tick(secs(2.0), &mut ());
    assert_eq!(host.cooldown_left(1, "pray"), secs(8.0));
    let outcome = host.poll_result().unwrap().outcome;
    assert_eq!(outcome, Err(ActivationError::UnknownAbility("gone".into())));
}

#[test]
fn clients_stay_connected_as_reveals_go_on_and_off() {
    let text = |keys: &str| format!("[threat]\n[target_selection]\nenabled = true\n{keys}");
    let mut host = host(&text(""), [player(0.0), player(1.0), mob(2.0)]);
    host.selection_mut(&()).select(2, 3).unwrap();
    host.report_damage(2, 3, 5.0).unwrap();
    let mut net = Harness::new(host);
    net.join(1, TICK, &()).unwrap().select(2);
    net.settle(TICK, &mut ());
    for (keys, revealed) in [
        ("reveal_targets = true", &[(2, 3)][..]),
        ("reveal_targets = true\nreveal_threat_targets = true", &[(2, 3), (3, 2)]),
        ("reveal_threat_targets = true", &[(3, 2)]),
        ("", &[]),
    ] {
        net.host_mut().reconfigure(config(&text(keys))).unwrap();
        (0..4).for_each(|_| _ = net.step(TICK, &mut ()));
        let client = net.client(1).unwrap();
        assert_eq!(client.revealed().collect::<Vec<_>>(), revealed, "{keys}");
        assert_eq!(client.my_target(), Some(2));
    }
}

#[test]
fn new_geometry_reaches_the_stock_interest_and_not_the_games_own() {
    let above = EntityState::npc([3.0, 0.0, 50.0]);
    let stock = builder("target_selection.enabled = true");
    let own = builder("target_selection.enabled = true").interest_fn(|_, _| true);
    for (builder, is_own) in [(stock, false), (own, true)] {
        let mut host = populate(builder, [player(0.0), above]);
        host.selection_mut(&()).select(1, 2).unwrap();
        host.reconfigure(config("world = { interest_radius = 5, planar = true }")).unwrap();
        assert_eq!(host.valid_target_of(1, &()), Some(2));
        host.reconfigure(config("world.interest_radius = 5")).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(host.selection().last_target_of(1).is_some(), is_own);
    }
}

#[test]
fn sections_that_are_left_out_stay_and_so_does_selection_that_code_turned_on() {
    let builder = builder("threat.damage_factor = 3").target_selection(Default::default());
    let mut host = populate(builder, [player(0.0), mob(9.0)]);
    host.reconfigure(config("max_unread_events = 0\ntarget_selection.max_range = 5")).unwrap();
    assert_eq!(host.threat().options().damage_factor(), 3.0);
    assert_eq!(host.selection_mut(&()).select(1, 2), Err(SelectError::OutOfRange(2)));
    host.kill(2);
    (0..2).for_each(|_| _ = host.tick(TICK, &mut ()));
    assert!(matches!(events(&mut host)[..], [HostEvent::Lost { count: 1, .. }]));
}

#[test]
fn a_shared_host_takes_a_config_from_another_thread() {
    let shared = SharedHost::new(host("[abilities.definitions.wave]", [player(0.0)]));
    let reconfigure = |text| shared.reconfigure(config(text));
    let smaller = "abilities = { queue_capacity = 1, definitions.wave = {} }";
    std::thread::scope(|scope| scope.spawn(|| reconfigure(smaller)).join()).unwrap().unwrap();
    let wave = Activation::new("wave", 1);
    shared.queue_activation(&wave).unwrap();
    assert_eq!(shared.queue_activation(&wave), Err(ActivationError::QueueFull(1)));
    assert!(matches!(reconfigure("[threat]"), Err(SharedError::Refused(_))));
    assert_eq!(shared.read(|_| reconfigure("")), Ok(Err(SharedError::Reentrant)));
}
