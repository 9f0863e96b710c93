//! The auto-attack driver: who fires, and when.

use std::collections::BTreeMap;

use crate::support::*;

fn options() -> TargetingOptions {
    TargetingOptions::default()
}

/// The ticks, counted from 1, in which a shot is fired.
fn firing_ticks(host: &mut Host<u64>, dt: Duration, ticks: u32) -> Vec<u32> {
    (1..=ticks).flat_map(|tick| vec![tick; hits(host, dt).len()]).collect()
}

#[test]
fn attach_and_detach_say_whether_anything_changed() {
    let mut host = populate(battle(options()), [red(0.0), blue(1.0)]);
    let mut targeting = host.targeting_mut();
    assert_eq!([1, 1, 2].map(|id| targeting.attach(id)), [Ok(true), Ok(false), Ok(true)]);
    assert_eq!(targeting.attach(9), Err(TargetingError::NotAlive(9)));
    assert_eq!([2, 2].map(|id| targeting.detach(id)), [true, false]);
    assert_eq!(
        (targeting.count(), targeting.is_attached(1), targeting.is_attached(2)),
        (1, true, false)
    );
    assert_eq!(hits(&mut host, TICK), [2]);
    host.despawn(1);
    assert_eq!(host.targeting().count(), 0);
}

#[test]
fn only_a_living_visible_hostile_in_zone_range_cone_and_layers_is_attacked() {
    let options = options().with_cone_degrees(90.0).with_layer_mask(Layers(1));
    let others = [
        red(1.0),
        EntityState::npc(at(1.0)),
        blue(1.0).with_zone(Zone(1)),
        blue(1.0).with_layers(Layers(2)),
        blue(-1.0),
        blue(1.0),
        blue(1.0),
        blue(10.001),
        blue(10.0),
    ];
    let mut host = turret(battle(options), others);
    host.kill(7);
    host.hide(8, 1).unwrap();
    assert_eq!(next_hits(&mut host), [10]);
    host.despawn(10);
    assert_eq!(next_hits(&mut host), NOBODY);
    assert!(host.unhide(8, 1) && !host.unhide(8, 1));
    assert_eq!(next_hits(&mut host), [8]);
}

#[test]
fn by_default_whatever_no_player_owns_is_hostile() {
    let world = [EntityState::player(at(1.0)), red(2.0).with_owner(2), red(3.0)];
    let mut host = turret(builder().targeting(options()), world);
    host.targeting_mut().attach(2).unwrap();
    assert_eq!(hits(&mut host, TICK), [4, 1]);
}

#[test]
fn events_tell_of_acquiring_attacking_and_losing_in_order() {
    let mut host = turret(battle(options()), [blue(5.0), blue(6.0)]);
    next_hits(&mut host);
    host.set_position(3, at(1.0)).unwrap();
    host.tick(secs(1.0), &mut ());
    host.targeting_mut().detach(1);
    use {AttackEvent::*, HostEvent::Attack};
    assert!(matches!(
        events(&mut host)[..],
        [
            Attack(TargetLost {
                target: 2,
                reason: LossReason::Rejected(Rejection::Outranked),
                ..
            }),
            Attack(TargetAcquired { attacker: 1, target: 3, rule: Rule::Selector, .. }),
            Attack(Attacked(targeting_hosting::Attack { target: 3, shot: Shot(1), .. })),
            Attack(TargetLost { target: 3, reason: LossReason::Stopped, .. }),
        ]
    ));
}

#[test]
fn the_fire_rate_does_not_depend_on_the_tick_rate() {
    for rate in [10, 30, 60] {
        let mut host = turret(battle(options().with_cooldown(secs(0.25))), [blue(1.0)]);
        let shots = firing_ticks(&mut host, secs(1.0 / f64::from(rate)), 10 * rate);
        assert_eq!(shots.len(), 40, "at {rate} Hz");
    }
}

#[test]
fn idle_time_is_not_banked() {
    let mut host = turret(battle(options()), []);
    assert_eq!(firing_ticks(&mut host, TICK, 600).len(), 0);
    host.spawn(2, blue(1.0)).unwrap();
    let shots = firing_ticks(&mut host, TICK, 30);
    assert!(matches!(shots[..], [first @ 1..=2, second] if second == first + 20), "{shots:?}");
}

#[test]
fn attacks_over_the_cap_are_not_banked() {
    let options = options().with_cooldown(secs(0.1)).with_max_attacks_per_tick(3);
    let mut host = turret(battle(options), [blue(1.0)]);
    let shots = [0.0, 0.25, 5.0, 0.04, 0.01, 0.1].map(|dt| hits(&mut host, secs(dt)).len());
    assert_eq!(shots, [1, 2, 3, 0, 1, 1]);
}

#[test]
fn nobody_starves_under_a_budget() {
    let options = options().with_cooldown(Duration::ZERO).with_max_updates_per_tick(100);
    let mut host = populate(battle(options), (0..1000).map(|_| red(0.0)).chain([blue(1.0)]));
    (1..=1000).for_each(|id| _ = host.targeting_mut().attach(id));
    let served: Vec<_> =
        (0..25).flat_map(|_| attacks(&mut host, TICK)).map(|it| it.attacker).collect();
    assert_eq!(served, (1..=1000).cycle().take(2500).collect::<Vec<_>>());
    let report = host.tick(TICK, &mut ());
    assert_eq!((report.evaluated, report.attacks, report.backlog), (100, 100, 900));
}

#[test]
fn cooling_and_rescanning_attackers_are_not_evaluated() {
    let mut host = turret(battle(options().with_rescan(secs(0.5))), [blue(1.0), red(99.0)]);
    host.targeting_mut().attach(3).unwrap();
    let evaluated = [0.0, 0.25, 0.25, 0.25].map(|dt| host.tick(secs(dt), &mut ()).evaluated);
    assert_eq!(evaluated, [2, 0, 1, 0]);
    assert_eq!(host.targeting().cooldown_left(1, PRIMARY), secs(0.25));
}

#[test]
fn later_attackers_see_what_an_attack_changed() {
    let builder = battle(options()).action_fn(|_, sim, attack| {
        if attack.attacker == 1 {
            assert!(sim.despawn(2) && sim.despawn(attack.target));
        }
    });
    let mut host = turret(builder, [red(0.0), red(0.0), blue(1.0), blue(2.0)]);
    [2, 3].into_iter().for_each(|id| _ = host.targeting_mut().attach(id));
    let fired: Vec<_> =
        attacks(&mut host, TICK).iter().map(|it| (it.attacker, it.target)).collect();
    assert_eq!(fired, [(1, 4), (3, 5)]);
}

#[test]
fn an_attacker_can_despawn_itself_in_mid_volley() {
    let builder = battle(options().with_targets_per_volley(2))
        .action_fn(|_, sim, attack| _ = sim.despawn(attack.attacker));
    assert_eq!(hits(&mut turret(builder, [blue(1.0), blue(2.0)]), TICK), [2]);
}

#[test]
fn a_cadence_sets_each_attackers_cooldown() {
    let builder = battle(options()).cadence_fn(|_, reload| reload.cooldown / 4);
    assert_eq!(firing_ticks(&mut turret(builder, [blue(1.0)]), TICK, 12), [1, 6, 11]);
}

#[test]
fn the_core_notices_deaths_and_despawns_that_the_game_did_not_report() {
    let mut world = BTreeMap::from([(1, red(0.0)), (2, red(0.0)), (3, red(0.0)), (4, blue(1.0))]);
    let mut attackers = Attackers::default();
    (1..=3).for_each(|id| _ = attackers.attach(id));
    world.remove(&1);
    world.get_mut(&2).unwrap().alive = false;
    let seams = AttackSeams::<_>::new().with_hostility(&TeamHostility);
    let report = attackers.tick(TICK, &mut world, &seams, &mut (), &mut ());
    assert_eq!((report.attacks, attackers.count()), (1, 1));
    assert!(attackers.weapon(1, PRIMARY).is_none() && attackers.weapon(2, PRIMARY).is_some());
}
