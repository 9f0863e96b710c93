#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod ability;
mod alliances;
mod entity;
mod error;
mod game;
mod hostility;
mod id;
mod intercept;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "mockall")]
pub mod mock;
mod query;
mod sight;
mod space;
mod world;

pub use ability::{
    activation::{Activation, ActivationError, ActivationResult, Payment, Ticket},
    caster::{AbilityService, Caster},
    definition::{Ability, AbilityPolicy, Affinity, Requirement},
    event::{AbilityId, CastEvent},
    options::{AbilityOptionError, AbilityOptions},
    refusal::AbilityRefusal,
    seams::{AbilityCheck, AbilityEffect, AbilityStore, Cast, Charge, CheckCall, Lookup},
    snapshot::AbilitySnapshot,
    standalone::{Abilities, AbilitySeams, WorldCaster},
};
pub use alliances::{AllianceError, Alliances};
pub use entity::{EntityState, Kind, Pair, Side};
pub use error::{OptionError, SnapshotError};
pub use game::{Game, Plain};
pub use hostility::{PlayerHostility, Relation, TargetHostility, TeamHostility};
pub use id::{Actor, EntityId, Layers, Subject, Team, WeaponSlot, WorldId, Zone};
pub use intercept::intercept;
pub use query::{
    candidates::{Candidate, Candidates, Diagnostics},
    error::QueryError,
    provider::{ProviderAnswer, ProviderCall, ProviderQuery, Providers, TargetProvider},
    request::Query,
    spatial::QueryService,
};
pub use sight::{LineOfSight, Visibility};
pub use space::{
    conformance::{Nonconformance, check_conformance},
    geometry::{Axis, GeometryError, MAX_COORDINATE, Metric, Point, xy, xz},
    index::{IndexError, SpatialIndex},
    region::{Measure, Miss, Region},
    scan::LinearScan,
    search::{Filter, Found, Life, Placement, Search, SearchVisitor, Teams},
    shortlist::Shortlist,
};
pub use world::{EntityVisitor, World};

/// The halves of [`Abilities`], which a host keeps apart. Not public API.
#[doc(hidden)]
pub mod ability_parts {
    pub use crate::ability::{
        caster::Stage, judge::Judge, queue::ActivationQueue, registry::AbilityRegistry,
        snapshot::SavedCooldown,
    };
}
