//! Combat state starts with a hit or a heal, and always ends.

use super::*;

/// Lets time pass, and checks that these stay in combat until then and no longer.
#[track_caller]
fn assert_leave_after<const N: usize>(host: &mut Host<u64>, seconds: f64, ids: [u64; N]) {
    pass(host, seconds - 0.05);
    assert_eq!(in_combat(host, ids), [true; N]);
    pass(host, 0.05);
    assert_eq!(in_combat(host, ids), [false; N]);
}

#[test]
fn an_idle_mobs_poison_holds_both_in_combat_only_for_the_linger() {
    for zone in zones("") {
        let mut host = populate(zone, [red(0.0), hero(20.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        host.engagement_mut().send_home(1);
        pass(&mut host, 1.0);
        host.report_damage(1, 2, 5.0).unwrap();
        assert_leave_after(&mut host, 5.0, [1, 2]);
        assert_eq!((states(&host, [1]), sources(&host, 2)), ([Idle], vec![]));
    }
}

#[test]
fn an_idle_mobs_heal_holds_nobody_beyond_the_fight() {
    let (mob, medic, player) = (1, 2, 3);
    let mut host = populate(zone(""), [npc(0.0), npc(30.0), self::player(2.0)]);
    host.report_damage(player, mob, 5.0).unwrap();
    pass(&mut host, 1.0);
    host.report_healing(medic, mob, 50.0).unwrap();
    assert!(host.threat().contains(player, medic));
    host.kill(mob);
    assert_leave_after(&mut host, 5.0, [medic, player]);
}

#[test]
fn whoever_an_idle_mob_has_hit_is_held_once_it_fights() {
    let mut host = populate(zone(""), [npc(0.0), player(20.0), player(2.0)]);
    host.report_damage(1, 2, 5.0).unwrap();
    host.report_damage(3, 1, 5.0).unwrap();
    pass(&mut host, 9.0);
    assert_eq!(in_combat(&host, [2]), [true]);
}

#[test]
fn duellists_leave_combat_after_the_truce_and_the_linger() {
    let mut host = populate(zone("truce_seconds = 10"), [player(0.0), player(2.0)]);
    host.set_pair_relation(1, 2, Some(Relation::Hostile)).unwrap();
    host.report_damage(1, 2, 5.0).unwrap();
    host.threat_mut().taunt(2, 1, UNTIL_RELEASED).unwrap();
    pass(&mut host, 6.0);
    host.report_damage(2, 1, 5.0).unwrap();
    assert_leave_after(&mut host, 15.0, [1, 2]);
}

#[test]
fn a_heal_keeps_a_healer_from_a_truce_and_a_new_config_can_bring_one() {
    let (enemy, friend, healer) = (1, 2, 3);
    let mut host = populate(
        zone("").hostility(TeamHostility),
        [player(0.0).with_team(Team(0)), hero(2.0), hero(4.0)],
    );
    host.report_damage(friend, enemy, 5.0).unwrap();
    host.report_healing(healer, friend, 9.0).unwrap();
    let mut config = host.config().clone();
    config.engagement = Some(options().with_truce(secs(10.0)));
    host.reconfigure(config).unwrap();
    pass(&mut host, 8.0);
    host.report_healing(healer, friend, 9.0).unwrap();
    pass(&mut host, 8.0);
    assert_eq!(sources(&host, enemy), [healer]);
}

#[test]
fn a_hit_or_a_heal_of_nothing_starts_combat() {
    for zone in zones("") {
        let mut host = populate(zone, [red(0.0), hero(2.0), hero(4.0)]);
        host.engagement_mut().unwatch(1);
        host.report_healing(3, 2, 0.0).unwrap();
        assert_eq!(in_combat(&host, [3]), [false]);
        host.report_damage(2, 1, 0.0).unwrap();
        pass(&mut host, 1.0);
        host.report_healing(3, 2, 0.0).unwrap();
        // A heal on one that only lingers draws nothing out.
        assert_leave_after(&mut host, 4.0, [1, 2, 3]);
    }
}

#[test]
fn healing_threat_can_skip_the_tables_of_players() {
    for (skips, threat) in [(false, 125.0), (true, 500.0)] {
        let options = ThreatOptions::default().with_healing_skips_players(skips);
        let rival = player(5.0).with_team(Team(2));
        let mut host = populate(
            builder().threat(options).hostility(TeamHostility),
            [red(0.0), rival, rival, rival, hero(1.0), hero(2.0)],
        );
        (1..=4).for_each(|enemy| _ = host.report_damage(5, enemy, 10.0).unwrap());
        host.report_healing(6, 5, 1000.0).unwrap();
        assert_eq!(host.threat().threat(1, 6), threat);
    }
}

#[test]
fn a_shared_enemy_stays_in_combat_when_the_member_that_it_hit_dies() {
    for (keys, stays) in [("", false), ("share_enemies = true", true)] {
        let (mage, tank) = (3, 4);
        let mut host = populate(zone(keys), [npc(0.0), npc(30.0), player(50.0), player(20.0)]);
        host.engagement_mut().link_pack(&[1, 2]).unwrap();
        host.report_damage(mage, 1, 5.0).unwrap();
        host.report_damage(tank, 1, 5.0).unwrap();
        host.kill(1);
        pass(&mut host, 9.0);
        assert_eq!((in_combat(&host, [tank]), host.threat().threat(2, tank)), ([stays], 0.0));
    }
}

#[test]
fn one_who_stops_hitting_a_dummy_leaves_combat_and_any_gain_counts() {
    let mut host =
        populate(zone("drop_after_seconds = 4"), [npc(0.0), player(9.0), player(9.0), player(9.0)]);
    (2..=4).for_each(|player| _ = host.report_damage(player, 1, 5.0).unwrap());
    for _ in 0..10 {
        host.report_damage(2, 1, 0.0).unwrap();
        host.threat_mut().add(1, 3, 1.0).unwrap();
        pass(&mut host, 1.0);
    }
    assert_eq!(in_combat(&host, [2, 3, 4]), [true, true, false]);
}

#[test]
fn a_pack_does_not_hand_an_idle_enemy_back_and_forth() {
    let mut host = populate(zone("drop_after_seconds = 4"), [npc(0.0), npc(1.0), player(20.0)]);
    host.engagement_mut().link_pack(&[1, 2]).unwrap();
    host.report_damage(3, 1, 5.0).unwrap();
    pass(&mut host, 1.0);
    host.report_damage(3, 2, 5.0).unwrap();
    assert_leave_after(&mut host, 9.0, [1, 2, 3]);
}

#[test]
fn a_mob_that_casts_does_not_give_up() {
    for spell in ["bolt", "curse"] {
        let mut host = populate(zone("give_up_seconds = 4"), [npc(0.0), player(20.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        for _ in 0..8 {
            _ = cast(&mut host, spell, 1, 2);
            pass(&mut host, 1.0);
        }
        pass(&mut host, 2.5);
        assert_eq!(states(&host, [1]), [Fighting], "{spell}");
        pass(&mut host, 2.0);
        assert_eq!(states(&host, [1]), [Idle], "{spell}");
    }
}

#[test]
fn hits_from_where_there_is_no_path_do_not_keep_a_mob_that_evades_fighting() {
    for (keys, gives_up) in [("", false), ("evades = true", true)] {
        let mut host =
            populate(zone(&format!("give_up_seconds = 4\n{keys}")), [npc(0.0), player(20.0)]);
        host.report_damage(2, 1, 5.0).unwrap();
        host.threat_mut().make_unavailable(1, 2, UNTIL_RELEASED).unwrap();
        for _ in 0..4 {
            host.report_damage(2, 1, 5.0).unwrap();
            pass(&mut host, 1.0);
        }
        assert_eq!(changes(&mut host).contains(&(1, Returning, GaveUp)), gives_up);
    }
}

#[test]
fn a_mob_that_evades_shakes_off_a_pet_and_takes_no_hit() {
    for zone in zones("evades = true") {
        let (mob, hunter, pet) = (1, 2, 3);
        let mut host = populate(zone, [red(0.0), hero(20.0), blue(1.0).with_owner(hunter)]);
        order(&mut host, pet, AttackOrder::on(mob));
        cast(&mut host, "bolt", hunter, mob).unwrap();
        pass(&mut host, 1.0);
        host.set_positions([(mob, at(41.0)), (pet, at(42.0))]).unwrap();
        pass(&mut host, 0.3);
        assert!(host.targeting().order_of(pet).is_none() && host.casting(hunter).is_none());
        assert_eq!(host.report_damage(hunter, mob, 5.0), Ok(ThreatOutcome::Evaded));
        assert_eq!(cast(&mut host, "curse", hunter, mob), Err(ActivationError::Untargetable(mob)));
        host.engagement_mut().report_home(mob);
        assert_eq!(cast(&mut host, "curse", hunter, mob), Ok(()));
    }
}

#[test]
fn a_hit_on_one_member_ties_the_whole_pack_where_it_stands() {
    let mut host = populate(zone("leash_follows_hits = true"), [npc(0.0), npc(1.0), player(200.0)]);
    host.engagement_mut().link_pack(&[1, 2]).unwrap();
    for x in [0.0, 30.0, 60.0, 90.0] {
        host.set_positions([(1, at(x)), (2, at(x + 1.0))]).unwrap();
        pass(&mut host, 0.5);
        host.report_damage(3, 1, 5.0).unwrap();
    }
    assert_eq!(
        (states(&host, [1, 2]), host.engagement().anchor_of(2)),
        ([Fighting; 2], Some(at(91.0)))
    );
}

#[test]
fn pulls_on_the_edge_of_home_do_not_move_it() {
    let mut host = populate(zone(""), [npc(0.0), player(20.0)]);
    for (x, home) in [(0.0, 0.0), (0.9, 0.0), (0.9, 0.0), (1.5, 1.5)] {
        host.set_position(1, at(x)).unwrap();
        host.report_damage(2, 1, 5.0).unwrap();
        assert_eq!(host.engagement().home_of(1), Some(at(home)));
        host.engagement_mut().send_home(1);
        host.tick(TICK, &mut ());
    }
}

#[test]
fn an_import_adds_no_entry_that_the_export_lacked() {
    for source in [zone(""), builder().threat(Default::default())] {
        let (mob, hunter, pet) = (1, 2, 3);
        let mut old = populate(source, [npc(0.0), player(20.0), npc(9.0).with_owner(hunter)]);
        old.report_damage(pet, mob, 5.0).unwrap();
        old.leave_fight(hunter);
        let mut new = zone("").build().unwrap();
        new.import(&old.export([mob, hunter, pet]).unwrap().handoff, |id| id).unwrap();
        pass(&mut new, 1.0);
        assert_eq!((sources(&new, mob), states(&new, [mob])), (vec![pet], [Fighting]));
    }
}

#[test]
fn teams_that_have_left_cost_nothing() {
    let host =
        || populate(zone("notice_radius = 5").hostility(TeamHostility), [hero(0.0), red(50.0)]);
    let (fresh, mut old) = (host(), host());
    for team in 2..10_000 {
        old.spawn(3, npc(90.0).with_team(Team(team))).unwrap();
        old.despawn(3);
    }
    assert_eq!(old.export([1]).unwrap(), fresh.export([1]).unwrap());
    pass(&mut old, 1.0);
    old.set_position(2, at(51.0)).unwrap();
    let checks: usize = (0..5).map(|_| old.tick(TICK, &mut ()).engagement_checks).sum();
    assert_eq!(checks, 1, "only the player is checked");
}
