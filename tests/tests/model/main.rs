//! Seeded random operations, applied to the crates and to a slow, plain model of their rules.
//!
//! `MODEL_OPERATIONS` sets how many operations the tests run between them, and `MODEL_SEED` replays
//! one episode and prints each of its steps.

mod abilities;
mod attack;
mod engagement;
mod episodes;
mod host;
mod regressions;
mod selection;
mod threat;
mod world;
