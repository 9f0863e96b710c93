//! Mobs that notice, call for help, leash and go home, with no such code in the game.

mod config_file;
mod continent;
#[allow(dead_code, reason = "the arena example uses the rest")]
#[path = "../arena/layout.rs"]
mod layout;
mod realm;
mod story;
#[path = "../arena/text.rs"]
mod text;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use clap::Parser;
use targeting_hosting::Recorder;

use crate::config_file::ConfigFile;

/// Prints the timeline of an evening in one zone, or sends many players through a layout.
#[derive(Parser)]
#[command(name = "zone")]
struct Args {
    /// A config to use in place of zone.toml, such as an edited copy of it.
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// A layout with the columns id, team, x, y, z and heading. Every row is a mob, and those of the
    /// team `neutral` only fight back.
    #[arg(long, value_name = "FILE.csv")]
    world: Option<PathBuf>,
    /// How many players roam the layout.
    #[arg(long, value_name = "N", default_value_t = 300, requires = "world", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    players: u32,
    /// For how many seconds of game time they do.
    #[arg(long, value_name = "S", default_value_t = 120, requires = "world", value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Also write the last minute as a web page, which works offline.
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let config = args.config.as_deref().map_or(Ok(realm::built_in_config()), ConfigFile::open)?;
    let mut recorder = args.replay.is_some().then(|| {
        Recorder::new(Duration::from_secs(60), 256 << 20).with_interval(Duration::from_millis(100))
    });
    let report = match &args.world {
        Some(path) => continent::roam(
            &config,
            &load(path).with_context(|| path.display().to_string())?,
            args.players,
            args.seconds,
            recorder.as_mut(),
        )?,
        None => story::tell(&config, recorder.as_mut())?,
    };
    if let Some((path, recorder)) = args.replay.as_ref().zip(recorder) {
        let page = recorder.page("Zone replay", |id| match args.world {
            Some(_) => continent::name(id, args.players),
            None => story::name(id).into(),
        });
        std::fs::write(path, page)
            .with_context(|| format!("cannot write the replay to {}", path.display()))?;
    }
    match io::stdout().write_all(report.as_bytes()) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

fn load(path: &Path) -> Result<Vec<layout::Unit>> {
    layout::parse(&text::decode(&std::fs::read(path)?))
}
