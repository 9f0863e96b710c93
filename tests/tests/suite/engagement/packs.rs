//! Watchers that fight and return together.

use super::*;

#[test]
fn a_pack_fights_and_returns_together() {
    let mut host = pack();
    assert_eq!(
        changes(&mut host),
        [(1, Fighting, Provoked(4)), (2, Fighting, Pack(1)), (3, Fighting, Pack(1))]
    );
    pass(&mut host, 12.0);
    assert_eq!(changes(&mut host), [], "one of them can attack");
    host.set_position(3, at(81.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(
        changes(&mut host)[..3],
        [(3, Returning, Leashed), (1, Returning, Pack(3)), (2, Returning, Pack(3))]
    );
}

#[test]
fn a_member_with_no_enemies_joins_those_that_have() {
    let mut host = pack();
    host.report_damage(5, 2, 5.0).unwrap();
    host.kill(4);
    assert_eq!([1, 2, 3].map(|mob| sources(&host, mob)), [[5]; 3]);
    host.despawn(2);
    assert_eq!(host.engagement().pack_of(1), [1, 3]);
}

#[test]
fn a_member_that_comes_home_joins_a_pack_that_was_pulled_again() {
    let mut host = pack();
    host.set_position(3, at(70.0)).unwrap();
    host.engagement_mut().send_home(1);
    pass(&mut host, 0.25);
    host.report_damage(4, 1, 5.0).unwrap();
    assert_eq!(states(&host, [1, 2, 3]), [Fighting, Fighting, Returning]);
    host.set_position(3, at(60.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(sources(&host, 3), [4]);
}

#[test]
fn one_that_has_left_its_pack_fights_on_when_the_others_go_home() {
    let mut host = pack();
    assert!(host.engagement_mut().leave_pack(1));
    assert!(!host.engagement_mut().leave_pack(1));
    assert_eq!(host.engagement().pack_of(3), [2, 3]);
    host.engagement_mut().send_home(2);
    assert_eq!(states(&host, [1, 2, 3]), [Fighting, Returning, Returning]);
}
