//! Memory, by a counting allocator. It counts every thread, so these run in turn with no harness.

use std::{alloc::System, hint::black_box, time::Duration};

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use targeting_hosting::*;
use targeting_tests::{dice::Dice, fight, loads};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TICK: Duration = Duration::from_millis(50);

fn main() {
    a_host_gives_back_the_memory_of_a_closed_zone();
    an_indexed_entity_takes_at_most_96_bytes();
    a_threat_entry_takes_at_most_96_bytes();
    a_reveal_takes_at_most_40_bytes();
    credit_costs_by_those_who_took_part_and_is_given_back();
    a_query_into_a_reused_buffer_allocates_nothing();
    an_add_to_an_existing_entry_allocates_nothing();
    a_steady_tick_allocates_nothing();
    a_pick_allocates_nothing();
    the_first_fight_in_a_large_world_pays_only_for_itself();
    a_huge_claimed_length_is_refused_without_allocating_it();
    a_flood_of_requests_does_not_grow_memory();
    memory_is_flat_over_a_million_lives();
}

fn live_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

fn bytes_allocated_by(work: impl FnOnce()) -> usize {
    let before = ALLOCATOR.stats().bytes_allocated;
    work();
    ALLOCATOR.stats().bytes_allocated - before
}

fn an_indexed_entity_takes_at_most_96_bytes() {
    for count in [10_000, 58_000, 100_000] {
        let (mut dice, half_side) = (Dice::new(1), (count as f32 * 25.0).sqrt() / 2.0);
        let mut flat =
            |spread: f32| [dice.between(-spread, spread), dice.between(-spread, spread), 0.0];
        let mut crowd: Vec<_> = (0..count as u64).map(|id| (id, flat(half_side))).collect();
        let steps: Vec<_> = crowd.iter().map(|_| flat(1.0)).collect();
        let before = live_bytes();
        let mut index = RstarIndex::new();
        for &(id, position) in &crowd {
            let state = EntityState::<u64>::npc(position).with_team(Team(id as u32 % 2));
            index.insert(id, state.placement().unwrap());
        }
        for _ in 0..30 {
            for ((_, position), step) in crowd.iter_mut().zip(&steps) {
                *position = [0, 1, 2].map(|axis| position[axis] + step[axis]);
            }
            index.set_positions(&crowd).unwrap();
            index.tidy();
        }
        let each = (live_bytes() - before) / count;
        println!("{each} bytes for each of {count} indexed entities");
        assert!(each <= 96);
    }
}

fn decaying_tables(holders: u64) -> ThreatTables<u64> {
    let mut threat =
        ThreatTables::new(ThreatOptions::default().with_decay_per_second(0.05)).unwrap();
    for (holder, nth) in (0..holders).flat_map(|holder| (0..20).map(move |nth| (holder, nth))) {
        threat.add(holder, holders + (holder * 7 + nth * 13) % holders, 100.0).unwrap();
    }
    while threat.poll_event().is_some() {}
    threat
}

fn a_threat_entry_takes_at_most_96_bytes() {
    let before = live_bytes();
    let threat = decaying_tables(20_000);
    let each = (live_bytes() - before) / 400_000;
    println!("{each} bytes for each of 400000 threat entries");
    assert!(each <= 96 && threat.ranked(0).len() == 20);
}

fn a_reveal_takes_at_most_40_bytes() {
    const CLIENTS: usize = 1000;
    let load = loads::all::<u64>().into_iter().find(|load| load.name == "reveals_select").unwrap();
    let (before, mut each) = (live_bytes(), usize::MAX);
    (load.run)(CLIENTS as u64, &mut |step| {
        step();
        each = (live_bytes() - before) / (CLIENTS * CLIENTS);
    });
    println!("{each} bytes for each selection that a client knows of");
    assert!(each <= 40);
}

fn credit_costs_by_those_who_took_part_and_is_given_back() {
    const BOSS: u64 = 0;
    for raid in [1000, 10_000] {
        // The table holds ten, so what grows with the raid is the credit.
        let threat = ThreatOptions::default().with_max_entries_per_holder(10);
        let mut host =
            Host::<u64>::builder().threat(threat).engagement(Default::default()).build().unwrap();
        host.spawn(BOSS, EntityState::npc([0.0; 3])).unwrap();
        host.spawn(raid + 1, EntityState::npc([0.0; 3])).unwrap();
        (1..=raid).for_each(|id| host.spawn(id, EntityState::player([0.0; 3])).unwrap());
        let bytes_after_hits = |host: &mut Host<u64>, victim, hits| {
            (0..hits * raid).for_each(|nth| _ = host.report_damage(1 + nth % raid, victim, 1.0));
            while host.poll_event().is_some() {}
            host.shrink_to_fit();
            live_bytes()
        };
        // A first fight puts everyone in combat, which has its own cost.
        let before = bytes_after_hits(&mut host, raid + 1, 1);
        let after_one_hit = bytes_after_hits(&mut host, BOSS, 1);
        let each = (after_one_hit - before) / raid as usize;
        println!("{each} bytes for each of {raid} participants");
        assert!(each <= 160);
        assert!(bytes_after_hits(&mut host, BOSS, 10) <= after_one_hit + 1000);
        assert!(host.kill(BOSS));
        let participants = host.engagement().kill_credit(BOSS).unwrap().participants.len();
        assert!(participants == raid as usize && host.despawn(BOSS));
        assert!(bytes_after_hits(&mut host, BOSS, 0) <= before + 1000);
    }
}

fn a_query_into_a_reused_buffer_allocates_nothing() {
    let (mut dice, mut host) = (Dice::new(2), Host::<u64>::builder().build().unwrap());
    (0..5000).for_each(|id| host.spawn(id, EntityState::npc(dice.point(50.0))).unwrap());
    let (origin, far) = ([0.0; 3], [40.0; 3]);
    let queries = [
        Query::radius(0, origin, 99.0),
        Query::cone(0, origin, 30.0, far, 90.0),
        Query::trace(0, origin, far, 5.0),
        Query::chain(0, origin, 20.0),
    ];
    let mut buffer = Candidates::new();
    let mut run = |query: &Query<u64>| query.run_into(host.world(), |_| true, &mut buffer).unwrap();
    assert!(bytes_allocated_by(|| run(&Query::radius(0, origin, 0.0))) > 0);
    assert_eq!(bytes_allocated_by(|| queries.iter().for_each(run)), 0);
}

fn an_add_to_an_existing_entry_allocates_nothing() {
    let (mut dice, mut threat) = (Dice::new(3), decaying_tables(1000));
    let mut switches = 0;
    for _ in 0..20_000 {
        let holder = dice.below(1000);
        let source = dice.pick(&threat.ranked(holder)).source;
        let amount = dice.between(-1.0, 50.0).into();
        assert_eq!(bytes_allocated_by(|| _ = threat.add(holder, source, amount)), 0);
        switches += threat.poll_event().iter().count();
        threat.advance(Duration::from_micros(100));
    }
    assert!(switches > 1000);
}

/// Steady means that nobody arrives, dies, enters a threat table or crosses the index's fences.
fn the_first_fight_in_a_large_world_pays_only_for_itself() {
    let threat = ThreatOptions::default().with_drive_targeting(true);
    let mut host =
        Host::<u64>::builder().threat(threat).targeting(Default::default()).build().unwrap();
    let (mob, player) = (50_000, 50_001);
    (0..=mob).for_each(|id| host.spawn(id, EntityState::npc([id as f32 * 50.0; 3])).unwrap());
    host.spawn(player, EntityState::player([mob as f32 * 50.0; 3])).unwrap();
    host.tick(TICK, &mut ());
    let bytes = bytes_allocated_by(|| {
        host.report_damage(player, mob, 10.0).unwrap();
        host.targeting_mut().attach(mob).unwrap();
        assert_eq!(host.tick(TICK, &mut ()).attacks, 1);
    });
    assert!(bytes < 50_000, "{bytes} bytes");
}

fn a_steady_tick_allocates_nothing() {
    for resolution in [Resolution::Sequential, Resolution::Simultaneous] {
        let weapon = || Weapon::new().with_range(20.0).with_cooldown(Duration::from_millis(300));
        let weapons = [
            weapon(),
            weapon().with_sticky(true),
            weapon().with_targets_per_volley(3),
            weapon().with_selector("farthest"),
            weapon().with_range(0.1),
        ];
        let threat = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.001);
        let mut host = Host::<u64>::builder()
            .targeting(TargetingOptions::default().with_resolution(resolution))
            .threat(threat.with_drive_targeting(true))
            .target_selection(Default::default())
            .hostility(TeamHostility)
            .line_of_sight_fn(|_, pair| !(pair.source + pair.target).is_multiple_of(5))
            .action_fn(|_, sim, attack| _ = sim.report_damage(attack.attacker, attack.target, 10.0))
            .build()
            .unwrap();
        let mut dice = Dice::new(4);
        let places: Vec<_> = (0..600).map(|id| (id, dice.point(40.0))).collect();
        for &(id, position) in &places {
            host.spawn(id, EntityState::npc(position).with_team(Team(id as u32 % 2))).unwrap();
            host.targeting_mut()
                .equip(id, WeaponSlot::PRIMARY, weapons[id as usize % 5].clone())
                .unwrap();
            host.targeting_mut().attach(id).unwrap();
            host.selection_mut(&()).select(id, id).unwrap();
        }
        let mut run = |ticks| {
            let tick = |nth: u32| {
                let sway = (nth % 2) as f32 * 1e-4;
                host.set_positions(places.iter().map(|&(id, [x, y, z])| (id, [x + sway, y, z])))
                    .unwrap();
                let attacks = host.tick(TICK, &mut ()).attacks;
                while black_box(host.poll_event()).is_some() {}
                attacks
            };
            (0..ticks).map(tick).sum::<usize>()
        };
        run(3000);
        assert_eq!(bytes_allocated_by(|| assert!(run(100) > 5000)), 0);
    }
}

fn a_pick_allocates_nothing() {
    let config = "threat = {}
        abilities.policies.enemy = { targets = ['hostile'], range = 30, line_of_sight = true }
        [abilities.definitions]
        a = { policy = 'enemy', target.blocked_tags = ['immune'], pick = { from = 'nearby', by = 'random' } }
        b = { policy = 'enemy', target.at_most.health = 50, pick = { from = 'threat', by = { lowest = 'health' } } }";
    let builder = Host::<u64>::builder()
        .config(toml::from_str(config).unwrap())
        .tuning_fn(|_, _| {})
        .hostility_fn(|_, _| Relation::Hostile);
    let mut host =
        builder.line_of_sight_fn(|_, pair| !pair.target.is_multiple_of(3)).build().unwrap();
    host.spawn(0, EntityState::npc([0.0; 3])).unwrap();
    for id in 1..500 {
        host.spawn(id, EntityState::player([id as f32 / 10.0, 0.0, 0.0])).unwrap();
        host.report_damage(id, 0, 1.0).unwrap();
        host.set_attribute(id, "health", (id % 100) as f64).unwrap();
        host.add_tag(id, ["immune", "brave"][id as usize % 2]).unwrap();
    }
    let activations = ["a", "b"].map(|name| Activation::new(name, 0));
    let mut cast =
        || activations.iter().for_each(|it| host.abilities_mut(&mut ()).activate(it).unwrap());
    cast();
    assert_eq!(bytes_allocated_by(|| (0..100).for_each(|_| cast())), 0);
}

fn a_huge_claimed_length_is_refused_without_allocating_it() {
    // Version 1, then a list of 2^32 - 1 or 2^56 - 1 entities.
    for bytes in [&[0, 255, 255, 255, 255, 15][..], &[0, 255, 255, 255, 255, 255, 255, 255, 127]] {
        let allocated = bytes_allocated_by(|| {
            assert!(postcard::from_bytes::<HostSnapshot<u64>>(bytes).is_err());
            assert!(postcard::from_bytes::<SelectionSnapshot<u64>>(bytes).is_err());
        });
        assert!(allocated < 4096, "{allocated} bytes");
    }
}

fn a_flood_of_requests_does_not_grow_memory() {
    let mut host = fight::host();
    host.spawn(1, EntityState::player([0.0; 3])).unwrap();
    let mut flood = |requests| {
        for (sequence, actor) in (0..requests).flat_map(|it| [(it, 1), (it, 404)]) {
            for command in [Command::Select(sequence.into()), Command::Clear] {
                host.selection_mut(&())
                    .handle_request(actor, Request::new(sequence, command))
                    .unwrap();
            }
        }
        live_bytes()
    };
    assert_eq!(flood(100), flood(100_000));
}

/// A life is a spawn, a fight and a despawn. They come in pairs, each pair in a new zone.
fn memory_is_flat_over_a_million_lives() {
    const PAIRS: u64 = 25;
    let mut host = fight::builder()
        .targeting(TargetingOptions::default().with_expected_damage(1.0))
        .build()
        .unwrap();
    let (mut early, mut late, mut attacks) = (0, 0, 0);
    let rounds = 1_000_000 / (2 * PAIRS);
    for round in 0..rounds {
        let pairs = || (round * PAIRS..(round + 1) * PAIRS).map(|pair| (2 * pair, 2 * pair + 1));
        for (a, b) in pairs() {
            for (id, team) in [(a, 0), (b, 1)] {
                let state = EntityState::player([team as f32; 3]).with_team(Team(team));
                host.spawn(id, state.with_zone(Zone(a as u32))).unwrap();
            }
            host.targeting_mut().attach(a).unwrap();
            host.selection_mut(&()).handle_request(a, Request::new(0, Command::Select(b))).unwrap();
            host.threat_mut().taunt(a, b, Duration::from_secs(1 << 20)).unwrap();
            host.threat_mut().redirect(a, b, 0.5, UNTIL_RELEASED).unwrap();
            host.hide(a, b).unwrap();
            host.bind_actor(a, Actor(a)).unwrap();
            host.set_attribute(a, "health", 50.0).unwrap();
            host.abilities_mut(&mut ()).activate(&Activation::new("mend", a).on(a)).unwrap();
        }
        attacks += host.tick(TICK, &mut ()).attacks;
        pairs().for_each(|(a, b)| assert!(host.despawn(a) && host.despawn(b)));
        // Events go unread, and must stay within their cap.
        while black_box(host.poll_update()).is_some() {}
        let peak = if round < rounds / 10 { &mut early } else { &mut late };
        *peak = live_bytes().max(*peak);
    }
    println!("live bytes peak at {early} in the first tenth of a million lives, and {late} after");
    assert!(attacks > 400_000 && late <= early + early / 10);
}

/// The survivors spawn last, so that they lie at the far end of every array.
fn a_host_gives_back_the_memory_of_a_closed_zone() {
    let bytes_left = |crowd: u64, has_own_index: bool| {
        let config = "threat = { decay_per_second = 0.01, drive_targeting = true }
            targeting = { resolution = 'simultaneous', expected_damage = 1 }
            engagement = { auto_watch_npcs = true, notice_radius = 2 }
            target_selection = { enabled = true, reveal_targets = true }
            world.interest_radius = 12
            abilities.definitions = { kick.cooldown_seconds = 9, pray.cast_seconds = 9 }";
        let before = live_bytes();
        let builder = fight::builder_with(toml::from_str(config).unwrap());
        let builder = if has_own_index { builder.index(RstarIndex::new()) } else { builder };
        let mut host = builder.build().unwrap();
        for pair in 0..crowd + 10 {
            let (hero, foe, place) = (2 * pair, 2 * pair + 1, [pair as f32 * 10.0, 0.0, 0.0]);
            let zone = Zone((pair < crowd).into());
            host.spawn(hero, EntityState::player(place).with_team(Team(0)).with_zone(zone))
                .unwrap();
            host.spawn(foe, EntityState::npc(place).with_team(Team(1)).with_zone(zone)).unwrap();
            host.report_damage(hero, foe, 50.0).unwrap();
            host.threat_mut().set_multiplier(hero, 2.0).unwrap();
            host.threat_mut().redirect(hero, foe, 0.5, UNTIL_RELEASED).unwrap();
            host.selection_mut(&())
                .handle_request(hero, Request::new(0, Command::Select(foe)))
                .unwrap();
            host.selection_mut(&()).connect(hero).unwrap();
            host.bind_actor(hero, Actor(hero)).unwrap();
            host.add_tag(hero, "brave").unwrap();
            host.abilities_mut(&mut ()).activate(&Activation::new("kick", hero)).unwrap();
            host.queue_activation(&Activation::new("pray", hero)).unwrap();
        }
        let places = host.ids().into_iter().map(|id| (id, [(id / 2) as f32 * 10.0, 0.5, 0.0]));
        host.set_positions(places).unwrap();
        assert!(host.par_tick(TICK, &mut ()).attacks as u64 >= crowd);
        host.despawn_zone(Zone(1));
        host.tick(TICK, &mut ());
        while host.poll_event().is_some() || host.poll_update().is_some() {}
        while host.poll_result().is_some() {}
        let unshrunk = live_bytes() - before;
        host.shrink_to_fit();
        (unshrunk, live_bytes() - before)
    };
    // The thread pool keeps what it allocates as it starts.
    bytes_left(0, false);
    for has_own_index in [false, true] {
        let ((_, never_crowded), (unshrunk, shrunk)) =
            (bytes_left(0, has_own_index), bytes_left(4000, has_own_index));
        println!(
            "{unshrunk} bytes shrink to {shrunk}, and a host with no crowd has {never_crowded}"
        );
        // That is less than one byte for each of the 8,000 who have left.
        assert!(unshrunk > 20 * shrunk && shrunk <= never_crowded + 4000);
    }
}
