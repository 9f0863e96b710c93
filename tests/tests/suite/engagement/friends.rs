//! No report, redirect or pack makes enemies of friends, and a pair can have a relation of its own.

use super::*;

#[test]
fn friendly_fire_leaves_a_healer_able_to_heal_and_nobody_in_combat() {
    for zone in zones("") {
        let mut host = populate(zone, [hero(0.0), hero(2.0)]);
        host.report_damage(1, 2, 30.0).unwrap();
        host.report_damage(1, 2, 0.0).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(cast(&mut host, "heal", 2, 1), Ok(()));
        assert_eq!((sources(&host, 2), engagement_events(&mut host)), (vec![], 0));
    }
}

#[test]
fn a_cleave_on_a_pack_mate_does_nothing() {
    for zone in zones("") {
        let mut host = populate(zone, [red(0.0), red(2.0), red(4.0)]);
        host.engagement_mut().link_pack(&[1, 2, 3]).unwrap();
        host.report_damage(1, 2, 30.0).unwrap();
        assert_eq!(host.approach(2, &()), None);
        pass(&mut host, 1.0);
        assert_eq!((sources(&host, 2), engagement_events(&mut host)), (vec![], 0));
    }
}

#[test]
fn a_heal_and_a_redirect_put_nobody_in_a_friends_table() {
    for zone in zones("") {
        let (mob, mate, tank) = (1, 2, 3);
        let mut host = populate(zone, [red(0.0), red(50.0), hero(9.0)]);
        host.threat_mut().redirect(tank, mate, 0.5, UNTIL_RELEASED).unwrap();
        host.report_damage(tank, mob, 100.0).unwrap();
        host.report_healing(mate, tank, 100.0).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(sources(&host, mob), [tank]);
    }
}

#[test]
fn a_share_that_a_friend_cannot_take_stays_with_its_source() {
    let mut host = populate(zone(""), [npc(0.0), npc(50.0), player(9.0)]);
    host.threat_mut().redirect(3, 2, 0.5, UNTIL_RELEASED).unwrap();
    host.report_damage(3, 1, 100.0).unwrap();
    assert_eq!(host.threat().threat(1, 3), 100.0);
}

#[test]
fn a_pack_leaves_out_a_member_that_is_the_enemys_friend() {
    for zone in zones("").into_iter().skip(1) {
        let mut host = populate(zone, [red(0.0), blue(30.0), hero(9.0)]);
        host.engagement_mut().link_pack(&[1, 2]).unwrap();
        host.report_damage(3, 1, 5.0).unwrap();
        pass(&mut host, 1.0);
        assert_eq!((states(&host, [1, 2]), in_combat(&host, [2])), ([Fighting, Idle], [false]));
    }
}

#[test]
fn the_games_direct_calls_still_set_friends_on_each_other() {
    for zone in zones("") {
        let mut host = populate(zone, [red(0.0), red(2.0)]);
        host.threat_mut().add(1, 2, 5.0).unwrap();
        host.report_damage(2, 1, 5.0).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!((host.threat().threat(1, 2), states(&host, [1])), (10.0, [Fighting]));
    }
}

#[test]
fn under_the_games_own_hostility_a_player_pulls_a_mob_at_once_and_a_false_alarm_leaves_nothing() {
    let [_, _, own] = zones("");
    let (wolf, guard, player) = (1, 2, 3);
    let mut host = populate(own, [red(0.0), blue(50.0), hero(9.0)]);
    host.report_damage(player, guard, 5.0).unwrap();
    host.tick(TICK, &mut ());
    assert_eq!((states(&host, [guard]), in_combat(&host, [guard, player])), ([Idle], [false; 2]));
    host.report_damage(player, wolf, 5.0).unwrap();
    assert_eq!(states(&host, [wolf]), [Fighting]);
}

#[test]
fn with_the_games_state_at_hand_there_is_no_false_alarm() {
    let [_, _, own] = zones("");
    let splash = own.effect_fn(|_, sim, _| {
        [1, 2].into_iter().for_each(|mob| _ = sim.report_damage(3, mob, 5.0))
    });
    let mut host = populate(splash, [red(0.0), blue(50.0), hero(9.0)]);
    services::CombatService::report_damage(&mut host.services(&mut ()), 3, 2, 5.0).unwrap();
    cast(&mut host, "curse", 3, 1).unwrap();
    assert_eq!(changes(&mut host), [(1, Fighting, Provoked(3))]);
}

#[test]
fn a_neutral_watcher_that_is_hit_fights_back() {
    for zone in zones("").into_iter().skip(1) {
        let mut host = populate(zone, [npc(0.0), hero(2.0), hero(1.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        assert_eq!(victims_of(&mut host, 1), [2]);
    }
}

#[test]
fn a_duel_outranks_any_hostility_and_ends_cleanly() {
    for zone in zones("") {
        let mut host = populate(zone, [hero(0.0), hero(2.0), hero(1.0)]);
        host.targeting_mut().equip(1, PRIMARY, Weapon::new()).unwrap();
        host.targeting_mut().attach(1).unwrap();
        assert_eq!(host.set_pair_relation(2, 1, Some(Relation::Hostile)), Ok(true));
        assert_eq!(
            (victims_of(&mut host, 1), host.relation(1, 2)),
            (vec![2], Some(Relation::Hostile))
        );
        order(&mut host, 1, AttackOrder::on(2));
        cast(&mut host, "bolt", 2, 1).unwrap();

        assert_eq!(host.set_pair_relation(1, 2, None), Ok(true));
        assert_eq!(victims_of(&mut host, 1), NOBODY);
        assert!(host.casting(2).is_none() && host.targeting().order_of(1).is_none());
        assert_eq!((sources(&host, 2), cast(&mut host, "heal", 2, 1)), (vec![], Ok(())));
    }
}

#[test]
fn two_mobs_that_are_a_hostile_pair_notice_each_other() {
    let mut host = populate(zone("notice_radius = 5"), [npc(0.0), npc(30.0)]);
    host.set_pair_relation(1, 2, Some(Relation::Hostile)).unwrap();
    pass(&mut host, 1.0);
    host.set_position(2, at(2.0)).unwrap();
    assert_eq!(victims_of(&mut host, 1), [2]);
}

#[test]
fn a_pairs_relation_needs_two_entities_and_ends_with_either() {
    let mut host = populate(zone(""), [player(0.0), player(2.0)]);
    assert_names(host.set_pair_relation(1, 1, None), "with itself");
    assert_names(host.set_pair_relation(1, 9, None), "9 is not in the world");
    host.set_pair_relation(1, 2, Some(Relation::Hostile)).unwrap();
    let dropped = host.export([2]).unwrap().dropped;
    assert_eq!(dropped, [DroppedReference::new(ReferenceKind::PairRelation, 2, 1)]);
    host.despawn(2);
    host.spawn(2, player(2.0)).unwrap();
    assert_eq!(host.relation(1, 2), Some(Relation::Friendly));
}

#[test]
fn a_pairs_relation_leaves_a_scripted_fight_with_a_third_alone() {
    for builder in zones("") {
        let mob = npc(0.0).with_team(Team(0));
        let mut host = populate(builder, [mob, mob, hero(90.0)]);
        host.engage(1, 2).unwrap();
        host.set_pair_relation(1, 3, Some(Relation::Hostile)).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(sources(&host, 1), [2]);
    }
}
