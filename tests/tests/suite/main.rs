//! The crates' behaviour, through their public API. It is one binary so that it links once.

mod abilities;
mod api;
mod attack;
mod bad_numbers;
mod bridges;
mod building;
mod config;
mod conformance;
mod determinism;
mod explain;
mod geometry;
mod handoff;
mod index;
mod lifecycle;
mod mocks;
mod protocol;
mod providers;
mod queries;
mod reveals;
mod selection;
mod snapshots;
mod support;
mod threads;
mod threat;
mod threat_control;
mod weapons;
