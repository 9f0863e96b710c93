//! What a live server needs: new configs, tracing, explanations and zones that close.

mod checkpoints;
mod reconfiguring;
mod refusals;
mod reports;
mod seeded;
mod spans;
mod support;
