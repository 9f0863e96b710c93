//! Where a weapon sits, whom it can hit, what its seams learn, and where to aim it.

use crate::support::*;

const SECONDARY: WeaponSlot = WeaponSlot(1);

fn options() -> TargetingOptions {
    TargetingOptions::default()
}

fn blue_at(position: Point) -> EntityState<u64> {
    EntityState::npc(position).with_team(Team(1))
}

#[test]
fn a_bad_key_is_named_and_changes_nothing() {
    let mut host = turret(battle(options()), []);
    let before = host.snapshot();
    for (weapon, key) in [
        (Weapon::new().with_acquire_range(9.0), "`acquire_range`"),
        (Weapon::new().with_acquire_range(f32::NAN), "`acquire_range`"),
        (Weapon::new().with_sources([]), "`sources`"),
        (Weapon::new().with_targets([]), "`targets`"),
        (Weapon::new().with_turn_degrees_per_second(0.0), "`turn_degrees_per_second`"),
        (Weapon::new().with_turn_degrees_per_second(f32::INFINITY), "`turn_degrees_per_second`"),
        (Weapon::new().with_offset([0.0, f32::NAN, 0.0]), "`offset`"),
        (Weapon::new().with_mount_degrees(f32::NAN), "`mount_degrees`"),
    ] {
        assert_names(battle(options().with_weapon("gun", weapon.clone())).build(), key);
        assert_names(host.targeting_mut().equip(1, PRIMARY, weapon), key);
    }
    assert_eq!(host.snapshot(), before);
    assert_names(toml::from_str::<Weapon>("sources = [\"whim\"]"), "`whim`");
}

#[test]
fn range_cone_and_order_run_from_the_mount() {
    // The ship heads along +y, so its bow gun is at (0, 20) and its left is -x.
    let broadside = options().with_offset([20.0, 0.0, 0.0]).with_mount_degrees(90.0);
    let others = [[-3.0, 0.0, 0.0], [3.0, 20.0, 0.0], [-8.0, 17.0, 0.0], [-7.0, 22.0, 0.0]];
    let options = broadside.with_cone_degrees(90.0).with_targets_per_volley(4);
    let mut host = turret(battle(options), others.map(blue_at));
    host.set_facing(1, [0.0, 1.0, 0.0]).unwrap();
    assert_eq!(hits(&mut host, TICK), [5, 4]);
}

#[test]
fn left_is_anticlockwise_about_whichever_axis_is_up() {
    for (up, left) in [(Axis::Z, [0.0, 20.0, 0.0]), (Axis::Y, [0.0, 0.0, -20.0])] {
        let builder = battle(options().with_offset([0.0, 20.0, 0.0]))
            .world(WorldOptions::default().with_up_axis(up));
        let right = left.map(|part| -part);
        assert_eq!(hits(&mut turret(builder, [right, left].map(blue_at)), TICK), [3]);
    }
}

#[test]
fn a_giant_reaches_as_far_from_its_edge_as_a_player_does() {
    for (count_own_radius, expected) in [(false, vec![1]), (true, vec![2, 1])] {
        let options = options().with_range(3.0).with_count_body_radius(true);
        let builder = battle(options.with_count_own_radius(count_own_radius));
        let mut host = populate(builder, [red(0.0).with_body_radius(6.0), blue(7.0)]);
        [1, 2].into_iter().for_each(|id| _ = host.targeting_mut().attach(id));
        assert_eq!(hits(&mut host, TICK), expected);
    }
}

#[test]
fn a_weapon_hits_the_relations_and_kinds_that_it_lists() {
    let missile = EntityState::new(Kind::Projectile, at(4.0)).with_team(Team(1));
    for (options, expected) in [
        (options(), vec![4]),
        (options().with_targets([Relation::Friendly]), vec![2]),
        (options().with_targets([Relation::Neutral, Relation::Hostile]), vec![3, 4]),
        (options().with_non_combatants(true), vec![4, 5]),
    ] {
        let builder = battle(options.with_targets_per_volley(9));
        let mut host = turret(builder, [red(1.0), npc(2.0), blue(3.0), missile]);
        assert_eq!(hits(&mut host, TICK), expected);
    }
}

#[test]
fn orders_sight_and_health_learn_which_weapon_asks() {
    let is_secondary = |pair: &Pair<u64>| pair.weapon == Some(SECONDARY);
    for (builder, expected) in [
        (battle(options()).orders_fn(|_, _, slot| (slot == SECONDARY).then_some(3)), [2, 3]),
        (
            battle(options())
                .line_of_sight_fn(move |_, pair| is_secondary(pair) || pair.target == 3),
            [3, 2],
        ),
    ] {
        let mut host = turret(builder, [blue(1.0), blue(2.0)]);
        for slot in [PRIMARY, SECONDARY] {
            host.targeting_mut().equip(1, slot, Weapon::new()).unwrap();
        }
        assert_eq!(hits(&mut host, TICK), expected);
    }
    let health = move |_: &(), pair: &Pair<u64>| if is_secondary(pair) { 99.0 } else { 1.0 };
    let mut host = turret(battle(options()).health(health), [blue(1.0)]);
    for slot in 0..3 {
        let gun = Weapon::new().with_expected_damage(5.0);
        host.targeting_mut().equip(1, WeaponSlot(slot), gun).unwrap();
    }
    assert_eq!(hits(&mut host, TICK), [2, 2]);
}

#[test]
fn expected_damage_counts_armour() {
    let guns = || battle(options().with_expected_damage(6000.0)).health_fn(|_, _| 20_000.0);
    for (builder, shots, reserved) in
        [(guns(), 4, 24_000.0), (guns().expected_damage_fn(|_, _| 500.0), 10, 5000.0)]
    {
        let mut host = populate(builder, [red(0.0); 10].into_iter().chain([blue(5.0)]));
        (1..=10).for_each(|id| _ = host.targeting_mut().attach(id));
        assert_eq!(hits(&mut host, TICK).len(), shots);
        assert_eq!(host.targeting().reserved(11), reserved);
    }
    assert_names(battle(options()).expected_damage_fn(|_, _| 1.0).build(), "HostBuilder::health");
}

#[test]
fn a_shot_leads_its_target_or_never_meets_it() {
    let aim = |speed, velocity| intercept(ORIGIN, speed, at(100.0), velocity);
    assert_eq!(aim(40.0, at(-10.0)), Ok(Some(at(80.0))));
    assert_eq!(aim(40.0, at(-40.0)), Ok(Some(at(50.0))));
    assert_eq!(aim(10.0, at(-40.0)), Ok(Some(at(20.0))));
    assert_eq!(aim(50.0, [0.0, 30.0, 0.0]), Ok(Some([100.0, 75.0, 0.0])));
    for (speed, velocity) in
        [(40.0, at(40.0)), (40.0, at(41.0)), (9.0, [0.0, 30.0, 0.0]), (0.0, ORIGIN)]
    {
        assert_eq!(aim(speed, velocity), Ok(None));
    }
    assert_names(aim(-1.0, ORIGIN), "-1");
    assert_names(aim(1.0, at(f32::NAN)), "NaN");
}
