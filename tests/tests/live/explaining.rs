//! Threat, margins, options and engagement in an explanation.

use crate::support::*;

fn text(host: &Host<u64>) -> String {
    host.explain(1, &()).unwrap().to_string()
}

fn option_against(host: &Host<u64>, id: u64) -> Option<&'static str> {
    let explanation = host.explain(1, &()).unwrap();
    explanation.weapons[0].rejected.iter().find(|other| other.id == id).unwrap().option
}

#[test]
fn it_gives_each_threat_and_the_margin_that_keeps_the_target() {
    let options = "targeting.weapons.claw.range = 30
        threat = { drive_targeting = true, melee_margin = 1.1, ranged_margin = 1.3 }";
    let mut host = host(options, [mob(0.0), player(1.0), player(20.0), player(2.0), player(3.0)]);
    arm(&mut host, 1, "claw");
    for (source, threat) in [(2, 100.0), (3, 120.0), (4, 50.0), (5, 10.0)] {
        host.report_damage(source, 1, threat).unwrap();
    }
    host.threat_mut().suppress(1, 5, UNTIL_RELEASED).unwrap();
    let expected = "1
  threat of 3: 120.0, takes over above 130.0 (`ranged_margin` = 1.3)
  threat of 2: 100.0, the target
  threat of 4: 50.0, takes over above 110.0 (`melee_margin` = 1.1)
  threat of 5: 10.0, suppressed
  weapon 0 `claw`, ready
    would attack 2: by threat
    not 4 at 2.0: outranked
    not 5 at 3.0: outranked
    not 3 at 20.0: outranked (`ranged_margin`)";
    assert_eq!(text(&host), expected);

    let needs = host.explain(1, &()).unwrap().threat[0].needs.unwrap();
    for (threat, target) in [(needs, 2), (needs.next_up(), 3)] {
        host.threat_mut().set(1, 3, threat).unwrap();
        assert_eq!(host.threat().target(1), Some(target));
    }
    host.threat_mut().taunt(1, 4, UNTIL_RELEASED).unwrap();
    assert!(host.explain(1, &()).unwrap().threat.iter().all(|line| line.margin.is_none()));
    host.reconfigure(config("[threat]")).unwrap();
    assert_eq!(host.explain(1, &()).unwrap().threat, []);
}

#[test]
fn it_names_the_key_that_ruled_a_target_out() {
    let loot = EntityState::new(Kind::Loot, [3.0, 0.0, 0.0]).with_team(Team(1));
    for (keys, other, option) in [
        ("range = 2", player(3.0), "range"),
        ("range = 1, acquire_range = 2", player(3.0), "acquire_range"),
        ("min_range = 4", player(3.0), "min_range"),
        ("cone_degrees = 90", player(-3.0), "cone_degrees"),
        ("layer_mask = 2", player(3.0), "layer_mask"),
        ("targets = ['friendly']", player(3.0), "targets"),
        ("", loot, "exclude_non_combatants"),
        ("sources = ['order']", player(3.0), "sources"),
        ("selector = 'nobody'", player(3.0), "selector"),
        ("", player(7.0), "line_of_sight"),
        ("expected_damage = 9", player(3.0), "expected_damage"),
    ] {
        let builder = builder(&format!("targeting = {{ {keys} }}"))
            .named_selector_fn("nobody", |_, _| None)
            .health_fn(|_, _| 5.0)
            .line_of_sight_fn(|_, pair| pair.target_state.position[0] < 7.0);
        let mut host = populate(builder, [mob(0.0).with_facing([1.0, 0.0, 0.0]), other]);
        host.targeting_mut().attach(1).unwrap();
        host.tick(TICK, &mut ());
        assert_eq!(option_against(&host, 2), Some(option));
        assert!(text(&host).ends_with(&format!("(`{option}`)")), "{}", text(&host));
    }
}

#[test]
fn it_names_the_keys_that_keep_a_target_or_wait_for_one() {
    let options = "threat.drive_targeting = true
        targeting = { range = 5, sticky = true, lose_range = 7, wait_for_target = true }";
    let mut host = host(options, [mob(0.0), player(3.0), player(4.0)]);
    host.targeting_mut().attach(1).unwrap();
    host.tick(TICK, &mut ());
    host.set_position(2, [6.0, 0.0, 0.0]).unwrap();
    assert_eq!(option_against(&host, 3), Some("sticky"));
    host.set_position(2, [8.0, 0.0, 0.0]).unwrap();
    assert_eq!(option_against(&host, 2), Some("lose_range"));
    host.report_damage(2, 1, 5.0).unwrap();
    assert_eq!(option_against(&host, 3), Some("wait_for_target"));
}

#[test]
fn it_names_the_option_that_would_let_a_selection_or_threat_drive_the_weapon() {
    let both = [Some("drive_auto_attack"), Some("drive_targeting")];
    for (keys, stance, options) in [
        ("", Stance::FireAtWill, both),
        ("", Stance::ReturnFire, both),
        ("", Stance::HoldFire, [None, None]),
        ("sources = ['selection']", Stance::FireAtWill, [both[0], Some("sources")]),
        ("sources = ['threat']", Stance::FireAtWill, [Some("sources"), both[1]]),
        ("sources = ['selector']", Stance::FireAtWill, [None, None]),
        ("range = 2", Stance::FireAtWill, [Some("range"); 2]),
    ] {
        let text = format!("targeting = {{ {keys} }}\ntarget_selection.enabled = true\n[threat]");
        let mut host = host(&text, [mob(0.0), player(1.0), player(3.0), player(4.0)]);
        host.targeting_mut().attach(1).unwrap();
        host.targeting_mut().set_stance(1, stance).unwrap();
        host.selection_mut(&()).select(1, 3).unwrap();
        host.report_damage(4, 1, 5.0).unwrap();
        assert_eq!([3, 4].map(|id| option_against(&host, id)), options, "{keys} {stance:?}");
    }
}

#[test]
fn it_shows_a_stance_an_order_and_a_turret_and_blames_no_key_for_them() {
    let mut host =
        host("targeting.turn_degrees_per_second = 90", [mob(0.0), player(3.0), player(4.0)]);
    host.targeting_mut().attach(1).unwrap();
    host.targeting_mut().set_stance(1, Stance::HoldFire).unwrap();
    host.targeting_mut().give_order(1, AttackOrder::on(3)).unwrap();
    let start = "1 (holds fire) (ordered to attack 3)\n  weapon 0, ready, pointing at 0°";
    assert!(text(&host).starts_with(start), "{}", text(&host));
    assert_eq!(option_against(&host, 2), None);
}

#[test]
fn it_shows_a_watcher_in_each_state() {
    let options = "[threat]\n[targeting]\n[engagement.profiles.wolf]\nleash_follows_hits = true";
    let mut host = host(options, [mob(0.0), player(3.0), mob(90.0)]);
    [1, 3].into_iter().for_each(|id| host.engagement_mut().watch_as(id, "wolf").unwrap());
    host.engagement_mut().link_pack(&[1, 3]).unwrap();
    assert_eq!(text(&host), "1\n  idle as `wolf`, in the pack [1, 3]");

    host.engagement_mut().engage(1, 2).unwrap();
    host.set_position(1, [2.0, 0.0, 0.0]).unwrap();
    host.report_damage(2, 1, 5.0).unwrap();
    let expected = "1
  fighting as `wolf`, in combat, home at [0.0, 0.0, 0.0], anchored at [2.0, 0.0, 0.0], in the pack [1, 3]
  threat of 2: 5.0, the target
  weapon 0, ready
    would attack 2: by threat";
    assert_eq!(text(&host), expected);

    host.engagement_mut().send_home(1);
    assert_eq!(host.explain(1, &()).unwrap().watcher, Some(WatcherState::Returning));
    assert_eq!(host.explain(2, &()), Err(TargetingError::NotAttached(2)));
    host.kill(1);
    assert_eq!(host.explain(1, &()), Err(TargetingError::NotAlive(1)));
}
