//! What names a weapon's target: its sources, attack orders and stances.

use std::collections::BTreeMap;

use crate::support::*;

const BEAM: WeaponSlot = WeaponSlot(1);

fn options() -> TargetingOptions {
    TargetingOptions::default()
}

fn repair_beam() -> Weapon {
    Weapon::new().with_targets([Relation::Friendly])
}

fn order(host: &mut Host<u64>, order: AttackOrder<u64>) {
    host.targeting_mut().give_order(1, order).unwrap();
}

fn ended_orders(host: &mut Host<u64>) -> Vec<(u64, u64, LossReason)> {
    let ended = |event| match event {
        HostEvent::Attack(AttackEvent::OrderEnded { attacker, target, reason, .. }) => {
            Some((attacker, target, reason))
        }
        _ => None,
    };
    events(host).into_iter().filter_map(ended).collect()
}

/// 1 is taunted by 2, ordered on 3, has 4 selected and hates 5 most. 6 is the nearest.
fn everything_names_one(options: TargetingOptions) -> Host<u64> {
    let builder = battle(options)
        .threat(ThreatOptions::default().with_drive_targeting(true))
        .target_selection(TargetSelectionOptions::default().with_drive_auto_attack(true));
    let mut host = turret(builder, [6.0, 5.0, 4.0, 3.0, 2.0].map(blue));
    host.threat_mut().taunt(1, 2, secs(99.0)).unwrap();
    order(&mut host, AttackOrder::on(3));
    host.selection_mut(&()).select(1, 4).unwrap();
    host.report_damage(5, 1, 100.0).unwrap();
    host
}

#[test]
fn the_first_allowed_source_names_the_target_however_they_are_listed() {
    let all = [Rule::Forced, Rule::Order, Rule::Selection, Rule::Threat, Rule::Selector];
    for (first, target) in [(0, 2), (1, 3), (2, 4), (4, 6)] {
        let options = options().with_sources(all[first..].iter().rev().copied());
        let attack = attacks(&mut everything_names_one(options), TICK)[0];
        assert_eq!((attack.target, attack.rule), (target, all[first]));
    }
    let mut host = everything_names_one(options().with_sources([Rule::Threat]));
    host.kill(2);
    assert_eq!(hits(&mut host, TICK), [5]);
}

#[test]
fn a_player_waits_for_the_selected_mob_and_spares_the_sheep() {
    for options in [options().with_sources([Rule::Selection]), options().with_wait_for_target(true)]
    {
        let builder = battle(options.with_range(5.0))
            .threat(ThreatOptions::default().with_drive_targeting(true))
            .target_selection(TargetSelectionOptions::default().with_drive_auto_attack(true));
        let mut host = turret(builder, [blue(15.0), blue(3.0)]);
        host.report_damage(3, 1, 10.0).unwrap();
        host.selection_mut(&()).select(1, 2).unwrap();
        assert_eq!(next_hits(&mut host), NOBODY);
        host.set_position(2, at(5.0)).unwrap();
        assert_eq!(next_hits(&mut host), [2]);
    }
}

#[test]
fn a_weapon_waits_only_for_a_target_that_it_can_see() {
    let builder = battle(options().with_wait_for_target(true)).orders_fn(|_, _, _| Some(2));
    let mut host = turret(builder, [blue(15.0), blue(3.0)]);
    assert_eq!(next_hits(&mut host), NOBODY);
    assert_eq!(host.targeting().readiness(1, PRIMARY), Some(Readiness::OutOfReach));
    host.hide(2, 1).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
}

#[test]
fn an_order_fires_the_gun_and_the_beam_serves_allies() {
    for given in [AttackOrder::on(2), AttackOrder::forced(2)] {
        let mut host = turret(battle(options()), [blue(5.0), blue(1.0), red(7.0)]);
        host.targeting_mut().equip(1, PRIMARY, Weapon::new()).unwrap();
        host.targeting_mut().equip(1, BEAM, repair_beam()).unwrap();
        order(&mut host, given);
        assert_eq!(next_hits(&mut host), [2, 4]);
        host.spawn(5, red(9.0)).unwrap();
        order(&mut host, AttackOrder::on(5));
        assert_eq!(next_hits(&mut host), [3, 5], "an order on an ally drives only the beam");
    }
}

#[test]
fn an_order_holds_only_the_weapons_that_reach_its_layer() {
    let mut host = turret(battle(options()), [blue(50.0).with_layers(Layers(2)), blue(1.0)]);
    host.targeting_mut().equip(1, PRIMARY, Weapon::new()).unwrap();
    host.targeting_mut().equip(1, BEAM, Weapon::new().with_layer_mask(Layers(1))).unwrap();
    order(&mut host, AttackOrder::on(2));
    let fired: Vec<_> = attacks(&mut host, TICK).iter().map(|shot| shot.weapon).collect();
    assert_eq!(fired, [BEAM]);
}

#[test]
fn a_forced_order_ignores_the_relation_for_weapons_that_take_orders() {
    let by_team = |_: &(), pair: &Pair<u64>| match pair.target_state.team {
        Some(Team(0)) => Relation::Friendly,
        _ => Relation::Hostile,
    };
    let mut host = turret(battle(options()).hostility(by_team), [red(2.0), blue(5.0)]);
    order(&mut host, AttackOrder::on(2));
    assert_eq!(next_hits(&mut host), [3]);
    order(&mut host, AttackOrder::forced(2));
    assert_eq!(next_hits(&mut host), [2]);
    host.targeting_mut().equip(1, PRIMARY, Weapon::new().with_sources([Rule::Selector])).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
}

#[test]
fn an_order_cuts_a_rescan_short_but_not_a_cooldown() {
    let options = options().with_rescan(secs(0.5)).with_sources([Rule::Order]);
    let mut host = turret(battle(options), [blue(5.0), blue(6.0)]);
    assert_eq!(hits(&mut host, TICK), NOBODY);
    order(&mut host, AttackOrder::on(2));
    assert_eq!(hits(&mut host, TICK), [2]);
    order(&mut host, AttackOrder::on(3));
    assert_eq!([0.9, 0.1].map(|dt| hits(&mut host, secs(dt))), [vec![], vec![3]]);
}

#[test]
fn a_cancelled_order_frees_the_weapon_with_no_event() {
    let mut host = turret(battle(options()), [blue(50.0), blue(1.0)]);
    order(&mut host, AttackOrder::on(2));
    assert_eq!(host.targeting().order_of(1), Some(AttackOrder::on(2)));
    assert_eq!(hits(&mut host, TICK), NOBODY);
    assert_eq!([(); 2].map(|()| host.targeting_mut().cancel_order(1)), [true, false]);
    host.kill(2);
    assert_eq!(ended_orders(&mut host), []);
    assert_eq!(hits(&mut host, Duration::ZERO), [3]);
}

#[test]
fn an_order_ends_at_once_with_its_target_or_its_attacker() {
    use LossReason::{Rejected, Stopped};
    type Change = fn(&mut Host<u64>) -> bool;
    let changes: [(Change, _); 6] = [
        (|host| host.kill(2), Rejected(Rejection::Dead)),
        (|host| host.despawn(2), Rejected(Rejection::Gone)),
        (|host| host.hide(2, 1).unwrap(), Rejected(Rejection::Hidden)),
        (|host| host.targeting_mut().detach(1), Stopped),
        (|host| host.kill(1), Stopped),
        (|host| host.despawn(1), Stopped),
    ];
    for (change, reason) in changes {
        let mut host = turret(battle(options()), [blue(50.0)]);
        order(&mut host, AttackOrder::on(2));
        assert!(change(&mut host));
        assert_eq!(ended_orders(&mut host), [(1, 2, reason)]);
        assert_eq!(host.targeting().order_of(1), None);
    }
}

#[test]
fn fog_or_a_change_of_zone_ends_an_order_within_a_rescan_even_while_reloading() {
    for (moved, why) in
        [(blue(30.0), Rejection::Hidden), (blue(5.0).with_zone(Zone(1)), Rejection::OtherZone)]
    {
        let builder = battle(options().with_cooldown(secs(10.0)))
            .visibility_fn(|_, pair| pair.target_state.position[0] < 20.0);
        let mut host = turret(builder, [blue(5.0)]);
        order(&mut host, AttackOrder::on(2));
        assert_eq!(hits(&mut host, TICK), [2]);
        host.update(2, |state| *state = moved).unwrap();
        host.tick(secs(0.1), &mut ());
        assert_eq!(ended_orders(&mut host), [(1, 2, LossReason::Rejected(why))]);
    }
}

#[test]
fn a_bad_order_is_named_and_changes_nothing() {
    let mut host = turret(battle(options()), [blue(5.0), blue(6.0)]);
    order(&mut host, AttackOrder::on(2));
    host.kill(3);
    let before = host.snapshot();
    for (attacker, target, error) in [
        (1, 1, TargetingError::OrderOnItself(1)),
        (1, 3, TargetingError::NotAlive(3)),
        (1, 9, TargetingError::NotAlive(9)),
        (3, 1, TargetingError::NotAlive(3)),
        (2, 1, TargetingError::NotAttached(2)),
    ] {
        assert_eq!(host.targeting_mut().give_order(attacker, AttackOrder::on(target)), Err(error));
    }
    assert_names(host.targeting_mut().set_stance(3, Stance::HoldFire), "3 is dead");
    assert_eq!(host.snapshot(), before);
}

#[test]
fn return_fire_shoots_only_whoever_has_hit_it() {
    let builder = battle(options()).threat(ThreatOptions::default().with_drive_targeting(true));
    let mut host = turret(builder, [blue(3.0), blue(8.0)]);
    assert_eq!(host.targeting_mut().set_stance(1, Stance::ReturnFire), Ok(true));
    assert_eq!(next_hits(&mut host), NOBODY);
    assert_eq!(host.explain(1, &()).unwrap().weapons[0].rejected[0].reason, Rejection::NotNamed);
    host.report_damage(3, 1, 10.0).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
    host.kill(3);
    assert_eq!(next_hits(&mut host), NOBODY);
}

#[test]
fn hold_fire_obeys_only_orders_and_outlasts_a_death() {
    let mut host = everything_names_one(options());
    host.targeting_mut().set_stance(1, Stance::HoldFire).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
    let text = host.explain(1, &()).unwrap().to_string();
    assert!(text.starts_with("1 (holds fire) (ordered to attack 3)"), "{text}");
    host.targeting_mut().cancel_order(1);
    assert_eq!(next_hits(&mut host), NOBODY);
    host.kill(1);
    assert_eq!(host.targeting().stance_of(1), Stance::HoldFire);
    host.despawn(1);
    assert_eq!(host.targeting().stance_of(1), Stance::FireAtWill);
}

#[test]
fn approach_goes_by_the_order_then_threat_then_the_tracked_target() {
    let options = options().with_min_range(2.0).with_acquire_range(30.0);
    let builder = battle(options.with_count_body_radius(true))
        .threat(ThreatOptions::default().with_drive_targeting(true));
    let mut host = turret(builder, [blue(20.0), blue(60.0), blue(90.0).with_body_radius(3.0)]);
    let approach = |host: &Host<u64>| {
        host.approach(1, &()).map(|to| (to.target, to.rule, to.min_range, to.range))
    };
    assert_eq!(approach(&host), None);
    host.tick(TICK, &mut ());
    assert_eq!(approach(&host), Some((2, Rule::Selector, 2.0, 10.0)));
    host.report_damage(3, 1, 10.0).unwrap();
    assert_eq!(approach(&host), Some((3, Rule::Threat, 2.0, 10.0)));
    order(&mut host, AttackOrder::on(4));
    assert_eq!(approach(&host), Some((4, Rule::Order, 5.0, 13.0)));
    host.set_position(1, at(90.0 - 13.0)).unwrap();
    assert_eq!(hits(&mut host, TICK), [4]);
}

#[test]
fn orders_and_stances_work_without_a_host() {
    let mut world = BTreeMap::from([(1, red(0.0)), (2, blue(1.0)), (3, blue(20.0))]);
    let (mut attackers, seams) =
        (Attackers::default(), AttackSeams::<u64>::new().with_hostility(&TeamHostility));
    let fire = |attackers: &mut Attackers<u64>, world: &BTreeMap<_, _>| {
        attackers.begin_tick(secs(1.0));
        drain(|| attackers.next_attack(world, &seams, &()).map(|attack| attack.target))
    };
    attackers.attach(1).unwrap();
    attackers.give_order(1, AttackOrder::on(3)).unwrap();
    assert_eq!(fire(&mut attackers, &world), NOBODY);
    assert_eq!(
        attackers.approach(1, &world, &seams, &()),
        Some(Approach::new(3, Rule::Order, 10.0))
    );
    world.insert(3, blue(9.0));
    assert_eq!(fire(&mut attackers, &world), [3]);
    // The game forgets to report this.
    world.remove(&3);
    assert_eq!(fire(&mut attackers, &world), [2]);
    assert_eq!(attackers.order_of(1), None);
    attackers.set_stance(1, Stance::HoldFire);
    assert_eq!(fire(&mut attackers, &world), NOBODY);
}

#[test]
fn orders_and_stances_are_saved_and_handed_off() {
    let mut host = turret(battle(options()), [red(5.0), blue(1.0)]);
    order(&mut host, AttackOrder::forced(2));
    host.targeting_mut().set_stance(1, Stance::ReturnFire).unwrap();
    let [mut twin, mut shard] = [(); 2].map(|()| battle(options()).build().unwrap());
    let bytes = host.snapshot().to_bytes().unwrap();
    twin.restore(&HostSnapshot::from_bytes(&bytes).unwrap()).unwrap();
    shard.import(&host.export([1, 2, 3]).unwrap().handoff, |id| id + 10).unwrap();
    for (mut copy, base) in [(twin, 0), (shard, 10)] {
        assert_eq!(copy.targeting().stance_of(base + 1), Stance::ReturnFire);
        assert_eq!(next_hits(&mut copy), [base + 2]);
        copy.kill(base + 2);
        assert_eq!(ended_orders(&mut copy).len(), 1);
    }
    for group in [1, 2] {
        let export = host.export([group]).unwrap();
        let dropped: Vec<_> =
            export.dropped.iter().map(|cut| (cut.kind, cut.from, cut.to)).collect();
        assert_eq!(dropped, [(ReferenceKind::Order, 1, 2)]);
        let mut shard = battle(options()).build().unwrap();
        shard.import(&export.handoff, |id| id).unwrap();
        assert_eq!(shard.targeting().order_of(1), None);
    }
}
