//! Engagement over a game's own world and tables.

use super::*;

struct Link(ThreatTables<u64>);

impl ThreatLink<u64> for Link {
    fn engage(&mut self, holder: u64, source: u64) -> bool {
        self.0.edit().engage(holder, source).is_ok() && self.0.contains(holder, source)
    }

    fn drop_source(&mut self, holder: u64, source: u64) {
        self.0.drop_source(holder, source);
    }

    fn table(&self, holder: u64) -> Vec<(u64, f64)> {
        self.0.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn holders_of(&self, source: u64) -> Vec<u64> {
        self.0.holders_of(source)
    }

    fn target(&self, holder: u64) -> Option<u64> {
        self.0.target(holder)
    }
}

#[test]
fn it_works_without_a_host_even_if_a_departure_is_not_reported() {
    let mut world = std::collections::BTreeMap::from([(1, npc(0.0)), (2, player(3.0))]);
    let (mut engagement, mut threat) =
        (Engagement::new(options().with_notice_radius(5.0)).unwrap(), Link(Default::default()));
    let mut editor = engagement.edit(&world, &mut threat);
    [1, 2].into_iter().for_each(|id| editor.report_arrival(id));
    editor.tick(TICK, &EngagementSeams::<u64>::new(), &());
    assert_eq!((engagement.state_of(1), threat.0.target(1)), (Some(Fighting), Some(2)));

    world.remove(&2);
    threat.0.edit().remove(2);
    (0..6).for_each(|_| {
        _ = engagement.edit(&world, &mut threat).tick(
            secs(1.0),
            &EngagementSeams::<u64>::new(),
            &(),
        )
    });
    assert_eq!(
        (engagement.state_of(1), engagement.is_in_combat(1), engagement.is_in_combat(2)),
        (Some(Idle), false, false)
    );
}

#[test]
fn a_game_without_a_host_reports_a_fight_from_its_first_hit_to_its_credit() {
    let (mob, opener, latecomer) = (1, 2, 3);
    let world = [(mob, npc(0.0)), (opener, player(3.0)), (latecomer, player(4.0))];
    let mut world = std::collections::BTreeMap::from(world);
    let (mut engagement, mut threat) =
        (Engagement::new(options()).unwrap(), Link(Default::default()));
    engagement.edit(&world, &mut threat).report_arrival(mob);
    engagement.edit(&world, &mut threat).report_hit(opener, mob);
    assert_eq!(engagement.state_of(mob), Some(Fighting));

    threat.0.add(mob, latecomer, 50.0).unwrap();
    engagement.edit(&world, &mut threat).report_threat(mob, latecomer);
    assert!(engagement.is_in_combat(latecomer));

    world.get_mut(&mob).unwrap().alive = false;
    engagement.edit(&world, &mut threat).report_death(mob);
    assert_eq!(engagement.kill_credit(mob).unwrap().opener, Some(opener));
    world.remove(&mob);
    engagement.edit(&world, &mut threat).report_departure(mob);
    assert!(engagement.kill_credit(mob).is_none() && engagement.state_of(mob).is_none());
}

#[test]
fn a_link_that_cannot_restore_threat_resumes_a_charmed_mobs_fight_with_none() {
    let (mob, tank, priest) = (1, 2, 3);
    let world = [(mob, npc(0.0)), (tank, player(3.0)), (priest, player(4.0))];
    let mut world = std::collections::BTreeMap::from(world);
    let options = options().with_resumes_after_charm(true);
    let (mut engagement, mut threat) =
        (Engagement::new(options).unwrap(), Link(Default::default()));
    threat.0.add(mob, tank, 50.0).unwrap();
    engagement.edit(&world, &mut threat).report_arrival(mob);

    world.get_mut(&mob).unwrap().owner = Some(priest);
    let mut editor = engagement.edit(&world, &mut threat);
    assert!(editor.report_takeover(mob) && editor.is_in_combat(tank));
    editor.skip_linger(tank);
    assert!(!editor.is_in_combat(tank));

    world.get_mut(&mob).unwrap().owner = None;
    assert!(engagement.edit(&world, &mut threat).report_release(mob));
    assert_eq!(threat.table(mob), [(tank, 0.0), (priest, 0.0)]);
}

#[test]
fn a_hit_ties_the_mates_that_have_moved_with_no_report() {
    let world = [(1, npc(0.0)), (2, npc(1.0)), (3, player(3.0))];
    let mut world = std::collections::BTreeMap::from(world);
    let options = options().with_leash_follows_hits(true);
    let (mut engagement, mut threat) =
        (Engagement::new(options).unwrap(), Link(Default::default()));
    let mut editor = engagement.edit(&world, &mut threat);
    [1, 2].into_iter().for_each(|mob| editor.report_arrival(mob));
    editor.link_pack(&[1, 2]).unwrap();
    editor.report_hit(3, 1);

    world.insert(2, npc(7.0));
    engagement.edit(&world, &mut threat).report_hit(3, 1);
    assert_eq!(engagement.anchor_of(2), Some(at(7.0)));
}

#[test]
fn one_editor_shares_an_enemy_again_with_a_mate_that_has_lost_it_or_can_now_keep_it() {
    let (leader, mate, rival, hunter) = (1, 2, 3, 4);
    let world = [(leader, npc(0.0)), (mate, npc(1.0)), (rival, npc(20.0)), (hunter, player(3.0))];
    let world = std::collections::BTreeMap::from(world);
    let timid = WatcherProfile::default().with_drop_radius(10.0);
    let options = options().with_share_enemies(true).with_profile("timid", timid);
    for is_timid in [false, true] {
        let (mut engagement, mut threat) =
            (Engagement::new(options.clone()).unwrap(), Link(Default::default()));
        let mut editor = engagement.edit(&world, &mut threat);
        [leader, mate, rival].into_iter().for_each(|mob| editor.report_arrival(mob));
        editor.link_pack(&[leader, mate]).unwrap();
        [leader, rival].into_iter().for_each(|mob| assert!(editor.engage(mob, hunter).unwrap()));
        if is_timid {
            editor.watch_as(mate, "timid").unwrap();
            editor.engage(leader, rival).unwrap();
            editor.watch(mate).unwrap();
        } else {
            editor.engage(leader, rival).unwrap();
            assert!(editor.send_home(rival) && editor.report_home(rival));
        }
        editor.engage(leader, rival).unwrap();
        assert!(threat.0.contains(mate, rival), "{is_timid}");
    }
}
