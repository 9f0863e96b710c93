//! The index workloads: each peer is tried in every configuration, checked, and timed in its best.

mod answer;
mod flat;
pub mod grid;
pub mod kd;
mod ours;
pub mod peer;
mod rtree;

use anyhow::{Result, ensure};

use self::answer::Answer;
use crate::{
    crowd::{Crowd, Unit, Workload},
    report::Report,
    timing::Timings,
};

const TRIAL_TICKS: usize = 4;

trait Contender {
    /// Takes in the tick's changes.
    fn update(&mut self, crowd: &Crowd);

    fn answer(&mut self, crowd: &Crowd, asker: &Unit) -> Answer;

    fn tick(&mut self, crowd: &Crowd, answers: &mut Vec<Answer>) {
        self.update(crowd);
        answers.clear();
        answers.extend(crowd.askers.iter().map(|asker| self.answer(crowd, asker)));
    }
}

type Build = Box<dyn Fn(&Crowd) -> Box<dyn Contender>>;

/// One way to set a peer up.
struct Configuration {
    name: String,
    build: Build,
}

pub fn compare(workload: &Workload, alone: bool, report: &mut Report) -> Result<()> {
    let peers: [(_, fn(&Workload) -> _); 4] = [
        ("rstar", rtree::configurations),
        ("kiddo", kd::configurations),
        ("flat_spatial", flat::configurations),
        ("grid", grid::configurations),
    ];
    let mut expected = Vec::new();
    trial(workload, &ours::build, |_, _, answers| {
        expected.push(answers.to_vec());
        Ok(())
    })?;
    let mut best = Vec::new();
    for (peer, configurations) in peers.into_iter().filter(|_| !alone) {
        let mut tried = Vec::new();
        for configuration in configurations(workload) {
            let time = trial(workload, &configuration.build, |tick, crowd, answers| {
                for ((asker, ours), theirs) in crowd.askers.iter().zip(&expected[tick]).zip(answers)
                {
                    ensure!(
                        ours == theirs || answer::is_borderline(crowd, asker),
                        "{}: {peer} ({}) answers {} with {theirs:?}, and ours with {ours:?}",
                        workload.name,
                        configuration.name,
                        asker.id,
                    );
                }
                Ok(())
            })?;
            tried.push((time, configuration));
        }
        best.extend(tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| (peer, it.1)));
    }
    report.ours(workload.name, workload.units.len(), &time_ours(workload));
    for (peer, Configuration { name, build }) in best {
        report.peer(peer, &name, &time(workload, &build));
    }
    Ok(())
}

pub fn time_ours(workload: &Workload) -> Timings {
    time(workload, &ours::build)
}

/// Runs a few ticks, passing each one's answers to `check`, and returns the fastest tick's time.
fn trial(
    workload: &Workload,
    build: &dyn Fn(&Crowd) -> Box<dyn Contender>,
    mut check: impl FnMut(usize, &Crowd, &[Answer]) -> Result<()>,
) -> Result<f64> {
    let (mut crowd, mut answers, mut timings) =
        (Crowd::new(workload), Vec::new(), Timings::default());
    let mut contender = build(&crowd);
    for tick in 0..TRIAL_TICKS {
        crowd.step();
        timings.tick(|| contender.tick(&crowd, &mut answers));
        check(tick, &crowd, &answers)?;
    }
    Ok(timings.percentile_ms(0))
}

fn time(workload: &Workload, build: &dyn Fn(&Crowd) -> Box<dyn Contender>) -> Timings {
    Timings::of(|timings| {
        let (mut crowd, mut answers) = (Crowd::new(workload), Vec::new());
        let mut contender = build(&crowd);
        // The first tick grows buffers, and is not timed.
        crowd.step();
        contender.tick(&crowd, &mut answers);
        while !timings.is_complete() {
            crowd.step();
            timings.tick(|| contender.tick(&crowd, &mut answers));
        }
    })
}
