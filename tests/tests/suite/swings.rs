//! Wind-ups, what a weapon does while it cannot hit the target that it wants, and the edge of `approach`.

use crate::support::*;

fn swinger(options: TargetingOptions) -> Host<u64> {
    let mut host =
        populate(battle(options.with_windup(secs(0.3))), [red(0.0), blue(5.0), blue(6.0)]);
    host.targeting_mut().attach(1).unwrap();
    host
}

fn attack_events(host: &mut Host<u64>) -> Vec<AttackEvent<u64>> {
    let of_windup = |event| match event {
        HostEvent::Attack(
            event @ (AttackEvent::WindupStarted { .. } | AttackEvent::WindupCancelled { .. }),
        ) => Some(event),
        _ => None,
    };
    events(host).into_iter().filter_map(of_windup).collect()
}

#[test]
fn a_windup_keeps_the_fire_rate() {
    // The last cooldown is shorter than the wind-up.
    for (rate, cooldown, expected) in [(20, 1.0, 60), (7, 1.0, 60), (60, 1.0, 60), (7, 0.25, 239)] {
        for resolution in [Resolution::Sequential, Resolution::Simultaneous] {
            let mut host = swinger(
                TargetingOptions::default()
                    .with_cooldown(secs(cooldown))
                    .with_resolution(resolution),
            );
            host.tick(Duration::ZERO, &mut ());
            let ticks =
                (0..60 * rate).map(|_| host.tick(Duration::from_secs(1) / rate, &mut ()).attacks);
            assert_eq!(ticks.sum::<usize>(), expected, "{rate} {cooldown}");
        }
    }
}

#[test]
fn an_attack_lands_on_the_target_that_it_started_on() {
    let mut host = swinger(TargetingOptions::default());
    host.tick(Duration::ZERO, &mut ());
    assert_eq!(attack_events(&mut host), [AttackEvent::windup_started(1, PRIMARY, 2, secs(0.3))]);
    host.set_position(3, at(1.0)).unwrap();
    host.targeting_mut().wake(1);
    assert_eq!(hits(&mut host, secs(0.2)), NOBODY);
    assert_eq!(host.targeting().readiness(1, PRIMARY), Some(Readiness::WindingUp(secs(0.1))));
    assert_eq!(host.explain(1, &()).unwrap().weapons[0].chosen, [(2, Rule::Selector)]);

    let mut twin = battle(host.targeting().options().clone()).build().unwrap();
    twin.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap()).unwrap();
    for host in [&mut host, &mut twin] {
        assert_eq!(
            (hits(host, secs(0.1)), host.targeting().cooldown_left(1, PRIMARY)),
            (vec![2], secs(0.7))
        );
    }
}

#[test]
fn a_windup_that_is_cancelled_costs_no_cooldown() {
    let at_once: [fn(&mut Host<u64>); 6] = [
        |host| assert!(host.targeting_mut().cancel_windup(1, PRIMARY)),
        |host| assert!(host.kill(2)),
        |host| assert!(host.targeting_mut().detach(1)),
        |host| _ = host.targeting_mut().hold_fire(1, PRIMARY, true),
        |host| host.targeting_mut().equip(1, PRIMARY, Weapon::new()).unwrap(),
        |host| host.set_status(1, Status::DISARMED).unwrap(),
    ];
    for cancel in at_once {
        let mut host = swinger(TargetingOptions::default());
        attacks(&mut host, Duration::ZERO);
        cancel(&mut host);
        assert_eq!(attack_events(&mut host), [AttackEvent::windup_cancelled(1, PRIMARY)]);
        assert_eq!(host.targeting().cooldown_left(1, PRIMARY), Duration::ZERO);
        assert!(!host.targeting_mut().cancel_windup(1, PRIMARY));
    }
}

#[test]
fn a_target_that_has_left_the_range_is_not_hit_and_the_next_windup_starts_at_once() {
    let mut host = swinger(TargetingOptions::default());
    attacks(&mut host, Duration::ZERO);
    host.set_position(2, at(11.0)).unwrap();
    assert_eq!(host.tick(secs(0.3), &mut ()).attacks, 0);
    let next = AttackEvent::windup_started(1, PRIMARY, 3, secs(0.3));
    assert_eq!(attack_events(&mut host), [AttackEvent::windup_cancelled(1, PRIMARY), next]);
}

#[test]
fn a_volley_winds_up_once_and_lands_on_those_that_are_left() {
    let mut host = swinger(TargetingOptions::default().with_targets_per_volley(3));
    host.spawn(4, blue(7.0)).unwrap();
    attacks(&mut host, Duration::ZERO);
    host.kill(3);
    assert_eq!(hits(&mut host, secs(0.3)), [2, 4]);
}

#[test]
fn a_weapons_new_keys_are_saved_with_it() {
    let weapon =
        Weapon::new().with_windup(secs(0.2)).with_fire_meanwhile(true).with_prefer_in_range(false);
    let (mut attackers, mut twin) = (Attackers::<u64>::default(), Attackers::<u64>::default());
    attackers.equip(1, PRIMARY, weapon.clone()).unwrap();
    twin.restore(
        &postcard::from_bytes(&postcard::to_allocvec(&attackers.snapshot()).unwrap()).unwrap(),
    )
    .unwrap();
    assert_eq!(twin.weapon(1, PRIMARY), Some(&weapon));
}

#[test]
fn an_aft_gun_fires_at_another_while_the_order_is_ahead() {
    for (meanwhile, expected) in [(false, vec![]), (true, vec![3])] {
        let ship = red(0.0).with_facing([1.0, 0.0, 0.0]);
        let mut host = populate(battle(TargetingOptions::default()), [ship, blue(5.0), blue(-8.0)]);
        let aft = Weapon::new()
            .with_mount_degrees(180.0)
            .with_cone_degrees(90.0)
            .with_fire_meanwhile(meanwhile);
        host.targeting_mut().equip(1, PRIMARY, aft).unwrap();
        host.targeting_mut().attach(1).unwrap();
        host.targeting_mut().give_order(1, AttackOrder::on(2)).unwrap();
        assert_eq!((hits(&mut host, TICK), host.approach(1, &()).unwrap().target), (expected, 2));
    }
}

#[test]
fn a_minion_leaves_a_minion_for_a_champion_that_it_must_chase() {
    for (prefers_in_range, expected, goes_for) in [(true, vec![2], 2), (false, vec![], 3)] {
        let options = TargetingOptions::default()
            .with_range(2.0)
            .with_acquire_range(8.0)
            .with_prefer_in_range(prefers_in_range);
        let builder =
            battle(options).selector(Tiered(|_: &(), id: u64| i32::from(id == 3), Nearest));
        let mut host = populate(builder, [red(0.0), blue(1.0), blue(9.0)]);
        host.targeting_mut().attach(1).unwrap();
        assert_eq!(hits(&mut host, TICK), [2]);
        host.set_position(3, at(6.0)).unwrap();
        assert_eq!(
            (hits(&mut host, secs(1.0)), host.approach(1, &()).unwrap().target),
            (expected, goes_for)
        );
        host.set_position(1, at(4.5)).unwrap();
        assert_eq!(hits(&mut host, secs(1.0)), [3]);
    }
}

#[test]
fn a_selector_sees_which_prospect_is_its_present_target() {
    let builder = battle(TargetingOptions::default())
        .selector_fn(|_, prospect| Some(Rank::highest(prospect.is_current.into())));
    let mut host = populate(builder, [red(0.0), blue(5.0), blue(6.0)]);
    host.targeting_mut().attach(1).unwrap();
    assert_eq!(hits(&mut host, TICK), [2]);
    host.set_position(3, at(1.0)).unwrap();
    assert_eq!(hits(&mut host, secs(1.0)), [2]);
}

#[test]
fn a_pet_that_defends_takes_whoever_hits_its_owner_or_is_hit_by_it() {
    for (stance, hit, expected) in [
        (Stance::Defend, (4, 1), vec![4]),
        (Stance::Defend, (1, 4), vec![4]),
        (Stance::Defend, (5, 1), vec![]),
        (Stance::Defend, (4, 5), vec![]),
        (Stance::ReturnFire, (4, 1), vec![]),
    ] {
        let threat = ThreatOptions::default().with_drive_targeting(true);
        let driven = builder().threat(threat).targeting(Default::default());
        for builder in [driven, builder().config(HostConfig::mmo())] {
            let mut host = populate(
                builder,
                [player(0.0), npc(0.0).with_owner(1), npc(1.0), npc(2.5), player(1.0)],
            );
            // Only the pet may attack.
            [3, 4]
                .into_iter()
                .for_each(|mob| _ = host.set_status(mob, Status::STUNNED | Status::UNAWARE));
            host.targeting_mut().attach(2).unwrap();
            host.targeting_mut().set_stance(2, stance).unwrap();
            host.report_damage(hit.0, hit.1, 5.0).unwrap();
            assert_eq!(hits(&mut host, TICK), expected, "{stance:?} {hit:?}");
        }
    }
}

#[test]
fn a_pet_that_defends_is_explained_by_its_table_without_drive_targeting() {
    let builder = builder().threat(Default::default()).targeting(Default::default());
    let mut host = populate(builder, [player(0.0), npc(0.0).with_owner(1), npc(1.0)]);
    host.targeting_mut().attach(2).unwrap();
    host.targeting_mut().set_stance(2, Stance::Defend).unwrap();
    host.report_damage(3, 1, 5.0).unwrap();
    assert_eq!(host.explain(2, &()).unwrap().threat.len(), 1);
}

/// Whether a unit that stands at `from` hits the one that it is ordered on, and the range of its approach.
fn fires(weapon: &Weapon, [from, to]: [Point; 2], radii: [f32; 2]) -> (bool, f32) {
    let [unit, target] = [(red(0.0), from, radii[0]), (blue(0.0), to, radii[1])]
        .map(|(state, place, radius)| placed(state, place).with_body_radius(radius));
    let mut host = populate(battle(TargetingOptions::default()), [unit, target]);
    host.targeting_mut().equip(1, PRIMARY, weapon.clone()).unwrap();
    host.targeting_mut().attach(1).unwrap();
    host.targeting_mut().give_order(1, AttackOrder::on(2)).unwrap();
    let range = host.approach(1, &()).unwrap().range;
    (hits(&mut host, TICK) == [2], range)
}

#[test]
fn whoever_stands_at_the_range_of_its_approach_can_fire() {
    let weapon =
        Weapon::new().with_range(5.5).with_count_body_radius(true).with_count_own_radius(true);
    assert!(fires(&weapon, [xy([68.993095, 32.14547]), xy([66.17629, 38.147346])], [0.65, 0.48]).0);
    let mut dice = Dice::new(1);
    for _ in 0..500 {
        let weapon = weapon.clone().with_range(dice.between(0.5, 40.0));
        let (to, radii) = (dice.point(2000.0), [(); 2].map(|()| dice.between(0.0, 3.0)));
        let (range, angle) = (fires(&weapon, [ORIGIN, to], radii).1, dice.between(0.0, 6.3));
        let stand = |range: f32| [to[0] + range * angle.cos(), to[1] + range * angle.sin(), to[2]];
        assert!(
            fires(&weapon, [stand(range), to], radii).0
                && !fires(&weapon, [stand(range + 0.01), to], radii).0
        );
    }
}

#[test]
fn explain_names_the_random_target_that_the_next_tick_takes() {
    for (resolution, attackers) in [(Resolution::Simultaneous, 4), (Resolution::Sequential, 1)] {
        let options =
            TargetingOptions::default().with_selector("random").with_resolution(resolution);
        let mut host = populate(battle(options), [red(0.0); 4].into_iter().chain([blue(5.0); 10]));
        (1..=attackers).for_each(|id| _ = host.targeting_mut().attach(id));
        for _ in 0..100 {
            let named: Vec<_> = (1..=attackers)
                .map(|id| host.explain(id, &()).unwrap().weapons[0].chosen[0].0)
                .collect();
            assert_eq!(hits(&mut host, secs(1.0)), named, "{resolution:?}");
        }
    }
}

#[test]
fn a_lock_on_moves_in_the_direction_of_the_stick() {
    let foe = |x, y| placed(blue(0.0), [x, y, 0.0]);
    let builder = builder().hostility(TeamHostility).target_selection(Default::default());
    let mut host = populate(
        builder,
        [
            red(0.0),
            foe(0.0, 10.0),
            foe(4.0, 10.0),
            foe(1.0, 13.0),
            foe(-6.0, 10.0),
            placed(red(0.0), [1.0, 10.0, 0.0]),
        ],
    );
    let flick = |host: &mut Host<u64>, x, y| {
        host.selection_mut(&()).select_towards(1, [x, y, 0.0], Among::Hostile)
    };
    assert_eq!([(0.0, 1.0), (1.0, 0.0)].map(|(x, y)| flick(&mut host, x, y)), [Ok(2), Ok(3)]);
    for (x, y) in [(1.0, 0.0), (0.0, 0.0), (f32::NAN, 0.0)] {
        assert_eq!(
            (flick(&mut host, x, y), host.selection().last_target_of(1)),
            (Err(SelectError::NoTarget), Some(3))
        );
    }
    host.hide(2, 1).unwrap();
    assert_eq!([(); 2].map(|()| flick(&mut host, -1.0, 0.0)), [Ok(4), Ok(5)]);
}

#[test]
fn a_wound_up_volley_does_not_replace_a_target_that_its_first_shot_kills() {
    let options = TargetingOptions::default().with_targets_per_volley(2).with_windup(secs(0.3));
    let mut host = populate(
        battle(options).action_fn(|_, sim, _| _ = sim.kill(3)),
        [red(0.0), blue(5.0), blue(6.0), blue(7.0)],
    );
    host.targeting_mut().attach(1).unwrap();
    attacks(&mut host, Duration::ZERO);
    assert_eq!(hits(&mut host, secs(0.3)), [2]);
}

#[test]
fn a_windup_starts_again_after_a_handoff_unless_its_target_stays_behind() {
    let mut host = swinger(TargetingOptions::default());
    attacks(&mut host, Duration::ZERO);
    attacks(&mut host, secs(0.1));
    for (group, expected) in [
        (vec![1, 2], vec![AttackEvent::windup_started(1, PRIMARY, 2, secs(0.2))]),
        (vec![1], vec![]),
    ] {
        let mut other = battle(host.targeting().options().clone()).build().unwrap();
        other.import(&host.export(group).unwrap().handoff, |id| id).unwrap();
        assert_eq!(other.tick(secs(0.2), &mut ()).attacks, expected.len());
        assert_eq!(attack_events(&mut other), expected);
    }
}
