//! How weapons choose: selectors, stickiness, sight, volleys and overkill prevention.

use std::sync::{Arc, Mutex};

use crate::support::*;

const SECONDARY: WeaponSlot = WeaponSlot(1);

fn options() -> TargetingOptions {
    TargetingOptions::default()
}

fn line() -> [EntityState<u64>; 3] {
    [blue(2.0), blue(4.0), blue(6.0)]
}

#[test]
fn each_weapon_has_its_own_reach_layers_and_cooldown() {
    let flak =
        Weapon::default().with_range(30.0).with_layer_mask(Layers(2)).with_cooldown(secs(2.0));
    let builder = battle(options().with_weapon("flak", flak.clone()));
    let mut host = turret(builder, [blue(1.0), blue(5.0), blue(20.0).with_layers(Layers(2))]);
    host.targeting_mut().equip(1, PRIMARY, Weapon::default().with_min_range(5.0)).unwrap();
    host.targeting_mut().equip_named(1, SECONDARY, "flak").unwrap();
    assert_eq!(host.targeting().weapon(1, SECONDARY), Some(&flak));
    assert_eq!([(); 3].map(|()| next_hits(&mut host)), [vec![3, 4], vec![3], vec![3, 4]]);
}

#[test]
fn a_weapon_holds_fire_and_no_swap_skips_its_cooldown() {
    let mut host = turret(battle(options()), line());
    assert_eq!(
        [true, true].map(|it| host.targeting_mut().hold_fire(1, PRIMARY, it)),
        [Ok(true), Ok(false)]
    );
    assert_eq!(next_hits(&mut host), NOBODY);
    host.targeting_mut().hold_fire(1, PRIMARY, false).unwrap();
    assert_eq!(hits(&mut host, TICK), [2]);
    host.targeting_mut().unequip(1, PRIMARY).unwrap();
    assert_eq!(host.targeting().targets(1, PRIMARY), NOBODY);
    host.targeting_mut().equip(1, PRIMARY, Weapon::default()).unwrap();
    assert_eq!([0.9, 0.1].map(|dt| hits(&mut host, secs(dt)).len()), [0, 1]);
}

#[test]
fn equipping_any_slot_retires_the_default_weapon() {
    let mut host = turret(battle(options()), line());
    host.targeting_mut().equip(1, SECONDARY, Weapon::default()).unwrap();
    assert_eq!(
        attacks(&mut host, TICK).iter().map(|it| it.weapon).collect::<Vec<_>>(),
        [SECONDARY]
    );
}

#[test]
fn a_bad_weapon_is_named_and_changes_nothing() {
    let mut host = turret(battle(options()), line());
    let (before, gun) = (host.digest(), Weapon::default);
    let mut targeting = host.targeting_mut();
    for (weapon, cause) in [
        (gun().with_min_range(11.0), "`min_range`"),
        (gun().with_lose_range(9.0), "`lose_range`"),
        (gun().with_lose_range(12.0).with_sticky(false), "`sticky`"),
        (gun().with_cone_degrees(361.0), "`cone_degrees`"),
        (gun().with_targets_per_volley(0), "`targets_per_volley`"),
        (gun().with_selector("wisest"), "`wisest`"),
        (gun().with_expected_damage(5.0), "HostBuilder::health"),
    ] {
        assert_names(targeting.equip(1, PRIMARY, weapon), cause);
    }
    assert_names(targeting.equip_named(1, PRIMARY, "railgun"), "`railgun`");
    assert_eq!(
        targeting.hold_fire(1, SECONDARY, true),
        Err(TargetingError::EmptySlot(1, SECONDARY))
    );
    assert_eq!(host.digest(), before);
}

#[test]
fn a_volley_hits_distinct_targets_and_replaces_one_that_died_meanwhile() {
    let volley = options().with_targets_per_volley(2);
    assert_eq!(hits(&mut turret(battle(volley.clone()), line()), TICK), [2, 3]);
    assert_eq!(hits(&mut turret(battle(volley.clone()), [blue(1.0)]), TICK), [2]);
    let splash = battle(volley).action_fn(|_, sim, _| _ = sim.kill(3));
    assert_eq!(hits(&mut turret(splash, line()), TICK), [2, 4]);
}

#[test]
fn stock_selectors_choose_as_named() {
    let health = |_: &(), id: u64| [0.0, 0.0, 50.0, 10.0, 10.0][id as usize];
    let tier = |_: &(), id: u64| i32::from(id < 4);
    for (key, expected) in
        [("nearest", 2), ("farthest", 4), ("weakest", 3), ("strongest", 2), ("tiers", 3)]
    {
        let builder = battle(options().with_selector(key))
            .named_selector("weakest", Lowest(health))
            .named_selector("strongest", Highest(health))
            .named_selector("tiers", Tiered(tier, Farthest));
        assert_eq!(hits(&mut turret(builder, line()), TICK), [expected], "{key}");
    }
}

#[test]
fn a_selector_can_decline_with_no_rank_or_a_nan() {
    let builder = battle(options()).selector_fn(|_, prospect| match prospect.target {
        2 => None,
        3 => Some(Rank::lowest(f64::NAN).with_tier(9)),
        _ => Some(Rank::lowest(1.0)),
    });
    assert_eq!(hits(&mut turret(builder, line()), TICK), [4]);
}

#[test]
fn the_random_selector_is_even_and_follows_its_seed() {
    let shots = |seed| {
        let mut host = turret(battle(options().with_selector("random").with_seed(seed)), line());
        (0..600).flat_map(|_| next_hits(&mut host)).collect::<Vec<_>>()
    };
    assert_eq!(shots(1), shots(1));
    assert_ne!(shots(1), shots(2));
    for target in 2..=4 {
        assert!((150..250).contains(&shots(1).iter().filter(|&&it| it == target).count()));
    }
}

#[test]
fn a_lock_holds_out_to_the_lose_range_and_no_farther() {
    for (lose_range, expected) in [(10.0, 3), (10.5, 2)] {
        let mut host = turret(battle(options().with_lose_range(lose_range)), [blue(9.0)]);
        assert_eq!(next_hits(&mut host), [2]);
        host.set_position(2, at(10.5)).unwrap();
        host.spawn(3, blue(3.0)).unwrap();
        assert_eq!(next_hits(&mut host), [expected]);
    }
}

#[test]
fn a_sticky_weapon_does_not_dither() {
    for key in ["nearest", "farthest"] {
        let options = options().with_sticky(true).with_selector(key);
        let mut host = turret(battle(options), [blue(5.0), blue(5.1)]);
        for tick in 0..100 {
            host.set_positions([(2 + tick % 2, at(5.0)), (3 - tick % 2, at(5.1))]).unwrap();
            host.tick(secs(1.0), &mut ());
        }
        let acquired = |it: &_| matches!(it, HostEvent::Attack(AttackEvent::TargetAcquired { .. }));
        assert_eq!(events(&mut host).into_iter().filter(acquired).count(), 1);
    }
}

#[test]
fn a_higher_tier_takes_over_from_a_sticky_target() {
    let builder = battle(options().with_sticky(true))
        .selector(Tiered(|_: &(), id: u64| i32::from(id == 9), Nearest));
    let mut host = turret(builder, [blue(5.0)]);
    next_hits(&mut host);
    host.spawn(3, blue(1.0)).unwrap();
    assert_eq!(attacks(&mut host, secs(1.0))[0].rule, Rule::Sticky);
    host.spawn(9, blue(8.0)).unwrap();
    assert_eq!(next_hits(&mut host), [9]);
}

#[test]
fn sight_is_asked_lazily_and_best_first() {
    for (needs_sight, hit, expected) in [(true, 3, vec![2, 3]), (false, 2, vec![])] {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&asked);
        let builder =
            battle(options().with_line_of_sight(needs_sight)).line_of_sight_fn(move |_, pair| {
                log.lock().unwrap().push(pair.target);
                pair.target != 2
            });
        assert_eq!(hits(&mut turret(builder, line()), TICK), [hit]);
        assert_eq!(*asked.lock().unwrap(), expected);
    }
}

fn heavy_turrets(health: f64) -> Host<u64> {
    let builder = battle(options().with_expected_damage(100.0).with_cooldown(secs(9.0)));
    let mut host = turret(
        builder.health_fn(move |_, _| health),
        [red(0.0), red(0.0)].into_iter().chain(line()),
    );
    [2, 3].into_iter().for_each(|id| _ = host.targeting_mut().attach(id));
    host
}

#[test]
fn heavy_turrets_spread_over_weak_units() {
    assert_eq!(hits(&mut heavy_turrets(50.0), TICK), [4, 5, 6]);
    assert_eq!(hits(&mut heavy_turrets(200.0), TICK), [4, 4, 5]);
}

#[test]
fn a_reservation_ends_on_landing_on_expiry_or_with_either_entity() {
    let mut host = heavy_turrets(1000.0);
    let shots = attacks(&mut host, TICK);
    assert_eq!(host.targeting().reserved(4), 300.0);
    assert!(host.targeting_mut().land(shots[0].shot) && !host.targeting_mut().land(shots[0].shot));
    host.despawn(2);
    host.tick(secs(1.9), &mut ());
    assert_eq!(host.targeting().reserved(4), 100.0);
    host.tick(secs(0.1), &mut ());
    assert_eq!(host.targeting().reserved(4), 0.0);
    host.tick(secs(7.0), &mut ());
    assert_eq!(host.targeting().reserved(4), 200.0);
    host.kill(4);
    assert_eq!(host.targeting().reserved(4), 0.0);
}
