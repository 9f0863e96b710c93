//! What a tick's report counts.

use crate::support::*;

#[test]
fn an_idle_host_reports_no_work() {
    let text =
        "[threat]\n[targeting]\n[engagement]\n[abilities]\n[target_selection]\nenabled = true";
    assert_eq!(host(text, [mob(0.0), player(1.0)]).tick(TICK, &mut ()), TickReport::default());
}

#[test]
fn threat_counts_ended_effects_expiries_and_the_sweep_over_sight() {
    let text =
        "threat = { decay_per_second = 0.5, forget_below = 1, max_sight_checks_per_tick = 2 }";
    let builder = builder(text).visibility_fn(|_, _| true);
    let mut host = populate(builder, [player(0.0), mob(1.0), mob(2.0), mob(3.0)]);
    for (holder, threat) in [(2, 1.5), (3, 99.0), (4, 99.0)] {
        host.report_damage(1, holder, threat).unwrap();
    }
    host.threat_mut().taunt(3, 1, secs(0.5)).unwrap();
    let mut tick = || {
        let report = host.tick(secs(1.0), &mut ());
        (report.threat_updates, report.sight_checks, report.sight_backlog)
    };
    assert_eq!([tick(), tick()], [(2, 2, 1), (0, 2, 0)]);
}

#[test]
fn engagement_and_weapons_count_those_over_their_budgets() {
    let text = "threat = {}
        targeting.max_updates_per_tick = 3
        engagement = { notice_radius = 1, max_checks_per_tick = 2 }";
    let mut host = host(text, [player(0.0); 7]);
    (1..=7).for_each(|id| _ = host.targeting_mut().attach(id).unwrap());
    let report = host.tick(TICK, &mut ());
    assert_eq!((report.engagement_checks, report.engagement_backlog), (2, 5));
    assert_eq!((report.evaluated, report.backlog, report.fighter_backlog), (3, 4, 4));
}

#[test]
fn selections_and_reveals_count_their_checks_and_who_waits() {
    let text = "[target_selection]
        enabled = true
        reveal_targets = true
        max_revalidations_per_tick = 1
        max_reveal_checks_per_tick = 4";
    let mut host = host(text, [player(0.0); 4]);
    (1..=4).for_each(|id| host.selection_mut(&()).connect(id).unwrap());
    (1..=4).for_each(|id| _ = host.selection_mut(&()).select(id, 1).unwrap());
    let report = host.tick(TICK, &mut ());
    assert_eq!((report.selection_checks, report.selection_backlog), (1, 3));
    // One change spends the budget on its four observers, and the sweep has its turn all the same.
    assert_eq!((report.reveal_checks, report.reveal_backlog), (8, 3));
}

#[test]
fn abilities_count_casts_and_activations_and_those_that_effects_queue() {
    let builder = builder("abilities.definitions = { pray.cast_seconds = 1, wave = {} }")
        .effect_fn(|_, sim, cast| {
            if cast.ability == "pray" {
                sim.queue_activation(&Activation::new("wave", 1)).unwrap();
            }
        });
    let mut host = populate(builder, [player(0.0); 2]);
    activate(&mut host, "pray", 1);
    (0..2).for_each(|_| _ = host.queue_activation(&Activation::new("wave", 2)).unwrap());
    let report = host.tick(secs(1.0), &mut ());
    assert_eq!((report.casts_due, report.activations, report.activation_backlog), (1, 2, 1));
}
