//! An activation on a shared host keeps its place among readers.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    thread,
    time::Instant,
};

use crate::support::*;

#[test]
fn overlapping_reads_do_not_starve_an_activation() {
    let options = AbilityOptions::default().with_ability("shout", Ability::new());
    let shared = SharedHost::new(populate(builder().abilities(options), [red(0.0)]));
    let (reads, done) = (AtomicU32::new(0), AtomicBool::new(false));
    // Each read lasts until the next has begun, so the lock is free only if a new one is kept out.
    let relay = |_: &Host<u64>| {
        let (mine, began) = (reads.fetch_add(1, SeqCst) + 1, Instant::now());
        while reads.load(SeqCst) == mine && began.elapsed() < secs(0.2) {
            thread::sleep(secs(0.002));
        }
    };
    let reader = || {
        while !done.load(SeqCst) && reads.load(SeqCst) < 1000 {
            shared.read(relay).unwrap();
        }
    };
    thread::scope(|scope| {
        (0..2).for_each(|_| _ = scope.spawn(reader));
        while reads.load(SeqCst) < 2 {
            thread::yield_now();
        }
        let outcome = shared.activate(&Activation::new("shout", 1), &mut ());
        done.store(true, SeqCst);
        assert_eq!(outcome, Ok(()));
    });
    assert!(reads.into_inner() < 1000, "it got in only once the readers had given up");
}
