#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod ability;
mod error;
#[doc(hidden)]
pub mod for_hosts;
mod game;
mod id;
#[cfg(feature = "mockall")]
pub mod mock;
mod query;
pub mod services;
mod sides;
mod space;
mod world;

pub use ability::{
    Abilities, Ability, AbilityCheck, AbilityEffect, AbilityId, AbilityOptionError, AbilityOptions,
    AbilityPolicy, AbilityRefusal, AbilitySeams, AbilityService, AbilitySnapshot, AbilityStore,
    AbilityTuning, Activation, ActivationError, ActivationResult, Affinity, Cast, CastEvent,
    Caster, Charge, Charges, CheckCall, DetailedRefusal, ExactPoint, Lookup, PayAt, Payment, Pick,
    PickBy, PickExplanation, PickFrom, PickRejection, PickSources, Requirement, Ticket, Tuning,
    WorldCaster,
};
pub use error::{OptionError, SnapshotError};
pub use game::{Game, Plain};
pub use id::{Actor, EntityId, Layers, Subject, Team, WeaponSlot, WorldId, Zone};
pub use query::{
    Candidate, Candidates, Diagnostics, ProviderAnswer, ProviderCall, ProviderQuery, Providers,
    Query, QueryError, QueryService, TargetProvider,
};
pub use sides::{
    AllianceError, Alliances, DefaultSides, LineOfSight, PlayerHostility, Relation,
    TargetHostility, TeamHostility, Visibility,
};
pub use space::{
    Axis, Filter, Found, GeometryError, IndexError, Life, LinearScan, MAX_COORDINATE, Measure,
    Metric, Miss, Nonconformance, Placement, Point, Region, Search, SearchVisitor, Shortlist, Side,
    SpatialIndex, Teams, check_conformance, intercept, xy, xz,
};
pub use world::{EntityState, EntityVisitor, Kind, Pair, Status, World};

// Programs written against the second release can name the module by this path.
#[doc(hidden)]
pub use for_hosts as ability_parts;
