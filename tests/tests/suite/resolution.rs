//! Sequential and simultaneous ticks.

use std::collections::BTreeMap;

use crate::support::*;

/// How many hits each entity has taken.
type Wounds = BTreeMap<u64, u32>;

fn together() -> TargetingOptions {
    TargetingOptions::default().with_resolution(Resolution::Simultaneous)
}

/// Plays a battle in which the fourth hit kills, and gives each unit's wounds and whether it lives.
fn fates(options: TargetingOptions, units: &[(u64, EntityState<u64>, Weapon)]) -> Vec<(u32, bool)> {
    let mut host = Host::<u64, Plain<Wounds>>::builder()
        .targeting(options)
        .hostility(TeamHostility)
        .action_fn(|wounds, sim, attack| {
            let taken = wounds.entry(attack.target).or_default();
            *taken += 1;
            match (*taken >= 4, attack.weapon == PRIMARY) {
                (true, true) => _ = sim.kill(attack.target),
                (true, false) => _ = sim.despawn(attack.target),
                (false, _) => {}
            }
        })
        .build()
        .unwrap();
    for (id, state, weapon) in units {
        host.spawn(*id, *state).unwrap();
        let slot = WeaponSlot(weapon.sticky().into());
        host.targeting_mut().equip(*id, slot, weapon.clone()).unwrap();
        host.targeting_mut().attach(*id).unwrap();
    }
    let mut wounds = Wounds::new();
    (0..400).for_each(|_| _ = host.tick(secs(0.25), &mut wounds));
    units
        .iter()
        .map(|(id, ..)| (wounds.get(id).copied().unwrap_or(0), host.is_alive(*id)))
        .collect()
}

/// How many of each side survive a battle of 50 against their mirror images.
fn mirror_battle(options: TargetingOptions, seed: u64, first_ids: [u64; 2]) -> [usize; 2] {
    let mut dice = Dice::new(seed);
    let places = [(); 50].map(|()| [dice.between(1.0, 20.0), dice.between(-20.0, 20.0)]);
    let army = |side: usize| {
        (first_ids[side]..).zip(places).map(move |(id, [x, y])| {
            let state = EntityState::npc([[x, -x][side], y, 0.0]).with_team(Team(side as u32));
            (id, state, Weapon::new().with_range(100.0))
        })
    };
    let fates = fates(options, &army(0).chain(army(1)).collect::<Vec<_>>());
    [&fates[..50], &fates[50..]].map(|side| side.iter().filter(|(_, alive)| *alive).count())
}

#[test]
fn mirrored_armies_draw_whichever_has_the_lower_ids() {
    for seed in 0..100 {
        for first_ids in [[0, 50], [50, 0]] {
            let [left, right] = mirror_battle(together(), seed, first_ids);
            assert_eq!(left, right, "seed {seed}");
        }
    }
    let [lower, higher] = mirror_battle(TargetingOptions::default(), 0, [0, 50]);
    assert!(lower > 0 && higher == 0, "sequential ticks favour the lower id");
}

#[test]
fn renumbering_changes_nobodys_fate() {
    let mut sequential_differs = false;
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let mut unit = |id| {
            let weapon = Weapon::new()
                .with_range(dice.between(8.0, 30.0))
                .with_cooldown(secs(dice.pick(&[0.1, 0.5, 0.7, 1.0])))
                .with_cone_degrees(dice.pick(&[360.0, 200.0]))
                .with_targets_per_volley(dice.pick(&[1, 1, 2, 3]))
                .with_selector(dice.pick(&["nearest", "nearest", "farthest"]))
                .with_sticky(dice.one_in(3));
            (id, EntityState::npc(dice.point(15.0)).with_team(Team(dice.below(3) as u32)), weapon)
        };
        let units: Vec<_> = (0..40).map(&mut unit).collect();
        let mut renumbered = units.clone();
        for nth in 1..40 {
            let other = dice.below(nth as u64 + 1) as usize;
            (renumbered[nth].0, renumbered[other].0) = (renumbered[other].0, renumbered[nth].0);
        }
        let options = together().with_max_attacks_per_tick(2);
        let expected = fates(options.clone(), &units);
        assert!(expected.iter().any(|(_, alive)| !alive));
        assert_eq!(fates(options, &renumbered), expected, "seed {seed}");
        sequential_differs |=
            fates(Default::default(), &units) != fates(Default::default(), &renumbered);
    }
    assert!(sequential_differs);
}

#[test]
fn deaths_follow_the_last_attack_and_each_is_credited_once() {
    let builder = battle(together()).action_fn(|_, sim, attack| {
        let credited = sim.kill(attack.target);
        assert!(sim.is_alive(attack.target));
        assert_eq!(credited, attack.attacker != 2, "1 was the first to kill 3");
    });
    let mut host = populate(builder, [red(0.0), red(-1.0), blue(2.0)]);
    [3, 2, 1].into_iter().for_each(|id| _ = host.targeting_mut().attach(id));
    host.tick(TICK, &mut ());
    let story: Vec<_> = targeting_tests::transcript::events(&mut host);
    let story: Vec<_> = story.iter().filter(|line| line.starts_with(['h', 'D'])).collect();
    let hits = ["hit 1.0 3 Selector 0", "hit 2.0 3 Selector 1", "hit 3.0 1 Selector 2"];
    assert_eq!(story, [&hits[..], &["Died(3)", "Died(1)"]].concat());
}

#[test]
fn reservations_still_spread_simultaneous_shots() {
    let builder = battle(together().with_expected_damage(10.0)).health_fn(|_, _| 10.0);
    let mut host = populate(builder, [red(0.0), red(0.0), red(0.0), blue(1.0), blue(2.0)]);
    (1..=3).for_each(|id| _ = host.targeting_mut().attach(id));
    assert_eq!(hits(&mut host, TICK), [4, 5]);
}

#[test]
fn simultaneous_attackers_do_not_share_their_rolls() {
    let units = [red(0.0); 20].into_iter().chain([blue(1.0); 20]);
    let mut host = populate(battle(together().with_selector("random")), units);
    (1..=20).for_each(|id| _ = host.targeting_mut().attach(id));
    let targets: std::collections::BTreeSet<_> = hits(&mut host, TICK).into_iter().collect();
    assert!(targets.len() >= 8, "{targets:?}");
}
