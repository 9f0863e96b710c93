//! Points, payloads, leeway, and what a client is told of a refusal.

use ActivationError::*;

use crate::support::*;

fn with_spell(policy: AbilityPolicy, ability: Ability) -> HostBuilder<u64> {
    let options = AbilityOptions::default().with_policy("aim", policy);
    builder().abilities(options.with_ability("spell", ability.with_policy("aim")))
}

fn ground() -> AbilityPolicy {
    AbilityPolicy::new().with_needs_point(true).with_range(30.0)
}

fn spell() -> Activation<u64> {
    Activation::new("spell", 1)
}

fn activate(host: &mut Host<u64>, activation: Activation<u64>) -> Result<(), ActivationError<u64>> {
    host.abilities_mut(&mut ()).activate(&activation)
}

#[test]
fn a_ground_spell_is_paid_for_when_it_misses_and_hits_at_its_far_edge() {
    let blizzard = with_spell(ground(), Ability::new().with_cost("mana", 10.0));
    let blizzard = blizzard.effect_fn(|_, sim, cast| {
        let caught = sim.query(&Query::radius(1, cast.point().unwrap(), 8.0)).unwrap();
        caught.ids().for_each(|victim| _ = sim.kill(victim));
    });
    let mut host = populate(blizzard, [red(0.0), blue(33.0), blue(34.0)]);
    host.set_attribute(1, "mana", 100.0).unwrap();
    assert_eq!(activate(&mut host, spell().at(at(-29.0))), Ok(()));
    assert_eq!((host.attribute(1, "mana"), events(&mut host)), (Some(90.0), vec![]));
    assert_eq!(activate(&mut host, spell().at(at(29.0))), Ok(()));
    assert_eq!(host.attribute(1, "mana"), Some(80.0));
    assert_eq!(events(&mut host), [HostEvent::Died(2), HostEvent::Died(3)]);
}

#[test]
fn range_cone_and_line_of_sight_run_to_the_point() {
    let policy =
        ground().with_cone_degrees(90.0).with_line_of_sight(true).with_count_body_radius(true);
    let walled = with_spell(policy, Ability::new())
        .line_of_sight_fn(|_, pair| pair.target == 1 && pair.target_state.position[0] < 20.0);
    let host = populate(walled, [red(0.0).with_body_radius(5.0)]);
    let verdicts = [19.0, 21.0, -5.0, 31.0].map(|x| host.can_activate(&spell().at(at(x)), &()));
    assert_eq!(
        verdicts,
        [Ok(()), Err(NoLineOfSightToPoint), Err(PointOutsideCone), Err(OutOfRange(31.0))]
    );
}

#[test]
fn the_point_and_the_payload_reach_checks_and_the_effect_through_a_restored_queue() {
    let build = || {
        with_spell(ground().with_check("rank"), Ability::new())
            .check_fn(|_, call| (call.point(), call.payload) == (Some(at(3.0)), u64::MAX))
            .effect_fn(|_, sim, cast| {
                assert_eq!(cast.payload, u64::MAX);
                sim.set_position(1, cast.point().unwrap()).unwrap();
            })
    };
    let (mut host, mut twin) = (populate(build(), [red(0.0)]), build().build().unwrap());
    let requests = [7, u64::MAX].map(|payload| spell().at(at(3.0)).with_payload(payload));
    requests.iter().for_each(|request| _ = host.queue_activation(request).unwrap());
    twin.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap()).unwrap();
    twin.tick(TICK, &mut ());
    let results = drain(|| twin.poll_result().map(|result| (result.activation, result.outcome)));
    let [wrong, right] = requests;
    assert_eq!(results, [(wrong, Err(CheckFailed("rank".into()))), (right, Ok(()))]);
    assert_eq!(twin.entity(1).unwrap().position, at(3.0));
}

#[test]
fn each_bad_aim_has_its_own_error() {
    let [mut at_point, mut at_entity] = [ground(), AbilityPolicy::new()]
        .map(|policy| populate(with_spell(policy, Ability::new()), [red(0.0), blue(1.0)]));
    assert_eq!(activate(&mut at_point, spell()), Err(NeedsPoint));
    assert_eq!(activate(&mut at_point, spell().on(2)), Err(UnexpectedTarget(2)));
    assert_eq!(activate(&mut at_entity, spell().at(ORIGIN)), Err(UnexpectedPoint));
    assert_eq!(activate(&mut at_point, spell().at(at(2e9))), Err(InvalidPoint(2e9)));

    let nowhere = spell().at(at(f32::NAN));
    assert_eq!(nowhere, nowhere.clone());
    assert_names(at_point.queue_activation(&nowhere), "not NaN");
    let shared = SharedHost::new(at_point);
    shared.queue_activation(&nowhere).unwrap();
    shared.tick(TICK, &mut ()).unwrap();
    assert_names(shared.poll_result().unwrap().outcome, "not NaN");
}

#[test]
fn leeway_is_added_to_the_range_and_must_not_be_negative() {
    let build = |policy| with_spell(policy, Ability::new());
    let host = populate(build(ground().with_range_leeway(2.0)), [red(0.0)]);
    let verdicts = [32.0, 32.5].map(|x| host.can_activate(&spell().at(at(x)), &()));
    assert_eq!(verdicts, [Ok(()), Err(OutOfRange(32.5))]);
    let endless =
        populate(build(ground().with_range(f32::MAX).with_range_leeway(f32::MAX)), [red(0.0)]);
    assert_eq!(endless.can_activate(&spell().at(at(1e9)), &()), Ok(()));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_names(build(ground().with_range_leeway(bad)).build(), "`range_leeway`");
        assert_names(
            build(ground().with_finish_range_leeway(bad)).build(),
            "`finish_range_leeway`",
        );
    }
}

#[test]
fn a_client_cannot_tell_an_unseen_target_from_one_that_does_not_exist() {
    for allow_hidden in [false, true] {
        let policy = AbilityPolicy::new().with_range(5.0).with_allow_hidden(allow_hidden);
        let foggy = with_spell(policy, Ability::new()).visibility_fn(|_, pair| pair.target != 3);
        let elsewhere = blue(9.0).with_zone(Zone(1));
        let mut host = populate(foggy, [red(0.0), blue(9.0), blue(9.0), elsewhere, blue(9.0)]);
        host.hide(2, 1).unwrap();
        host.bind_actor(2, Actor(2)).unwrap();
        let told = |host: &Host<u64>, activation: Activation<u64>| {
            host.refusal_for_client(
                &activation,
                &host.can_activate(&activation, &()).unwrap_err(),
                &(),
            )
        };
        let guesses = |host: &Host<u64>| {
            let by_actor = [2, 99].map(|actor| spell().on_actor(Actor(actor)));
            let by_id = [2, 3, 4, 99].map(|target| spell().on(target));
            by_id.into_iter().chain(by_actor).map(|guess| told(host, guess)).collect::<Vec<_>>()
        };
        assert_eq!(guesses(&host), [AbilityRefusal::TargetNotFound; 6]);
        assert_eq!(serde_json::to_string(&told(&host, spell().on(5))).unwrap(), "\"OutOfRange\"");
        // The cooldown is checked after the target is looked up, and before it is looked at.
        host.set_cooldown(1, "spell", secs(1.0)).unwrap();
        assert_eq!(guesses(&host), [AbilityRefusal::TargetNotFound; 6]);
        assert_eq!(told(&host, spell().on(5)), AbilityRefusal::OnCooldown);
        assert_eq!(told(&host, Activation::new("typo", 1).on(2)), AbilityRefusal::UnknownAbility);
        assert_eq!(
            told(&host, Activation::by_actor("spell", Actor(9))),
            AbilityRefusal::SourceNotFound
        );
        host.kill(1);
        assert_eq!(guesses(&host), [AbilityRefusal::SourceDead; 6]);
    }
}
