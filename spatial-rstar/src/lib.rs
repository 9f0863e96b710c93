#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod bounds;
#[doc(hidden)]
pub mod for_hosts;
mod index;
mod simd;
mod store;
mod tree;

pub use index::RstarIndex;
pub use selection_core::{
    Axis, EntityId, EntityState, Filter, Found, GeometryError, IndexError, Kind, Layers, Life,
    Metric, Placement, Point, Region, Search, SearchVisitor, Shortlist, Side, SpatialIndex, Team,
    Teams, Zone, xy, xz,
};

/// A [`mockall`](https://docs.rs/mockall) mock of the index, for your own tests.
#[cfg(feature = "mockall")]
pub mod mock {
    pub use selection_core::mock::MockSpatialIndex;
}
