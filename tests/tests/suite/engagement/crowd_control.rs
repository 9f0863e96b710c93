//! Each flag of a status, on every piece.

use super::*;

const MOB: u64 = 1;
const TANK: u64 = 2;
const MAGE: u64 = 3;

/// A mob that hates a tank more than a mage. Both are in its reach.
fn fight(zone: HostBuilder<u64>) -> Host<u64> {
    let mut host = populate(zone, [red(0.0), hero(1.0), hero(2.0)]);
    host.report_damage(TANK, MOB, 500.0).unwrap();
    host.report_damage(MAGE, MOB, 50.0).unwrap();
    host.tick(TICK, &mut ());
    host
}

#[test]
fn the_clock_for_giving_up_stands_still_under_crowd_control() {
    let sheep = Status::STUNNED | Status::UNAWARE | Status::SPARED;
    for status in [sheep, Status::ROOTED, Status::DISARMED, Status::SILENCED, Status::UNAWARE] {
        let mut host = populate(zone("give_up_seconds = 10"), [npc(0.0), npc(1.0), player(20.0)]);
        host.engagement_mut().link_pack(&[1, 2]).unwrap();
        host.report_damage(3, 1, 5.0).unwrap();
        pass(&mut host, 4.0);
        host.set_status(1, status).unwrap();
        pass(&mut host, 20.0);
        host.set_status(1, Status::empty()).unwrap();
        pass(&mut host, 5.95);
        assert_eq!(states(&host, [1, 2]), [Fighting; 2], "{status:?}");
        pass(&mut host, 0.1);
        assert!(changes(&mut host).iter().any(|change| change.2 == GaveUp), "{status:?}");
    }
}

#[test]
fn a_sapped_mob_and_a_boss_answer_no_call() {
    let keys = "notice_radius = 12\nprofiles.boss = { answers_calls = false }";
    let sapped = npc(1.0).with_status(Status::UNAWARE);
    let mut host = populate(zone(keys), [npc(0.0), sapped, npc(-5.0), npc(-6.0), player(10.0)]);
    host.engagement_mut().watch_as(3, "boss").unwrap();
    host.engagement_mut().link_pack(&[3, 4]).unwrap();
    pass(&mut host, 1.0);
    assert_eq!(states(&host, [1, 2, 3, 4]), [Fighting, Idle, Idle, Fighting]);
    host.set_status(3, Status::ROOTED).unwrap();
    assert_eq!(states(&host, [3]), [Idle]);
    host.set_status(2, Status::empty()).unwrap();
    pass(&mut host, 0.3);
    assert_eq!(states(&host, [2]), [Fighting]);
}

#[test]
fn a_sapped_member_joins_its_pack_as_it_wakes() {
    let sapped = npc(30.0).with_status(Status::UNAWARE);
    let mut host =
        populate(zone("share_enemies = true"), [npc(0.0), sapped, player(9.0), player(9.0)]);
    host.engagement_mut().link_pack(&[1, 2]).unwrap();
    [3, 4].into_iter().for_each(|player| _ = host.report_damage(player, 1, 5.0).unwrap());
    pass(&mut host, 1.0);
    assert_eq!(states(&host, [2]), [Idle]);
    host.set_status(2, Status::empty()).unwrap();
    assert_eq!((states(&host, [2]), sources(&host, 2)), ([Fighting], vec![3, 4]));
}

#[test]
fn a_rooted_mob_has_no_approach_and_hits_whoever_is_in_reach() {
    let mut host = fight(zone(""));
    host.targeting_mut()
        .equip(MOB, PRIMARY, Weapon::new().with_range(3.0).with_wait_for_target(true))
        .unwrap();
    host.set_position(TANK, at(20.0)).unwrap();
    assert_eq!(victims_of(&mut host, MOB), NOBODY);
    host.set_status(MOB, Status::ROOTED).unwrap();
    assert_eq!((host.approach(MOB, &()), hits(&mut host, TICK)), (None, vec![MAGE]));
}

#[test]
fn a_disarmed_mob_keeps_its_target_and_fires_as_soon_as_that_ends() {
    let mut host = fight(zone(""));
    host.set_status(MOB, Status::DISARMED).unwrap();
    assert_eq!(victims_of(&mut host, MOB), NOBODY);
    assert_eq!(host.targeting().targets(MOB, PRIMARY), [TANK]);
    assert!(host.explain(MOB, &()).unwrap().to_string().contains("disarmed"));
    host.set_status(MOB, Status::empty()).unwrap();
    assert_eq!(hits(&mut host, Duration::from_nanos(1)), [TANK]);
}

#[test]
fn a_silence_ends_a_cast_and_refuses_the_next_unless_the_ability_ignores_it() {
    let mut host = fight(zone(""));
    cast(&mut host, "bolt", MAGE, MOB).unwrap();
    cast(&mut host, "hymn", TANK, TANK).unwrap();
    [MAGE, TANK].into_iter().for_each(|id| host.set_status(id, Status::SILENCED).unwrap());
    let failed =
        CastEvent::failed(MAGE, AbilityId::of("bolt"), Some(MOB), 0, AbilityRefusal::Silenced);
    assert_eq!(events(&mut host).last(), Some(&HostEvent::Cast(failed)));
    assert_eq!(cast(&mut host, "curse", MAGE, MOB), Err(ActivationError::Silenced(MAGE)));
    assert!(host.casting(TANK).is_some());
    assert_eq!(cast(&mut host, "hymn", MAGE, MAGE), Ok(()));
}

#[test]
fn one_that_is_spared_is_a_last_resort_for_threat_and_is_taken_by_no_selector() {
    let mut host = fight(zone(""));
    host.set_status(TANK, Status::SPARED).unwrap();
    assert!(!host.threat_mut().release(MOB, TANK, ThreatEffect::Suppressed));
    assert_eq!(victims_of(&mut host, MOB), [MAGE]);
    host.set_status(TANK, Status::empty()).unwrap();
    assert_eq!(host.threat().target(MOB), Some(TANK));

    host.set_status(MOB, Status::SPARED).unwrap();
    host.targeting_mut().equip(TANK, PRIMARY, Weapon::new()).unwrap();
    host.targeting_mut().attach(TANK).unwrap();
    assert_eq!(
        (victims_of(&mut host, TANK), cast(&mut host, "curse", MAGE, MOB)),
        (vec![], Ok(()))
    );
    order(&mut host, TANK, AttackOrder::on(MOB));
    assert_eq!(victims_of(&mut host, TANK), [MOB]);
}

#[test]
fn enemies_let_go_of_one_that_is_untargetable_and_friends_still_reach_it() {
    for zone in zones("") {
        let mut host = fight(zone.target_selection(Default::default()));
        order(&mut host, MOB, AttackOrder::forced(TANK));
        cast(&mut host, "bolt", MOB, TANK).unwrap();
        host.selection_mut(&()).select(MOB, TANK).unwrap();
        host.set_status(TANK, Status::UNTARGETABLE).unwrap();
        assert_eq!(host.threat().target(MOB), Some(MAGE));
        assert_eq!(victims_of(&mut host, MOB), [MAGE]);
        assert!(host.targeting().order_of(MOB).is_none() && host.casting(MOB).is_none());
        assert_eq!(cast(&mut host, "curse", MOB, TANK), Err(ActivationError::Untargetable(TANK)));
        assert_eq!(
            (cast(&mut host, "heal", MAGE, TANK), host.valid_target_of(MOB, &())),
            (Ok(()), Some(TANK))
        );
        host.set_status(TANK, Status::empty()).unwrap();
        assert_eq!(host.threat().target(MOB), Some(TANK));
    }
}

#[test]
fn nobody_notices_one_that_is_untargetable() {
    let mut host = populate(
        zone("notice_radius = 12"),
        [npc(0.0), player(5.0).with_status(Status::UNTARGETABLE)],
    );
    pass(&mut host, 1.0);
    assert_eq!(states(&host, [1]), [Idle]);
    host.set_status(2, Status::empty()).unwrap();
    pass(&mut host, 0.3);
    assert_eq!(states(&host, [1]), [Fighting]);
}

#[test]
fn the_bare_cores_read_a_status_from_the_world_and_ignore_friendly_fire() {
    let mut world =
        std::collections::BTreeMap::from([(MOB, red(0.0)), (TANK, blue(1.0)), (MAGE, blue(2.0))]);
    let (mut threat, mut engagement) = (ThreatTables::default(), Engagement::default());
    let mut fights = targeting_core::Fights::new(&mut threat, &mut engagement, &world)
        .with_hostility(&TeamHostility);
    fights.edit_engagement(|engagement| engagement.watch(MOB)).unwrap();
    assert_eq!(fights.report_damage(MAGE, TANK, 5.0), Ok(ThreatOutcome::Ignored));
    fights.report_damage(TANK, MOB, 500.0).unwrap();
    assert_eq!(fights.report_healing(MAGE, TANK, 50.0), Ok(1));

    world.get_mut(&TANK).unwrap().status = Status::UNTARGETABLE;
    targeting_core::Fights::new(&mut threat, &mut engagement, &world)
        .report_status(TANK, Status::empty());
    assert_eq!(threat.target(MOB), Some(MAGE));

    world.remove(&MAGE);
    targeting_core::Fights::new(&mut threat, &mut engagement, &world).remove(MAGE);
    assert_eq!((threat.target(MOB), engagement.is_in_combat(MAGE)), (None, false));
}
