//! New configs beside snapshots, hand-offs and checkpoints.

use crate::support::*;

fn bow(range: u32) -> String {
    format!("targeting.weapons.bow.range = {range}")
}

fn archer() -> Host<u64> {
    let mut host = host(&bow(5), [mob(0.0)]);
    arm(&mut host, 1, "bow");
    host
}

#[test]
fn a_weapon_keeps_its_name_through_a_snapshot_and_a_hand_off() {
    let saved = archer().snapshot().to_bytes().unwrap();
    let handed = archer().export([1]).unwrap().handoff.to_bytes().unwrap();
    let (mut restored, mut receiver) = (host(&bow(5), []), host(&bow(7), []));
    restored.restore(&HostSnapshot::from_bytes(&saved).unwrap()).unwrap();
    receiver.import(&Handoff::<u64>::from_bytes(&handed).unwrap(), |id| id).unwrap();
    assert_eq!(restored.checksum(), archer().checksum());
    assert_eq!(range_of(&receiver, 1), 7.0);
    for mut host in [restored, receiver] {
        host.reconfigure(config(&bow(9))).unwrap();
        assert_eq!(range_of(&host, 1), 9.0);
    }
}

#[test]
fn a_weapon_whose_name_the_receiver_lacks_arrives_as_it_was() {
    let mut receiver = host("[targeting]", []);
    receiver.import(&archer().export([1]).unwrap().handoff, |id| id).unwrap();
    receiver.reconfigure(config(&bow(9))).unwrap();
    assert_eq!(range_of(&receiver, 1), 5.0);
}

#[test]
fn a_rewind_takes_the_options_back_and_forward_again() {
    let mut host = archer();
    let state = |host: &Host<u64>| (host.checksum(), host.options_hash(), range_of(host, 1));
    let (early, before) = (host.checkpoint(), state(&host));
    host.reconfigure(config(&bow(9))).unwrap();
    let (mut late, after) = (early.clone(), state(&host));
    host.checkpoint_into(&mut late);
    assert_ne!(before.1, after.1);
    for (checkpoint, expected) in [(&early, before), (&late, after)] {
        host.rewind(checkpoint).unwrap();
        assert_eq!(state(&host), expected);
        arm(&mut host, 1, "bow");
        assert_eq!(range_of(&host, 1), expected.2);
    }
}
