//! Holds the real tables' answers, events and state against the model's.

use std::{collections::BTreeMap, mem};

use targeting_hosting::{ThreatError, ThreatEvent, ThreatReason, ThreatService, ThreatTables};

use super::{
    draw::EFFECTS,
    model::{TargetChange, ThreatModel},
    operation::ThreatResult,
};
use crate::episodes::Reached;

/// What a run must reach, with or without a host.
pub const OUTCOMES: [(&str, &str); 3] = [
    ("threat", "Updated Entered Evicted Dropped Ignored TableFull"),
    (
        "threat",
        "NotFinite Negative InvalidShare OverRedirected SameEntity NotAlive NotInTable AllForced",
    ),
    ("retarget", "Threat Melee Forced Restricted EffectEnded Expired Dropped Removed"),
];

pub fn change_in(event: ThreatEvent<u64>) -> TargetChange {
    let ThreatEvent::TargetChanged { holder, previous, new, reason, .. } = event else {
        panic!("unexpected {event:?}");
    };
    TargetChange { holder, previous, new, reason }
}

pub fn results(real: ThreatResult, model: ThreatResult, reached: &mut Reached) {
    match (real, model) {
        (Err(ThreatError::NotFinite(real)), Err(ThreatError::NotFinite(model))) => {
            assert_eq!(real.to_bits(), model.to_bits());
        }
        _ => assert_eq!(real, model, "real and model results"),
    }
    reached.note("threat", real);
}

pub fn events(real: Vec<TargetChange>, model: &mut ThreatModel, reached: &mut Reached) {
    // An expiry must be announced by the next sweep or write, and may be announced sooner.
    let latest: BTreeMap<_, _> = real.iter().map(|it| (it.holder, it)).collect();
    for (holder, change) in latest {
        if change.reason == ThreatReason::Expired {
            model.announce_early(holder, change.new);
        }
    }
    let (real, expected) = (promised(real), promised(mem::take(&mut model.events)));
    assert_eq!(real, expected, "real and model threat events");
    real.iter().for_each(|it| reached.note("retarget", it.reason));
}

pub fn state(real: &ThreatTables<u64>, model: &ThreatModel, ids: u64) {
    for holder in 0..ids {
        let table = model.table(holder);
        assert_eq!(
            (real.highest(holder), real.target(holder), real.forced_target(holder)),
            (table.leader, table.target, table.forced()),
            "the leader, target and forced target of {holder}: {table:?}"
        );
        assert_eq!(real.holders_of(holder), model.holders_of(holder), "who hates {holder}");
        assert_eq!(real.multiplier(holder), model.multiplier(holder), "the multiplier of {holder}");

        let (lines, entries) = (real.ranked(holder), table.ranked());
        let whole = table.target.and_then(|it| table.threat(it)).filter(|&it| it > 0.0);
        let agrees = lines.len() == entries.len()
            && lines.iter().zip(entries).all(|(line, entry)| {
                let share = whole.map(|whole| (entry.threat / whole).min(f64::MAX));
                line.source == entry.source
                    && is_close(line.threat, entry.threat)
                    && line.share.is_some() == share.is_some()
                    && is_close(line.share.unwrap_or(0.0), share.unwrap_or(0.0))
                    && real.is_unseen(holder, entry.source) == (entry.hidden || entry.fogged)
                    && EFFECTS
                        .iter()
                        .all(|&it| real.has_effect(holder, entry.source, it) == entry.counts_as(it))
            });
        assert!(agrees, "the table of {holder}: real {lines:?}, model {table:?}");

        for source in 0..ids {
            let threat = table.threat(source);
            assert_eq!(
                real.contains(holder, source),
                threat.is_some(),
                "{source} in {holder}'s table"
            );
            assert!(
                is_close(real.threat(holder, source), threat.unwrap_or(0.0)),
                "{holder}'s threat from {source}"
            );
        }
    }
}

/// Takes out what is not promised: the order across holders, and how many events a run of expiries
/// is told in.
fn promised(mut changes: Vec<TargetChange>) -> Vec<TargetChange> {
    changes.sort_by_key(|it| it.holder);
    changes.dedup_by(|later, earlier| {
        let continues = (later.holder, later.previous) == (earlier.holder, earlier.new);
        let merges = continues && [later.reason, earlier.reason] == [ThreatReason::Expired; 2];
        if merges {
            earlier.new = later.new;
        }
        merges
    });
    changes
}

/// Leaves room for the error that a subtraction of two close values magnifies.
fn is_close(real: f64, model: f64) -> bool {
    (real - model).abs() <= 1e-7 * model.abs()
}
