//! The same calls give the same bits.

use targeting_tests::fight;

use crate::support::*;

#[test]
fn the_long_fight_gives_the_committed_digests() {
    assert_eq!(fight::long_fight_digests(), fight::LONG_FIGHT_DIGESTS);
}

#[test]
fn hashes_for_peers_depend_on_values_alone() {
    fn checksum_with<Id: EntityId>(id: Id) -> u64 {
        let mut host = Host::<Id>::builder().build().unwrap();
        host.spawn(id, EntityState::npc([1.0, 2.0, 3.0])).unwrap();
        host.checksum()
    }
    assert_eq!(checksum_with(7_u128 << 64 | 9), checksum_with((9_u64, 7_u64)));
    assert_eq!(checksum_with(70_000_usize), checksum_with(70_000_u32));
    assert_eq!(checksum_with([1_usize, 2, 3]), checksum_with([1_u32, 2, 3]));
    assert_ne!(checksum_with([1_u32, 2, 3]), checksum_with([1_u32, 3, 2]));

    let options_hash = |zero| {
        let threat = ThreatOptions::default().with_decay_per_second(zero);
        Host::<u64>::builder().threat(threat).build().unwrap().options_hash()
    };
    assert_eq!(options_hash(0.0), options_hash(-0.0));
}

/// The digests are of the plain rules: every search lists everyone, and every member goes through its whole pack.
#[test]
fn the_short_cuts_for_crowds_and_packs_change_no_event() {
    let expected = [
        (0xcf3f_b7d4_90be_2f75, 10_331),
        (0xc3ad_8da9_eaa9_4f73, 10_732),
        (0x3688_f118_9fec_825f, 10_754),
    ];
    assert_eq!([0, 1, 2].map(targeting_tests::mobs::digest), expected);
}

#[test]
fn the_long_fight_is_a_mixed_one() {
    let mut host = fight::host();
    let log: Vec<_> = (0..3000).flat_map(|tick| fight::play(&mut host, 1, tick)).collect();
    let count = |kind: &str, word: &str| {
        log.iter().filter(|line| line.starts_with(kind) && line.contains(word)).count()
    };
    let counts = [
        ("Died", ""),
        ("hit", "Forced"),
        ("hit", "Threat"),
        ("hit", "Selection"),
        ("hit", "Sticky"),
        ("hate", "Expired"),
        ("select", "Cycled"),
        ("result", "Ok"),
    ]
    .map(|(kind, word)| (word, count(kind, word)));
    assert!(counts.iter().all(|count| count.1 >= 10), "{counts:?}");
}

#[test]
fn the_index_has_no_say_in_a_result() {
    let mut tree = fight::host();
    let mut scan = fight::builder().index(LinearScan::new()).build().unwrap();
    for tick in 0..300 {
        assert_eq!(fight::play(&mut tree, 5, tick), fight::play(&mut scan, 5, tick));
    }
    assert_eq!(tree.digest(), scan.digest());
}

#[test]
fn a_rollback_replays_the_same_events_and_digests() {
    for seed in 0..6 {
        let from = 50 + Dice::new(seed).below(200);
        let mut host = fight::host_after(seed, from);
        let saved = host.snapshot().to_bytes().unwrap();
        let replay = |host: &mut Host<u64>| -> Vec<_> {
            (from..from + 100).map(|tick| (fight::play(host, seed, tick), host.digest())).collect()
        };
        let original = replay(&mut host);
        assert_ne!(original[0].1, original[1].1);
        for host in [&mut host, &mut fight::host()] {
            host.restore(&HostSnapshot::from_bytes(&saved).unwrap()).unwrap();
            let diverged =
                replay(host).iter().zip(&original).position(|(again, first)| again != first);
            assert_eq!(diverged, None, "seed {seed}");
        }
    }
}
