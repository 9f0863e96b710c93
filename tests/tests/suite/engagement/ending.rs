//! Leashes, giving up, going home and kill credit.

use super::*;

#[test]
fn a_returning_mob_takes_no_threat_and_can_be_pulled_at_home() {
    let mut host = populate(mobs(options().with_leash_radius(20.0)), [npc(0.0), player(30.0)]);
    host.report_damage(2, 1, 5.0).unwrap();
    host.report_damage(1, 2, 5.0).unwrap();
    host.set_position(1, at(21.0)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!(host.report_damage(2, 1, 50.0), Ok(ThreatOutcome::Ignored));
    host.threat_mut().taunt(1, 2, secs(3.0)).unwrap();
    assert_eq!(host.engagement_mut().engage(1, 2), Ok(false));
    pass(&mut host, 1.0);
    assert_eq!(
        (states(&host, [1]), sources(&host, 1), sources(&host, 2)),
        ([Returning], vec![], vec![])
    );
    host.set_position(1, at(1.0)).unwrap();
    pass(&mut host, 0.25);
    host.report_damage(2, 1, 50.0).unwrap();
    let expected = [
        (1, Fighting, Provoked(2)),
        (1, Returning, Leashed),
        (1, Idle, ArrivedHome),
        (1, Fighting, Provoked(2)),
    ];
    assert_eq!(changes(&mut host), expected);
}

#[test]
fn a_pet_brings_its_owner_who_has_the_credit() {
    let mut host =
        populate(mobs(options()), [npc(0.0), player(30.0), npc(1.0).with_owner(2), player(5.0)]);
    host.report_damage(3, 1, 5.0).unwrap();
    assert!(host.kill(3));
    assert_eq!((host.threat().target(1), host.threat().threat(1, 2)), (Some(2), 0.0));
    host.report_damage(4, 1, 70.0).unwrap();
    let threat = host.threat().threat(1, 4);
    assert_eq!(host.engagement().kill_credit(1), None);
    assert!(host.kill(1));
    let credit = |host: &Host<u64>| {
        host.engagement().kill_credit(1).map(|it| (it.opener, it.first_hitter, it.table))
    };
    assert_eq!(credit(&host), Some((Some(2), Some(2), vec![(4, threat), (2, 0.0)])));
    assert!(host.despawn(2));
    assert_eq!(credit(&host), Some((None, None, vec![(4, threat)])));
    assert!(host.revive(1));
    assert_eq!((host.engagement().kill_credit(1), states(&host, [1])), (None, [Idle]));

    let mut host = populate(
        mobs(options().with_engage_owners(false)),
        [npc(0.0), player(30.0), npc(1.0).with_owner(2)],
    );
    host.report_damage(3, 1, 5.0).unwrap();
    assert_eq!(sources(&host, 1), [3]);
}

#[test]
fn a_mob_gives_up_on_an_archer_who_then_leaves_combat() {
    let builder = mobs(options().with_give_up(secs(5.0)))
        .targeting(TargetingOptions::default().with_range(2.0));
    let mut host = populate(builder, [npc(0.0), player(20.0)]);
    host.report_damage(2, 1, 5.0).unwrap();
    pass(&mut host, 3.1);
    host.report_damage(2, 1, 5.0).unwrap();
    pass(&mut host, 4.95);
    events(&mut host);
    pass(&mut host, 0.05);
    assert_eq!(changes(&mut host), [(1, Returning, GaveUp)]);
    pass(&mut host, 4.95);
    assert!(host.engagement().is_in_combat(2));
    pass(&mut host, 0.05);
    assert!(events(&mut host).contains(&HostEvent::Engagement(EngagementEvent::LeftCombat(2))));
    assert!(!host.engagement().is_in_combat(2));
}

#[test]
fn a_mob_that_could_attack_does_not_give_up() {
    let slow = TargetingOptions::default().with_cooldown(secs(60.0));
    for builder in [
        mobs(options().with_give_up(secs(1.0))).targeting(slow),
        mobs(options().with_give_up(secs(1.0))),
    ] {
        let mut host = populate(builder, [npc(0.0), player(1.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        pass(&mut host, 4.0);
        assert_eq!(states(&host, [1]), [Fighting]);
    }
}

#[test]
fn home_is_where_a_patrol_was_pulled_unless_the_game_has_set_one() {
    let mut host = populate(mobs(options().with_leash_radius(10.0)), [npc(0.0), player(45.0)]);
    host.set_position(1, at(40.0)).unwrap();
    // The tables' own editor tells engagement nothing until the next change, which must come first.
    host.threat_mut().add(1, 2, 5.0).unwrap();
    host.set_position(1, at(49.0)).unwrap();
    pass(&mut host, 1.0);
    let engagement = host.engagement();
    assert_eq!((engagement.home_of(1), engagement.anchor_of(1)), (Some(at(40.0)), Some(at(40.0))));
    host.engagement_mut().set_home(1, Some(ORIGIN)).unwrap();
    pass(&mut host, 0.25);
    assert_eq!((states(&host, [1]), host.engagement().home_of(1)), ([Returning], Some(ORIGIN)));
    assert_eq!([(); 2].map(|()| host.engagement_mut().report_home(1)), [true, false]);
}

#[test]
fn hits_move_the_anchor_and_not_the_home() {
    let options = options().with_leash_radius(10.0).with_leash_follows_hits(true);
    let mut host = populate(mobs(options), [npc(0.0), player(45.0)]);
    for x in [0.0, 9.0, 18.0, 27.0] {
        host.set_position(1, at(x)).unwrap();
        pass(&mut host, 0.5);
        host.report_damage(2, 1, 5.0).unwrap();
    }
    assert_eq!(
        (host.engagement().anchor_of(1), host.engagement().home_of(1)),
        (Some(at(27.0)), Some(ORIGIN))
    );
}

#[test]
fn neither_decay_nor_a_fade_ends_a_fight() {
    let mut host = populate(mobs(options()), [npc(0.0), player(5.0)]);
    host.report_damage(2, 1, 0.0).unwrap();
    host.threat_mut().add(1, 2, -1e9).unwrap();
    host.tick(secs(1e6), &mut ());
    assert_eq!((states(&host, [1]), sources(&host, 1)), ([Fighting], vec![2]));
}

#[test]
fn the_credit_tells_who_was_noticed_from_who_hit_first() {
    let (mob, passer_by, hunter, pet) = (1, 2, 3, 4);
    let entities = [npc(0.0), player(5.0), player(30.0), npc(30.0).with_owner(hunter)];
    let mut host = populate(mobs(options().with_notice_radius(10.0)), entities);
    // A hit in an earlier fight counts for nothing.
    host.report_damage(passer_by, mob, 1.0).unwrap();
    host.engagement_mut().send_home(mob);
    pass(&mut host, 1.0);

    host.report_damage(pet, mob, 10.0).unwrap();
    host.report_damage(passer_by, mob, 99.0).unwrap();
    host.restore(&host.snapshot()).unwrap();
    host.kill(mob);
    let credit = |host: &Host<u64>| {
        host.engagement().kill_credit(mob).map(|credit| (credit.opener, credit.first_hitter))
    };
    assert_eq!(credit(&host), Some((Some(passer_by), Some(hunter))));
    host.despawn(hunter);
    assert_eq!(credit(&host), Some((Some(passer_by), None)));
}

#[test]
fn a_mobs_destination_is_its_target_and_then_its_home_unless_it_must_stand_still() {
    let mut host = populate(zone(""), [npc(0.0), player(20.0)]);
    assert_eq!(host.destination(1, &()), None);
    host.report_damage(2, 1, 5.0).unwrap();
    host.set_position(1, at(9.0)).unwrap();
    assert_eq!(host.destination(1, &()), Some(Destination::new(at(20.0), 3.0)));
    cast(&mut host, "bolt", 1, 2).unwrap();
    assert_eq!(host.destination(1, &()), None);
    host.engagement_mut().send_home(1);
    assert_eq!(host.destination(1, &()), Some(Destination::new(ORIGIN, 0.0)));
    host.set_status(1, Status::ROOTED).unwrap();
    assert_eq!(host.destination(1, &()), None);
}
