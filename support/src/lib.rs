#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod checksum;
mod clone;
pub mod collections;
mod constructors;
mod event_queue;
mod host_only;
pub mod lookups;
pub mod options;
mod prefetch;
mod rng;
pub mod storage;
pub mod time;

pub use checksum::Checksum;
pub use event_queue::{DEFAULT_MAX_UNREAD, EventQueue};
pub use prefetch::prefetch;
pub use rng::Rng;
