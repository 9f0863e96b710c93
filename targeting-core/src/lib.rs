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
mod message;
#[cfg(feature = "postcard")]
mod message_bytes;
mod mirror;
#[cfg(feature = "mockall")]
pub mod mock;
#[cfg(feature = "server")]
mod selection;

pub use message::{
    Among, ChangeReason, Command, Direction, Notice, PROTOCOL_VERSION, Refusal, Request, Update,
};
#[cfg(feature = "postcard")]
pub use message_bytes::MessageError;
pub use mirror::{MirrorEvent, SelectionMirror, TargetSelectionClient, UnsupportedVersion};
pub use selection_core::{
    Actor, AllianceError, Alliances, Axis, EntityId, EntityState, EntityVisitor, Filter, Found,
    Game, GeometryError, IndexError, Kind, Layers, Life, LineOfSight, LinearScan, MAX_COORDINATE,
    Measure, Metric, Miss, OptionError, Pair, Placement, Plain, PlayerHostility, Point, Region,
    Relation, Search, SearchVisitor, Side, SnapshotError, SpatialIndex, TargetHostility, Team,
    TeamHostility, Teams, Visibility, World, WorldId, Zone, intercept,
};
#[cfg(feature = "server")]
pub use {
    attack::{
        approach::Approach,
        attackers::Attackers,
        commands::{AttackOrder, Stance},
        error::TargetingError,
        event::{Attack, AttackEvent, LossReason, Rejection, Rule, Shot, TickReport, WeaponSlot},
        explain::{Considered, Explanation, Readiness, WeaponExplanation},
        explained_threat::ExplainedThreat,
        options::{Resolution, TargetingOptions, Weapon},
        orders::{OrderVisitor, Standing, TargetOrders},
        rank::{Prospect, Rank, TargetSelector},
        seams::{AttackAction, AttackCadence, AttackSeams, FireGate, Reload, TargetHealth},
        service::TargetingService,
        snapshot::AttackSnapshot,
        stock_selectors::{Farthest, Highest, Lowest, Nearest, Random, Selectors, Tiered},
    },
    engagement::{
        editor::EngagementEditor,
        error::{EngagementError, EngagementOptionError},
        event::{EngagementCause, EngagementEvent, EngagementReport, KillCredit, WatcherState},
        options::{EngagementOptions, WatcherProfile},
        seams::{AnswersCall, EngagementSeams, NoticeRadius, ThreatLink},
        service::EngagementService,
        snapshot::EngagementSnapshot,
        state::Engagement,
    },
    selection::{
        event::{SelectError, SelectionEvent, SelectionReason},
        options::TargetSelectionOptions,
        seams::{Interest, SelectionSeams, TargetPolicy},
        selections::Selections,
        session::{SelectionSession, TargetSelectionService},
        snapshot::SelectionSnapshot,
    },
};

/// What a host drives the cores through. Not public API.
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod for_hosts {
    pub use crate::attack::{aim::Context, battlefield::Battlefield, driver::Step, plan::Choice};
}
