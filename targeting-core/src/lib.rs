#![cfg_attr(feature = "server", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "server"),
    doc = "The client's half of the selected target: [`SelectionMirror`] and its messages. The feature `server` adds the rest."
)]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "server")]
mod attack;
#[cfg(feature = "server")]
mod engagement;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod for_hosts;
#[cfg(feature = "mockall")]
pub mod mock;
mod protocol;
#[cfg(feature = "server")]
mod selection;
#[cfg(feature = "server")]
pub mod services;
#[cfg(feature = "threat")]
mod threat;

#[cfg(feature = "server")]
pub use attack::{
    Approach, Attack, AttackAction, AttackCadence, AttackEvent, AttackOrder, AttackSeams,
    AttackSnapshot, Attackers, Considered, ExplainedThreat, Explanation, Farthest, FireGate,
    Highest, LossReason, Lowest, Nearest, OrderVisitor, Prospect, Random, Rank, Readiness,
    Rejection, Reload, Resolution, Rule, Selectors, Shot, Stance, Standing, TargetHealth,
    TargetOrders, TargetSelector, TargetingError, TargetingOptions, TargetingService, TickReport,
    Tiered, Weapon, WeaponExplanation,
};
#[cfg(feature = "server")]
pub use engagement::{
    AnswersCall, Engagement, EngagementCause, EngagementEditor, EngagementError, EngagementEvent,
    EngagementOptionError, EngagementOptions, EngagementReport, EngagementSeams, EngagementService,
    EngagementSnapshot, KillCredit, NoticeRadius, Participant, ThreatLink, WatcherProfile,
    WatcherState,
};
#[cfg(feature = "postcard")]
pub use protocol::MessageError;
pub use protocol::{
    Among, ChangeReason, Command, Direction, Notice, PROTOCOL_VERSION, Refusal, Request, Update,
};
pub use protocol::{MirrorEvent, SelectionMirror, TargetSelectionClient, UnsupportedVersion};
#[cfg(feature = "server")]
pub use selection::{
    Interest, SelectError, SelectionEvent, SelectionReason, SelectionSeams, SelectionSession,
    SelectionSnapshot, Selections, TargetPolicy, TargetSelectionOptions, TargetSelectionService,
};
#[cfg(feature = "server")]
pub use selection_core::WeaponSlot;
pub use selection_core::{
    Actor, AllianceError, Alliances, Axis, DefaultSides, EntityId, EntityState, EntityVisitor,
    Filter, Found, Game, GeometryError, IndexError, Kind, Layers, Life, LineOfSight, LinearScan,
    MAX_COORDINATE, Measure, Metric, Miss, OptionError, Pair, Placement, Plain, PlayerHostility,
    Point, Region, Relation, Search, SearchVisitor, Side, SnapshotError, SpatialIndex, Status,
    TargetHostility, Team, TeamHostility, Teams, Visibility, World, WorldId, Zone, intercept,
};

#[cfg(feature = "threat")]
pub use threat::{Fights, ThreatOrders, WorldSurroundings};
