//! Every call, with the worst numbers and ids: an error that changes nothing, or a host that works.

use targeting_tests::fight;

use crate::support::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Call = fn(&mut Host<u64>, [u64; 2], f64, Duration) -> Outcome;

fn done<T, E: std::error::Error + 'static>(result: Result<T, E>) -> Outcome {
    result.map(drop).map_err(Into::into)
}

fn everywhere(number: f64) -> Point {
    [number as f32; 3]
}

/// Each call with a number in it.
const WITH_NUMBERS: &[Call] = &[
    |host, [a, _], x, _| done(host.spawn(a ^ 64, EntityState::npc(everywhere(x)))),
    |host, [a, _], x, _| done(host.spawn(a ^ 64, red(0.0).with_body_radius(x as f32))),
    |host, [a, _], x, _| done(host.set_position(a, everywhere(x))),
    |host, [a, b], x, _| done(host.set_positions([(a, at(3.0)), (b, everywhere(x))])),
    |host, [a, _], x, _| done(host.set_facing(a, everywhere(x))),
    |host, [a, _], x, _| done(host.update(a, |it| (it.alive, it.facing) = (false, everywhere(x)))),
    |host, [a, _], x, _| done(host.set_attribute(a, "mana", x)),
    |host, [a, b], x, _| done(host.report_damage(a, b, x)),
    |host, [a, b], x, _| done(host.report_healing(a, b, x)),
    |host, [a, b], x, _| done(host.threat_mut().add(a, b, x)),
    |host, [a, b], x, _| done(host.threat_mut().assist(a, b, x)),
    |host, [a, b], x, _| done(host.threat_mut().set(a, b, x)),
    |host, [a, b], x, _| done(host.threat_mut().scale(a, b, x)),
    |host, [a, b], x, _| done(host.threat_mut().transfer(a, b, 3, x)),
    |host, [a, _], x, _| done(host.threat_mut().set_multiplier(a, x)),
    |host, [a, b], x, time| done(host.threat_mut().redirect(a, b, x, time)),
    |host, [a, _], x, time| {
        done(host.targeting_mut().equip(
            a,
            PRIMARY,
            Weapon::default().with_range(x as f32).with_cooldown(time),
        ))
    },
    |host, [a, _], x, _| {
        done(host.targeting_mut().equip(a, PRIMARY, Weapon::default().with_lose_range(x as f32)))
    },
    |host, [a, _], x, time| {
        done(host.targeting_mut().equip(
            a,
            WeaponSlot(255),
            Weapon::default().with_expected_damage(x).with_reservation(time),
        ))
    },
    |host, [a, _], x, _| done(host.query(&Query::radius(a, everywhere(x), 5.0))),
    |host, [a, _], x, _| done(host.query(&Query::ring(a, ORIGIN, x as f32, x as f32))),
    |host, [a, _], x, _| done(host.query(&Query::cone(a, ORIGIN, 9.0, everywhere(x), 90.0))),
    |host, [a, _], x, _| done(host.query(&Query::cone(a, ORIGIN, 9.0, at(1.0), x as f32))),
    |host, [a, _], x, _| done(host.query(&Query::trace(a, ORIGIN, everywhere(x), x as f32))),
    |host, [a, _], x, _| done(host.query(&Query::chain(a, ORIGIN, x as f32))),
    |host, [a, _], x, _| {
        done(
            host.query_provider(
                &Query::provider(a, THREAT_PROVIDER).with_parameter("skip", x),
                &(),
            ),
        )
    },
    |host, [a, _], x, _| {
        done(host.query_provider(
            &Query::provider(a, THREAT_PROVIDER).with_trace(ORIGIN, ORIGIN, x as f32),
            &(),
        ))
    },
];

const WITH_IDS_AND_TIMES: &[Call] = &[
    |host, [a, b], _, time| done(host.threat_mut().taunt(a, b, time)),
    |host, [a, b], _, time| done(host.threat_mut().fixate(a, b, time)),
    |host, [a, b], _, time| done(host.threat_mut().suppress(a, b, time)),
    |host, [a, b], _, time| done(host.threat_mut().make_unavailable(a, b, time)),
    |host, [a, b], _, _| done(host.threat_mut().engage(a, b)),
    |host, [a, b], _, _| done(host.threat_mut().match_highest(a, b)),
    |host, [a, b], _, _| done(host.hide(a, b)),
    |host, [a, b], _, _| done(host.bind_actor(a, Actor(b))),
    |host, [a, _], _, _| done(host.add_tag(a, "")),
    |host, [a, _], _, _| done(host.targeting_mut().attach(a)),
    |host, [a, _], _, _| done(host.targeting_mut().unequip(a, PRIMARY)),
    |host, [a, _], _, _| done(host.explain(a, &())),
    |host, [a, b], _, _| done(host.export([a, b])),
    |host, [a, b], _, _| done(host.selection_mut(&()).select(a, b)),
    |host, [a, b], _, _| done(host.selection_mut(&()).assist(a, b)),
    |host, [a, _], _, _| done(host.selection_mut(&()).connect(a)),
    |host, [a, _], _, _| done(host.selection_mut(&()).cycle(a, Direction::Backward, Among::Anyone)),
    |host, [a, b], _, _| {
        done(host.abilities_mut(&mut ()).activate(&Activation::new("mend", a).on(b)))
    },
    |host, [a, b], _, _| done(host.queue_activation(&Activation::new("mend", a).on(b))),
];

/// Says whether the call was refused.
fn survives(call: Call, ids: [u64; 2], number: f64, time: Duration) -> bool {
    thread_local!(static CONFIG: HostConfig = toml::from_str(fight::CONFIG).unwrap());
    let fresh = || fight::builder_with(CONFIG.with(HostConfig::clone));
    let mut host = turret(fresh(), [blue(1.0), blue(2.0)]);
    host.report_damage(2, 1, 10.0).unwrap();
    let before = host.digest();
    let refused = call(&mut host, ids, number, time).is_err();
    assert!(!refused || host.digest() == before, "a refusal of {ids:?}, {number} changed the host");
    for dt in [Duration::ZERO, TICK, time, time] {
        host.tick(dt, &mut ());
        assert_eq!(
            fresh().build().unwrap().restore(&host.snapshot()),
            Ok(()),
            "{ids:?}, {number}, {time:?}"
        );
    }
    refused
}

#[test]
fn nan_and_infinity_are_always_refused() {
    for (nth, &call) in WITH_NUMBERS.iter().enumerate() {
        for number in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            assert!(survives(call, [1, 2], number, TICK), "call {nth} took {number}");
        }
    }
}

#[test]
fn extreme_numbers_and_durations_have_a_defined_result() {
    for (nth, &call) in WITH_NUMBERS.iter().enumerate() {
        let numbers = [0.0, -0.0, 5e-324, 1.0, -1.0, 1e9, 3e38, f64::MAX, f64::MIN];
        let refused = numbers
            .map(|it| [Duration::ZERO, Duration::MAX].map(|time| survives(call, [1, 2], it, time)));
        assert!(refused.contains(&[false; 2]), "call {nth} takes no number");
    }
}

#[test]
fn an_unknown_id_is_refused() {
    for (nth, &call) in WITH_NUMBERS[2..].iter().chain(WITH_IDS_AND_TIMES).enumerate() {
        assert!(survives(call, [u64::MAX, 2], 1.0, TICK), "call {nth} took an unknown id");
        for (ids, time) in [
            ([1, u64::MAX], TICK),
            ([1, 1], TICK),
            ([1, 2], Duration::ZERO),
            ([1, 2], Duration::MAX),
        ] {
            survives(call, ids, 1.0, time);
        }
    }
}
