//! Prints the JSON Schema of a config file, of which `config.schema.json` is a copy.

use std::io::{self, Write};

use schemars::generate::SchemaSettings;
use targeting_hosting::HostConfig;

fn main() -> io::Result<()> {
    // Editors of TOML and YAML understand this draft best.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<HostConfig>();
    writeln!(io::stdout(), "{:#}", schema.as_value())
}
