//! Geometry, searches, and the trait for a spatial index.

mod conformance;
mod geometry;
mod index;
mod intercept;
mod move_order;
mod nearest;
mod region;
mod scan;
mod search;
mod shortlist;

pub(crate) use self::geometry::{check_length, is_in_bounds};
pub use self::{
    conformance::{Nonconformance, check_conformance},
    geometry::{
        Axis, GeometryError, MAX_COORDINATE, Metric, Point, check_facing, check_position, radians,
        rounding_slack, xy, xz,
    },
    index::{IndexError, SpatialIndex},
    intercept::intercept,
    move_order::MoveOrder,
    nearest::{Best, BestFew, OnSides},
    region::{Measure, Miss, Region, as_plain_sphere},
    scan::LinearScan,
    search::{Filter, Found, Life, Placement, Search, SearchVisitor, Side, Teams},
    shortlist::Shortlist,
};
