//! Geometry, and the seam to a spatial index.

pub(crate) mod cone;
pub(crate) mod conformance;
pub(crate) mod geometry;
pub(crate) mod index;
pub(crate) mod nearest;
pub(crate) mod oriented_box;
pub(crate) mod region;
pub(crate) mod scan;
pub(crate) mod search;
pub(crate) mod segment;
pub(crate) mod shortlist;
