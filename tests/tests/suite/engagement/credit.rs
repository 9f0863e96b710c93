//! Kill credit comes from hits, and not from the table.

use super::*;

fn participants(host: &Simulation<u64>, fallen: u64) -> Vec<(u64, f64)> {
    let credit = host.engagement().kill_credit(fallen).unwrap();
    credit.participants.iter().map(|it| (it.entity, it.damage)).collect()
}

#[test]
fn the_dead_and_the_vanished_have_credit_and_the_first_player_has_the_tag() {
    for zone in zones("").into_iter().skip(1) {
        let (boss, guard, mage, hunter, tank, pet) = (1, 2, 3, 4, 5, 6);
        let party = [hero(20.0), hero(20.0), hero(20.0), blue(20.0).with_owner(hunter)];
        let mut host = populate(zone, [red(0.0), blue(30.0)].into_iter().chain(party));
        for (attacker, damage) in
            [(guard, 1.0), (mage, 40.0), (hunter, 20.0), (pet, 30.0), (tank, 5.0)]
        {
            host.report_damage(attacker, boss, damage).unwrap();
        }
        host.kill(mage);
        host.leave_fight(hunter);
        pass(&mut host, 1.0);
        host.report_damage(tank, boss, 5.0).unwrap();
        host.kill(boss);
        assert_eq!(
            participants(&host, boss),
            [(hunter, 50.0), (mage, 40.0), (tank, 10.0), (guard, 1.0)]
        );
        let KillCredit { first_hitter, first_player, killer, .. } =
            host.engagement().kill_credit(boss).unwrap();
        assert_eq!([first_hitter, first_player, killer], [guard, mage, tank].map(Some));
    }
}

#[test]
fn whoever_did_not_fit_in_the_table_has_credit() {
    let small = zone("").threat(ThreatOptions::default().with_max_entries_per_holder(1));
    let mut host = populate(small, [npc(0.0), player(9.0), player(9.0)]);
    host.report_damage(2, 1, 50.0).unwrap();
    assert_eq!(host.report_damage(3, 1, 5.0), Ok(ThreatOutcome::TableFull));
    host.kill(1);
    assert_eq!(participants(&host, 1), [(2, 50.0), (3, 5.0)]);
    host.despawn(2);
    assert_eq!(participants(&host, 1), [(3, 5.0)]);
}

#[test]
fn a_kill_in_one_hit_has_credit_under_any_hostility() {
    for zone in zones("").into_iter().skip(1) {
        let mut host = populate(zone, [red(0.0), blue(30.0)]);
        host.report_damage(2, 1, 50.0).unwrap();
        host.kill(1);
        assert_eq!(participants(&host, 1), [(2, 50.0)]);
    }
}

#[test]
fn credit_starts_afresh_after_a_fight_with_no_death() {
    for ends_by_a_death in [false, true] {
        let mut host = populate(zone(""), [npc(0.0), player(9.0), player(9.0)]);
        host.report_damage(2, 1, 50.0).unwrap();
        assert!(if ends_by_a_death { host.kill(2) } else { host.engagement_mut().send_home(1) });
        host.tick(TICK, &mut ());
        host.report_damage(3, 1, 5.0).unwrap();
        host.kill(1);
        assert_eq!(participants(&host, 1), [(3, 5.0)]);
        assert_eq!(host.engagement().kill_credit(1).unwrap().first_player, Some(3));
    }
}

#[test]
fn two_that_kill_each_other_have_the_same_credit_in_either_order() {
    let credits = [[1, 2], [2, 1]].map(|deaths| {
        let mut host = populate(zone(""), [npc(0.0), player(9.0)]);
        host.report_damage(2, 1, 50.0).unwrap();
        host.report_damage(1, 2, 70.0).unwrap();
        host.kill(deaths[0]);
        host.restore(&host.snapshot()).unwrap();
        host.kill(deaths[1]);
        [1, 2].map(|id| host.engagement().kill_credit(id).unwrap())
    });
    assert_eq!(credits[0], credits[1]);
    assert_eq!((credits[0][0].killer, &credits[0][0].table[..]), (Some(2), &[(2, 50.0)][..]));
}

#[test]
fn under_simultaneous_resolution_the_killer_is_the_one_whose_hit_killed() {
    let together = TargetingOptions::default().with_resolution(Resolution::Simultaneous);
    let lethal =
        zone("").targeting(together.with_auto_attach_players(true)).action_fn(|_, sim, attack| {
            sim.report_damage(attack.attacker, attack.target, 9.0).unwrap();
            sim.kill(attack.target);
        });
    let mut host = populate(lethal, [npc(0.0), player(5.0), player(5.0)]);
    host.tick(TICK, &mut ());
    assert_eq!(participants(&host, 1), [(2, 9.0), (3, 9.0)]);
    assert_eq!(host.engagement().kill_credit(1).unwrap().killer, Some(2));
}

fn free_for_all() -> HostBuilder<u64> {
    // Player 2 regards the pet 5 as its friend, and the other way round.
    let relation = |_: &(), pair: &Pair<u64>| match (pair.source, pair.target) {
        (2, 5) | (5, 2) => Relation::Friendly,
        _ => Relation::Hostile,
    };
    zone("").hostility_fn(relation)
}

#[test]
fn hits_that_wait_for_the_games_hostility_count_in_either_order_of_deaths() {
    let credits = [[1, 2], [2, 1]].map(|deaths| {
        let mut host = populate(free_for_all(), [player(0.0); 4]);
        let trade = |host: &mut Host<u64>| {
            [(1, 2), (2, 1)].map(|(one, other)| host.report_damage(one, other, 5.0).unwrap())
        };
        trade(&mut host);
        host.tick(TICK, &mut ());
        host.report_damage(3, 4, 1.0).unwrap();
        trade(&mut host);
        assert!(deaths.into_iter().all(|id| host.kill(id)));
        assert_eq!(participants(&host, 2), [(1, 10.0)]);
        [1, 2].map(|id| host.engagement().kill_credit(id).unwrap())
    });
    assert_eq!(credits[0], credits[1]);
}

#[test]
fn a_mine_that_despawns_and_a_pets_friendly_splash_leave_their_owner_its_credit() {
    let mine = npc(0.0).with_owner(1);
    let mut host = populate(free_for_all(), [player(0.0), player(0.0), player(0.0), mine, mine]);
    host.report_damage(1, 2, 500.0).unwrap();
    host.tick(TICK, &mut ());
    host.report_damage(5, 2, 7.0).unwrap();
    host.tick(TICK, &mut ());
    host.report_damage(4, 3, 100.0).unwrap();
    assert!(host.despawn(4) && host.kill(3) && host.kill(2));
    assert_eq!([2, 3].map(|id| participants(&host, id)), [[(1, 500.0)], [(1, 100.0)]]);
}

#[test]
fn a_healer_takes_part_only_by_option_and_never_has_the_tag() {
    let (mob, tank, healer) = (1, 2, 3);
    for (keys, count) in [("", 1), ("credit_healers = true", 2)] {
        for zone in zones(keys) {
            let mut host = populate(zone, [red(0.0), hero(2.0), hero(9.0)]);
            host.engagement_mut().engage(mob, tank).unwrap();
            host.report_healing(healer, tank, 50.0).unwrap();
            host.report_damage(tank, mob, 10.0).unwrap();
            host.kill(mob);
            assert_eq!(participants(&host, mob), [(tank, 10.0), (healer, 0.0)][..count]);
            assert_eq!(host.engagement().kill_credit(mob).unwrap().first_player, Some(tank));
        }
    }
}
