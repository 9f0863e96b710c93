//! Scores: gains, losses, decay, capacity, ties and modifiers.

use crate::support::*;

fn plain() -> ThreatOptions {
    ThreatOptions::default()
}

fn decaying() -> ThreatOptions {
    plain().with_decay_per_second(0.1)
}

#[test]
fn threat_never_goes_negative() {
    let mut threat = table(plain(), &[(1, 50.0)]);
    assert_eq!(threat.add(0, 1, -600.0), Ok(ThreatOutcome::Dropped));
    assert_eq!(threat.add(0, 1, 100.0), Ok(ThreatOutcome::Entered));
    assert_eq!(threat.threat(0, 1), 100.0);
    assert_eq!(switches(&mut threat), [None, Some(1)].map(|it| (it, ThreatReason::Threat)));
}

#[test]
fn a_tie_does_not_bounce_the_target() {
    let mut threat = ThreatTables::new(decaying()).unwrap();
    threat.add(0, 9, 100.0).unwrap();
    threat.add(0, 2, 100.0).unwrap();
    (0..100).for_each(|_| threat.advance(secs(0.5)));
    assert_eq!(switches(&mut threat), [(Some(9), ThreatReason::Threat)]);
    assert_eq!(threat.target(0), Some(9));
}

#[test]
fn the_leader_keeps_a_tie_and_then_the_oldest_wins() {
    let mut threat = table(plain(), &[(5, 10.0), (4, 10.0), (3, 20.0)]);
    threat.add(0, 4, 10.0).unwrap();
    threat.add(0, 5, 10.0).unwrap();
    assert_eq!(threat.ranked(0).iter().map(|it| it.source).collect::<Vec<_>>(), [3, 5, 4]);
    assert!(threat.drop_source(0, 3) && !threat.drop_source(0, 3));
    assert_eq!(switches(&mut threat), [(Some(5), ThreatReason::Dropped)]);
    assert!(threat.clear(0) && !threat.clear(0));
    assert_eq!(switches(&mut threat), [(None, ThreatReason::Dropped)]);
}

#[test]
fn decay_does_not_depend_on_the_tick_rate() {
    for step in [10, 250, 10_000] {
        let mut threat = table(decaying(), &[(1, 1000.0)]);
        for _ in 0..10_000 / step {
            threat.advance(Duration::from_millis(step));
            threat.add(0, 2, 1.0).unwrap();
        }
        assert_near(threat.threat(0, 1), 348.678);
    }
}

#[test]
fn fresh_threat_does_not_decay_for_earlier_time() {
    let mut threat = table(decaying().with_decay_interval(secs(5.0)), &[(1, 100.0)]);
    threat.advance(secs(1.0));
    threat.add(0, 1, 100.0).unwrap();
    threat.advance(secs(1.0));
    assert_near(threat.threat(0, 1), 171.0);
}

#[test]
fn total_decay_empties_a_table_as_soon_as_time_passes() {
    let mut threat = table(plain().with_decay_per_second(1.0), &[(1, 1e300)]);
    assert_eq!(threat.threat(0, 1), 1e300);
    threat.advance(Duration::from_nanos(1));
    assert_eq!((threat.threat(0, 1), threat.target(0)), (0.0, None));
}

#[test]
fn an_expired_entry_is_absent_at_once_and_announced_by_the_next_sweep_or_write() {
    let options = plain().with_decay_per_second(0.5).with_forget_below(1.0);
    let options = options.with_decay_interval(secs(5.0)).with_first_seen_bonus(1.0);
    let mut threat = table(options, &[(1, 2.0)]);
    threat.advance(secs(2.0));
    assert_eq!((threat.threat(0, 1), threat.highest(0), threat.target(0)), (0.0, None, None));
    assert_eq!((threat.holders_of(1), switches(&mut threat)), (vec![], vec![]));

    let mut written = threat.clone();
    written.add(0, 1, 5.0).unwrap();
    assert_eq!(written.threat(0, 1), 6.0);
    assert_eq!(
        switches(&mut written),
        [(None, ThreatReason::Expired), (Some(1), ThreatReason::Threat)]
    );

    threat.advance(secs(3.0));
    assert_eq!(switches(&mut threat), [(None, ThreatReason::Expired)]);
}

#[test]
fn small_gains_count_in_a_long_fight() {
    let mut threat = table(plain(), &[(1, 20_000_000.0)]);
    (0..1000).for_each(|_| _ = threat.add(0, 1, 1.0));
    assert_eq!(threat.threat(0, 1), 20_001_000.0);
}

#[test]
fn sums_saturate() {
    let mut threat = table(plain(), &[(1, f64::MAX), (1, f64::MAX)]);
    threat.edit().set_multiplier(2, f64::MAX).unwrap();
    threat.add(0, 2, f64::MAX).unwrap();
    threat.edit().scale(0, 1, 2.0).unwrap();
    assert_eq!([1, 2].map(|source| threat.threat(0, source)), [f64::MAX; 2]);
}

#[test]
fn a_newcomer_needs_a_gain_that_is_above_the_floor_with_its_bonus() {
    let mut threat = table(plain().with_first_seen_bonus(5.0).with_forget_below(6.0), &[]);
    assert_eq!(threat.add(0, 1, 1.0), Ok(ThreatOutcome::Ignored));
    assert_eq!(threat.add(0, 1, 2.0), Ok(ThreatOutcome::Entered));
    assert_eq!(threat.add(0, 1, 2.0), Ok(ThreatOutcome::Updated));
    assert_eq!(threat.threat(0, 1), 9.0);
    assert_eq!(threat.add(0, 1, -3.0), Ok(ThreatOutcome::Dropped));
    assert_eq!(threat.add(0, 0, 1.0), Err(ThreatError::SameEntity(0)));

    let mut threat = table(plain().with_first_seen_bonus(5.0), &[]);
    assert_eq!(threat.add(0, 1, -1.0), Ok(ThreatOutcome::Ignored));
    assert_eq!(threat.add(0, 1, 0.0), Ok(ThreatOutcome::Entered));
}

#[test]
fn the_bonus_can_be_for_the_opener_only() {
    let options = plain().with_first_seen_bonus(50.0).with_bonus_for_opener_only(true);
    let threat = table(options, &[(1, 1.0), (2, 1.0)]);
    assert_eq!([1, 2].map(|source| threat.threat(0, source)), [51.0, 1.0]);
}

#[test]
fn a_full_table_yields_only_to_a_strictly_larger_arrival() {
    let options = plain().with_max_entries_per_holder(2).with_first_seen_bonus(1.0);
    let mut threat = table(options, &[(1, 9.0), (2, 4.0)]);
    assert_eq!(threat.add(0, 3, 4.0), Ok(ThreatOutcome::TableFull));
    assert_eq!(threat.add(0, 3, 4.5), Ok(ThreatOutcome::Evicted(2)));
    assert_eq!((threat.holders_of(2), threat.holders_of(3)), (vec![], vec![0]));
}

#[test]
fn a_source_is_found_and_dropped_everywhere() {
    let mut threat = table(plain(), &[]);
    for holder in [7, 3, 5] {
        threat.add(holder, 1, 10.0).unwrap();
    }
    threat.add(1, 3, 1.0).unwrap();
    assert_eq!(threat.holders_of(1), [3, 5, 7]);
    switches(&mut threat);
    threat.edit().drop_everywhere(1);
    assert_eq!(switches(&mut threat), [(None, ThreatReason::Dropped); 3]);
    assert_eq!((threat.holders_of(1), threat.target(1)), (vec![], Some(3)));
}

#[test]
fn healing_threat_is_split_over_those_who_hate_the_healed() {
    let mut threat = table(plain(), &[(1, 10.0)]);
    threat.add(8, 1, 10.0).unwrap();
    threat.add(9, 3, 10.0).unwrap();
    assert_eq!(threat.edit().assist(2, 1, 60.0), Ok(2));
    assert_eq!([0, 8, 9].map(|holder| threat.threat(holder, 2)), [30.0, 30.0, 0.0]);
    assert_eq!(threat.edit().assist(2, 4, 60.0), Ok(0));
}

#[test]
fn a_multiplier_applies_to_gains_and_then_a_redirect_that_never_chains() {
    let mut threat = table(plain(), &[]);
    let mut editor = threat.edit();
    editor.set_multiplier(1, 2.0).unwrap();
    editor.set_multiplier(2, 10.0).unwrap();
    editor.redirect(1, 2, 0.25, secs(3.0)).unwrap();
    editor.redirect(2, 3, 1.0, UNTIL_RELEASED).unwrap();
    editor.add(0, 1, 100.0).unwrap();
    editor.add(0, 1, -10.0).unwrap();
    assert_eq!([1, 2, 3].map(|source| threat.threat(0, source)), [140.0, 50.0, 0.0]);

    threat.advance(secs(3.0));
    threat.add(0, 1, 5.0).unwrap();
    assert_eq!([1, 2].map(|source| threat.threat(0, source)), [150.0, 50.0]);
    assert!(threat.edit().release_redirect(2, 3) && !threat.edit().release_redirect(2, 3));
}

#[test]
fn redirects_over_the_whole_are_refused() {
    let mut threat = table(plain(), &[]);
    (2..12).for_each(|to| threat.edit().redirect(1, to, 0.1, UNTIL_RELEASED).unwrap());
    let before = threat.snapshot();
    assert_names(threat.edit().redirect(1, 2, 0.2, UNTIL_RELEASED), "at most 1");
    assert_eq!(threat.edit().redirect(5, 6, 1.5, TICK), Err(ThreatError::InvalidShare(1.5)));
    assert_eq!(threat.snapshot(), before);
}

#[test]
fn set_scale_and_transfer_skip_bonus_and_multiplier() {
    let mut threat = table(plain().with_first_seen_bonus(7.0).with_max_entries_per_holder(2), &[]);
    let mut editor = threat.edit();
    editor.set_multiplier(2, 3.0).unwrap();
    editor.set(0, 1, 100.0).unwrap();
    editor.scale(0, 1, 2.0).unwrap();
    assert_eq!(editor.transfer(0, 1, 2, 0.25), Ok(ThreatOutcome::Entered));
    assert_eq!(editor.transfer(0, 1, 3, 0.1), Ok(ThreatOutcome::TableFull));
    assert_eq!(editor.transfer(0, 1, 3, 0.0), Ok(ThreatOutcome::Ignored));
    assert_eq!(editor.scale(0, 3, 2.0), Err(ThreatError::NotInTable(3)));
    assert_eq!([1, 2, 3].map(|source| editor.threat(0, source)), [150.0, 50.0, 0.0]);
}

#[test]
fn the_ranked_table_gives_shares_of_the_target() {
    let threat = table(plain().with_classic_margins(), &[(1, 100.0), (2, 50.0), (3, 120.0)]);
    let lines = [(3, 120.0, 1.2), (1, 100.0, 1.0), (2, 50.0, 0.5)];
    assert_eq!(
        threat.ranked(0),
        lines.map(|(id, value, share)| RankedSource::new(id, value, Some(share)))
    );
}

#[test]
fn unread_events_are_trimmed_but_the_last_ticks_are_whole() {
    let mut threat = table(plain().with_max_unread_events(2), &[]);
    (1..=5).for_each(|holder| _ = threat.add(holder, 0, 1.0));
    threat.advance(TICK);
    assert_eq!(switches(&mut threat.clone()).len(), 5);
    threat.advance(TICK);
    assert!(matches!(threat.poll_event(), Some(ThreatEvent::Lost { count: 3, .. })));
    assert!(matches!(threat.poll_event(), Some(ThreatEvent::TargetChanged { holder: 4, .. })));
}
