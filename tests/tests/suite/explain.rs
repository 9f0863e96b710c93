//! Explanations of what an attacker would do.

use crate::support::*;

#[test]
fn an_explanation_says_why_each_neighbour_lost() {
    let options = TargetingOptions::default()
        .with_min_range(2.0)
        .with_cone_degrees(180.0)
        .with_layer_mask(Layers(1));
    let others = [
        blue(1.0),
        red(2.0),
        blue(-3.0),
        blue(4.0),
        blue(5.0),
        blue(6.0),
        blue(7.0).with_layers(Layers(2)),
        blue(8.0),
        blue(9.0),
        blue(15.0),
        blue(21.0),
    ];
    let mut host = turret(battle(options).line_of_sight_fn(|_, pair| pair.target != 7), others);
    host.kill(5);
    host.hide(6, 1).unwrap();
    let expected = "1
  weapon 0, ready
    would attack 9: by its selector
    not 2 at 1.0: within the minimum range (`min_range`)
    not 3 at 2.0: friendly (`targets`)
    not 4 at 3.0: outside the cone (`cone_degrees`)
    not 5 at 4.0: dead
    not 6 at 5.0: hidden
    not 7 at 6.0: out of sight (`line_of_sight`)
    not 8 at 7.0: on a layer that the weapon cannot hit (`layer_mask`)
    not 10 at 9.0: outranked
    not 11 at 15.0: out of range (`range`)";
    assert_eq!(host.explain(1, &()).unwrap().to_string(), expected);
    assert_eq!(host.explain(2, &()), Err(TargetingError::NotAttached(2)));
    assert_eq!(host.explain(5, &()), Err(TargetingError::NotAlive(5)));
}

#[test]
fn an_explanation_says_whether_a_weapon_can_fire() {
    let readiness = |host: &Host<u64>| host.explain(1, &()).unwrap().weapons[0].readiness;
    let mut host = turret(battle(TargetingOptions::default()), []);
    host.tick(TICK, &mut ());
    assert_eq!(readiness(&host), Readiness::Rescanning(secs(0.1)));
    host.spawn(2, blue(1.0)).unwrap();
    host.tick(secs(0.1), &mut ());
    assert_eq!(readiness(&host), Readiness::Cooling(secs(1.0)));
    host.targeting_mut().hold_fire(1, PRIMARY, true).unwrap();
    assert_eq!(readiness(&host), Readiness::HoldingFire);
}

#[test]
fn explain_names_the_target_that_the_next_tick_attacks() {
    let mut rules = Vec::new();
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let others: Vec<_> = (0..8)
            .map(|_| EntityState::npc(dice.point(12.0)).with_team(Team(dice.below(4) as u32)))
            .collect();
        let builder = battle(Default::default())
            .threat(ThreatOptions::default().with_drive_targeting(true))
            .target_selection(TargetSelectionOptions::default().with_drive_auto_attack(true))
            .line_of_sight_fn(|_, pair| pair.target != 5)
            .health_fn(|_, _| 100.0);
        let mut host = turret(builder, others);
        let weapon = Weapon::default()
            .with_range(15.0)
            .with_selector(dice.pick(&["nearest", "farthest", "random"]))
            .with_sticky(dice.one_in(2))
            .with_expected_damage(dice.pick(&[0.0, 40.0]))
            .with_reservation(UNTIL_RELEASED)
            .with_cone_degrees(dice.pick(&[120.0, 360.0]));
        host.targeting_mut().equip(1, PRIMARY, weapon).unwrap();
        for _ in 0..12 {
            let other = 2 + dice.below(8);
            match dice.below(6) {
                0 => _ = host.report_damage(other, 1, 50.0),
                1 => _ = host.threat_mut().taunt(1, other, UNTIL_RELEASED),
                2 => _ = host.threat_mut().suppress(1, other, UNTIL_RELEASED),
                3 => _ = host.selection_mut(&()).select(1, other),
                4 => _ = host.hide(other, 1),
                _ => _ = host.set_position(other, dice.point(12.0)),
            }
            let before = host.digest();
            let explanation = host.explain(1, &()).unwrap();
            assert_eq!(host.digest(), before);
            let fired: Vec<_> =
                attacks(&mut host, secs(1.0)).iter().map(|it| (it.target, it.rule)).collect();
            assert_eq!(fired, explanation.weapons[0].chosen, "seed {seed}: {explanation}");
            rules.extend(fired.iter().map(|it| it.1));
        }
    }
    for rule in [Rule::Forced, Rule::Selection, Rule::Threat, Rule::Sticky, Rule::Selector] {
        assert!(rules.contains(&rule), "{rule:?} never came up");
    }
}
