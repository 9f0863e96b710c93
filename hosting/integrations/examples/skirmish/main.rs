//! An RTS under rollback: two allies attack a third team through fog, until one turns on the other.
//!
//! The game moves units, flies shells, applies damage and says what each team sees. The host decides
//! who tracks, approaches and fires at whom, by the weapons in skirmish.toml.

mod army;
mod commands;
#[path = "../../../examples/zone/config_file.rs"]
mod config_file;
mod field;
mod fog;
mod game;
#[allow(dead_code, reason = "the arena example uses the rest")]
#[path = "../../../examples/arena/layout.rs"]
mod layout;
mod movement;
mod replay;
mod rollback;
mod shells;
mod tally;
#[cfg(test)]
mod tests;
#[path = "../../../examples/arena/text.rs"]
mod text;
#[cfg(test)]
mod two_peers;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::Parser;

use crate::{config_file::ConfigFile, game::Skirmish, replay::Replay};

/// Plays a scripted battle at 30 Hz, rolling back on every frame, and prints what happened.
#[derive(Parser)]
#[command(name = "skirmish")]
struct Args {
    /// A config to use in place of skirmish.toml, such as an edited copy of it.
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// How many frames to play.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=1_000_000_000))]
    frames: u32,
    /// A layout with the columns id, team, x, y, z and heading. The other teams are allied against the
    /// largest, and the team `neutral` stays out of it.
    #[arg(long, value_name = "FILE.csv")]
    world: Option<PathBuf>,
    /// Also write the last minute as a web page, which works offline.
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Args { config, frames, world, replay }: &Args) -> Result<()> {
    let config = config.as_deref().map_or(Ok(game::built_in_config()), ConfigFile::open)?;
    let layout = match world {
        Some(path) => load(path).with_context(|| path.display().to_string())?,
        None => army::generate(),
    };
    let mut game = Skirmish::new(&config, &layout)?;
    game.replay = replay.is_some().then(|| Replay::new(&game.host, &game.field));
    println!("{} units, {frames} frames", game.field.units.len());
    rollback::play(&mut game, *frames)?;
    tally::print(&game.field);
    println!("no mismatch at a check distance of {}", rollback::CHECK_DISTANCE);
    if let Some((path, replay)) = replay.as_ref().zip(game.replay) {
        replay.write(path)?;
    }
    Ok(())
}

fn load(path: &Path) -> Result<Vec<layout::Unit>> {
    layout::parse(&text::decode(&std::fs::read(path)?)).map(army::take_sides)
}
