//! Fights in snapshots and hand-offs.

use super::*;

#[test]
fn a_damaged_fight_is_refused_and_changes_nothing() {
    let mut host = pack();
    let (before, json) = (host.snapshot(), serde_json::to_value(host.snapshot()).unwrap());
    for (path, value, cause) in [
        ("packs/0/0", serde_json::json!(4), "no watcher"),
        ("records/1/id", serde_json::json!(1), "twice"),
        ("records/0/opener", serde_json::json!(99), "99 is not in the world"),
        (
            "records/0/extras",
            serde_json::json!([{"Participant": [4, f64::NAN.to_bits()]}]),
            "bad damage",
        ),
        ("records/0/extras", serde_json::json!([{"Contact": [99, 0]}]), "99 is not in the world"),
        ("records/0/extras", serde_json::json!([{"LastHitter": 4}]), "with no hit"),
        ("records/3/extras", serde_json::json!([{"PausedAt": 0}]), "does not fit"),
        ("records/0/state/next_check", serde_json::Value::Null, "never be checked"),
        (
            "records/0/state/watcher/phase/Fighting/home/position/0",
            f32::NAN.to_bits().into(),
            "out of range",
        ),
    ] {
        let mut damaged = json.clone();
        *damaged.pointer_mut(&format!("/V3/world/engagement/V2/{path}")).unwrap() = value;
        assert_names(host.restore(&serde_json::from_value(damaged).unwrap()), cause);
        assert_eq!(host.snapshot(), before);
    }
}

#[test]
fn a_fight_is_handed_off_with_its_timers() {
    let mut old = pack();
    old.set_position(4, at(-10.0)).unwrap();
    pass(&mut old, 3.0);
    let export = old.export([1, 2, 4]).unwrap();
    let lost_mates = export.dropped.iter().filter(|dropped| dropped.kind == ReferenceKind::Pack);
    assert_eq!(
        lost_mates.map(|dropped| (dropped.from, dropped.to)).collect::<Vec<_>>(),
        [(1, 3), (2, 3), (3, 1), (3, 2)]
    );
    assert_names(
        builder().threat(Default::default()).build().unwrap().import(&export.handoff, |id| id),
        "engagement",
    );

    let mut new = mobs(old.engagement().options().clone()).build().unwrap();
    pass(&mut new, 7.0);
    new.import(&export.handoff, |id| id + 10).unwrap();
    assert!(events(&mut new).contains(&HostEvent::Engagement(EngagementEvent::EnteredCombat(14))));
    pass(&mut new, 1.95);
    assert_eq!(
        (states(&new, [11, 12]), new.engagement().pack_of(11)),
        ([Fighting; 2], &[11, 12][..])
    );
    pass(&mut new, 0.05);
    assert_eq!(changes(&mut new)[..2], [(11, Returning, GaveUp), (12, Returning, Pack(11))]);
}

#[test]
fn a_snapshot_from_a_host_without_engagement_starts_its_fights() {
    let mut old = populate(builder().threat(Default::default()), [npc(0.0), player(5.0), npc(9.0)]);
    old.report_damage(2, 1, 5.0).unwrap();
    let mut new = mobs(options()).build().unwrap();
    new.restore(&old.snapshot()).unwrap();
    new.tick(TICK, &mut ());
    assert_eq!((states(&new, [1, 3]), new.engagement().is_in_combat(2)), ([Fighting, Idle], true));

    let mut elite =
        populate(mobs(options().with_profile("elite", WatcherProfile::default())), [npc(0.0)]);
    elite.engagement_mut().watch_as(1, "elite").unwrap();
    assert_names(new.restore(&elite.snapshot()), "profile");
}
