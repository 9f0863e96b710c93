//! Moving a group to another host.

use crate::support::*;

fn shard() -> HostBuilder<u64> {
    battle(TargetingOptions::default().with_cooldown(secs(5.0)))
        .threat(ThreatOptions::default().with_decay_per_second(0.5))
        .target_selection(Default::default())
        .abilities(
            AbilityOptions::default().with_ability("roar", Ability::new().with_cooldown(secs(8.0))),
        )
}

/// The boss, 1, fights 2 and 3, who leave with it, and 4, who stays. One second has passed.
fn dungeon() -> Host<u64> {
    let mut host = turret(shard(), [blue(2.0), blue(3.0).with_owner(4), blue(1.0)]);
    for (source, damage) in [(2, 800.0), (3, 200.0), (4, 1000.0)] {
        host.report_damage(source, 1, damage).unwrap();
    }
    host.threat_mut().taunt(1, 3, secs(3.0)).unwrap();
    host.threat_mut().redirect(2, 3, 0.5, secs(2.0)).unwrap();
    host.threat_mut().set_multiplier(2, 2.0).unwrap();
    for (actor, target) in [(2, 1), (3, 4), (4, 1)] {
        host.selection_mut(&()).select(actor, target).unwrap();
    }
    host.hide(3, 2).unwrap();
    host.hide(2, 4).unwrap();
    host.add_tag(1, "enraged").unwrap();
    host.abilities_mut(&mut ()).activate(&Activation::new("roar", 1)).unwrap();
    [0.0, 1.0].into_iter().for_each(|dt| _ = host.tick(secs(dt), &mut ()));
    host
}

#[test]
fn a_group_goes_on_under_new_ids_on_a_clock_that_differs() {
    let bytes = dungeon().export([1, 2, 3]).unwrap().handoff.to_bytes().unwrap();
    for head_start in [0.0, 1000.0] {
        let mut host = shard().build().unwrap();
        host.tick(secs(head_start), &mut ());
        host.import(&Handoff::<u64>::from_bytes(&bytes).unwrap(), |id| id + 10).unwrap();
        assert_eq!(host.ids(), [11, 12, 13]);
        assert_eq!(events(&mut host).len(), 2, "the threat target and the selection are announced");
        assert_near(host.threat().threat(11, 12), 400.0);
        assert_eq!(host.targeting().cooldown_left(11, PRIMARY), secs(4.0));
        assert_eq!(host.cooldown_left(11, "roar"), secs(7.0));
        assert_eq!([12, 13].map(|id| host.selection().last_target_of(id)), [Some(11), None]);
        assert!(host.has_tag(11, "enraged") && host.world().is_hidden(13, 12));
        assert_eq!(host.entity(13).unwrap().owner, None);

        host.report_damage(12, 11, 10.0).unwrap();
        assert_near(host.threat().threat(11, 13), 110.0);
        let targets = [1.9, 0.1].map(|dt| {
            host.tick(secs(dt), &mut ());
            host.threat().target(11)
        });
        assert_eq!(targets, [Some(13), Some(12)]);
        assert_eq!(hits(&mut host, secs(2.0)), [12]);
    }
}

#[test]
fn references_across_the_edge_are_reported_from_either_side() {
    use ReferenceKind::*;
    let host = dungeon();
    let before = host.digest();
    for group in [vec![1, 2, 3], vec![4]] {
        let dropped: Vec<_> = host
            .export(group)
            .unwrap()
            .dropped
            .iter()
            .map(|it| (it.kind, it.from, it.to))
            .collect();
        assert_eq!(
            dropped,
            [
                (Threat, 1, 4),
                (Lock, 1, 4),
                (Selection, 3, 4),
                (Selection, 4, 1),
                (Hidden, 2, 4),
                (Owner, 3, 4)
            ]
        );
    }
    assert_eq!(host.export([9]), Err(WorldError::UnknownEntity(9)));
    assert_eq!(host.digest(), before);
}

#[test]
fn a_group_that_does_not_fit_is_refused_whole() {
    let handoff = dungeon().export([1, 2, 3]).unwrap().handoff;
    let no_abilities =
        battle(Default::default()).threat(Default::default()).target_selection(Default::default());
    type Rename = fn(u64) -> u64;
    let attempts: [(_, Rename, _); 4] = [
        (shard(), |id| 4 - id, "1 is already in the world"),
        (shard(), |_| 7, "7 is already in the world"),
        (shard().abilities(Default::default()), |id| id + 10, "not defined"),
        (no_abilities, |id| id + 10, "HostBuilder::abilities"),
    ];
    for (builder, rename, cause) in attempts {
        let mut host = populate(builder, [red(0.0)]);
        let before = host.digest();
        assert_names(host.import(&handoff, rename), cause);
        assert_eq!(host.digest(), before);
    }
}
