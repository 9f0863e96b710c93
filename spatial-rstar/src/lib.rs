#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

mod block;
mod bounds;
mod group;
mod housing;
mod index;
mod lanes;
mod probe;
mod shelter;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub use index::RstarIndex;
pub use selection_core::{
    Axis, EntityId, EntityState, Filter, Found, GeometryError, IndexError, Kind, Layers, Life,
    Metric, Placement, Point, Region, Search, SearchVisitor, Shortlist, SpatialIndex, Team, Teams,
    Zone,
};

/// A [`mockall`](https://docs.rs/mockall) mock of the index, for a game's own tests.
#[cfg(feature = "mockall")]
pub mod mock {
    pub use selection_core::mock::MockSpatialIndex;
}
