#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod abilities;
mod bridges;
mod builder;
mod config;
mod entities;
mod error;
mod event;
mod harness;
mod host;
mod inbox;
mod interest;
#[cfg(feature = "mockall")]
pub mod mock;
mod pieces;
pub mod prelude;
mod read_ahead;
mod saving;
mod seams;
mod shared;
mod simulation;
mod stats;
mod store;
mod targeting;
mod threat;
mod threat_provider;
mod world;

pub use abilities::HostCaster;
pub use builder::HostBuilder;
pub use config::{HostConfig, WorldOptions};
pub use error::{BuildError, RestoreError, WorldError};
pub use event::HostEvent;
pub use harness::Harness;
pub use host::Host;
pub use interest::RadiusInterest;
#[cfg(feature = "serde")]
pub use saving::bytes::BytesError;
pub use saving::{
    format::{Handoff, HostSnapshot},
    handoff::{DroppedReference, Export, ReferenceKind},
};
pub use selection_core::{EntityId, *};
pub use shared::{SharedError, SharedHost};
pub use simulation::Simulation;
pub use spatial_rstar::RstarIndex;
pub use stats::{StatLookup, Stats};
pub use targeting::TargetingEditor;
pub use targeting_core::*;
pub use threat_core::*;
pub use threat_provider::THREAT_PROVIDER;
