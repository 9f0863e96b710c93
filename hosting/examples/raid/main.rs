//! A raid on a dragon: a pull, a tank swap, adds, and a mage who does not watch the meter.
//!
//! Start with `raid.toml` for the options, `combat.rs` for the seams and `fight.rs` for the loop.

mod combat;
mod fight;
mod movement;
mod recording;
mod report;
mod script;
mod story;
#[cfg(test)]
mod tests;
mod units;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::Parser;

use crate::{recording::Recording, report::Report};

/// Plays a raid on a dragon, and prints whom the monsters attack and why.
#[derive(Parser)]
#[command(name = "raid")]
struct Arguments {
    /// Also write the fight as a web page, which works offline
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let recording = fight::run()?;
    let ending = match &arguments.replay {
        Some(path) => {
            write_replay(&recording, path)?;
            format!("Open {} in a browser to watch the fight.", path.display())
        }
        None => "To watch the fight in a browser, run it with `-- --replay raid.html`.".into(),
    };
    println!("{}\n{ending}", Report(&recording));
    Ok(())
}

fn write_replay(recording: &Recording, path: &Path) -> Result<()> {
    fs::write(path, recording.replay.page("Raid replay", |unit| unit))
        .with_context(|| format!("cannot write the replay to {}", path.display()))
}
