//! What a live server needs: new configs, tracing, explanations and zones that close.

mod checkpoints;
mod explaining;
mod reconfiguring;
mod refusals;
mod reports;
mod seeded;
mod spans;
mod support;
mod zones;
