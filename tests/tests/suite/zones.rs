//! Threat stays within a zone, and healing within its range.

use crate::support::*;

fn travel(host: &mut Host<u64>, id: u64) {
    host.update(id, |state| state.zone = Zone(1)).unwrap();
}

#[test]
fn a_mage_who_changes_zone_leaves_the_table_and_so_does_not_draw_in_the_priest() {
    let (boss, mage, priest) = (1, 2, 3);
    let mut host = populate(driven(Default::default()), [npc(0.0), player(5.0), player(6.0)]);
    host.report_damage(mage, boss, 100.0).unwrap();
    [mage, priest].into_iter().for_each(|id| travel(&mut host, id));
    assert_eq!(host.report_healing(priest, mage, 1000.0), Ok(0));
    assert_eq!(host.report_damage(priest, boss, 10.0), Ok(ThreatOutcome::Ignored));
    assert_eq!(host.threat_mut().taunt(boss, priest, secs(5.0)), Ok(()));
    assert_eq!(sources(&host, boss), [mage]);
    host.tick(TICK, &mut ());
    assert_eq!((sources(&host, boss), host.threat().target(boss)), (vec![], None));
}

#[test]
fn a_whole_fight_can_be_moved_one_entity_at_a_time() {
    let mut host = populate(driven(Default::default()), [npc(0.0), player(5.0), player(6.0)]);
    host.report_damage(2, 1, 100.0).unwrap();
    host.report_damage(3, 1, 200.0).unwrap();
    [1, 2].into_iter().for_each(|id| travel(&mut host, id));
    let mut twin = driven(Default::default()).build().unwrap();
    twin.restore(&host.snapshot()).unwrap();
    for host in [&mut host, &mut twin] {
        host.tick(TICK, &mut ());
        assert_eq!((sources(host, 1), host.threat().threat(1, 2)), (vec![2], 100.0));
    }
}

#[test]
fn a_share_that_would_be_redirected_to_another_zone_stays_with_its_source() {
    let mut host = populate(driven(Default::default()), [npc(0.0), player(5.0), player(6.0)]);
    host.threat_mut().redirect(2, 3, 0.5, UNTIL_RELEASED).unwrap();
    travel(&mut host, 3);
    host.report_damage(2, 1, 100.0).unwrap();
    assert_eq!((sources(&host, 1), host.threat().threat(1, 2)), (vec![2], 100.0));
}

#[test]
fn healing_threat_reaches_only_holders_in_range_of_the_healer() {
    let options = ThreatOptions::default().with_healing_range(100.0);
    let mut host = populate(driven(options), [npc(0.0), player(5.0), player(1010.0), npc(950.0)]);
    host.report_damage(2, 1, 10.0).unwrap();
    assert_eq!(host.report_healing(3, 2, 1000.0), Ok(0));
    host.report_damage(2, 4, 10.0).unwrap();
    assert_eq!(host.report_healing(3, 2, 1000.0), Ok(1));
    assert_eq!([1, 4].map(|holder| host.threat().threat(holder, 3)), [0.0, 500.0]);
    assert_names(
        driven(ThreatOptions::default().with_healing_range(-1.0)).build(),
        "`healing_range`",
    );
}

#[test]
fn a_first_release_snapshot_with_threat_across_zones_opens_whole_and_is_then_put_right() {
    let saved = HostSnapshot::from_bytes(include_bytes!("../../fixtures/across-zones-v1.bytes"));
    let mut host = driven(Default::default()).build().unwrap();
    host.restore(&saved.unwrap()).unwrap();
    // 2 is in another zone, and 3 is hidden.
    assert_eq!([2, 3, 4].map(|source| host.threat().threat(1, source)), [300.0, 200.0, 100.0]);
    host.tick(TICK, &mut ());
    assert_eq!((sources(&host, 1), host.threat().target(1)), (vec![3, 4], Some(4)));
}

#[test]
fn tables_alone_learn_of_zones_sight_and_sides_from_their_surroundings() {
    struct Scene;
    impl Surroundings<u64> for Scene {
        fn in_melee(&self, _: u64, _: u64) -> bool {
            false
        }
        fn can_reach(&self, _: u64, source: u64) -> bool {
            source != 1
        }
        fn can_see(&self, _: u64, source: u64) -> bool {
            source != 2
        }
        fn are_friends(&self, _: u64, source: u64) -> bool {
            source == 3
        }
    }
    let mut threat = table(Default::default(), &[(1, 40.0), (2, 30.0), (3, 20.0), (4, 10.0)]);
    threat.edit_with(&Scene).sweep_sight();
    assert!(threat.is_unseen(0, 2));
    threat.edit_with(&Scene).review(1);
    threat.edit_with(&Scene).drop_friends(3);
    assert_eq!(
        switches(&mut threat),
        [(Some(3), ThreatReason::Dropped), (Some(4), ThreatReason::Dropped)]
    );
}
