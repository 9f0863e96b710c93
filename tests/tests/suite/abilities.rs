//! Judging and carrying out activations.

use std::collections::BTreeMap;

use ActivationError::*;

use crate::support::*;

type Casts = Vec<(Subject<u64>, Option<u64>)>;

/// 1 has 100 mana. 2 and 3 are enemies, 4 a friend, and each `id` has the actor `id * 10`.
fn caster(policy: AbilityPolicy, ability: Ability) -> Host<u64, Plain<Casts>> {
    let options = AbilityOptions::default()
        .with_queue_capacity(3)
        .with_policy("policy", policy)
        .with_ability("bolt", ability.with_policy("policy"))
        .with_ability("shout", Ability::new());
    let builder = Host::<u64, Plain<Casts>>::builder()
        .abilities(options)
        .hostility(TeamHostility)
        .line_of_sight_fn(|_, pair| pair.target != 3)
        .check_fn(|_, call| {
            (call.check, call.ability, call.source, call.target) == ("odd", "bolt", 1, Some(3))
        })
        .effect_fn(|casts, _, cast| casts.push((cast.source, cast.target)));
    let mut host =
        populate(builder, [red(0.0), blue(5.0).with_body_radius(1.0), blue(-2.0), red(1.0)]);
    (1..=4).for_each(|id| _ = host.bind_actor(id, Actor(id * 10)));
    host.set_attribute(1, "mana", 100.0).unwrap();
    host
}

fn costly() -> Host<u64, Plain<Casts>> {
    let enemies = AbilityPolicy::new().with_targets([Affinity::Hostile]);
    caster(enemies, Ability::new().with_cost("mana", 40.0).with_cooldown(secs(2.0)))
}

fn bolt(target: u64) -> Activation<u64> {
    Activation::new("bolt", 1).on(target)
}

/// Checks that asking and doing agree, and that only a success changes anything.
fn activate(
    host: &mut Host<u64, Plain<Casts>>,
    activation: Activation<u64>,
) -> Result<(), ActivationError<u64>> {
    let (before, mut casts) = (host.digest(), Casts::new());
    let verdict = host.can_activate(&activation, &casts);
    assert_eq!(host.abilities_mut(&mut casts).can_activate(&activation), verdict);
    assert_eq!(host.digest(), before);
    assert_eq!(host.abilities_mut(&mut casts).activate(&activation), verdict);
    assert_eq!(casts.len(), usize::from(verdict.is_ok()));
    assert!(verdict.is_ok() || host.digest() == before);
    verdict
}

#[test]
fn a_success_pays_and_starts_the_cooldown() {
    let mut host = costly();
    assert_eq!(activate(&mut host, bolt(2)), Ok(()));
    assert_eq!(host.attribute(1, "mana"), Some(60.0));
    host.tick(secs(1.5), &mut vec![]);
    assert_eq!(activate(&mut host, bolt(2)), Err(OnCooldown(secs(0.5))));
    assert_eq!(activate(&mut host, Activation::new("shout", 1)), Ok(()));
    host.tick(secs(0.5), &mut vec![]);
    assert_eq!(activate(&mut host, bolt(2)), Ok(()));
    assert_eq!(host.cooldown_left(1, "bolt"), secs(2.0));
    assert!(host.reset_cooldown(1, "bolt") && !host.reset_cooldown(1, "bolt"));
    assert_eq!(activate(&mut host, bolt(2)), Err(CannotPay("mana".into(), 40.0)));
}

#[test]
fn each_targeting_rule_has_its_own_refusal() {
    let policy = AbilityPolicy::new;
    let only = |affinity| policy().with_targets([affinity]);
    for (policy, allowed, refused, refusal) in [
        (only(Affinity::Hostile), 2, 4, WrongAffinity(Affinity::Friendly)),
        (only(Affinity::Friendly), 4, 1, WrongAffinity(Affinity::Oneself)),
        (only(Affinity::Oneself), 1, 2, WrongAffinity(Affinity::Hostile)),
        (policy().with_range(2.0), 3, 2, OutOfRange(5.0)),
        (policy().with_range(2.0).with_count_body_radius(true), 3, 2, OutOfRange(4.0)),
        (policy().with_cone_degrees(90.0), 2, 3, OutsideCone(3)),
        (policy().with_line_of_sight(true), 2, 3, NoLineOfSight(3)),
        (policy().with_check("odd"), 3, 2, CheckFailed("odd".into())),
        (policy(), 3, 9, UnknownTarget(9)),
    ] {
        let mut host = caster(policy, Ability::new());
        assert_eq!(activate(&mut host, bolt(refused)), Err(refusal));
        assert_eq!(activate(&mut host, bolt(allowed)), Ok(()));
    }
}

#[test]
fn life_zone_and_hiding_are_judged_at_the_moment_of_use() {
    let mut host = costly();
    assert_eq!(activate(&mut host, Activation::new("bolt", 1)), Err(NeedsTarget));
    assert_eq!(activate(&mut host, Activation::new("blot", 1)), Err(UnknownAbility("blot".into())));
    assert_eq!(activate(&mut host, Activation::new("bolt", 9)), Err(UnknownSource(9)));
    host.kill(2);
    assert_eq!(activate(&mut host, bolt(2)), Err(TargetDead(2)));
    host.hide(2, 1).unwrap();
    assert_eq!(activate(&mut host, bolt(2)), Err(Hidden(2)));
    host.update(2, |state| state.zone = Zone(1)).unwrap();
    assert_eq!(activate(&mut host, bolt(2)), Err(OtherZone(2)));
    host.kill(1);
    assert_eq!(activate(&mut host, bolt(3)), Err(SourceDead(1)));

    let mut host =
        caster(AbilityPolicy::new().with_life(Life::Dead).with_allow_hidden(true), Ability::new());
    host.hide(2, 1).unwrap();
    assert_eq!(activate(&mut host, bolt(2)), Err(TargetAlive(2)));
    host.kill(2);
    assert_eq!(activate(&mut host, bolt(2)), Ok(()));
}

#[test]
fn tags_and_attributes_are_asked_of_source_and_target() {
    let needs = Requirement::new().with_required_tag("wet").with_blocked_tag("warded");
    let needs = needs.with_at_least("level", 3.0).with_at_most("level", 5.0);
    for (entity, ability) in
        [(1, Ability::new().with_source(needs.clone())), (2, Ability::new().with_target(needs))]
    {
        let mut host = caster(AbilityPolicy::new(), ability);
        assert_eq!(activate(&mut host, bolt(2)), Err(MissingTag(entity, "wet".into())));
        assert_eq!(
            ["wet", "warded", "wet"].map(|it| host.add_tag(entity, it)),
            [Ok(true), Ok(true), Ok(false)]
        );
        assert_eq!(activate(&mut host, bolt(2)), Err(BlockedByTag(entity, "warded".into())));
        assert!(host.remove_tag(entity, "warded") && !host.remove_tag(entity, "warded"));
        assert_eq!(activate(&mut host, bolt(2)), Err(RequirementNotMet(entity, "level".into())));
        for (level, met) in [(2.9, false), (3.0, true), (5.0, true), (5.1, false)] {
            host.set_attribute(entity, "level", level).unwrap();
            assert_eq!(activate(&mut host, bolt(2)).is_ok(), met);
        }
    }
}

#[test]
fn costs_are_summed_and_none_is_paid_if_the_last_cannot_be() {
    let ability =
        Ability::new().with_cooldown(secs(1.0)).with_cost("mana", 10.0).with_cost("gold", 0.0);
    let mut host =
        caster(AbilityPolicy::new(), ability.with_cost("rage", 6.0).with_cost("rage", 5.0));
    host.set_attribute(1, "rage", 10.0).unwrap();
    assert_eq!(activate(&mut host, bolt(2)), Err(CannotPay("rage".into(), 11.0)));
    host.set_attribute(1, "rage", 11.0).unwrap();
    assert_eq!(activate(&mut host, bolt(2)), Ok(()));
    assert_eq!(["mana", "rage"].map(|it| host.attribute(1, it)), [Some(90.0), Some(0.0)]);
}

#[test]
fn several_targets_are_paid_for_once_or_each_and_nothing_is_rolled_back() {
    let (friend, broke) =
        (Err(WrongAffinity(Affinity::Friendly)), Err(CannotPay("mana".into(), 40.0)));
    for (payment, last, mana) in [(Payment::Once, Ok(()), 60.0), (Payment::PerTarget, broke, 20.0)]
    {
        let (mut host, mut casts) = (costly(), Casts::new());
        let mut abilities = host.abilities_mut(&mut casts);
        assert_eq!(abilities.activate_each(&bolt(9), &[4], payment), std::slice::from_ref(&friend));
        assert_eq!(
            abilities.activate_each(&bolt(9), &[4, 2, 3, 2], payment),
            [friend.clone(), Ok(()), Ok(()), last]
        );
        assert_eq!(
            abilities.activate_each(&bolt(9), &[2, 3], payment),
            [(); 2].map(|()| Err(OnCooldown(secs(2.0))))
        );
        assert_eq!(host.attribute(1, "mana"), Some(mana));
    }
}

#[test]
fn a_queued_request_is_judged_when_it_runs_and_holds_its_slot_until_read() {
    let (mut host, mut casts) = (costly(), Casts::new());
    let tickets = [2, 3, 3].map(|target| host.queue_activation(&bolt(target)).unwrap());
    host.kill(2);
    assert_eq!(host.poll_result(), None);
    host.tick(TICK, &mut casts);
    assert_eq!(host.queue_activation(&bolt(3)), Err(QueueFull(3)));
    let results: Vec<_> =
        drain(|| host.poll_result()).into_iter().map(|it| (it.ticket, it.outcome)).collect();
    let outcomes = [Err(TargetDead(2)), Ok(()), Err(OnCooldown(secs(2.0)))];
    assert_eq!(results, tickets.into_iter().zip(outcomes).collect::<Vec<_>>());
    assert_eq!(host.queue_activation(&bolt(3)), Ok(Ticket(3)));
}

#[test]
fn a_queued_request_does_not_run_for_a_later_entity_with_the_same_id() {
    for (id, refusal) in [(1, UnknownSource(1)), (2, UnknownTarget(2))] {
        let mut host = caster(AbilityPolicy::new(), Ability::new());
        host.queue_activation(&bolt(2)).unwrap();
        host.despawn(id);
        host.spawn(id, red(0.0)).unwrap();
        host.tick(TICK, &mut vec![]);
        assert_eq!(host.poll_result().unwrap().outcome, Err(refusal));
    }
}

#[test]
fn actors_resolve_and_then_take_the_same_path() {
    let mut host = costly();
    let by = |ability, actor| Activation::by_actor(ability, Actor(actor));
    assert_eq!(activate(&mut host, by("bolt", 99).on(2)), Err(UnresolvedActor(Actor(99))));
    assert_eq!(
        activate(&mut host, by("shout", 10).on_actor(Actor(98))),
        Err(UnresolvedActor(Actor(98)))
    );
    assert_eq!(activate(&mut host, by("shout", 10)), Ok(()));
    host.queue_activation(&by("bolt", 10).on_actor(Actor(20))).unwrap();
    let mut casts = Casts::new();
    host.tick(TICK, &mut casts);
    assert_eq!(host.poll_result().unwrap().activation, bolt(2));

    // A trap needs no entity, and pays nothing.
    assert_eq!(host.abilities_mut(&mut casts).apply_effect("bolt", Actor(99), 4), Ok(()));
    assert_eq!(
        host.abilities_mut(&mut casts).apply_effect("bolt", Actor(99), 9),
        Err(UnknownTarget(9))
    );
    assert_eq!(casts, [(Subject::Entity(1), Some(2)), (Subject::Actor(Actor(99)), Some(4))]);
}

#[test]
fn abilities_work_with_no_host() {
    let options =
        AbilityOptions::default().with_ability("bolt", Ability::new().with_cooldown(secs(2.0)));
    let mut abilities = Abilities::new(options).unwrap();
    let mut world = BTreeMap::from([(1, red(0.0)), (2, blue(1.0))]);
    let mut slay = |_: &mut (), world: &mut BTreeMap<_, _>, _: &Cast<'_, u64>| _ = world.remove(&2);
    let mut game = ();
    let mut caster =
        abilities.caster(&mut world, AbilitySeams::<_>::new().with_effect(&mut slay), &mut game);
    caster.queue_activation(&bolt(2)).unwrap();
    caster.run_queued();
    assert_eq!(caster.poll_result().unwrap().outcome, Ok(()));
    abilities.advance(secs(0.5));
    assert_eq!((world.len(), abilities.cooldown_left(1, "bolt")), (1, secs(1.5)));

    let saved = abilities.snapshot();
    abilities.remove(1);
    assert!(!abilities.reset_cooldown(1, "bolt"));
    abilities.restore(&saved).unwrap();
    assert!(abilities.reset_cooldown(1, "bolt"));
}

#[test]
fn a_request_that_an_effect_queues_waits_for_the_next_tick() {
    let builder =
        builder().abilities(AbilityOptions::default().with_ability("echo", Ability::new()));
    let echo = || Activation::new("echo", 1);
    let mut host =
        populate(builder.effect_fn(move |_, sim, _| _ = sim.queue_activation(&echo())), [red(0.0)]);
    host.queue_activation(&echo()).unwrap();
    (0..3).for_each(|_| _ = host.tick(TICK, &mut ()));
    assert_eq!(drain(|| host.poll_result()).len(), 3);
}
