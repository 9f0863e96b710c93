//! Stock adapters to threat-core's tables. A host is built on the same ones.

mod fights;
mod link;
mod orders;
mod sides;
mod surroundings;

pub use self::{
    fights::Fights,
    link::{TableLink, journal_detail, pass_notes},
    orders::{DrivingTable, ThreatOrders},
    surroundings::{WorldSurroundings, restriction_of},
};
