#![doc = include_str!("../README.md")]
//!
//! # Where to look
//!
//! | To | Use |
//! | --- | --- |
//! | Choose pieces and seams | [`HostBuilder`], [`HostConfig`] |
//! | Spawn, move, kill, hide, read events | [`Simulation`] |
//! | Feed threat, taunt | [`Simulation::report_damage`], [`Simulation::threat_mut`] |
//! | Attach and arm attackers | [`Simulation::targeting_mut`], [`Host::explain`] |
//! | Start and end fights | [`Simulation::engagement_mut`], [`Host::approach`] |
//! | Select targets, serve clients | [`Host::selection_mut`], [`Simulation::poll_update`], [`Harness`] |
//! | Find and use ability targets | [`Query`], [`Host::query_provider`], [`Host::abilities_mut`] |
//! | Write game code that runs on a host and on a mock | [`services`], [`Host::services`] |
//! | Share between threads | [`SharedHost`] |
//! | Save, roll back, hand off | [`Host::snapshot`], [`Host::checkpoint`], [`Host::export`] |
//! | Change options, close a zone, free memory | [`Host::reconfigure`], [`Simulation::despawn_zone`], [`Host::shrink_to_fit`] |
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod bridges;
mod config;
mod entities;
mod error;
mod event;
mod format;
mod harness;
mod host;
#[cfg(feature = "mockall")]
pub mod mock;
mod pieces;
pub mod prelude;
#[cfg(feature = "replay")]
mod replay;
mod seams;
pub mod services;
mod shared;
mod simulation;
mod spans;
mod threads;
mod world;

#[cfg(feature = "serde")]
pub use config::{ConfigLayer, ExtendsError};
pub use config::{ConfigWarning, HostConfig, SideRule, SidesOptions, WorldOptions};
pub use error::{BuildError, ReconfigureError, RestoreError, WorldError};
pub use event::HostEvent;
#[cfg(feature = "serde")]
pub use format::BytesError;
pub use format::{DroppedReference, Export, Handoff, HostSnapshot, ReferenceKind};
pub use harness::Harness;
pub use host::{Checkpoint, ForeignCheckpoint, Host, HostBuilder, checksum_of};
pub use pieces::{HostCaster, HostEngagement, TargetingEditor};
#[cfg(feature = "replay")]
pub use replay::{RecordError, Recorder};
pub use seams::{RadiusInterest, StatLookup, Stats};

pub use selection_core::{
    Abilities, Ability, AbilityCheck, AbilityEffect, AbilityId, AbilityOptionError, AbilityOptions,
    AbilityPolicy, AbilityRefusal, AbilitySeams, AbilityService, AbilitySnapshot, AbilityStore,
    AbilityTuning, Activation, ActivationError, ActivationResult, Actor, Affinity, AllianceError,
    Alliances, Axis, Candidate, Candidates, Cast, CastEvent, Caster, Charge, Charges, CheckCall,
    DefaultSides, DetailedRefusal, Diagnostics, EntityId, EntityState, EntityVisitor, ExactPoint,
    Filter, Found, Game, GeometryError, IndexError, Kind, Layers, Life, LineOfSight, LinearScan,
    Lookup, MAX_COORDINATE, Measure, Metric, Miss, Nonconformance, OptionError, Pair, PayAt,
    Payment, Pick, PickBy, PickExplanation, PickFrom, PickRejection, PickSources, Placement, Plain,
    PlayerHostility, Point, ProviderAnswer, ProviderCall, ProviderQuery, Providers, Query,
    QueryError, QueryService, Region, Relation, Requirement, Search, SearchVisitor, Shortlist,
    Side, SnapshotError, SpatialIndex, Status, Subject, TargetHostility, TargetProvider, Team,
    TeamHostility, Teams, Ticket, Tuning, Visibility, World, WorldCaster, WorldId, Zone,
    check_conformance, intercept, xy, xz,
};
pub use shared::{SharedError, SharedHost};
pub use simulation::{EffectScope, Simulation, THREAT_PROVIDER};
pub use spatial_rstar::RstarIndex;

#[cfg(feature = "serde")]
pub use targeting_core::MessageError;
pub use targeting_core::{
    Among, AnswersCall, Approach, Attack, AttackAction, AttackCadence, AttackEvent, AttackOrder,
    AttackSeams, AttackSnapshot, Attackers, ChangeReason, Command, Considered, Direction,
    Engagement, EngagementCause, EngagementEditor, EngagementError, EngagementEvent,
    EngagementOptionError, EngagementOptions, EngagementReport, EngagementSeams, EngagementService,
    EngagementSnapshot, ExplainedThreat, Explanation, Farthest, FireGate, Highest, Interest,
    KillCredit, LossReason, Lowest, MirrorEvent, Nearest, Notice, NoticeRadius, OrderVisitor,
    PROTOCOL_VERSION, Participant, Prospect, Random, Rank, Readiness, Refusal, Rejection, Reload,
    Request, Resolution, Rule, SelectError, SelectionEvent, SelectionMirror, SelectionReason,
    SelectionSeams, SelectionSession, SelectionSnapshot, Selections, Selectors, Shot, Stance,
    Standing, TargetHealth, TargetOrders, TargetPolicy, TargetSelectionClient,
    TargetSelectionOptions, TargetSelectionService, TargetSelector, TargetingError,
    TargetingOptions, TargetingService, ThreatLink, TickReport, Tiered, UnsupportedVersion, Update,
    WatcherProfile, WatcherState, Weapon, WeaponExplanation, WeaponSlot,
};
pub use threat_core::{
    RankedSource, Surroundings, ThreatEditor, ThreatEffect, ThreatError, ThreatEvent,
    ThreatOptionError, ThreatOptions, ThreatOutcome, ThreatReason, ThreatService, ThreatSnapshot,
    ThreatSnapshotError, ThreatTables, UNTIL_RELEASED,
};
