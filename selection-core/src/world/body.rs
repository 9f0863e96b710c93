//! How a host's world stores an entity.

use super::{
    entity::{EntityState, Kind},
    status::Status,
};
use crate::{
    id::{Layers, Team, Zone},
    space::Point,
};

/// All of an entity but its position, which bulk moves want in an array of its own. With ids of 8 bytes
/// it fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Body<Id> {
    /// The entity's id.
    pub id: Id,
    /// False once the entity has left, and until its slot is taken again.
    pub present: bool,
    /// False for a corpse.
    pub alive: bool,
    /// The direction that the entity faces.
    pub facing: Point,
    /// Its map or instance.
    pub zone: Zone,
    /// The entity's owner.
    pub owner: Option<Id>,
    /// The crowd control on it.
    pub status: Status,
    kind: Kind,
    team: Option<Team>,
    layers: Layers,
    body_radius: f32,
}

// One byte more would double it.
const _: () = assert!(size_of::<Body<u64>>() == 64);

impl<Id: Copy + Eq> Body<Id> {
    /// The body of an entity that is present.
    pub fn new(id: Id, state: &EntityState<Id>) -> Self {
        let EntityState {
            facing,
            zone,
            kind,
            owner,
            team,
            layers,
            body_radius,
            alive,
            status,
            position: _,
        } = *state;
        Self {
            id,
            present: true,
            alive,
            facing,
            zone,
            kind,
            owner,
            team,
            layers,
            body_radius,
            status,
        }
    }

    /// The entity's whole state.
    #[inline(always)]
    pub fn at(&self, position: Point) -> EntityState<Id> {
        let Self {
            id: _,
            present: _,
            alive,
            facing,
            zone,
            kind,
            owner,
            team,
            layers,
            body_radius,
            status,
        } = *self;
        EntityState {
            position,
            facing,
            zone,
            kind,
            owner,
            team,
            layers,
            body_radius,
            alive,
            status,
        }
    }

    /// Whether a spatial index would store the same data for both bodies, apart from their
    /// positions.
    pub fn is_indexed_like(&self, other: &Self) -> bool {
        // Any field that is not named here counts as indexed, which at worst costs a needless insert.
        *self == Self { facing: self.facing, status: self.status, ..*other }
    }
}
