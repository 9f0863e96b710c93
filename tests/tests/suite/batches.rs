//! Many adds or hits in one call.

use targeting_hosting::services::{CombatService, ThreatControl};
use targeting_tests::fight;

use crate::support::*;

type Outcome = Result<ThreatOutcome<u64>, ThreatError<u64>>;
type Results = Vec<Outcome>;
type Batch<'a> = &'a [(u64, u64, f64)];

/// In the long fight, with more calls than a chunk and some of them bad.
fn assert_alike(
    builder: fn() -> HostBuilder<u64>,
    at_once: fn(&mut Host<u64>, Batch<'_>) -> Results,
    single: fn(&mut Host<u64>, u64, u64, f64) -> Outcome,
) {
    let [mut batched, mut plain] = [(); 2].map(|()| builder().build().unwrap());
    let (mut dice, mut accepted) = (Dice::new(5), 0);
    for tick in 0..150 {
        assert_eq!(fight::play(&mut batched, 2, tick), fight::play(&mut plain, 2, tick));
        let calls = Vec::from_iter((0..dice.below(100)).map(|_| {
            (dice.below(90), dice.below(90), dice.pick(&[3.0, 40.0, -9.0, f64::INFINITY]))
        }));
        let expected = Results::from_iter(
            calls.iter().map(|&(one, other, amount)| single(&mut plain, one, other, amount)),
        );
        assert_eq!(at_once(&mut batched, &calls), expected);
        assert_eq!(batched.checksum(), plain.checksum());
        accepted += expected.iter().flatten().count();
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn many_adds_are_as_single_ones() {
    assert_alike(
        fight::builder,
        |host, adds| ThreatControl::add_all(&mut host.threat_mut(), adds),
        |host, holder, source, amount| host.threat_mut().add(holder, source, amount),
    );
}

#[test]
fn many_hits_are_as_single_ones_under_any_hostility() {
    let with_engagement =
        || fight::builder().engagement(EngagementOptions::default().with_auto_watch_npcs(true));
    let own = || {
        let builder =
            fight::builder().engagement(EngagementOptions::default().with_auto_watch_npcs(true));
        builder.hostility_fn(|_, pair| {
            if pair.source % 3 == pair.target % 3 { Relation::Friendly } else { Relation::Hostile }
        })
    };
    for builder in [with_engagement, own] {
        assert_alike(
            builder,
            |host, hits| host.services(&mut ()).report_hits(hits),
            |host, attacker, victim, damage| {
                host.services(&mut ()).report_damage(attacker, victim, damage)
            },
        );
    }
}
