//! The worst numbers that a game's seams and its own world can give.

use std::collections::BTreeMap;

use crate::support::*;

const BROKEN: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

fn spell() -> AbilityOptions {
    AbilityOptions::default()
        .with_policy("near", AbilityPolicy::new().with_range(10.0))
        .with_ability("spell", Ability::new().with_policy("near").with_cost("mana", 5.0))
}

#[test]
fn health_that_is_not_a_number_is_never_fully_reserved() {
    for (health, shots) in [(f64::NAN, 2), (f64::INFINITY, 2), (f64::NEG_INFINITY, 1)] {
        let builder = battle(Default::default()).health_fn(move |_, _| health);
        let mut host = turret(builder, [blue(1.0)]);
        let weapon = Weapon::default().with_expected_damage(f64::MAX);
        host.targeting_mut().equip(1, PRIMARY, weapon).unwrap();
        assert_eq!(next_hits(&mut host).len() + next_hits(&mut host).len(), shots, "{health}");
    }
}

#[test]
fn a_cadence_of_no_time_or_of_all_time_fires_each_tick_or_once() {
    for (cooldown, shots) in [(Duration::ZERO, 3), (Duration::MAX, 1)] {
        let builder = battle(Default::default()).cadence_fn(move |_, _| cooldown);
        let mut host = turret(builder, [blue(1.0)]);
        let fired = [TICK, TICK, Duration::MAX].map(|dt| hits(&mut host, dt).len());
        assert_eq!(fired.iter().sum::<usize>(), shots);
    }
}

#[test]
fn an_attribute_that_is_not_a_number_pays_for_nothing() {
    let mut store = mock::MockAbilityStore::new();
    store.expect_attribute().return_const(Some(f64::NAN));
    let mut host =
        populate(battle(Default::default()).abilities(spell()).store(store), [red(0.0), blue(1.0)]);
    let result = host.abilities_mut(&mut ()).activate(&Activation::new("spell", 1).on(2));
    assert_eq!(result.err(), Some(ActivationError::CannotPay("mana".into(), 5.0)));
}

#[test]
fn an_interest_radius_that_is_not_finite_promises_nothing() {
    struct Everywhere(f32);
    impl Interest<u64> for Everywhere {
        fn can_see(&self, _: &(), _: &Pair<u64>) -> bool {
            true
        }
        fn radius(&self) -> Option<f32> {
            Some(self.0)
        }
    }
    for radius in [f32::NAN, f32::INFINITY] {
        let options = TargetSelectionOptions::default().with_reveal_targets(true);
        let builder = builder().target_selection(options).interest(Everywhere(radius));
        let mut net = Harness::new(populate(builder, (0..40).map(|nth| red(nth as f32 * 1e6))));
        (1..=40).for_each(|actor| _ = net.join(actor, TICK, &()).unwrap().select(1));
        net.settle(TICK, &mut ());
        assert_eq!(net.client(1).unwrap().revealed().count(), 39);
    }
}

#[test]
fn a_harness_takes_any_latency_and_step() {
    for (latency, dt) in [(Duration::ZERO, Duration::ZERO), (Duration::MAX, Duration::MAX)] {
        let host = populate(builder().target_selection(Default::default()), [red(0.0), red(1.0)]);
        let mut net = Harness::new(host);
        net.join(1, latency, &()).unwrap().select(2);
        net.settle(dt, &mut ());
        assert_eq!(net.client(1).unwrap().my_target(), Some(2));
    }
}

#[test]
fn an_entity_at_a_broken_position_neither_reaches_nor_is_reached() {
    for broken in BROKEN {
        let mut world = BTreeMap::from([(1, red(0.0)), (2, blue(broken)), (3, blue(5.0))]);
        let mut attackers = Attackers::new(TargetingOptions::default()).unwrap();
        (1..=2).for_each(|id| _ = attackers.attach(id).unwrap());
        let seams = AttackSeams::<u64>::new().with_hostility(&TeamHostility);
        assert_eq!(attackers.tick(TICK, &mut world, &seams, &mut (), &mut ()).attacks, 1);
        assert_eq!(attackers.targets(1, PRIMARY), [3]);

        let options = TargetSelectionOptions::default().with_enabled(true).with_max_range(10.0);
        let mut selections = Selections::new(options).unwrap();
        let mut session = selections.session(&world, SelectionSeams::<_>::new(), &());
        assert_eq!(session.select(1, 2), Err(SelectError::OutOfRange(2)), "{broken}");
        assert_eq!(session.select(2, 1), Err(SelectError::OutOfRange(1)), "{broken}");

        assert_eq!(ids(&Query::radius(1, ORIGIN, f32::MAX).run(&world).unwrap()), [1, 3]);

        let (mut abilities, game) = (Abilities::new(spell()).unwrap(), &mut ());
        let mut caster = abilities.caster(&mut world, AbilitySeams::<_>::new(), game);
        for (source, target) in [(1, 2), (2, 1)] {
            let result = caster.activate(&Activation::new("spell", source).on(target));
            assert!(matches!(result, Err(ActivationError::OutOfRange(_))), "{result:?}");
        }
    }
}
