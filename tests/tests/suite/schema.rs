//! The JSON Schema, the manual's list of keys and the code, held equal.

use std::collections::BTreeSet;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use targeting_hosting::Pick;
use targeting_tests::fight;

use crate::{config::respell, presets::presets, support::*};

fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<HostConfig>().to_value()
}

fn checker() -> impl Fn(&Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:config", schema()).unwrap();
    let index = compiler.compile("urn:config", &mut schemas).unwrap();
    move |file| schemas.validate(file, index).map_err(|error| format!("{error:#}"))
}

fn keys_of(table: &Value) -> BTreeSet<&str> {
    table.as_object().unwrap().keys().map(String::as_str).collect()
}

/// Each kind of table, by its name in the schema and its path in a file.
const TABLES: [(&str, &str); 13] = [
    ("WorldOptions", "world"),
    ("SidesOptions", "sides"),
    ("ThreatOptions", "threat"),
    ("TargetingOptions", "targeting"),
    ("Weapon", "targeting.weapons.NAME"),
    ("EngagementOptions", "engagement"),
    ("WatcherProfile", "engagement.profiles.NAME"),
    ("TargetSelectionOptions", "target_selection"),
    ("AbilityOptions", "abilities"),
    ("AbilityPolicy", "abilities.policies.NAME"),
    ("Ability", "abilities.definitions.NAME"),
    ("Requirement", "abilities.definitions.NAME.source"),
    ("Pick", "abilities.definitions.NAME.pick"),
];

fn properties<'a>(schema: &'a Value, table: &str) -> &'a Value {
    &schema["definitions"][format!("targeting.{table}")]["properties"]
}

#[test]
fn the_schema_in_the_repository_is_up_to_date() {
    let stored: Value =
        serde_json::from_str(include_str!("../../../hosting/config.schema.json")).unwrap();
    assert!(
        stored == schema(),
        "run `cargo run --example schema --features schemars >hosting/config.schema.json`"
    );
}

#[test]
fn the_schema_has_the_keys_that_the_code_writes_with_their_meanings_and_defaults() {
    let schema = schema();
    let bare = String::from_iter(TABLES.map(|(_, path)| format!("[{path}]\n")));
    let written = json!(toml::from_str::<HostConfig>(&bare).unwrap());
    for (table, path) in TABLES {
        let (described, defaults) =
            (properties(&schema, table), path.split('.').fold(&written, |it, key| &it[key]));
        let mut keys = keys_of(described);
        assert_eq!(keys.remove("extends"), path.ends_with("NAME"), "{table}");
        assert_eq!(keys, keys_of(defaults), "{table}");
        for key in keys {
            let meaning = described[key]["description"].as_str().unwrap();
            assert!(
                meaning.ends_with('.') && !meaning.contains("]("),
                "{table}.{key}: {meaning:?}"
            );
            assert!(
                defaults[key].is_object() || described[key]["default"] == defaults[key],
                "{table}.{key}"
            );
        }
    }
    assert_eq!(schema["definitions"].as_object().unwrap().len(), TABLES.len() + ["Cost"].len());
}

#[test]
fn the_manual_lists_the_schemas_keys_with_the_codes_defaults() {
    let page = include_str!("../../../docs/options.md");
    let listed = page.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let bare = "[world]\n[sides]\n[threat]\n[targeting]\n[engagement]\n[target_selection]
        [abilities.policies.NAME]\n[abilities.definitions.NAME]";
    let mut defaults: HostConfig = toml::from_str(bare).unwrap();
    defaults.max_unread_events = Some(TargetingOptions::default().max_unread_events());
    assert_eq!(toml::from_str::<HostConfig>(listed).unwrap(), defaults);

    // A key that is unset by default is listed as a comment.
    let lines = listed
        .lines()
        .map(|line| line.strip_prefix("# ").filter(|rest| rest.contains(" = ")).unwrap_or(line));
    let listed: Value = toml::from_str(&Vec::from_iter(lines).join("\n")).unwrap();
    let schema = schema();
    assert_eq!(keys_of(&listed), keys_of(&schema["properties"]));
    // Named weapons and profiles have the keys of their sections.
    for (table, path) in
        TABLES.into_iter().filter(|(table, _)| !["Weapon", "WatcherProfile"].contains(table))
    {
        let keys = &keys_of(properties(&schema, table)) - &BTreeSet::from(["weapons", "profiles"]);
        assert_eq!(keys_of(path.split('.').fold(&listed, |it, key| &it[key])), keys, "{table}");
    }
    assert_eq!(listed["abilities"]["definitions"]["NAME"]["pick"], json!(Pick::default()));
}

#[test]
fn the_presets_the_examples_and_released_files_fit_the_schema() {
    let check = checker();
    let files = [
        include_str!("../../../hosting/examples/abilities/abilities.toml"),
        include_str!("../../../hosting/examples/raid/raid.toml"),
        include_str!("../../../hosting/examples/zone/zone.toml"),
        include_str!("../../../hosting/integrations/examples/skirmish/skirmish.toml"),
        include_str!("../../fixtures/config-v1.toml"),
        include_str!("../../fixtures/config-v2.toml"),
        include_str!("../../fixtures/config-v3.toml"),
    ];
    for text in files.into_iter().chain(presets().map(|(.., printed)| printed)) {
        let config: HostConfig = toml::from_str(text).unwrap();
        check(&toml::from_str(text).unwrap()).unwrap();
        check(&json!(config)).unwrap();
    }
    check(&respell(toml::from_str(fight::CONFIG).unwrap(), false)).unwrap();
}

#[test]
fn the_schema_and_the_code_agree_on_each_value_of_each_key() {
    let (schema, check) = (schema(), checker());
    let text = schema.to_string();
    let lists = text
        .split(r#""enum":["#)
        .skip(1)
        .map(|rest| format!("[{}]", rest.split(']').next().unwrap()));
    let words = lists.flat_map(|list| serde_json::from_str::<Vec<Value>>(&list).unwrap());
    let words = BTreeSet::from_iter(words.filter_map(|word| word.as_str().map(String::from)));
    let mut values = vec![
        json!(true),
        json!(false),
        json!(2),
        json!(2.5),
        json!(70_000),
        json!([1, 2, 3]),
        json!("nonsense"),
    ];
    values.extend([
        json!({ "nonsense": 1 }),
        json!({ "lowest": "health" }),
        json!([{ "custom": 3 }]),
        json!([[0, 1]]),
    ]);
    values.extend(words.iter().flat_map(|word| [json!(word), json!([word])]));
    for (table, path) in TABLES {
        let properties = properties(&schema, table);
        for key in keys_of(properties).into_iter().filter(|&key| key != "extends") {
            for value in &values {
                let file = path
                    .rsplit('.')
                    .fold(json!({ key: value }), |inner, key| json!({ key: inner }));
                let is_read = serde_json::from_value::<HostConfig>(file.clone()).is_ok();
                // serde also reads a table from a list, which nobody should write.
                let is_table_as_list = value.is_array() && properties[key].get("$ref").is_some();
                assert!(
                    is_table_as_list || is_read == check(&file).is_ok(),
                    "{file} is read: {is_read}"
                );
            }
        }
    }
}
