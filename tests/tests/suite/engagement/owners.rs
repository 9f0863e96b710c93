//! Charms and summons: a new owner or team ends the old role.

use super::*;

const CHARMED: u64 = 1;
const MATE: u64 = 2;
const PRIEST: u64 = 3;
const TANK: u64 = 4;

/// A pack of two that fights the priest, with the tank ordered onto one of them.
fn brawl(zone: HostBuilder<u64>) -> Host<u64> {
    let mut host = populate(zone, [red(0.0), red(1.0), hero(2.0), hero(2.0)]);
    host.engagement_mut().link_pack(&[CHARMED, MATE]).unwrap();
    host.report_damage(PRIEST, CHARMED, 500.0).unwrap();
    order(&mut host, TANK, AttackOrder::on(CHARMED));
    pass(&mut host, 1.0);
    host
}

fn set_master(host: &mut Simulation<u64>, id: u64, master: Option<u64>) {
    let team = Team(master.is_some().into());
    host.update(id, |state| (state.owner, state.team) = (master, Some(team))).unwrap();
}

#[test]
fn a_charmed_member_of_a_pack_is_a_pet_and_then_a_member_again() {
    for zone in zones("") {
        let mut host = brawl(zone);
        set_master(&mut host, CHARMED, Some(PRIEST));
        assert_eq!(host.engagement().state_of(CHARMED), None);
        assert_eq!(victims_of(&mut host, CHARMED), NOBODY);
        host.targeting_mut().give_order(CHARMED, AttackOrder::on(MATE)).unwrap();
        assert_eq!(victims_of(&mut host, CHARMED), [MATE]);
        host.set_position(CHARMED, at(90.0)).unwrap();
        pass(&mut host, 1.0);
        assert_eq!(states(&host, [MATE]), [Fighting]);

        host.set_position(CHARMED, at(3.0)).unwrap();
        set_master(&mut host, CHARMED, None);
        assert_eq!(victims_of(&mut host, CHARMED), [PRIEST]);
        assert_eq!(host.engagement().pack_of(CHARMED), [CHARMED, MATE]);
        assert_eq!(
            (host.engagement().home_of(CHARMED), sources(&host, MATE)),
            (Some(ORIGIN), vec![PRIEST])
        );
    }
}

#[test]
fn one_that_is_released_far_away_walks_home_and_leaves_its_pack_fighting() {
    let mut host = brawl(zone(""));
    set_master(&mut host, CHARMED, Some(PRIEST));
    host.set_position(CHARMED, at(90.0)).unwrap();
    set_master(&mut host, CHARMED, None);
    pass(&mut host, 1.0);
    assert_eq!(states(&host, [CHARMED, MATE]), [Returning, Fighting]);
    assert!(!host.targeting().is_attached(CHARMED));
}

#[test]
fn a_new_side_ends_orders_and_casts_between_new_friends_unless_they_are_forced() {
    for zone in zones("") {
        let mut host = brawl(zone);
        order(&mut host, PRIEST, AttackOrder::forced(CHARMED));
        order(&mut host, CHARMED, AttackOrder::forced(PRIEST));
        cast(&mut host, "bolt", CHARMED, TANK).unwrap();
        cast(&mut host, "bolt", TANK, CHARMED).unwrap();
        set_master(&mut host, CHARMED, Some(PRIEST));
        host.tick(TICK, &mut ());
        let has_order = [CHARMED, TANK, PRIEST].map(|id| host.targeting().order_of(id).is_some());
        assert_eq!(has_order, [false, false, true]);
        assert!(host.casting(CHARMED).is_none() && host.casting(TANK).is_none());
    }
}

#[test]
fn a_mob_that_an_effect_charms_does_not_attack_in_that_tick() {
    let charm = driven(Default::default())
        .abilities(AbilityOptions::default().with_ability("charm", Ability::new()))
        .effect_fn(|_, sim, _| sim.update(1, |state| state.owner = Some(2)).unwrap());
    let mut host = populate(charm, [npc(0.0), player(1.0), player(2.0)]);
    host.targeting_mut().attach(1).unwrap();
    host.report_damage(3, 1, 50.0).unwrap();
    host.queue_activation(&Activation::new("charm", 2)).unwrap();
    assert_eq!(hits(&mut host, TICK), NOBODY);
}

#[test]
fn a_pet_that_the_game_tells_to_watch_stays_a_watcher() {
    let mut host = populate(zone(""), [npc(0.0).with_owner(2), player(1.0), player(2.0)]);
    host.engagement_mut().watch(1).unwrap();
    host.update(1, |state| state.owner = Some(3)).unwrap();
    assert_eq!(states(&host, [1]), [Idle]);
}

#[test]
fn a_pet_that_is_handed_off_without_its_player_is_a_watcher_again() {
    let (mut old, mut new) = (brawl(zone("")), zone("").build().unwrap());
    set_master(&mut old, CHARMED, Some(PRIEST));
    new.import(&old.export([CHARMED]).unwrap().handoff, |id| id).unwrap();
    assert_eq!((states(&new, [CHARMED]), new.targeting().is_attached(CHARMED)), ([Idle], false));
}

#[test]
fn an_add_is_on_its_masters_side_on_any_index_and_outlasts_it_there() {
    for zone in [zone("notice_radius = 12"), zone("notice_radius = 12").index(LinearScan::new())] {
        // The add comes before its master.
        let (add, master, player) = (1, 2, 3);
        let mut host = populate(zone, [npc(1.0).with_owner(master), npc(0.0), self::player(50.0)]);
        for id in [add, player] {
            host.targeting_mut().equip(id, PRIMARY, Weapon::new()).unwrap();
            host.targeting_mut().attach(id).unwrap();
        }
        assert_eq!((victims_of(&mut host, add), states(&host, [master])), (vec![], [Idle]));
        host.set_position(add, at(49.0)).unwrap();
        assert_eq!(
            (victims_of(&mut host, player), victims_of(&mut host, add)),
            (vec![add], vec![player])
        );

        host.despawn(master);
        host.restore(&host.snapshot()).unwrap();
        assert_eq!(
            (victims_of(&mut host, player), victims_of(&mut host, add)),
            (vec![add], vec![player])
        );
    }
}

#[test]
fn adds_go_over_with_a_charmed_master_and_come_back_with_a_rewind() {
    let (master, add, player) = (1, 2, 3);
    let mut host = populate(zone(""), [npc(90.0), npc(1.0).with_owner(master), self::player(0.0)]);
    host.targeting_mut().equip(player, PRIMARY, Weapon::new()).unwrap();
    host.targeting_mut().attach(player).unwrap();
    let before = host.checkpoint();
    host.update(master, |state| state.owner = Some(player)).unwrap();
    assert_eq!(victims_of(&mut host, player), NOBODY);
    host.rewind(&before).unwrap();
    assert_eq!(victims_of(&mut host, player), [add]);
}

#[test]
fn without_a_host_a_mob_leaves_its_add_alone() {
    let world = std::collections::BTreeMap::from([
        (1, npc(0.0)),
        (2, npc(1.0).with_owner(1)),
        (3, npc(5.0)),
    ]);
    let mut attackers = Attackers::<u64>::default();
    attackers.attach(1).unwrap();
    attackers.begin_tick(TICK);
    let attack = attackers.next_attack(&world, &AttackSeams::<_>::new(), &());
    assert_eq!(attack.map(|attack| attack.target), Some(3));
}

#[test]
fn a_mob_that_its_only_enemy_charms_does_not_evade_first() {
    let config = toml::from_str("threat = {}\nengagement = { auto_watch_npcs = true }").unwrap();
    let mut host = Host::<u64>::builder().config(config).build().unwrap();
    host.spawn(CHARMED, EntityState::npc([0.0; 3])).unwrap();
    host.spawn(PRIEST, EntityState::player([1.0; 3])).unwrap();
    host.report_damage(PRIEST, CHARMED, 1.0).unwrap();
    while host.poll_event().is_some() {}

    host.update(CHARMED, |mob| mob.owner = Some(PRIEST)).unwrap();
    let states = std::iter::from_fn(|| host.poll_event()).filter_map(|event| match event {
        HostEvent::Engagement(EngagementEvent::StateChanged { new, .. }) => Some(new),
        _ => None,
    });
    assert_eq!(Vec::from_iter(states), [WatcherState::Idle]);
}

#[test]
fn a_mob_that_resumes_keeps_its_threat_home_and_credit_through_a_charm() {
    for (zone, twin) in
        zones("resumes_after_charm = true").into_iter().zip(zones("resumes_after_charm = true"))
    {
        let mut host = populate(zone, [red(0.0), red(30.0), hero(2.0), hero(2.0)]);
        host.report_damage(TANK, CHARMED, 100.0).unwrap();
        host.set_position(CHARMED, at(4.0)).unwrap();
        set_master(&mut host, CHARMED, Some(PRIEST));
        host.report_damage(MATE, CHARMED, 500.0).unwrap();
        pass(&mut host, 8.0);

        let mut twin = twin.build().unwrap();
        twin.restore(&host.snapshot()).unwrap();
        for mut host in [host, twin] {
            set_master(&mut host, CHARMED, None);
            assert_eq!(victims_of(&mut host, CHARMED), [TANK]);
            assert_eq!([TANK, PRIEST].map(|id| host.threat().threat(CHARMED, id)), [100.0, 0.0]);
            assert_eq!(host.engagement().home_of(CHARMED), Some(ORIGIN));
            host.report_damage(PRIEST, CHARMED, 1.0).unwrap();
            host.kill(CHARMED);
            let credit = host.engagement().kill_credit(CHARMED).unwrap();
            assert_eq!(credit.first_player, Some(TANK));
            assert_eq!(
                credit.participants,
                [Participant::new(TANK, 100.0), Participant::new(PRIEST, 1.0)]
            );
        }
    }
}

#[test]
fn a_mob_that_is_tamed_or_released_beyond_its_leash_forgets_its_old_fight() {
    for is_tamed in [true, false] {
        let mut host = brawl(zone("resumes_after_charm = true"));
        set_master(&mut host, CHARMED, Some(PRIEST));
        if is_tamed {
            host.engagement_mut().unwatch(CHARMED);
        } else {
            host.set_position(CHARMED, at(90.0)).unwrap();
            set_master(&mut host, CHARMED, None);
        }
        host.kill(CHARMED);
        assert_eq!(host.engagement().kill_credit(CHARMED), None);
    }
}

#[test]
fn a_pet_is_attached_as_it_spawns_and_revives_unless_it_is_a_watcher() {
    let pets = [player(0.0), npc(1.0).with_owner(1), npc(1.0).with_owner(1)];
    let mut host = populate(builder().config(HostConfig::mmo()), pets);
    assert!(host.targeting().is_attached(2));
    host.engagement_mut().watch(3).unwrap();
    let attached =
        [2, 3].map(|id| host.kill(id) && host.revive(id) && host.targeting().is_attached(id));
    assert_eq!(attached, [true, false]);
}
