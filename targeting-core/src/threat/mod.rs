//! Stock adapters to threat-core's tables. A host is built on the same ones.

mod fights;
mod link;
mod orders;
mod surroundings;

pub use self::{
    fights::Fights,
    link::TableLink,
    orders::{DrivingTable, ThreatOrders},
    surroundings::WorldSurroundings,
};
