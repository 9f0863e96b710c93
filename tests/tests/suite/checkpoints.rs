//! Rollback: checkpoints, the checksum and the hash of the options.

use targeting_tests::fight;

use crate::support::*;

fn army() -> HostBuilder<u64> {
    let turrets =
        TargetingOptions::default().with_acquire_range(15.0).with_turn_degrees_per_second(200.0);
    battle(turrets.with_selector("random").with_expected_damage(10.0).with_cooldown(secs(0.3)))
        .threat(ThreatOptions::default().with_drive_targeting(true).with_decay_per_second(0.2))
        .target_selection(Default::default())
        .health_fn(|_, _| 30.0)
        .action_fn(|_, sim, attack| _ = sim.report_damage(attack.attacker, attack.target, 10.0))
}

/// Seeded ticks, with a change of any kind before each. Many are refused, which is as good.
fn play(host: &mut Host<u64>, seed: u64, ticks: usize) -> Vec<HostEvent<u64>> {
    let mut dice = Dice::new(seed);
    for _ in 0..ticks * 4 {
        let [id, other] = [(); 2].map(|()| dice.below(40));
        let position = [30, 30, 1].map(|size| dice.below(size) as f32);
        let team = Team(dice.below(3) as u32);
        match dice.below(20) {
            0 => _ = host.despawn(id),
            1 => _ = host.kill(id) || host.revive(id),
            2 => _ = host.hide(id, other),
            3 => _ = host.update(id, |state| state.team = Some(team)),
            4 => _ = host.update(id, |state| state.zone = Zone(other as u32 / 30)),
            5 => _ = host.targeting_mut().give_order(id, AttackOrder::on(other)),
            6 => _ = host.targeting_mut().set_stance(id, Stance::ReturnFire),
            7 => _ = host.threat_mut().taunt(id, other, secs(0.4)),
            8 => _ = host.selection_mut(&()).select(id, other),
            9 => {
                let relation = dice.pick(&[Relation::Friendly, Relation::Hostile]);
                _ = host.set_relation(Team(0), team, relation);
            }
            10..15 => _ = host.tick(TICK, &mut ()),
            _ => {
                _ = host.spawn(id, EntityState::npc(position).with_team(team));
                host.set_position(id, position).unwrap();
                _ = host.targeting_mut().attach(id);
            }
        }
    }
    events(host)
}

#[test]
fn ticks_that_are_played_again_give_the_same_events_with_any_index() {
    for builder in [army(), army().index(LinearScan::new()), army().index(RstarIndex::new())] {
        let (mut host, mut straight) = (builder.build().unwrap(), army().build().unwrap());
        let (mut checkpoint, mut seen) = (host.checkpoint(), 0);
        for seed in 0..60 {
            let before = (host.snapshot(), host.checksum());
            host.checkpoint_into(&mut checkpoint);
            play(&mut host, 1000 + seed, 20);
            host.rewind(&checkpoint).unwrap();
            assert_eq!((host.snapshot(), host.checksum()), before);
            let expected = play(&mut straight, seed, 10);
            assert_eq!(play(&mut host, seed, 10), expected);
            seen += expected.len();
        }
        assert!(seen > 500, "{seen}");
    }
}

#[test]
fn a_host_can_go_forward_to_a_checkpoint_and_use_one_twice() {
    let mut host = army().build().unwrap();
    let empty = host.checkpoint();
    play(&mut host, 1, 200);
    let late = host.checkpoint();
    let expected = play(&mut host, 2, 50);
    for _ in 0..2 {
        host.rewind(&empty).unwrap();
        assert_eq!(host.ids(), NOBODY);
        host.rewind(&late).unwrap();
        assert_eq!(play(&mut host, 2, 50), expected);
    }
}

#[test]
fn every_piece_is_rewound() {
    let mut host = fight::host_after(1, 100);
    let (checkpoint, before) = (host.checkpoint(), host.snapshot());
    host.tick(secs(1.0), &mut ());
    host.ids().into_iter().for_each(|id| _ = host.despawn(id));
    host.rewind(&checkpoint).unwrap();
    assert_eq!(host.snapshot(), before);
}

#[test]
fn unread_events_of_rewound_ticks_are_not_delivered_twice() {
    let mut host = turret(battle(Default::default()), [blue(5.0)]);
    let checkpoint = host.checkpoint();
    host.tick(TICK, &mut ());
    host.kill(2);
    host.rewind(&checkpoint).unwrap();
    assert_eq!(events(&mut host), []);
    assert_eq!(hits(&mut host, TICK), [2]);
}

#[test]
fn another_hosts_checkpoint_is_refused_until_it_is_saved_into() {
    let [mut host, other] = [5.0, 6.0].map(|x| turret(army(), [blue(x)]));
    let (mut checkpoint, before) = (other.checkpoint(), host.snapshot());
    assert_names(host.rewind(&checkpoint), "another host's");
    assert_eq!(host.snapshot(), before);
    host.checkpoint_into(&mut checkpoint);
    host.despawn(2);
    host.rewind(&checkpoint).unwrap();
    assert_eq!(host.snapshot(), before);
}

#[test]
fn the_checksum_follows_each_kind_of_state() {
    let changes: [fn(&mut Host<u64>); 14] = [
        |_| {},
        |host| _ = host.tick(Duration::from_nanos(1), &mut ()),
        |host| _ = host.set_position(2, at(5.001)),
        |host| _ = host.set_facing(2, at(-1.0)),
        |host| _ = host.kill(2),
        |host| _ = host.hide(2, 1),
        |host| _ = host.report_damage(2, 1, 1.0),
        |host| _ = host.report_damage(2, 1, 2.0),
        |host| _ = host.selection_mut(&()).select(1, 2),
        |host| _ = host.set_relation(Team(0), Team(1), Relation::Neutral),
        |host| _ = host.targeting_mut().give_order(1, AttackOrder::on(2)),
        |host| _ = host.targeting_mut().set_stance(1, Stance::HoldFire),
        |host| _ = host.targeting_mut().equip(1, PRIMARY, Weapon::new()),
        |host| _ = host.targeting_mut().equip(1, PRIMARY, Weapon::new().with_mount_degrees(1.0)),
    ];
    let mut seen = std::collections::BTreeSet::new();
    for (nth, change) in changes.into_iter().enumerate() {
        let mut host = turret(army(), [blue(5.0)]);
        change(&mut host);
        assert!(seen.insert(host.checksum()), "change {nth} goes unnoticed");
    }
}

#[test]
fn a_restored_twin_has_the_same_checksum() {
    let [mut host, mut twin] = [(); 2].map(|()| army().build().unwrap());
    for seed in 0..100 {
        twin.restore(&host.snapshot()).unwrap();
        assert_eq!(twin.checksum(), host.checksum());
        play(&mut host, seed, 5);
        play(&mut twin, seed, 5);
        assert_eq!(twin.checksum(), host.checksum());
    }
    let (host, mut twin) = (fight::host_after(2, 300), fight::host());
    twin.restore(&host.snapshot()).unwrap();
    assert_eq!(twin.checksum(), host.checksum());
}

#[test]
fn the_hash_of_the_options_follows_their_values_and_not_the_state() {
    let hash =
        |text| builder().config(toml::from_str(text).unwrap()).build().unwrap().options_hash();
    assert_eq!(hash("[targeting]"), hash("[world]\n[targeting]\nrange = 10"));
    for other in ["", "targeting.range = 11", "[targeting.weapons.gun]", "[targeting]\n[threat]"] {
        assert_ne!(hash("[targeting]"), hash(other), "{other}");
    }
    let mut host = army().build().unwrap();
    let before = host.options_hash();
    play(&mut host, 1, 100);
    assert_eq!(host.options_hash(), before);
}
