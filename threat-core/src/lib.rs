#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod error;
mod event;
#[doc(hidden)]
pub mod for_hosts;
mod holders;
mod id;
mod journal;
#[cfg(feature = "mockall")]
pub mod mock;
mod modifiers;
mod options;
pub mod services;
mod surroundings;
mod table;
mod tables;

pub use error::{ThreatError, ThreatOptionError, ThreatSnapshotError};
pub use event::{ThreatEvent, ThreatReason};
pub use id::EntityId;
pub use options::ThreatOptions;
pub use surroundings::Surroundings;
pub use table::{ThreatEffect, ThreatOutcome, UNTIL_RELEASED};
pub use tables::{RankedSource, ThreatEditor, ThreatService, ThreatSnapshot, ThreatTables};
