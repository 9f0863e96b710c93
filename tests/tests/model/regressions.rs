//! The smallest case of each fault that the model has found.

use std::time::Duration;

use targeting_hosting::{prelude::*, *};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_redirect_that_sends_nothing_leaves_its_receiver_out_of_the_table() {
    let (boss, hunter, tank) = (1, 2, 3);
    let options = ThreatOptions::default().with_first_seen_bonus(15.0);
    let mut threat = ThreatTables::new(options).unwrap();
    threat.edit().redirect(hunter, tank, 0.0, SECOND).unwrap();

    threat.add(boss, hunter, 10.0).unwrap();

    assert!(!threat.contains(boss, tank));
}
