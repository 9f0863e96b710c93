#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod advance;
mod choice;
#[cfg(feature = "serde")]
mod config;
mod control;
mod copying;
mod decay;
mod editor;
mod entries;
mod error;
mod event;
mod expiries;
mod hinted_map;
mod id;
mod journal;
mod links;
#[cfg(feature = "mockall")]
pub mod mock;
mod modifiers;
mod open_table;
mod options;
mod preference;
mod ranking;
mod reconfiguring;
mod review;
mod saving;
mod scores;
mod service;
mod shrinking;
mod snapshot;
mod surroundings;
mod table;
mod tables;
mod time;
#[cfg(feature = "serde")]
mod versions;
mod work;
mod write;

pub use editor::ThreatEditor;
pub use error::{ThreatError, ThreatOptionError, ThreatSnapshotError};
pub use event::{ThreatEvent, ThreatReason};
pub use id::EntityId;
pub use open_table::ThreatOutcome;
pub use options::ThreatOptions;
#[doc(hidden)] // For targeting-hosting.
pub use preference::{Preference, TableView};
pub use ranking::RankedSource;
pub use service::ThreatService;
pub use snapshot::ThreatSnapshot;
pub use surroundings::Surroundings;
pub use table::ThreatEffect;
pub use tables::ThreatTables;
pub use time::UNTIL_RELEASED;
#[doc(hidden)] // For targeting-hosting.
pub use work::ThreatWork;
