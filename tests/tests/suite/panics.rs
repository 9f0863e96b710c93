//! A game that catches a panic of its own code has a host that goes on.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

use crate::support::*;

/// Panics without printing.
fn fail() -> ! {
    resume_unwind(Box::new("the game's own fault"))
}

fn panics(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

/// Ticks, whether or not that panics, and gives the attacks.
fn tick_anyway(host: &mut Host<u64>) -> Vec<(u64, u64)> {
    panics(|| _ = host.tick(TICK, &mut ()));
    let attack = |event| match event {
        HostEvent::Attack(AttackEvent::Attacked(attack)) => Some((attack.attacker, attack.target)),
        _ => None,
    };
    events(host).into_iter().filter_map(attack).collect()
}

/// Attackers from 1 to 100, with one target.
fn firing_line(builder: HostBuilder<u64>) -> Host<u64> {
    let mut host = populate(builder, [red(0.0); 100].into_iter().chain([blue(1.0)]));
    (1..=100).for_each(|id| _ = host.targeting_mut().attach(id));
    host
}

#[test]
fn a_queued_ability_whose_effect_panics_runs_and_is_paid_for_once() {
    let options =
        AbilityOptions::default().with_ability("zap", Ability::new().with_cost("mana", 10.0));
    let builder = builder().abilities(options).effect_fn(|_, sim, cast| {
        let runs = sim.attribute(3, "runs").unwrap_or(0.0);
        sim.set_attribute(3, "runs", runs + 1.0).unwrap();
        if cast.source == Subject::Entity(1) {
            fail()
        }
    });
    let mut host = populate(builder, [red(0.0); 3]);
    for id in [1, 2] {
        host.set_attribute(id, "mana", 100.0).unwrap();
        host.queue_activation(&Activation::new("zap", id)).unwrap();
    }
    assert_eq!([(); 2].map(|()| panics(|| _ = host.tick(TICK, &mut ()))), [true, false]);
    host.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap()).unwrap();

    assert_eq!([1, 2].map(|id| host.attribute(id, "mana")), [Some(90.0); 2]);
    assert_eq!(host.attribute(3, "runs"), Some(2.0));
    let outcomes: Vec<_> = drain(|| host.poll_result().map(|result| result.outcome));
    assert_eq!(outcomes, [Err(ActivationError::Panicked), Ok(())]);
}

#[test]
fn one_attackers_panicking_seam_costs_the_others_nothing() {
    type Fault = fn(HostBuilder<u64>) -> HostBuilder<u64>;
    let faults: [Fault; 4] = [
        |builder| builder.line_of_sight_fn(|_, pair| pair.source != 50 || fail()),
        |builder| {
            builder.cadence_fn(
                |_, reload| if reload.attacker == 50 { fail() } else { reload.cooldown },
            )
        },
        |builder| {
            builder
                .selector_fn(|_, prospect| (prospect.attacker != 50 || fail()).then(Rank::default))
        },
        |builder| {
            builder.hostility_fn(|_, pair| match (pair.source, pair.target) {
                (50, _) => fail(),
                (_, 101) => Relation::Hostile,
                _ => Relation::Friendly,
            })
        },
    ];
    for resolution in [Resolution::Sequential, Resolution::Simultaneous] {
        for fault in faults {
            let options =
                TargetingOptions::default().with_cooldown(secs(0.12)).with_resolution(resolution);
            let [mut host, mut twin] =
                [(); 2].map(|()| firing_line(fault(battle(options.clone()))));
            let mut healthy = firing_line(battle(options));
            for tick in 0..200 {
                let mut expected = tick_anyway(&mut healthy);
                expected.retain(|&(attacker, _)| attacker != 50);
                assert_eq!(tick_anyway(&mut host), expected);
                if tick == 0 {
                    twin.restore(&host.snapshot()).unwrap();
                } else {
                    assert_eq!(tick_anyway(&mut twin), expected);
                }
            }
            assert_eq!(host.digest(), twin.digest());
        }
    }
}

#[test]
fn an_attacker_whose_action_panics_ends_its_volley_and_waits_a_rescan() {
    let options =
        TargetingOptions::default().with_cooldown(Duration::ZERO).with_targets_per_volley(2);
    let builder = battle(options).action_fn(|_, _, attack| {
        if attack.attacker == 1 {
            fail()
        }
    });
    let mut host = turret(builder, [red(0.0), blue(1.0), blue(2.0)]);
    host.targeting_mut().attach(2).unwrap();
    assert_eq!(tick_anyway(&mut host), [(1, 3), (2, 3), (2, 4)]);
    assert_eq!(tick_anyway(&mut host), [(2, 3), (2, 4)]);
    assert!(tick_anyway(&mut host).contains(&(1, 3)));
}

#[test]
fn deaths_that_were_put_off_happen_though_an_action_panics() {
    let options = TargetingOptions::default().with_resolution(Resolution::Simultaneous);
    let builder = battle(options).action_fn(|_, sim, attack| {
        if sim.kill(attack.target) {
            fail()
        }
    });
    let mut host = turret(builder, [blue(1.0)]);
    host.targeting_mut().attach(2).unwrap();
    assert_eq!(tick_anyway(&mut host), [(1, 2), (2, 1)]);
    assert!(!host.is_alive(1) && !host.is_alive(2));
}

#[test]
fn a_policy_that_panics_refuses_its_request_and_stops_no_other_stage() {
    let builder = battle(Default::default())
        .target_selection(Default::default())
        .policy_fn(|_, pair| pair.target_state.position[0] != 2.0 || fail());
    let mut host = turret(builder, [blue(1.0), blue(2.0), blue(3.0)]);
    let request = Request::new(7, Command::Select(3));
    assert!(panics(|| _ = host.selection_mut(&()).handle_request(1, request)));
    let answer = Notice::Answer { sequence: 7, requests: 1, refusal: Some(Refusal::Denied) };
    assert_eq!(drain(|| host.poll_update()).last(), Some(&(1, Update::new(answer))));

    host.selection_mut(&()).select(1, 2).unwrap();
    host.selection_mut(&()).select(3, 4).unwrap();
    host.set_positions([(2, at(2.0)), (4, at(500.0))]).unwrap();
    assert_eq!(tick_anyway(&mut host), [(1, 2)]);
    assert_eq!(host.selection().last_target_of(3), None, "the sweep went on");
}

#[test]
fn the_attackers_alone_go_on_after_a_panic_as_their_restored_twin_does() {
    for resolution in [Resolution::Sequential, Resolution::Simultaneous] {
        let options = TargetingOptions::default().with_resolution(resolution);
        let mut world: BTreeMap<u64, _> =
            (1..).zip([red(0.0), red(0.0), red(0.0), red(0.0), blue(1.0)]).collect();
        let sight = |_: &(), pair: &Pair<u64>| pair.source != 2 || fail();
        let seams =
            AttackSeams::<u64>::new().with_hostility(&TeamHostility).with_line_of_sight(&sight);
        let [mut attackers, mut twin] = [(); 2].map(|()| Attackers::new(options.clone()).unwrap());
        (1..=4).for_each(|id| _ = attackers.attach(id));
        let mut tick = |attackers: &mut Attackers<u64>| {
            let mut fired = Vec::new();
            let mut action =
                |_: &mut (), _: &mut _, attack: &Attack<u64>| fired.push(attack.attacker);
            panics(|| _ = attackers.tick(TICK, &mut world, &seams, &mut action, &mut ()));
            fired
        };
        let first = tick(&mut attackers);
        twin.restore(&attackers.snapshot()).unwrap();
        let second = tick(&mut attackers);
        assert_eq!(tick(&mut twin), second);
        assert_eq!([first, second].concat(), [1, 3, 4]);
    }
}

#[test]
fn tables_stay_whole_when_their_surroundings_panic() {
    let mut threat = table(ThreatOptions::default().with_classic_margins(), &[(1, 100.0)]);
    assert!(panics(|| _ = threat.edit_with(&|_, _| fail()).add(0, 2, 120.0)));
    assert_eq!((threat.highest(0), threat.target(0)), (Some(2), Some(1)));
    threat.advance_with(TICK, &|_, _| true);
    assert_eq!(switches(&mut threat), [(Some(2), ThreatReason::Melee)]);
}
