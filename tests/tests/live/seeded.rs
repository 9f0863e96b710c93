//! Seeded fights with every piece, in which a call must change nothing or leave a whole state.

use targeting_tests::{dice::Dice, fight};

use crate::support::*;

/// The long fight's options with engagement, and with the keys that live state hangs on drawn anew.
fn drawn_config(dice: &mut Dice) -> HostConfig {
    let mut config = config(fight::CONFIG);
    let mut flak = Weapon::new()
        .with_range(dice.between(5.0, 25.0))
        .with_cone_degrees(dice.pick(&[100.0, 360.0]))
        .with_targets_per_volley(dice.pick(&[1, 3]));
    if dice.one_in(2) {
        flak = flak.with_turn_degrees_per_second(dice.between(20.0, 400.0));
    }
    let mut targeting = (config.targeting.unwrap().with_weapon("flak", flak))
        .with_rescan(secs(dice.pick(&[0.0, 0.15, 2.0])))
        .with_resolution(dice.pick(&[Resolution::Sequential, Resolution::Simultaneous]));
    if dice.one_in(2) {
        targeting = targeting.with_acquire_range(20.0);
    }
    config.targeting = Some(targeting);
    config.threat = config.threat.map(|threat| {
        threat
            .with_decay_per_second(dice.pick(&[0.0, 0.15, 0.9, 1.0]))
            .with_forget_below(dice.pick(&[0.0, 0.5, 8.0]))
            .with_ranged_margin(dice.pick(&[1.0, 1.1, 2.0]))
            .with_max_entries_per_holder(dice.pick(&[1, 3, 9]))
    });
    config.target_selection = config.target_selection.map(|selection| {
        selection
            .with_reveal_targets(!dice.one_in(3))
            .with_reveal_threat_targets(dice.one_in(2))
            .with_max_reveal_checks_per_tick(dice.pick(&[10, 9999]))
    });
    config.abilities = config.abilities.map(|abilities| {
        let mend = Ability::new().with_cast_time(secs(dice.pick(&[0.0, 0.4])));
        abilities
            .with_ability("mend", mend)
            .with_ability(dice.pick(&["ail", "zap"]), Ability::new())
    });
    let engagement = EngagementOptions::default()
        .with_auto_watch_npcs(true)
        .with_notice_radius(dice.pick(&[0.0, 12.0]))
        .with_check_interval(secs(dice.pick(&[0.1, 1.0])));
    config.engagement = Some(engagement);
    config.world = config.world.map(|world| world.with_planar(dice.one_in(2)));
    config
}

fn build(config: &HostConfig) -> Host<u64> {
    fight::builder_with(config.clone()).build().unwrap()
}

/// One tick of the fight with some clients, and then one more whose updates are kept.
fn play(host: &mut Host<u64>, seed: u64, tick: u64) -> (Vec<String>, Vec<(u64, Update<u64>)>) {
    let log = fight::play(host, seed, tick);
    let _ = host.selection_mut(&()).connect(tick * 7 % 90);
    host.disconnect(tick * 13 % 90);
    host.tick(TICK, &mut ());
    (log, std::iter::from_fn(|| host.poll_update()).collect())
}

/// Makes the call on one of two hosts between ticks, and holds them to the same events, updates and state.
fn assert_changes_no_result(call: impl Fn(&mut Host<u64>)) {
    for seed in 0..4 {
        let mut dice = Dice::new(seed);
        let config = drawn_config(&mut dice);
        let (mut called, mut untouched, mut lines) = (build(&config), build(&config), 0);
        for tick in 0..150 {
            if dice.one_in(4) {
                call(&mut called);
            }
            let expected = play(&mut untouched, seed, tick);
            assert_eq!(play(&mut called, seed, tick), expected, "seed {seed}, tick {tick}");
            assert_eq!(called.checksum(), untouched.checksum(), "seed {seed}, tick {tick}");
            lines += expected.0.len().min(expected.1.len());
        }
        assert!(lines > 50, "seed {seed} gave {lines} lines");
    }
}

#[test]
fn the_same_config_changes_no_later_event() {
    assert_changes_no_result(|host| host.reconfigure(host.config().clone()).unwrap());
}

#[test]
fn a_config_that_only_adds_what_nobody_uses_changes_no_later_event() {
    assert_changes_no_result(|host| {
        let (old, mut wider) = (host.config().clone(), host.config().clone());
        wider.targeting = wider.targeting.map(|options| options.with_weapon("axe", Weapon::new()));
        wider.abilities =
            wider.abilities.map(|options| options.with_ability("aid", Ability::new()));
        host.reconfigure(wider).unwrap();
        host.reconfigure(old).unwrap();
    });
}

#[test]
fn giving_memory_back_changes_no_result() {
    assert_changes_no_result(Host::shrink_to_fit);
}

#[test]
fn a_checkpoint_from_before_memory_was_given_back_still_rewinds() {
    let config = drawn_config(&mut Dice::new(5));
    for builder in
        [fight::builder_with(config.clone()), fight::builder_with(config).index(RstarIndex::new())]
    {
        let mut host = builder.build().unwrap();
        for round in 0..12 {
            let checkpoint = host.checkpoint();
            let run = |host: &mut Host<u64>| {
                let ticks = round * 10..(round + 1) * 10;
                (
                    ticks.flat_map(|tick| fight::play(host, 5, tick)).collect::<Vec<_>>(),
                    host.checksum(),
                )
            };
            let first_time = run(&mut host);
            host.despawn_zone(Zone(round as u32 % 2));
            host.shrink_to_fit();
            host.rewind(&checkpoint).unwrap();
            if round % 2 == 0 {
                host.shrink_to_fit();
            }
            assert_eq!(run(&mut host), first_time, "round {round}");
        }
    }
}

#[test]
fn despawning_a_zone_is_despawning_each_of_its_entities() {
    let config = drawn_config(&mut Dice::new(6));
    let (mut at_once, mut singly, mut despawned) = (build(&config), build(&config), 0);
    for tick in 0..150 {
        if tick % 25 == 24 {
            let (zone, mut members) = (Zone(tick as u32 % 2), singly.ids());
            members.retain(|&id| singly.entity(id).unwrap().zone == zone && singly.despawn(id));
            assert_eq!(at_once.despawn_zone(zone), members);
            despawned += members.len();
        }
        assert_eq!(play(&mut at_once, 6, tick), play(&mut singly, 6, tick));
    }
    assert!(despawned > 50, "{despawned}");
}

#[test]
fn a_reconfigured_host_goes_on_like_one_built_with_that_config() {
    for seed in 0..4 {
        let mut dice = Dice::new(seed);
        let mut host = build(&drawn_config(&mut dice));
        for round in 0..20 {
            let config = drawn_config(&mut dice);
            host.reconfigure(config.clone()).unwrap();
            events(&mut host);
            // A restore checks every invariant, and works the schedules out afresh.
            let mut twin = build(&config);
            twin.restore(&host.snapshot()).unwrap();
            assert_eq!(twin.options_hash(), host.options_hash());
            for tick in round * 10..(round + 1) * 10 {
                let expected = fight::play(&mut twin, seed, tick);
                assert_eq!(
                    fight::play(&mut host, seed, tick),
                    expected,
                    "seed {seed}, tick {tick}"
                );
            }
            let [expected, report] = [&mut twin, &mut host].map(|host| {
                let mut report = host.tick(TICK, &mut ());
                // These follow the clients, which a snapshot does not hold.
                (report.reveal_checks, report.reveal_backlog) = (0, 0);
                report
            });
            assert_eq!(report, expected, "seed {seed}, round {round}");
            assert_eq!(twin.checksum(), host.checksum(), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn ticks_that_are_played_again_across_a_new_config_give_the_same_events() {
    let mut dice = Dice::new(9);
    let mut host = build(&drawn_config(&mut dice));
    let mut checkpoint = host.checkpoint();
    for round in 0..15 {
        let config = drawn_config(&mut dice);
        host.checkpoint_into(&mut checkpoint);
        let run = |host: &mut Host<u64>| {
            let mut log = Vec::new();
            for tick in round * 10..(round + 1) * 10 {
                if tick % 10 == 5 {
                    host.reconfigure(config.clone()).unwrap();
                }
                log.extend(fight::play(host, 9, tick));
            }
            (log, host.checksum())
        };
        let first_time = run(&mut host);
        host.rewind(&checkpoint).unwrap();
        assert_eq!(run(&mut host), first_time, "round {round}");
    }
}
