#![doc = include_str!("../README.md")]
//!
//! # By topic
//!
//! New here? Follow the guide for [an MMO](manual::mmo), [an RTS](manual::rts), [a MOBA](manual::moba) or
//! [a survivors game](manual::survivors), and then read [how a host works](manual::concepts).
//!
//! | To | Read | Start from |
//! | --- | --- | --- |
//! | Build a host | [Config files](manual::config), [every option](manual::options) | [`HostBuilder`], [`HostConfig`] |
//! | Spawn, move and kill entities, and tick | [How a host works](manual::concepts) | [`Simulation`], [`EntityState`], [`Host::tick`] |
//! | React to what happens | [Events](manual::events) | [`Simulation::poll_event`], [`HostEvent`] |
//! | Track threat, and taunt | [Threat](manual::threat) | [`Simulation::report_damage`], [`ThreatEditor`] |
//! | Aggro, leash, evade and give loot | [Engagement](manual::engagement) | [`WatcherProfile`], [`HostEngagement`], [`KillCredit`] |
//! | Auto-attack, give orders and chase | [Auto-attack](manual::auto_attack) | [`Weapon`], [`TargetingEditor`], [`Host::approach`] |
//! | Stun, sheep, charm and duel | [Crowd control](manual::crowd_control) | [`Status`], [`Simulation::set_status`] |
//! | Have teams, stealth and fog of war | [Who may fight whom](manual::who_fights_whom) | [`Alliances`], [`Visibility`] |
//! | Cast spells, and find who an AoE hits | [Abilities](manual::abilities), [spell lists](manual::picks) | [`Ability`], [`Activation`], [`Query`] |
//! | Tab-target over a network | [The selected target](manual::selected_target) | [`Host::selection_mut`], [`SelectionMirror`] |
//! | Answer the host's questions from your game | [Hooks](manual::adapters) | [`HostBuilder`], [`Pair`] |
//! | Test your game with mocks | [Testing](manual::testing) | [`services`], [`Harness`] |
//! | Save, roll back, and move players between servers | [Determinism](manual::determinism) | [`Host::snapshot`], [`Host::checkpoint`], [`Host::export`] |
//! | Hotfix, debug and share between threads | [A live server](manual::live_server), [replay](manual::replay) | [`Host::reconfigure`], [`Host::explain`], [`SharedHost`] |
//!
//! `use targeting_hosting::prelude::*` brings in the everyday names. The lists below have every name.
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
/// The manual. It exists only in these docs, and as Markdown in the package's folder `manual`.
///
/// The crate's [front page](crate#by-topic) lists its pages by topic.
#[cfg(all(doc, not(doctest)))]
pub mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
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
pub use host::{Checkpoint, Destination, ForeignCheckpoint, Host, HostBuilder, checksum_of};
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
