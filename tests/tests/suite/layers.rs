//! Layers, `extends`, and the errors and warnings that a designer sees.

use targeting_hosting::{ConfigLayer, Pick, PickBy, PickFrom};

use crate::support::*;

fn load(text: &str) -> HostConfig {
    toml::from_str(text).unwrap()
}

fn laid(config: HostConfig, layer: &str) -> HostConfig {
    config.with_layer(&toml::from_str(layer).unwrap()).unwrap()
}

fn weapon(config: &HostConfig, name: &str) -> Weapon {
    config.targeting.as_ref().unwrap().weapon(name).unwrap().clone()
}

const ARMOURY: &str = "
    [targeting]
    range = 5
    cooldown_seconds = 2
    [targeting.weapons]
    a_longbow = { extends = 'bow', range = 40 }
    bow = { extends = 'default', range = 25, acquire_range = 45 }
    club = { cooldown_seconds = 2 }
    sling = { extends = 'bow', cooldown_seconds = 2, acquire_range = false }
";

#[test]
fn an_heir_takes_what_it_leaves_out_from_its_whole_line() {
    let config = load(ARMOURY);
    let slow = Weapon::new().with_cooldown(secs(2.0));
    assert_eq!(
        weapon(&config, "a_longbow"),
        slow.clone().with_range(40.0).with_acquire_range(45.0)
    );
    assert_eq!(weapon(&config, "sling"), slow.clone().with_range(25.0));
    assert_eq!(weapon(&config, "club"), slow);
}

#[test]
fn a_cores_own_options_inherit_without_a_host() {
    let options: TargetingOptions =
        toml::from_str("range = 7\nweapons.bow.Extends = 'default'").unwrap();
    assert_eq!(options.weapon("bow"), Some(&options.default_weapon()));
    assert_eq!(options.default_weapon().range(), 7.0);
    assert_names(toml::from_str::<Weapon>("extends = 'bow'"), "unknown field `extends`");
}

#[test]
fn tables_inside_an_ability_are_inherited_key_by_key() {
    let abilities = load(
        "[abilities.policies]
        enemy = { targets = ['hostile'], range = 30 }
        melee = { extends = 'enemy', range = 5 }
        [abilities.definitions]
        bolt = { shared_cooldowns = { global = 1.5, fire = 4 }, pick = { from = 'threat', skip_target = true }, costs = [{ attribute = 'mana', amount = 5 }] }
        frost = { extends = 'bolt', shared_cooldowns = { fire = false, ice = 6 }, pick.by = 'random', costs = [] }",
    );
    let abilities = abilities.abilities.unwrap();
    let pick = Pick::new(PickFrom::Threat).with_skip_target(true).with_by(PickBy::Random);
    let frost = Ability::new()
        .with_shared_cooldown("global", secs(1.5))
        .with_shared_cooldown("ice", secs(6.0));
    assert_eq!(abilities.ability("frost"), Some(&frost.with_pick(pick)));
    assert_eq!(
        abilities.policy("melee"),
        Some(&abilities.policy("enemy").unwrap().clone().with_range(5.0))
    );
}

#[test]
fn a_loop_or_an_unknown_parent_is_named() {
    for (text, expected) in [
        (
            "targeting.weapons = { a.extends = 'b', b.extends = 'c', c.extends = 'b' }",
            "targeting.weapons.b.extends makes a loop: `b` extends `c` extends `b`",
        ),
        ("engagement.profiles.boss.extends = 'boss'", "`boss` extends `boss`"),
        (
            "engagement.profiles = { elite = {}, boss.extends = 'elit' }",
            "`elit`, which is not defined. Did you mean `elite`?",
        ),
        (
            "abilities.policies.enemy.extends = 'default'",
            "abilities.policies.enemy.extends names `default`",
        ),
        ("preset = 'moba'", "unknown variant `moba`, expected one of `mmo`, `rts`, `survivors`"),
        ("targeting.extends = 'default'", "unknown field `extends`"),
    ] {
        assert_names(toml::from_str::<HostConfig>(text), expected);
    }
}

#[test]
fn a_long_line_of_heirs_needs_no_deep_stack() {
    let heirs = (1..20_000).map(|rank| format!("w{} = {{ extends = 'w{rank}' }}\n", rank - 1));
    let config =
        load(&format!("[targeting.weapons]\n{}w19999.range = 7", String::from_iter(heirs)));
    assert_eq!(weapon(&config, "w0").range(), 7.0);
}

#[test]
fn a_layer_gives_what_editing_the_file_would() {
    for (layer, old, new) in [
        (
            "targeting.cooldown_seconds = 3",
            "range = 5\n    cooldown_seconds = 2",
            "range = 5\ncooldown_seconds = 3",
        ),
        ("targeting.weapons.bow.range = 30", "range = 25", "range = 30"),
        ("targeting.weapons.bow.acquire_range = false", ", acquire_range = 45", ""),
        ("targeting.weapons.club.extends = 'bow'", "club = {", "club = { extends = 'bow',"),
        ("targeting.weapons.pike.extends = 'sling'", "club =", "pike.extends = 'sling'\nclub ="),
        ("threat.melee_margin = 1.1", "[targeting]", "threat.melee_margin = 1.1\n[targeting]"),
    ] {
        assert!(ARMOURY.contains(old));
        assert_eq!(laid(load(ARMOURY), layer), load(&ARMOURY.replace(old, new)), "{layer}");
    }
}

#[test]
fn a_layer_takes_back_what_is_no_longer_inherited() {
    let boss = "preset = 'mmo'\nengagement.profiles.boss = {}";
    let alone = "engagement.profiles.boss.extends = false";
    assert_eq!(laid(load(boss), alone), load(&format!("preset = 'mmo'\n{alone}")));

    let file = |pick| {
        format!(
            "[abilities.definitions]\na.pick = {pick}\nb = {{ extends = 'a', pick.by = 'random' }}"
        )
    };
    assert_eq!(
        laid(load(&file("{ from = 'nearby' }")), "abilities.definitions.a.pick = false"),
        load(&file("false"))
    );
}

#[test]
fn an_inherited_mistake_is_reported_once_where_it_was_written() {
    let config = load("[targeting.weapons]\nsword.range = -1\nbow.extends = 'sword'");
    let error = Host::<u64>::builder().config(config.clone()).build().unwrap_err();
    assert_eq!(error.key(&config), "targeting.weapons.sword.range");

    let warnings = load(
        "preset = 'mmo'\ntarget_selection.enabled = false\ntargeting.weapons = { a = {}, b = {} }",
    )
    .warnings();
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| &warning.key)), ["targeting.sources"]);
}

#[test]
fn a_cost_needs_both_keys_and_suggests_them() {
    for (cost, expected) in [
        ("attribute = 'mana', amuont = 1", "Did you mean `amount`?"),
        ("amount = 1", "missing field `attribute`"),
    ] {
        let error = toml::from_str::<HostConfig>(&format!(
            "abilities.definitions.bolt.costs = [{{ {cost} }}]"
        ))
        .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_config_that_does_not_say_which_way_is_up_leaves_it() {
    let up = |config| {
        let builder = Host::<u64>::builder().world(WorldOptions::default().with_up_axis(Axis::Y));
        builder.config(config).build().unwrap().world().up_axis()
    };
    assert_eq!(
        [load("world.planar = true"), load("preset = 'rts'"), HostConfig::rts()].map(up),
        [Axis::Y; 3]
    );
    assert_eq!(up(load("world.up_axis = 'z'")), Axis::Z);
}

#[test]
fn a_layer_keeps_what_code_has_set() {
    let mut config = load(ARMOURY);
    let quick = weapon(&config, "bow").with_cooldown(secs(0.5));
    config.targeting = config
        .targeting
        .map(|it| it.with_weapon("bow", quick.clone()).with_weapon("axe", Weapon::new()));
    let config = laid(config, "targeting = { cooldown_seconds = 3, weapons.axe.range = 2 }");
    assert_eq!(
        (weapon(&config, "bow"), weapon(&config, "axe")),
        (quick, Weapon::new().with_range(2.0))
    );
}

#[test]
fn hotfixes_of_a_running_host_add_up_and_reach_heirs() {
    let mut host = populate(builder().config(load(ARMOURY)), [red(0.0)]);
    host.targeting_mut().equip_named(1, WeaponSlot::PRIMARY, "a_longbow").unwrap();
    // The second changes no value, but the bow no longer inherits that key.
    for layer in [
        "targeting.min_range = 1",
        "targeting.weapons.bow.min_range = 1",
        "targeting = { min_range = 2, sticky = true }",
    ] {
        host.reconfigure(laid(host.config().clone(), layer)).unwrap();
    }
    let held = host.targeting().weapon(1, WeaponSlot::PRIMARY).unwrap();
    assert_eq!((held.range(), held.min_range(), held.sticky()), (40.0, 1.0, true));
}

#[test]
fn a_layer_is_read_from_every_format() {
    let layers: [ConfigLayer; 3] = [
        serde_json::from_str(r#"{"engagement": {"leash_radius": null}, "threat": null}"#).unwrap(),
        serde_yaml_ng::from_str("engagement: { leash_radius: null }").unwrap(),
        ron::from_str("(engagement: Some((leash_radius: None)))").unwrap(),
    ];
    let expected = laid(HostConfig::mmo(), "engagement.leash_radius = false");
    assert_eq!(
        expected.engagement.as_ref().map(|it| (it.leash_radius(), it.evades())),
        Some((None, true))
    );
    for layer in layers {
        assert_eq!(HostConfig::mmo().with_layer(&layer).unwrap(), expected);
    }
}

#[test]
fn an_unknown_key_gets_the_nearest_and_each_key_once() {
    let message =
        toml::from_str::<HostConfig>("targeting.weapons.bow.cooldown = 1").unwrap_err().to_string();
    assert!(message.contains("Did you mean `cooldown_seconds`?"), "{message}");
    assert_eq!(
        (message.matches("`min_range`").count(), message.matches("MinRange").count()),
        (1, 0)
    );
    assert_names(
        toml::from_str::<ThreatOptions>("melee_margn = 1"),
        "Did you mean `melee_margin`?",
    );
    assert_names(
        toml::from_str::<HostConfig>("targeting = { range = 1, Range = 2 }"),
        "duplicate field `range`",
    );
}

#[test]
fn likely_mistakes_are_warned_of_and_still_build() {
    let config = load(
        "threat = { melee_margin = 110, ranged_margin = 1.3 }
        targeting.weapons = { bow.sources = ['selection', 'order'], club = {} }
        [abilities.definitions]
        bolt.shared_cooldowns = { global = 1.5, fire = 4 }
        heal.shared_cooldowns = { global = 1.5 }
        kick.shared_cooldowns = { golbal = 1.5 }",
    );
    let warnings = config.warnings();
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| &warning.key)),
        [
            "threat.melee_margin",
            "targeting.weapons.bow.sources",
            "abilities.definitions.kick.shared_cooldowns.golbal"
        ]
    );
    assert!(warnings[2].to_string().ends_with("Did you mean `global`?"));
    assert!(builder().config(config).build().is_ok());
}

#[test]
fn a_build_error_knows_its_key() {
    for (key, value) in [
        ("world.interest_radius", "-1"),
        ("threat.melee_margin", "0"),
        ("threat.drive_targeting", "true"),
        ("targeting.range", "-1"),
        ("targeting.selector", "'weakest'"),
        ("targeting.weapons.bow.selector", "'weakest'"),
        ("targeting.weapons.bow.expected_damage", "5"),
        ("targeting.weapons.bow.cone_degrees", "400"),
        ("engagement.profiles.boss.help_radius", "-1"),
        ("target_selection.cycle_range", "-1"),
        ("abilities.policies.enemy.range", "-1"),
        ("abilities.definitions.bolt.charges", "0"),
        ("abilities.definitions.bolt.costs", "[{ attribute = 'mana', amount = -1 }]"),
        ("abilities.definitions.bolt.policy", "'enemy'"),
        ("sides.allies", "[[0, 1]]"),
    ] {
        let config = load(&format!("{key} = {value}"));
        assert_eq!(builder().config(config.clone()).build().unwrap_err().key(&config), key);
    }
}
