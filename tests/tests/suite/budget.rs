//! How a tick's budget is shared between weapons that fight and weapons that search.

use crate::support::*;

const FRAME: Duration = Duration::from_nanos(33_333_334);

/// A gunner, 1, with a target, 2, and attached mobs with no enemy near.
fn idle_crowd(options: TargetingOptions, mobs: u64) -> Host<u64> {
    let far = (0..mobs).map(|nth| red(1000.0 + nth as f32));
    let mut host = turret(battle(options), [blue(1.0)].into_iter().chain(far));
    host.targeting_mut().equip(1, PRIMARY, Weapon::new().with_cooldown(TICK)).unwrap();
    (3..3 + mobs).for_each(|id| _ = host.targeting_mut().attach(id));
    host
}

#[test]
fn idle_mobs_cost_a_fighter_no_shot() {
    let mut host = idle_crowd(TargetingOptions::default(), 20_000);
    let reports: Vec<_> = (0..300).map(|_| host.tick(FRAME, &mut ())).collect();
    assert_eq!(reports.iter().map(|report| report.attacks).sum::<usize>(), 200);
    let last = reports[299];
    assert_eq!((last.evaluated, last.fighter_backlog), (4096, 0));
    assert!(last.search_backlog > 4096 && last.backlog == last.search_backlog, "{last:?}");
}

#[test]
fn an_idle_second_weapon_does_not_hold_back_the_first() {
    let mut host = idle_crowd(TargetingOptions::default().with_max_updates_per_tick(16), 2000);
    host.targeting_mut().equip(1, PRIMARY, Weapon::new()).unwrap();
    host.targeting_mut().equip(1, WeaponSlot(1), Weapon::new().with_range(0.5)).unwrap();
    assert_eq!((0..200).map(|_| host.tick(TICK, &mut ()).attacks).sum::<usize>(), 10);
}

#[test]
fn searchers_keep_an_eighth_of_a_budget_that_fighters_could_fill() {
    for budget in [1, 2, 8, 16, 20] {
        let options =
            TargetingOptions::default().with_cooldown(Duration::ZERO).with_rescan(Duration::ZERO);
        let units = [blue(1.0)].into_iter().chain([red(0.0); 40]).chain([red(99.0); 40]);
        let mut host = populate(battle(options.with_max_updates_per_tick(budget)), units);
        (2..=81).for_each(|id| _ = host.targeting_mut().attach(id));
        (0..200).for_each(|_| _ = host.tick(TICK, &mut ()));

        let shots: usize = (0..80).map(|_| host.tick(TICK, &mut ()).attacks).sum();
        let searches = 80 * budget as usize - shots;
        assert_eq!(searches, if budget == 1 { 10 } else { 80 * budget.div_ceil(8) as usize });
    }
}

#[test]
fn a_selector_that_declines_a_roll_gets_a_new_one_at_the_next_look() {
    for resolution in [Resolution::Sequential, Resolution::Simultaneous] {
        for seed in 0..20 {
            let options = TargetingOptions::default().with_seed(seed).with_resolution(resolution);
            let choosy = battle(options)
                .selector_fn(|_, prospect| (prospect.roll >= 0.5).then(Rank::default));
            let mut host = turret(choosy, [blue(1.0)]);
            let shots: usize = (0..200).map(|_| hits(&mut host, TICK).len()).sum();
            assert!(shots >= 6, "{shots} shots with seed {seed}");
        }
    }
}
