//! Config files and bad input.

use super::*;

#[test]
fn bad_input_is_named_and_changes_nothing() {
    assert_names(builder().engagement(options()).build(), "HostBuilder::threat");
    for (options, cause) in [
        (options().with_notice_radius(-1.0), "`notice_radius`"),
        (options().with_notice_cone_degrees(361.0), "`notice_cone_degrees`"),
        (options().with_help_radius(f32::NAN), "`help_radius`"),
        (options().with_leash_radius(-1.0), "`leash_radius`"),
        (options().with_home_radius(-1.0), "`home_radius`"),
        (options().with_max_checks_per_tick(0), "`max_checks_per_tick`"),
        (
            options().with_profile("elite", WatcherProfile::default().with_drop_radius(-1.0)),
            "profile `elite`: `drop_radius`",
        ),
    ] {
        assert_names(mobs(options).build(), cause);
    }
    let mut host =
        populate(mobs(options()), [npc(0.0), npc(0.0).with_zone(Zone(1)), player(0.0), npc(1.0)]);
    let before = host.snapshot();
    let mut engagement = host.engagement_mut();
    assert_names(engagement.watch_as(1, "elite"), "no profile named `elite`");
    assert_names(engagement.watch(9), "9 is dead or not in the world");
    assert_names(engagement.link_pack(&[1, 4, 2]), "one zone");
    assert_names(engagement.link_pack(&[1, 3]), "3 is not a watcher");
    assert_names(engagement.set_home(1, Some(at(f32::NAN))), "coordinate");
    assert_names(engagement.engage(1, 1), "itself");
    assert_eq!(host.snapshot(), before);
    assert_names(
        populate(builder(), [npc(0.0)]).engagement_mut().watch(1),
        "HostBuilder::engagement",
    );
}

#[test]
fn a_config_file_gives_a_working_mob() {
    let text = "[threat]\n[targeting]\n[engagement]\nauto_watch_npcs = true\nNoticeRadius = 8\ngive_up_seconds = 5\n\
        [engagement.profiles.elite]\nleash_radius = 40.5\ngive_up_seconds = 0.5";
    let config: HostConfig = toml::from_str(text).unwrap();
    assert_eq!(toml::from_str::<HostConfig>(&toml::to_string(&config).unwrap()).unwrap(), config);
    let mut host = populate(builder().config(config), [npc(0.0), player(5.0)]);
    assert_eq!(hits(&mut host, TICK), [2]);
    host.engagement_mut().watch_as(1, "elite").unwrap();
    assert_eq!(
        host.engagement().profile_of(1),
        Some(&WatcherProfile::default().with_leash_radius(40.5).with_give_up(secs(0.5)))
    );
    assert_names(toml::from_str::<HostConfig>("[engagement]\ngive_up_seconds = -1"), "not a time");
    assert_names(toml::from_str::<HostConfig>("[engagement]\nleash = 1"), "leash");
}
