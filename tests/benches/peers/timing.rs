//! Timing ticks.

use std::time::{Duration, Instant};

/// How many ticks a run has, unless the contender is very slow.
pub const TICKS: usize = 120;

const SLOW_RUN: Duration = Duration::from_secs(3);
const ENOUGH: Duration = Duration::from_millis(400);

/// How long each tick took.
#[derive(Clone, Default)]
pub struct Timings(Vec<Duration>);

impl Timings {
    /// Repeats a short run from its start, so that a hiccup of the machine weighs less.
    pub fn of(mut run: impl FnMut(&mut Self)) -> Self {
        let (started, mut all) = (Instant::now(), Self::default());
        while started.elapsed() < ENOUGH {
            let mut one = Self::default();
            run(&mut one);
            all.0.extend(one.0);
        }
        all
    }

    /// Times one tick.
    pub fn tick<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        let result = std::hint::black_box(work());
        self.0.push(started.elapsed());
        result
    }

    /// Times more work as part of the last tick.
    pub fn resume(&mut self, work: impl FnOnce()) {
        let so_far = self.0.pop().unwrap_or_default();
        let started = Instant::now();
        work();
        self.0.push(so_far + started.elapsed());
    }

    /// Whether a run has had its ticks, or has taken too long.
    pub fn is_complete(&self) -> bool {
        self.0.len() >= TICKS || self.total() > SLOW_RUN
    }

    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }

    pub fn mean_ms(&self) -> f64 {
        self.total().as_secs_f64() * 1e3 / self.0.len() as f64
    }

    pub fn percentile_ms(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort();
        sorted[(sorted.len() * percent).div_ceil(100).max(1) - 1].as_secs_f64() * 1e3
    }
}
