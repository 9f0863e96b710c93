//! A designer's TOML file, whose mistakes are reported by their lines.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use targeting_hosting::{ConfigLayer, EntityId, Game, HostBuilder, prelude::*};
use toml::de::{DeTable, DeValue};

pub struct ConfigFile {
    name: String,
    text: String,
}

impl ConfigFile {
    pub fn new(name: impl ToString, text: impl ToString) -> Self {
        Self { name: name.to_string(), text: text.to_string() }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(path.display(), text))
    }

    /// Builds a host with this config, and prints any warnings.
    pub fn build<Id: EntityId, G: Game>(&self, builder: HostBuilder<Id, G>) -> Result<Host<Id, G>> {
        // Read as a layer, a bad `extends` is an error of its own, which has its key.
        let layer: ConfigLayer = toml::from_str(&self.text).context(self.name.clone())?;
        let config = HostConfig::default()
            .with_layer(&layer)
            .map_err(|error| anyhow!("{}: {error}", self.place_of(&error.key)))?;
        for warning in config.warnings() {
            eprintln!("warning: {}: {warning}", self.place_of(&warning.key));
        }
        let host = builder.config(config.clone()).build();
        host.map_err(|error| anyhow!("{}: {error}", self.place_of(&error.key(&config))))
    }

    /// The file and line of a key. One that is inherited has the line of its table.
    fn place_of(&self, key: &str) -> String {
        let offset =
            DeTable::parse(&self.text).ok().and_then(|table| offset_of(table.get_ref(), key));
        match offset {
            Some(offset) => {
                format!("{}, line {}", self.name, self.text[..offset].matches('\n').count() + 1)
            }
            None => self.name.clone(),
        }
    }
}

/// Follows a dotted path for as long as the file has it.
fn offset_of(table: &DeTable<'_>, path: &str) -> Option<usize> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let in_pascal_case = || {
        table.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case(&first.replace('_', "")))
    };
    let (key, value) = table.get_key_value(first).or_else(in_pascal_case)?;
    match value.get_ref() {
        DeValue::Table(inner) => offset_of(inner, rest).or(Some(key.span().start)),
        _ => Some(key.span().start),
    }
}

#[test]
fn every_kind_of_mistake_is_given_its_key_line_and_cause() {
    for (third_line, expected) in [
        ("rnage = 5", ["line 3", "rnage", "Did you mean `range`?"]),
        ("range = \"far\"", ["line 3", "range", "expected a number"]),
        ("Range = -5", ["line 3", "`range`", "0 or more"]),
        ("extends = \"defualt\"", ["line 3", "bow.extends", "Did you mean `default`?"]),
        ("selector = \"weakest\"", ["line 3", "weakest", "no selector named"]),
        ("range = ", ["line 3", "range", "string values must be quoted"]),
    ] {
        let file = ConfigFile::new(
            "game.toml",
            format!("preset = \"mmo\"\n[targeting.weapons.bow]\n{third_line}"),
        );
        let message = format!("{:#}", file.build(Host::<u64>::builder()).unwrap_err());
        assert!(
            message.starts_with("game.toml") && expected.iter().all(|part| message.contains(part)),
            "{message}"
        );
    }
}
