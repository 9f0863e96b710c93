//! A battle of many moving entities, or the first volley on a layout from a file.

mod battle;
mod layout;
mod text;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use targeting_hosting::prelude::*;

/// Runs a seeded battle at 30 Hz, in which damage feeds threat, and prints what happened.
#[derive(Parser)]
#[command(name = "arena", allow_negative_numbers = true)]
struct Args {
    /// How many entities to generate.
    #[arg(long, value_name = "N", default_value_t = 10_000, conflicts_with = "world", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    entities: u32,
    /// How much game time to run.
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The seed of the layout and the movement.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Options for the host. Without a `threat` section, threat drives targeting.
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// A layout with the columns id, team, x, y, z and heading (degrees counter-clockwise from +x).
    /// Teams are hostile to each other, and the team `neutral` stays out of it.
    #[arg(long, value_name = "FILE.csv")]
    world: Option<PathBuf>,
    /// Overrides the weapons' range.
    #[arg(long, value_name = "R")]
    range: Option<f32>,
    /// Overrides the full angle of the weapons' firing arc.
    #[arg(long, value_name = "DEGREES")]
    cone: Option<f32>,
    /// Ignores height.
    #[arg(long)]
    planar: bool,
    /// Runs one tick in which nothing moves or is hurt, and prints only `attacker,target` lines.
    #[arg(long)]
    first_volley: bool,
}

fn main() -> ExitCode {
    match run(&Args::parse(), &mut BufWriter::new(io::stdout().lock())) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let config = configure(args)?;
    let units = match &args.world {
        Some(path) => load(path, layout::parse)?,
        None => layout::generate(args.entities, args.seed),
    };
    if args.first_volley {
        for (attacker, target) in battle::first_volley(config, &units)? {
            writeln!(out, "{attacker},{target}")?;
        }
    } else {
        write!(out, "{}", battle::fight(config, &units, args.seconds, args.seed)?)?;
    }
    Ok(out.flush()?)
}

fn configure(args: &Args) -> Result<HostConfig> {
    let mut config = match &args.config {
        Some(path) => load(path, |text| Ok(toml::from_str::<HostConfig>(text)?))?,
        None => HostConfig::default(),
    };
    let (mut targeting, world) =
        (config.targeting.unwrap_or_default(), config.world.unwrap_or_default());
    if let Some(range) = args.range {
        targeting = targeting.with_range(range);
    }
    if let Some(degrees) = args.cone {
        targeting = targeting.with_cone_degrees(degrees);
    }
    ensure!(
        world.up_axis() == targeting_hosting::Axis::Z,
        "`up_axis` must be z, as it is in the arena's layouts"
    );
    config.targeting = Some(targeting);
    config.world = Some(if args.planar { world.with_planar(true) } else { world });
    config.threat.get_or_insert_with(|| ThreatOptions::default().with_drive_targeting(true));
    Ok(config)
}

fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let loaded =
        std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&text::decode(&bytes)));
    loaded.with_context(|| path.display().to_string())
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(text.parse()?).ok().context("it must be from 0 to 1e19")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(args: &str) -> Result<String> {
        let mut out = Vec::new();
        run(&Args::try_parse_from(args.split(' '))?, &mut out)?;
        Ok(String::from_utf8(out)?)
    }

    #[test]
    fn a_seed_gives_the_same_battle_each_time() {
        let outcome = |seed| {
            let report = output(&format!("arena --entities 300 --seed {seed}")).unwrap();
            report.lines().filter(|line| !line.contains("tick")).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(outcome(1), outcome(1));
        assert_ne!(outcome(1), outcome(2));
    }

    #[test]
    fn a_first_volley_is_not_cut_short_by_the_budget() {
        assert_eq!(
            output("arena --entities 5000 --range 40 --first-volley").unwrap().lines().count(),
            5000
        );
    }

    #[test]
    fn a_bad_option_is_named() {
        for (flag, named) in [
            ("--range NaN", "`range`"),
            ("--cone 400", "`cone_degrees`"),
            ("--seconds -1", "--seconds"),
        ] {
            let error = output(&format!("arena --entities 2 {flag}")).unwrap_err();
            assert!(format!("{error:#}").contains(named), "{error:#}");
        }
    }
}
