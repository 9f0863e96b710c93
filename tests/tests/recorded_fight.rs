//! A battle of 5,000 under budget, whose every event the first release recorded.
//!
//! Never edit this fight or its fixture. If they disagree, fix the library.

use std::time::Duration;

use targeting_hosting::prelude::*;
use targeting_tests::{dice::Dice, transcript};

const UNITS: u64 = 5000;
const TICKS: u64 = 36;
const HALF_SIDE: f32 = 330.0;

/// By id.
type Health = Vec<f64>;
type Battle = Host<u64, Plain<Health>>;

#[test]
fn the_recorded_fight_gives_the_same_events_in_the_same_order() {
    let (recorded, played) = (include_str!("../fixtures/fight-v1.txt"), play());
    for (number, (played, recorded)) in (1..).zip(played.iter().zip(recorded.lines())) {
        assert_eq!(played, recorded, "line {number}");
    }
    assert_eq!(played.len(), recorded.lines().count());
    for word in ["Died", "Despawned", "Forced", "Threat", "Sticky", "NoLineOfSight", "Reserved"] {
        assert!(played.iter().filter(|line| line.contains(word)).count() >= 10, "{word}");
    }
}

fn play() -> Vec<String> {
    let (mut dice, mut host, mut log) = (Dice::new(11), battle(), Vec::new());
    let mut health = vec![45.0; UNITS as usize];
    for id in 0..UNITS {
        let [x, y, z] = dice.point(HALF_SIDE);
        let state = EntityState::npc([x, y, z / 200.0])
            .with_team(Team(dice.below(3) as u32))
            .with_facing(dice.point(1.0))
            .with_body_radius(dice.between(0.0, 1.5));
        host.spawn(id, state).unwrap();
    }
    for tick in 0..TICKS {
        // They join over ten ticks, in no order of id.
        (0..UNITS).filter(|id| id * 7 % 10 == tick).for_each(|id| enlist(&mut host, id));
        stir(&mut host, &mut dice);
        let report = host.tick(Duration::from_millis(70 + dice.below(60)), &mut health);
        assert_eq!(report.backlog, 0, "the fight stays under budget");
        log.push(format!("tick {tick}: {} looked, {} attacks", report.evaluated, report.attacks));
        log.extend(transcript::events(&mut host));
    }
    log
}

fn battle() -> Battle {
    let weapon = |range, millis| {
        Weapon::new().with_range(range).with_cooldown(Duration::from_millis(millis))
    };
    let targeting = TargetingOptions::default()
        .with_weapon("sword", weapon(9.0, 1100).with_count_body_radius(true))
        .with_weapon("bow", weapon(14.0, 1300).with_lose_range(17.0).with_cone_degrees(240.0))
        .with_weapon("flak", weapon(16.0, 2100).with_targets_per_volley(3))
        .with_weapon("chains", weapon(13.0, 1700).with_targets_per_volley(2).with_sticky(true))
        .with_weapon("mortar", weapon(20.0, 1500).with_selector("farthest").with_min_range(4.0))
        .with_weapon("rocket", weapon(15.0, 900).with_expected_damage(30.0));
    let threat = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.2);
    Battle::builder()
        .targeting(targeting)
        .threat(threat.with_drive_targeting(true).with_max_entries_per_holder(4))
        .hostility(TeamHostility)
        .line_of_sight_fn(|_, pair| {
            // It depends on place, so that a held target can go behind cover.
            let cell = pair.target_state.position[0].abs() as u64;
            !(pair.source + cell).is_multiple_of(6)
        })
        .health_fn(|health, pair| health[pair.target as usize])
        .action_fn(|health, sim, attack| {
            let damage = 6.0 + (attack.attacker % 89) as f64 / 10.0;
            hurt(health, sim, attack.attacker, attack.target, damage);
            // Splash can spoil the rest of a volley.
            let held = sim.targeting().targets(attack.attacker, attack.weapon);
            if let Some(&last) = held.last().filter(|&&last| last != attack.target) {
                hurt(health, sim, attack.attacker, last, 11.0);
            }
        })
        .build()
        .unwrap()
}

fn hurt(health: &mut Health, sim: &mut Simulation<u64>, attacker: u64, target: u64, damage: f64) {
    sim.report_damage(attacker, target, damage).unwrap();
    health[target as usize] -= damage;
    if health[target as usize] <= 0.0 {
        assert!(if target.is_multiple_of(3) { sim.despawn(target) } else { sim.kill(target) });
    }
}

fn enlist(host: &mut Battle, id: u64) {
    if !host.is_alive(id) {
        return;
    }
    let names = ["sword", "bow", "flak", "chains", "mortar", "rocket", "sword"];
    let mut targeting = host.targeting_mut();
    targeting.equip_named(id, WeaponSlot::PRIMARY, names[id as usize % 7]).unwrap();
    if id.is_multiple_of(13) {
        targeting.equip_named(id, WeaponSlot(2), "bow").unwrap();
    }
    targeting.attach(id).unwrap();
}

/// Everyone moves, and a few tables get an effect.
fn stir(host: &mut Battle, dice: &mut Dice) {
    let step = |id| {
        let ([x, y, z], [dx, dy, _]) = (host.entity(id).unwrap().position, dice.point(0.9));
        (id, [x + dx, y + dy, z])
    };
    let moves: Vec<_> = host.ids().into_iter().map(step).collect();
    host.set_positions(moves).unwrap();
    for _ in 0..60 {
        let (holder, time) = (dice.below(UNITS), Duration::from_millis(500 + dice.below(1500)));
        let Some(source) = host.threat().ranked(holder).last().map(|line| line.source) else {
            continue;
        };
        let mut threat = host.threat_mut();
        match dice.below(3) {
            0 => threat.taunt(holder, source, time).unwrap(),
            1 => threat.suppress(holder, source, time).unwrap(),
            _ => threat.make_unavailable(holder, source, time).unwrap(),
        }
    }
}
