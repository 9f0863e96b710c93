//! These crates beside their peers. docs/performance.md gives the method.

mod crowd;
mod host;
mod index;
#[allow(dead_code, unused_imports, reason = "the arena example uses the rest")]
#[path = "../../../hosting/examples/arena/layout.rs"]
mod layout;
mod loads;
mod report;
mod rollback;
mod scaling;
#[allow(dead_code, unused_imports, reason = "the arena example uses the rest")]
#[path = "../../../hosting/examples/arena/text.rs"]
mod text;
mod threat;
mod timing;
mod watchers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::{crowd::Workload, report::Report};

const SIZES: [usize; 2] = [10_000, 100_000];

/// Prints `workload,entities,contender,mean_ms,p99_ms` for each result, and then a table of ratios.
#[derive(Parser)]
#[command(name = "peers")]
struct Args {
    /// Runs only the battle workload, on a layout as the arena example reads them.
    #[arg(long, value_name = "FILE.csv")]
    world: Option<PathBuf>,
    /// Runs only these workloads: an index workload's name, `threat`, `host`, `host_threads`, `rollback`,
    /// `watchers`, `scaling`, `loads` or a load's name.
    #[arg(conflicts_with = "world")]
    only: Vec<String>,
    /// Leaves out the peers, for profiling.
    #[arg(long)]
    alone: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let loads = targeting_tests::loads::all::<u64>();
    let mut names: Vec<_> =
        Workload::NAMES.into_iter().chain(["threat", "host", "scaling"]).collect();
    names.extend(["host_threads", "rollback", "watchers", "loads"]);
    names.extend(loads.iter().map(|load| load.name));
    for name in &args.only {
        ensure!(names.contains(&&**name), "there is no workload `{name}`, only {names:?}");
    }
    let wanted = |name: &str| {
        args.world.is_none() && (args.only.is_empty() || args.only.iter().any(|it| it == name))
    };
    let world = args
        .world
        .as_deref()
        .map(|path| load(path).with_context(|| path.display().to_string()))
        .transpose()?;

    let mut report = Report::start();
    let generated = Workload::NAMES.into_iter().filter(|name| wanted(name));
    for workload in
        generated.flat_map(|name| SIZES.map(|size| Workload::new(name, size))).chain(world)
    {
        index::compare(&workload, args.alone, &mut report)?;
    }
    if wanted("threat") {
        threat::compare(args.alone, &mut report)?;
    }
    if wanted("host") {
        SIZES.into_iter().try_for_each(|size| host::compare(size, args.alone, &mut report))?;
    }
    if wanted("host_threads") {
        host::compare_threads(SIZES[1], &mut report)?;
    }
    if wanted("rollback") {
        rollback::compare(args.alone, &mut report)?;
    }
    if wanted("watchers") {
        watchers::measure(&mut report)?;
    }
    if wanted("scaling") {
        scaling::measure(&mut report)?;
    }
    for load in loads.iter().filter(|load| wanted("loads") || wanted(load.name)) {
        loads::measure(load, &mut report);
    }
    report.print_ratios();
    Ok(())
}

fn load(path: &Path) -> Result<Workload> {
    // Cargo runs a benchmark in its package's folder, not in the one that the path was typed in.
    let typed_in = std::env::var_os("PWD").map(PathBuf::from).unwrap_or_default();
    let units = layout::parse(&text::decode(&std::fs::read(typed_in.join(path))?))?;
    let fighters: Vec<_> =
        units.iter().filter_map(|(_, it)| Some((it.position, it.team?.0 as usize))).collect();
    ensure!(!fighters.is_empty(), "everyone in it is neutral");
    Ok(Workload::battle_on(&fighters))
}
