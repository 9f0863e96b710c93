//! Plumbing that the sibling crates share. Not public API: it changes without notice.

pub mod batch;
pub mod buckets;
pub mod checks;
mod checksum;
#[cfg(feature = "serde")]
pub mod config;
pub mod dense_map;
pub mod events;
mod hinted_map;
pub mod links;
mod placed;
mod prefetch;
pub mod random;
mod referee;
pub mod referrers;
mod reuse;
mod saved_kind;
pub mod slots;
mod stored;
pub mod time;

pub use crate::space::geometry::radians;
pub use crate::space::nearest::{Best, BestFew, OnSides};
pub use checksum::Checksum;
pub use placed::Placed;
pub use prefetch::prefetch;
pub use referee::{Barrier, Factions, Grudges, Referee, Watchers};
pub use saved_kind::SavedKind;
pub use stored::map_all;
