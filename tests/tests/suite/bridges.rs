//! The joins between a host's pieces.

use std::ops::ControlFlow;

use crate::support::*;

fn driven(options: TargetingOptions) -> HostBuilder<u64> {
    battle(options).threat(ThreatOptions::default().with_drive_targeting(true))
}

fn selecting() -> TargetSelectionOptions {
    TargetSelectionOptions::default().with_drive_auto_attack(true)
}

fn next_choice(host: &mut Host<u64>) -> (u64, Rule) {
    let attack = attacks(host, secs(1.0))[0];
    (attack.target, attack.rule)
}

#[test]
fn a_rooted_mob_attacks_the_highest_that_it_can_reach() {
    let builder = driven(TargetingOptions::default().with_range(5.0));
    let mut host = turret(builder, [blue(20.0), blue(4.0), blue(1.0)]);
    for (source, damage) in [(2, 900.0), (3, 300.0), (4, 100.0)] {
        host.report_damage(source, 1, damage).unwrap();
    }
    assert_eq!(next_hits(&mut host), [3]);
    assert_eq!((host.threat().target(1), host.threat().threat(1, 2)), (Some(2), 900.0));
    host.set_position(2, at(5.0)).unwrap();
    assert_eq!(next_hits(&mut host), [2]);
}

#[test]
fn fallbacks_skip_the_unavailable_and_take_the_suppressed_last() {
    let mut host = turret(
        driven(TargetingOptions::default()),
        [blue(99.0), blue(1.0), blue(2.0), blue(3.0), blue(4.0)],
    );
    for (source, damage) in [(2, 900.0), (3, 300.0), (4, 200.0), (5, 100.0)] {
        host.report_damage(source, 1, damage).unwrap();
    }
    host.threat_mut().make_unavailable(1, 3, UNTIL_RELEASED).unwrap();
    host.threat_mut().suppress(1, 4, UNTIL_RELEASED).unwrap();
    for expected in [(5, Rule::Threat), (4, Rule::Threat), (6, Rule::Selector)] {
        assert_eq!(next_choice(&mut host), expected);
        host.kill(expected.0);
    }
    assert_eq!(next_hits(&mut host), NOBODY);
}

#[test]
fn threat_is_ignored_unless_it_drives_targeting() {
    let builder = battle(TargetingOptions::default()).threat(ThreatOptions::default());
    let mut host = turret(builder, [blue(1.0), blue(2.0)]);
    host.report_damage(3, 1, 50.0).unwrap();
    assert_eq!(next_hits(&mut host), [2]);
}

#[test]
fn a_mob_fights_back_unless_the_game_has_its_own_hostility() {
    let default = builder()
        .targeting(Default::default())
        .threat(ThreatOptions::default().with_drive_targeting(true));
    for (builder, expected) in [(default, vec![2]), (driven(Default::default()), vec![])] {
        let mut host = turret(builder, [EntityState::player(at(1.0))]);
        assert_eq!(next_hits(&mut host), NOBODY);
        host.report_damage(2, 1, 5.0).unwrap();
        assert_eq!(next_hits(&mut host), expected);
    }
}

#[test]
fn the_order_is_forced_then_own_orders_then_selection_then_threat_then_selector() {
    struct AttackSix;
    impl TargetOrders<u64> for AttackSix {
        fn offer(&self, _: &(), _: u64, visitor: &mut dyn OrderVisitor<u64>) {
            let _: ControlFlow<()> = visitor.visit(6, Rule::Order);
        }
    }
    let builder = driven(Default::default()).target_selection(selecting()).orders(AttackSix);
    let mut host = turret(builder, [1.0, 2.0, 3.0, 4.0, 5.0].map(blue));
    host.report_damage(3, 1, 50.0).unwrap();
    host.selection_mut(&()).select(1, 4).unwrap();
    host.threat_mut().taunt(1, 5, UNTIL_RELEASED).unwrap();
    let order = [
        (5, Rule::Forced),
        (6, Rule::Order),
        (4, Rule::Selection),
        (3, Rule::Threat),
        (2, Rule::Selector),
    ];
    for expected in order {
        assert_eq!(next_choice(&mut host), expected);
        host.kill(expected.0);
    }
}

#[test]
fn a_selection_that_cannot_be_attacked_is_passed_over_and_kept() {
    let builder =
        battle(TargetingOptions::default().with_cone_degrees(90.0)).target_selection(selecting());
    let mut host = turret(builder, [blue(5.0), red(1.0), blue(11.0), blue(-1.0)]);
    for selected in 3..=5 {
        host.selection_mut(&()).select(1, selected).unwrap();
        assert_eq!(next_hits(&mut host), [2]);
        assert_eq!(host.selection().last_target_of(1), Some(selected));
    }
}

#[test]
fn a_new_order_does_not_skip_the_reload() {
    let builder =
        battle(TargetingOptions::default().with_cooldown(secs(5.0))).target_selection(selecting());
    let mut host = turret(builder, [blue(1.0), blue(2.0)]);
    assert_eq!(hits(&mut host, TICK), [2]);
    let mut shots = Vec::new();
    for tick in 1..=100 {
        match tick % 4 {
            1 => assert_eq!(host.selection_mut(&()).select(1, 3), Ok(true)),
            2 => assert!(host.selection_mut(&()).clear(1)),
            3 => assert!(host.targeting_mut().detach(1)),
            _ => assert_eq!(host.targeting_mut().attach(1), Ok(true)),
        }
        shots.extend(hits(&mut host, TICK).first().map(|_| tick));
    }
    assert_eq!(shots, [100]);
}

#[test]
fn projectiles_and_loot_are_spared_whatever_the_hostility() {
    for (exclude, expected) in [(true, 4), (false, 2)] {
        let builder = builder()
            .targeting(TargetingOptions::default().with_exclude_non_combatants(exclude))
            .hostility_fn(|_, _| Relation::Hostile);
        let kinds = [Kind::Projectile, Kind::Loot, Kind::Custom(1)];
        let mut host = turret(builder, kinds.map(|kind| EntityState::new(kind, at(1.0))));
        assert_eq!(hits(&mut host, TICK), [expected]);
    }
}

#[test]
fn players_are_enrolled_on_spawning_and_on_revival() {
    for enrol in [true, false] {
        let builder = battle(TargetingOptions::default().with_auto_attach_players(enrol));
        let mut host = populate(builder, [EntityState::player(ORIGIN), red(1.0)]);
        assert_eq!([1, 2].map(|id| host.targeting().is_attached(id)), [enrol, false]);
        assert!(host.kill(1) && !host.targeting().is_attached(1));
        assert!(host.revive(1) && !host.revive(1));
        assert_eq!(host.targeting().is_attached(1), enrol);
    }
}

#[test]
fn a_cooldown_stat_that_is_unusable_falls_back() {
    let unusable = [None, Some(0.0), Some(-1.0), Some(f64::NAN), Some(f64::INFINITY)];
    for (stat, expected) in unusable.map(|it| (it, 1.0)).into_iter().chain([(Some(0.25), 0.25)]) {
        let builder = battle(TargetingOptions::default().with_cooldown_stat_id(7))
            .stats_fn(move |_, lookup| stat.filter(|_| (lookup.entity, lookup.stat) == (1, 7)));
        let mut host = turret(builder, [blue(1.0)]);
        host.tick(Duration::ZERO, &mut ());
        assert_eq!(host.targeting().cooldown_left(1, PRIMARY), secs(expected), "{stat:?}");
    }
}

#[test]
fn damage_and_healing_feed_threat_by_their_factors() {
    let builder = builder().threat(ThreatOptions::default().with_damage_factor(2.0));
    let mut host = populate(builder, [red(0.0), blue(1.0), blue(2.0)]);
    host.report_damage(2, 1, 10.0).unwrap();
    assert_eq!(host.report_healing(3, 2, 10.0), Ok(1));
    assert_eq!([2, 3].map(|source| host.threat().threat(1, source)), [20.0, 5.0]);
    assert_eq!(host.report_damage(2, 1, -1.0), Err(ThreatError::Negative(-1.0)));
}

#[test]
fn melee_is_worked_out_from_the_distance_to_the_holders_edge() {
    let builder = builder().threat(ThreatOptions::default().with_classic_margins());
    let mut host = populate(builder, [red(0.0).with_body_radius(3.0), blue(1.0), blue(8.1)]);
    host.report_damage(2, 1, 100.0).unwrap();
    host.report_damage(3, 1, 120.0).unwrap();
    for (state, expected) in [(blue(8.1), 2), (blue(8.0), 3)] {
        host.update(3, |it| *it = state).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(host.threat().target(1), Some(expected));
    }
}
