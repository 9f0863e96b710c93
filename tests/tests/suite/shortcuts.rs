//! The short cuts that keep heavy loads cheap give the results of the long way round.

use crate::support::*;

#[test]
fn the_nearest_in_stacks_and_late_camps_is_that_of_a_scan() {
    let (mut dice, mut index, mut scan) = (Dice::new(1), RstarIndex::new(), LinearScan::new());
    let spots = [ORIGIN, at(3.0), at(-3.0), [0.0, 3.0, 0.0], at(40.0)];
    for round in 0..6000 {
        // The first teams take the zone's own trees, and each spot then has a late team's camp.
        let spot = dice.below(5);
        let team = if round < 20 { round } else { 20 + spot + u64::from(dice.one_in(200)) };
        let state = EntityState::<u64>::npc(spots[spot as usize])
            .with_team(Team(team as u32))
            .with_body_radius(if spot == 1 { dice.pick(&[0.0, 0.5]) } else { 0.0 });
        let id = dice.below(3000);
        index.insert(id, state.placement().unwrap());
        scan.insert(id, state.placement().unwrap());
        index.tidy();
        if round % 10 == 0 {
            let metric = Metric::default().with_count_body_radius(dice.one_in(2));
            let region = Region::sphere(dice.pick(&spots), 50.0, metric).unwrap();
            let team = Team(20 + dice.below(5) as u32);
            let teams = dice.pick(&[Teams::Any, Teams::Only(team), Teams::RivalsOf(team)]);
            let search = Search::new(Zone(0), region, Filter::default().with_teams(teams));
            assert_eq!(index.nearest(&search), scan.nearest(&search), "round {round}");
        }
    }
}

#[test]
fn a_search_shows_few_of_a_stack() {
    struct Lowest(Option<Found<u64>>, usize);
    impl SearchVisitor<u64> for Lowest {
        fn visit(&mut self, found: Found<u64>) -> f32 {
            self.0 = self.0.into_iter().chain([found]).min_by_key(Found::order);
            self.1 += 1;
            found.distance
        }
        fn last_wanted(&self) -> Option<Found<u64>> {
            self.0
        }
        fn wants_nearest(&self) -> bool {
            true
        }
    }
    let mut index = RstarIndex::new();
    (0..10_000).for_each(|nth| index.insert(nth * 7919 % 10_000, npc(0.0).placement().unwrap()));
    for origin in [ORIGIN, at(2.0)] {
        let region = Region::sphere(origin, 5.0, Metric::default()).unwrap();
        let mut lowest = Lowest(None, 0);
        index.search(&Search::new(Zone(0), region, Filter::default()), &mut lowest);
        assert!(lowest.0.unwrap().id == 0 && lowest.1 < 500, "{} visits", lowest.1);
    }
}

#[test]
fn the_nearest_in_a_drifting_crowd_is_that_of_a_scan() {
    let (mut dice, mut index, mut scan) = (Dice::new(3), RstarIndex::new(), LinearScan::new());
    let mut moves: Vec<(u64, Point)> = (0..3000)
        .map(|id| (id, [dice.between(0.0, 300.0), dice.between(0.0, 300.0), 0.0]))
        .collect();
    for &(id, position) in &moves {
        let placement = EntityState::<u64>::npc(position).placement().unwrap();
        index.insert(id, placement);
        scan.insert(id, placement);
    }
    // Spreading out takes the blocks on the rim beyond every box above them.
    for round in 0..20 {
        moves.iter_mut().for_each(|(_, position)| *position = position.map(|along| along * 1.01));
        index.set_positions(&moves).unwrap();
        scan.set_positions(&moves).unwrap();
        for &(_, position) in moves.iter().skip(round).step_by(10) {
            let region = Region::sphere(position, 0.1, Metric::default()).unwrap();
            let search = Search::new(Zone(0), region, Filter::default());
            assert_eq!(index.nearest(&search), scan.nearest(&search), "round {round}");
        }
    }
}

fn any_weapon(dice: &mut Dice) -> Weapon {
    let weapon = Weapon::new()
        .with_range(dice.pick(&[2.0, 5.0]))
        .with_count_body_radius(dice.one_in(2))
        .with_count_own_radius(dice.one_in(2));
    match dice.below(6) {
        0 => weapon.with_acquire_range(9.0),
        1 => weapon.with_offset([4.0, 0.0, 0.0]),
        2 => weapon.with_turn_degrees_per_second(90.0),
        3 => weapon.with_targets([Relation::Friendly]),
        4 => weapon.with_sources([Rule::Threat, Rule::Selection]),
        _ => weapon,
    }
}

#[test]
fn idle_attackers_that_skip_their_turns_fight_as_those_that_take_them() {
    const COUNT: u64 = 40;
    let play = |seed: u64, skips_turns: bool| {
        let mut dice = Dice::new(seed);
        let mut builder = builder()
            .world(WorldOptions::default().with_planar(dice.one_in(2)))
            .targeting(TargetingOptions::default())
            .threat(ThreatOptions::default().with_drive_targeting(true))
            .target_selection(TargetSelectionOptions::default().with_drive_auto_attack(true));
        if dice.one_in(2) {
            builder = builder.hostility(TeamHostility);
        }
        if !skips_turns {
            // The game's orders might name anyone, so every look is then a whole turn.
            builder = builder.orders(());
        }
        // Whole numbers put many exactly on the edge of a range.
        let place = |dice: &mut Dice| [40, 40, 3].map(|side| dice.below(side) as f32);
        let states: Vec<_> = (0..COUNT)
            .map(|nth| {
                let kind = if nth % 2 == 0 { Kind::Npc } else { Kind::Player };
                EntityState::new(kind, place(&mut dice))
                    .with_team(Team(nth as u32 % 2))
                    .with_body_radius(dice.pick(&[0.0, 2.0]))
            })
            .collect();
        let (mut host, mut story) = (builder.build().unwrap(), Vec::new());
        // Far teams take the zone's own trees, so that the fighters share the mixed one.
        for team in (100..116).filter(|_| seed.is_multiple_of(3)) {
            host.spawn(team.into(), npc(1000.0).with_team(Team(team))).unwrap();
        }
        (1..).zip(states).for_each(|(id, state)| host.spawn(id, state).unwrap());
        for id in 1..=COUNT {
            for slot in 0..=dice.below(2) as u8 {
                host.targeting_mut().equip(id, WeaponSlot(slot), any_weapon(&mut dice)).unwrap();
            }
            host.targeting_mut().attach(id).unwrap();
        }
        for _ in 0..150 {
            let (one, other) = (1 + dice.below(COUNT), 1 + dice.below(COUNT));
            // Some of these are refused, which is the same for both hosts.
            match dice.below(12) {
                0 => _ = host.report_damage(one, other, 5.0),
                1 => _ = host.selection_mut(&()).select(one, other),
                2 => _ = host.targeting_mut().give_order(one, AttackOrder::on(other)),
                3 => _ = host.targeting_mut().set_stance(one, Stance::ReturnFire),
                _ => host.set_position(one, place(&mut dice)).unwrap(),
            }
            let report = host.tick(TICK, &mut ());
            let events: Vec<_> = std::iter::from_fn(|| host.poll_event()).collect();
            story.push((report, events, host.checksum()));
        }
        story
    };
    for seed in 0..12 {
        let (short, long) = (play(seed, true), play(seed, false));
        assert!(long.iter().map(|(report, ..)| report.attacks).sum::<usize>() > 20);
        (short.iter().zip(&long)).for_each(|(short, long)| assert_eq!(short, long, "seed {seed}"));
    }
}

#[test]
fn a_hint_that_panics_for_an_idle_attacker_stops_nobody_else() {
    let builder = builder()
        .targeting(TargetingOptions::default().with_range(5.0))
        .hostility_fn(|_, _| Relation::Hostile)
        .may_be_hostile_fn(|_, source, _| {
            assert!(source.position != at(1.0), "the hint fails");
            true
        });
    let mut host = populate(builder, [red(0.0), red(100.0), blue(200.0)]);
    [1, 2].into_iter().for_each(|id| assert!(host.targeting_mut().attach(id).is_ok()));
    assert_eq!(host.tick(TICK, &mut ()).attacks, 0);

    host.set_positions([(1, at(1.0)), (3, at(101.0))]).unwrap();
    let tick =
        std::panic::AssertUnwindSafe(|| host.tick(std::time::Duration::from_secs(1), &mut ()));
    assert!(std::panic::catch_unwind(tick).is_err());
    assert_eq!(host.targeting().targets(2, PRIMARY), [3]);
    assert!(matches!(host.targeting().readiness(1, PRIMARY), Some(Readiness::Rescanning(_))));
}

#[test]
fn bulk_moves_reach_everyone_in_any_order() {
    let (mut dice, mut host) = (Dice::new(2), populate(builder(), [npc(0.0); 2000]));
    let mut order: Vec<u64> = (1..=2000).collect();
    for round in 0..20 {
        (1..dice.below(2000))
            .for_each(|nth| order.swap(nth as usize, dice.below(nth + 1) as usize));
        let movers = &order[..dice.pick(&[300, 1500, 2000])];
        let moves: Vec<_> = movers.iter().map(|&id| (id, [id as f32, round as f32, 0.0])).collect();
        host.set_positions(moves.iter().copied()).unwrap();
        assert!(moves.iter().all(|&(id, to)| host.entity(id).unwrap().position == to));
    }
}

#[test]
fn an_export_knows_the_pets_of_the_moment() {
    let pets = |host: &Host<u64>| -> Vec<_> {
        host.export([1]).unwrap().dropped.iter().map(|reference| reference.from).collect()
    };
    let pet = npc(0.0).with_owner(1);
    let mut host = populate(builder(), [npc(0.0), pet, pet, npc(0.0)]);
    let checkpoint = host.checkpoint();
    host.despawn(2);
    host.spawn(5, pet).unwrap();
    host.update(3, |state| state.owner = Some(4)).unwrap();
    host.update(4, |state| state.owner = Some(1)).unwrap();
    assert_eq!(pets(&host), [4, 5]);
    host.rewind(&checkpoint).unwrap();
    assert_eq!(pets(&host), [2, 3]);
}

#[test]
fn a_reserved_total_keeps_no_rounding_of_shots_that_have_landed() {
    let build = || battle(Default::default()).health_fn(|_, _| 1e30);
    let mut host = populate(build(), [red(0.0), red(0.0), red(0.0), blue(1.0)]);
    for (id, damage) in [(1, 1e20), (2, 0.1), (3, 0.2)] {
        host.targeting_mut()
            .equip(id, PRIMARY, Weapon::new().with_expected_damage(damage))
            .unwrap();
        host.targeting_mut().attach(id).unwrap();
    }
    host.tick(TICK, &mut ());
    assert_eq!(host.targeting().reserved(4), 1e20);
    host.despawn(1);
    let mut restored = build().build().unwrap();
    restored.restore(&host.snapshot()).unwrap();
    for host in [&mut host, &mut restored] {
        assert_eq!(host.targeting().reserved(4), 0.1 + 0.2);
        host.tick(TICK, &mut ());
        assert_eq!(host.targeting().reserved(4), 0.1 + 0.2);
    }
}

/// Every event of wide volleys whose shots kill, despawn, hit, move and spawn others.
fn splash_battle(seed: u64, has_sight_seam: bool) -> Vec<HostEvent<u64>> {
    let options = TargetingOptions::default().with_range(20.0).with_targets_per_volley(12);
    let has_mobs_and_pets = seed >= 24;
    let mut builder = Host::<u64, Plain<Dice>>::builder()
        .targeting(options)
        .threat(ThreatOptions::default().with_drive_targeting(seed.is_multiple_of(2)))
        .action_fn(move |dice, sim, attack| {
            let held = sim.targeting().targets(attack.attacker, attack.weapon).to_vec();
            let other =
                if dice.one_in(3) || held.is_empty() { dice.below(300) } else { dice.pick(&held) };
            match dice.below(40) {
                0..10 => _ = sim.kill(other),
                10..13 => _ = sim.despawn(other),
                13 => _ = sim.set_position(other, dice.point(20.0)),
                14 => _ = sim.spawn(other, npc(0.0).with_team(Team(1))),
                15 => _ = sim.report_damage(other, attack.attacker, 1.0),
                // A mob goes home, and evades, when its only enemy dies.
                _ if has_mobs_and_pets => _ = sim.report_damage(dice.below(300), other, 1.0),
                _ => _ = sim.report_damage(attack.attacker, other, 1.0),
            }
        });
    if seed % 4 < 2 {
        builder = builder.hostility(TeamHostility);
    }
    if has_mobs_and_pets {
        builder = builder.engagement(EngagementOptions::default().with_evades(true));
    }
    // With a seam, the rest of a volley is chosen again after each death.
    if has_sight_seam {
        builder = builder.line_of_sight_fn(|_, _| true);
    }
    let (mut host, mut dice) = (builder.build().unwrap(), Dice::new(seed));
    for id in 0..300 {
        let state = EntityState::npc(dice.point(20.0)).with_team(Team((id >= 10).into()));
        host.spawn(id, state).unwrap();
    }
    for id in (0..300).filter(|_| has_mobs_and_pets) {
        let other = dice.below(300);
        match id % 5 {
            0 => host.update(id, |state| state.kind = Kind::Player).unwrap(),
            // Some attackers have the same master as those around them.
            1 => host.update(id, |state| state.owner = Some(12 + other % 3)).unwrap(),
            _ if id >= 10 => {
                host.engagement_mut().watch(id).unwrap();
                _ = host.engagement_mut().engage(id, other);
                host.targeting_mut().detach(id);
            }
            _ => {}
        }
    }
    (0..10).for_each(|id| _ = host.targeting_mut().attach(id).unwrap());
    (0..8).for_each(|_| _ = host.tick(Duration::from_secs(1), &mut dice));
    std::iter::from_fn(|| host.poll_event()).collect()
}

#[test]
fn a_hit_ties_every_leash_of_its_pack_whatever_has_changed_since_the_last() {
    const MOBS: u64 = 8;
    const PLAYER: u64 = MOBS + 1;
    let config = |follow: bool| -> HostConfig {
        let profiles = format!(
            "[engagement.profiles.a]\nleash_follows_hits = true\n[engagement.profiles.b]\nleash_follows_hits = {follow}"
        );
        toml::from_str(&format!("threat = {{}}\n{profiles}")).unwrap()
    };
    let mut checked = 0;
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let mobs = [npc(0.0); MOBS as usize].into_iter();
        let mut host = populate(builder().config(config(false)), mobs.chain([player(0.0)]));
        (1..=MOBS).for_each(|mob| host.engagement_mut().watch_as(mob, "a").unwrap());
        host.engagement_mut().link_pack(&Vec::from_iter(1..=MOBS)).unwrap();
        let mut checkpoint = host.checkpoint();
        for _ in 0..200 {
            let (mob, to) = (1 + dice.below(MOBS), dice.point(20.0));
            // Some of these are refused.
            match dice.below(12) {
                0 => host.set_position(mob, to).unwrap(),
                1 => host.set_positions([(mob, to)]).unwrap(),
                2 => host.update(mob, |state| state.position = to).unwrap(),
                3 => host.update(mob, |state| state.zone = Zone(dice.pick(&[0, 0, 1]))).unwrap(),
                4 => _ = host.engagement_mut().set_home(mob, Some(to)),
                5 => _ = host.engagement_mut().watch_as(mob, dice.pick(&["a", "b"])),
                6 => _ = host.reconfigure(config(dice.one_in(2))),
                7 => checkpoint = host.checkpoint(),
                8 => _ = host.rewind(&checkpoint),
                9 => _ = host.kill(mob) || host.revive(mob),
                _ => _ = host.tick(TICK, &mut ()),
            }
            let victim = 1 + dice.below(MOBS);
            _ = host.report_damage(PLAYER, victim, 1.0);
            let engagement = host.engagement();
            let is_tied = |&mob: &u64| {
                engagement.profile_of(mob).unwrap().leash_follows_hits()
                    && engagement.state_of(mob) == Some(WatcherState::Fighting)
                    && host.entity(mob).unwrap().zone == Zone(0)
            };
            for mob in (1..=MOBS).filter(|mob| is_tied(&victim) && is_tied(mob)) {
                let position = host.entity(mob).unwrap().position;
                assert_eq!(engagement.anchor_of(mob), Some(position), "seed {seed}");
                checked += 1;
            }
        }
    }
    assert!(checked > 3000, "{checked}");
}

#[test]
fn replacing_the_dead_of_a_volley_is_the_same_as_choosing_it_again() {
    for seed in 0..72 {
        let events = splash_battle(seed, false);
        assert!(events.len() > 200 && events == splash_battle(seed, true), "seed {seed}");
    }
}

/// Entity 1 has a volley of three, and 2 to 9 stand in a row before it. Each shot kills those listed
/// for its target, but for 9, which despawns.
fn volley_in_a_row(deaths: &'static [(u64, u64)], set_up: impl Fn(&mut Host<u64>)) -> Vec<u64> {
    let engagement = EngagementOptions::default()
        .with_evades(true)
        .with_profile("never_evades", WatcherProfile::default());
    let builder = builder()
        .targeting(TargetingOptions::default().with_range(20.0).with_targets_per_volley(3))
        .threat(ThreatOptions::default().with_drive_targeting(true))
        .engagement(engagement)
        .action_fn(move |_, sim, attack| {
            for &(_, victim) in deaths.iter().filter(|&&(shot, _)| shot == attack.target) {
                assert!(if victim == 9 { sim.despawn(victim) } else { sim.kill(victim) });
            }
        });
    let mut host = populate(builder, (0..9).map(|x| npc(x as f32)));
    set_up(&mut host);
    host.targeting_mut().attach(1).unwrap();
    hits(&mut host, TICK)
}

/// Makes a mob that has one enemy, and fires no shot of its own.
fn set_on(host: &mut Host<u64>, mob: u64, enemy: u64) {
    host.engagement_mut().watch(mob).unwrap();
    host.engagement_mut().engage(mob, enemy).unwrap();
    host.targeting_mut().detach(mob);
}

#[test]
fn a_volley_skips_a_mob_that_one_of_its_kills_sends_home() {
    assert_eq!(volley_in_a_row(&[(2, 3)], |host| set_on(host, 4, 3)), [2, 5, 6]);
    assert_eq!(volley_in_a_row(&[(2, 3), (4, 5)], |host| set_on(host, 6, 5)), [2, 4, 7]);
}

#[test]
fn a_volley_lets_go_of_a_mob_that_has_left_its_attackers_table() {
    let hits = volley_in_a_row(&[(7, 7), (7, 2)], |host| {
        set_on(host, 8, 7);
        host.engagement_mut().watch_as(8, "never_evades").unwrap();
        host.targeting_mut().detach(8);
        host.threat_mut().add(1, 7, 100.0).unwrap();
        host.threat_mut().add(1, 8, 50.0).unwrap();
    });
    assert_eq!(hits, [7, 3, 4]);
}

#[test]
fn an_add_ends_its_volley_at_other_mobs_when_its_master_despawns() {
    let adopt = |host: &mut Host<u64>| host.update(1, |add| add.owner = Some(9)).unwrap();
    assert_eq!(volley_in_a_row(&[(2, 3), (2, 9)], adopt), [2]);
}
