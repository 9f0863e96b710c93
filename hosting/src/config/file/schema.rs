//! The JSON Schema of a config file, made from the declarations of its keys.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use targeting_support::options::spelling::{EXTENDS, Key, Shape, Table};

use super::{ConfigLayer, keys::PRESET};
use crate::{
    Ability, AbilityOptions, AbilityPolicy, EngagementOptions, HostConfig, Pick, TargetingOptions,
    WatcherProfile, Weapon,
};

impl JsonSchema for HostConfig {
    fn schema_name() -> Cow<'static, str> {
        Self::NAME.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = table(generator, [&PRESET].into_iter().chain(Self::KEYS), &example());
        schema.insert("description".into(), "The options of a combat targeting host.".into());
        schema
    }
}

impl JsonSchema for ConfigLayer {
    fn schema_name() -> Cow<'static, str> {
        HostConfig::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        HostConfig::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        HostConfig::json_schema(generator)
    }
}

/// A config that has a table of every kind, each with its defaults.
fn example() -> Value {
    let ability = Ability::new().with_pick(Pick::default());
    json!(HostConfig {
        world: Some(Default::default()),
        sides: Some(Default::default()),
        threat: Some(Default::default()),
        targeting: Some(TargetingOptions::default().with_weapon("", Weapon::new())),
        engagement: Some(EngagementOptions::default().with_profile("", WatcherProfile::default())),
        target_selection: Some(Default::default()),
        abilities: Some(
            AbilityOptions::default()
                .with_policy("", AbilityPolicy::new())
                .with_ability("", ability)
        ),
        ..HostConfig::default()
    })
}

/// A table with these keys, and no others.
fn table<'a>(
    generator: &mut SchemaGenerator,
    keys: impl Iterator<Item = &'a Key>,
    defaults: &Value,
) -> Schema {
    let (mut names, mut aliases) = (Map::new(), Map::new());
    for key in keys {
        let default = &defaults[key.name];
        let mut schema = value(generator, key.shape, default);
        // As a pattern, an alias is accepted but is not offered by an editor.
        aliases.insert(format!("^{}$", key.alias), schema.clone().into());
        schema.insert("description".into(), key.doc.trim().into());
        // A table's defaults are those of its keys.
        if !default.is_null() && !default.is_object() {
            schema.insert("default".into(), default.clone());
        }
        names.insert(key.name.into(), schema.into());
    }
    json_schema!({ "type": "object", "properties": names, "patternProperties": aliases, "additionalProperties": false })
}

fn value(generator: &mut SchemaGenerator, shape: Shape, example: &Value) -> Schema {
    match shape {
        Shape::Switch => json_schema!({ "type": "boolean" }),
        Shape::Number => json_schema!({ "type": "number" }),
        Shape::Seconds => json_schema!({ "type": "number", "minimum": 0 }),
        Shape::Count(most) => json_schema!({ "type": "integer", "minimum": 0, "maximum": most }),
        Shape::Text => json_schema!({ "type": "string" }),
        Shape::Point => {
            json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 })
        }
        Shape::Words(words) => {
            let capitalised = words.iter().map(|word| word[..1].to_uppercase() + &word[1..]);
            let pattern = format!("^({})$", Vec::from_iter(capitalised).join("|"));
            json_schema!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] })
        }
        Shape::WordsOrKey(words, keys) => {
            let keys = keys
                .iter()
                .map(|&(key, held)| (key.into(), value(generator, held, &Value::Null).into()));
            let one_key = json!({
                "type": "object",
                "properties": Map::from_iter(keys),
                "additionalProperties": false,
                "minProperties": 1,
                "maxProperties": 1,
            });
            json_schema!({ "anyOf": [value(generator, Shape::Words(words), example), one_key] })
        }
        Shape::List(&item) => {
            json_schema!({ "type": "array", "items": value(generator, item, &example[0]) })
        }
        Shape::Optional(&inner) => {
            json_schema!({ "anyOf": [value(generator, inner, example), { "enum": [false, null] }] })
        }
        Shape::Named(&Shape::Table { name, keys, .. }) => {
            let entry = table(generator, [&EXTENDS].into_iter().chain(keys), &example[""]);
            json_schema!({ "type": "object", "additionalProperties": define(generator, name, entry) })
        }
        Shape::Named(entry) => {
            json_schema!({ "type": "object", "additionalProperties": value(generator, Shape::Optional(entry), &Value::Null) })
        }
        Shape::Table { name, keys, needs_all } => {
            let mut schema = table(generator, keys.iter(), example);
            if needs_all {
                // `required` could not allow for aliases.
                schema.insert("minProperties".into(), keys.len().into());
            }
            define(generator, name, schema)
        }
    }
}

/// Adds a table to the definitions, so that a key and its alias can both refer to it.
fn define(generator: &mut SchemaGenerator, name: &str, table: Schema) -> Schema {
    // The prefix keeps it apart from the game's own types, if this schema is part of the game's.
    let name = format!("targeting.{name}");
    let reference = format!(
        "#{}/{name}",
        generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/')
    );
    generator.definitions_mut().insert(name, table.into());
    Schema::new_ref(reference)
}
