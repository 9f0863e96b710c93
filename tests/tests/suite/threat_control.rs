//! What overrules the scores: margins, taunts, fixations and restrictions.

use crate::support::*;

const TANK: u64 = 1;
const MAGE: u64 = 2;
const ROGUE: u64 = 3;

fn margins() -> ThreatOptions {
    ThreatOptions::default().with_melee_margin(1.1).with_ranged_margin(1.1)
}

fn party() -> ThreatTables<u64> {
    table(ThreatOptions::default(), &[(TANK, 300.0), (MAGE, 200.0), (ROGUE, 100.0)])
}

#[test]
fn a_challenger_needs_strictly_more_than_its_margin() {
    let options = ThreatOptions::default().with_ranged_margin(1.5);
    let mut threat = table(options, &[(TANK, 100.0), (MAGE, 150.0)]);
    assert_eq!((threat.target(0), threat.highest(0)), (Some(TANK), Some(MAGE)));
    threat.add(0, MAGE, 0.001).unwrap();
    assert_eq!(threat.target(0), Some(MAGE));
}

#[test]
fn a_lower_challenger_in_melee_takes_over_when_the_top_one_misses() {
    let options = ThreatOptions::default().with_classic_margins();
    let mut threat = table(options, &[(TANK, 100.0), (MAGE, 125.0), (ROGUE, 115.0)]);
    threat.advance(TICK);
    assert_eq!(switches(&mut threat), []);
    threat.advance_with(TICK, &|_, source| source == ROGUE);
    assert_eq!(switches(&mut threat), [(Some(ROGUE), ThreatReason::Melee)]);
}

#[test]
fn matching_the_highest_is_exact_and_never_lowers() {
    let mut threat = table(margins(), &[(TANK, 1000.0), (MAGE, 1050.0)]);
    threat.edit().set_multiplier(ROGUE, 1.6).unwrap();
    threat.match_highest(0, ROGUE).unwrap();
    threat.match_highest(0, MAGE).unwrap();
    assert_eq!([ROGUE, MAGE].map(|source| threat.threat(0, source)), [1050.0; 2]);
}

#[test]
fn the_boss_stays_on_the_tank_when_a_taunt_ends() {
    let mut threat = table(margins(), &[(MAGE, 5000.0), (TANK, 1000.0)]);
    threat.match_highest(0, TANK).unwrap();
    threat.taunt(0, TANK, secs(3.0)).unwrap();
    threat.add(0, MAGE, 400.0).unwrap();
    threat.advance(secs(4.0));
    assert_eq!(switches(&mut threat), [(Some(TANK), ThreatReason::Forced)]);
    threat.add(0, MAGE, 101.0).unwrap();
    assert_eq!(switches(&mut threat), [(Some(MAGE), ThreatReason::Threat)]);
}

#[test]
fn the_newest_taunt_wins_and_an_older_one_resumes() {
    let mut threat = party();
    threat.taunt(0, ROGUE, secs(5.0)).unwrap();
    threat.taunt(0, MAGE, secs(2.0)).unwrap();
    threat.advance(secs(60.0));
    let (forced, ended) = (ThreatReason::Forced, ThreatReason::EffectEnded);
    let expected = [(ROGUE, forced), (MAGE, forced), (ROGUE, ended), (TANK, ended)];
    assert_eq!(switches(&mut threat), expected.map(|(id, reason)| (Some(id), reason)));
}

#[test]
fn a_fixation_beats_a_newer_taunt_until_released() {
    let mut threat = party();
    threat.edit().fixate(0, ROGUE, UNTIL_RELEASED).unwrap();
    threat.taunt(0, MAGE, UNTIL_RELEASED).unwrap();
    threat.advance(Duration::MAX);
    assert_eq!(threat.forced_target(0), Some(ROGUE));
    assert!(threat.edit().release(0, ROGUE, ThreatEffect::Fixate));
    assert!(!threat.edit().release(0, ROGUE, ThreatEffect::Fixate));
    assert_eq!(threat.target(0), Some(MAGE));
}

#[test]
fn forced_entries_are_neither_evicted_nor_forgotten() {
    let options =
        ThreatOptions::default().with_max_entries_per_holder(2).with_decay_per_second(0.9);
    let mut threat = table(options, &[(TANK, 1.0), (MAGE, 900.0)]);
    threat.taunt(0, TANK, secs(100.0)).unwrap();
    threat.taunt(0, ROGUE, secs(100.0)).unwrap();
    assert!(!threat.contains(0, MAGE));
    assert_eq!(threat.add(0, MAGE, 1e9), Ok(ThreatOutcome::TableFull));
    assert_eq!(threat.taunt(0, MAGE, TICK), Err(ThreatError::AllForced(0)));
    assert_eq!(threat.taunt(0, TANK, secs(100.0)), Ok(()));
    threat.advance(secs(99.0));
    assert_eq!(threat.ranked(0).len(), 2);
    threat.advance(secs(1.0));
    assert_eq!(threat.ranked(0), []);
}

#[test]
fn a_suppressed_source_is_a_last_resort_and_is_replaced_with_no_margin() {
    let mut threat = table(margins(), &[(TANK, 300.0), (MAGE, 1.0)]);
    threat.edit().suppress(0, TANK, secs(2.0)).unwrap();
    assert_eq!(switches(&mut threat), [(Some(MAGE), ThreatReason::Restricted)]);
    threat.edit().suppress(0, MAGE, secs(1.0)).unwrap();
    assert_eq!(threat.target(0), Some(TANK));
    threat.advance(secs(1.0));
    assert_eq!((threat.target(0), threat.threat(0, TANK)), (Some(MAGE), 300.0));
}

#[test]
fn an_unavailable_source_is_never_chosen_even_when_forced() {
    let mut threat = table(ThreatOptions::default(), &[(TANK, 300.0)]);
    threat.edit().fixate(0, TANK, UNTIL_RELEASED).unwrap();
    threat.edit().make_unavailable(0, TANK, secs(1.0)).unwrap();
    assert_eq!((threat.target(0), threat.highest(0)), (None, Some(TANK)));
    threat.advance(secs(1.0));
    assert_eq!(threat.target(0), Some(TANK));
}

#[test]
fn an_engaged_source_stays_with_no_threat_until_dropped() {
    let mut threat = table(ThreatOptions::default().with_decay_per_second(0.5), &[]);
    assert_eq!(threat.edit().engage(0, TANK), Ok(ThreatOutcome::Entered));
    assert_eq!(threat.add(0, TANK, -5.0), Ok(ThreatOutcome::Updated));
    threat.advance(secs(1000.0));
    assert_eq!(threat.ranked(0), [RankedSource::new(TANK, 0.0, None)]);
    assert!(threat.drop_source(0, TANK));
    assert_eq!(threat.target(0), None);
}

#[test]
fn timed_effects_end_with_their_table_or_entity() {
    let endings: [fn(&mut ThreatTables<u64>); 4] = [
        |threat| _ = threat.clear(0),
        |threat| _ = threat.drop_source(0, ROGUE),
        |threat| threat.edit().remove(0),
        |threat| threat.edit().remove(ROGUE),
    ];
    for end in endings {
        let mut threat = party();
        threat.taunt(0, ROGUE, secs(9.0)).unwrap();
        threat.edit().suppress(0, ROGUE, secs(9.0)).unwrap();
        end(&mut threat);
        threat.add(0, TANK, 50.0).unwrap();
        threat.add(0, ROGUE, 1.0).unwrap();
        assert_eq!(threat.target(0), Some(TANK));
        assert!(!threat.has_effect(0, ROGUE, ThreatEffect::Suppressed));
    }
}

#[test]
fn modifiers_end_with_either_entity() {
    for removed in [MAGE, TANK] {
        let mut threat = table(ThreatOptions::default(), &[]);
        threat.edit().set_multiplier(removed, 3.0).unwrap();
        threat.edit().redirect(MAGE, TANK, 0.5, secs(9.0)).unwrap();
        threat.edit().remove(removed);
        assert_eq!(threat.snapshot(), ThreatTables::default().snapshot());
    }
}
