//! Options from config files.

use serde_json::Value;
use targeting_tests::{fight, hostile_input};

use crate::support::*;

fn load(text: &str) -> Result<HostConfig, toml::de::Error> {
    toml::from_str(text)
}

/// The same config with every option's key in PascalCase and every number a float.
pub fn respell(value: Value, keys_are_names: bool) -> Value {
    let pascal = |key: &str| key.split('_').map(|it| it[..1].to_uppercase() + &it[1..]).collect();
    match value {
        Value::Object(map) => Value::from_iter(map.into_iter().map(|(key, value)| {
            let holds_names =
                ["weapons", "policies", "definitions", "at_least", "at_most"].contains(&&*key);
            (if keys_are_names { key } else { pascal(&key) }, respell(value, holds_names))
        })),
        Value::Array(items) => items.into_iter().map(|it| respell(it, false)).collect(),
        Value::Number(number) => number.as_f64().into(),
        other => other,
    }
}

#[test]
fn every_key_loads_in_pascal_case_and_with_floats() {
    let respelt = respell(toml::from_str(fight::CONFIG).unwrap(), false);
    assert_eq!(respelt["TargetSelection"]["RevealTargets"], true);
    assert_eq!(
        serde_json::from_value::<HostConfig>(respelt).unwrap(),
        load(fight::CONFIG).unwrap()
    );
}

#[test]
fn a_config_survives_being_written_and_read() {
    let defaults = load("[world]\n[threat]\n[targeting]\n[target_selection]\n[abilities]").unwrap();
    for config in [load(fight::CONFIG).unwrap(), defaults] {
        assert_eq!(load(&toml::to_string(&config).unwrap()).unwrap(), config);
        assert_eq!(
            serde_json::from_str::<HostConfig>(&serde_json::to_string(&config).unwrap()).unwrap(),
            config
        );
        assert_eq!(
            postcard::from_bytes::<HostConfig>(&postcard::to_allocvec(&config).unwrap()).unwrap(),
            config
        );
    }
}

#[test]
fn a_missing_key_takes_its_default_and_zero_means_none() {
    let config = load("targeting = { cooldown_seconds = 2, cooldown_stat_id = 0 }\ntarget_selection.max_range = 0").unwrap();
    assert_eq!(config.targeting, Some(TargetingOptions::default().with_cooldown(secs(2.0))));
    assert_eq!(config.target_selection, Some(TargetSelectionOptions::default()));
    assert_eq!(config.threat, None);
}

#[test]
fn an_unknown_key_or_a_bad_number_is_named() {
    let sections = [
        "",
        "world.",
        "threat.",
        "targeting.",
        "targeting.weapons.gun.",
        "target_selection.",
        "abilities.",
        "abilities.policies.a.",
        "abilities.definitions.a.",
        "abilities.definitions.a.source.",
    ];
    for section in sections {
        assert_names(load(&format!("{section}rnage = 1")), "unknown field `rnage`");
    }
    assert_names(load("targeting.cooldown_seconds = -1"), "-1 is not a time");
    assert_names(load("threat.decay_interval_seconds = nan"), "NaN is not a time");
    assert_names(load("threat.max_entries_per_holder = 1.5"), "1.5 is not a count");
    assert_names(load("targeting.max_updates_per_tick = 1.5"), "1.5 is not a whole number");
    assert_names(load("targeting.cooldown_stat_id = 70000"), "70000 is too large");
}

#[test]
fn a_config_replaces_only_the_sections_that_it_has() {
    let config = load("target_selection.reveal_targets = true").unwrap();
    let threat = ThreatOptions::default().with_classic_margins();
    let added = builder().threat(threat.clone()).target_selection(Default::default());
    let host = added.config(config.clone()).build().unwrap();
    assert!(host.selection().options().enabled() && host.selection().options().reveal_targets());
    assert_eq!(host.threat().options(), &threat);
    assert!(!builder().config(config).build().unwrap().selection().options().enabled());
}

#[test]
fn any_extreme_number_is_refused_or_gives_a_working_host() {
    let lines: Vec<_> = fight::CONFIG.lines().collect();
    let mut built = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Some((key, _)) = line.split_once(" = ").filter(|it| it.1.parse::<f64>().is_ok()) else {
            continue;
        };
        for number in ["0", "-1", "nan", "inf", "1e-300", "4294967295", "1e19", "3e38", "1e308"] {
            let text = [
                &lines[..at].join("\n"),
                &format!("{key} = {number}"),
                &lines[at + 1..].join("\n"),
            ];
            built.push(hostile_input::config(text.map(String::as_str).join("\n").as_bytes()));
        }
    }
    assert!(built.contains(&true) && built.contains(&false));
}

#[test]
fn definitions_can_be_read_back_for_a_tooltip() {
    let HostConfig { abilities: Some(abilities), targeting: Some(targeting), .. } =
        load(fight::CONFIG).unwrap()
    else {
        panic!("the fixture has both sections");
    };
    let blast = abilities.ability("blast").unwrap();
    assert_eq!((blast.cooldown(), blast.costs().collect()), (secs(2.5), vec![("mana", 7.3)]));
    assert_eq!(abilities.policy(blast.policy().unwrap()).unwrap().range(), Some(35.0));
    assert_eq!(targeting.weapon("flak").map(Weapon::range), Some(22.0));
}
