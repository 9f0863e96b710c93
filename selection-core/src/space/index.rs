//! The seam to a spatial index.

use alloc::vec::Vec;

use thiserror::Error;

use super::{
    geometry::{GeometryError, Point, check_position},
    nearest::Best,
    search::{Found, Placement, Search, SearchVisitor},
};
use crate::id::EntityId;

/// Finds entities by where they are. A search sees every change made before it.
///
/// Test your own with [`check_conformance`](crate::check_conformance).
///
/// ```
/// use selection_core::*;
///
/// let mut index = LinearScan::new();
/// index.insert(1_u64, EntityState::<u64>::npc([30.0, 0.0, 0.0]).placement()?);
/// index.set_position(1, [3.0, 0.0, 0.0])?;
///
/// let region = Region::sphere([0.0; 3], 10.0, Metric::default())?;
/// let nearest = index.nearest(&Search::new(Zone(0), region, Filter::default()));
/// assert_eq!(nearest.map(|found| (found.id, found.distance)), Some((1, 3.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SpatialIndex<Id: EntityId> {
    /// Adds an entity, or replaces its placement.
    fn insert(&mut self, id: Id, placement: Placement);

    /// Removes an entity, and says whether it was there.
    fn remove(&mut self, id: Id) -> bool;

    /// Whether the entity is in the index.
    fn contains(&self, id: Id) -> bool;

    /// Moves an entity.
    ///
    /// # Errors
    ///
    /// If the entity is not in the index, or a coordinate is NaN or beyond ±1e9.
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>>;

    /// Shows the visitor each entity that passes [`Search::test`], bar those beyond the distance
    /// that it last returned, which may be skipped.
    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>);

    /// Moves many entities, or none if any move is bad.
    ///
    /// # Errors
    ///
    /// The first move that [`set_position`](Self::set_position) would refuse.
    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), IndexError<Id>> {
        for &(id, position) in moves {
            IndexError::check_position(id, position)?;
            if !self.contains(id) {
                return Err(IndexError::UnknownEntity(id));
            }
        }
        moves.iter().try_for_each(|&(id, position)| self.set_position(id, position))
    }

    /// Makes every good move, and gives an error for each bad one, in order.
    fn set_valid_positions(&mut self, moves: &[(Id, Point)]) -> Vec<IndexError<Id>> {
        if self.set_positions(moves).is_ok() {
            return Vec::new();
        }
        moves.iter().filter_map(|&(id, position)| self.set_position(id, position).err()).collect()
    }

    /// Does upkeep, once a tick. It may change speed, but never a result.
    fn tidy(&mut self) {}

    /// Gives back the memory that it does not need now. It may change speed, but never a result.
    fn shrink_to_fit(&mut self) {}

    /// The nearest match, and the lowest id of equals.
    fn nearest(&self, search: &Search) -> Option<Found<Id>> {
        let mut best = Best::new(|_| true);
        self.search(search, &mut best);
        best.found
    }
}

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum IndexError<Id> {
    /// The entity is not in the index.
    #[error("{0:?} is not in the index")]
    UnknownEntity(Id),
    /// The entity was given a position that it cannot have.
    #[error("{0:?}: {1}")]
    Geometry(Id, GeometryError),
}

impl<Id> IndexError<Id> {
    /// The check that an index makes on a new position.
    ///
    /// # Errors
    ///
    /// If a coordinate is NaN or beyond ±1e9.
    #[inline]
    pub fn check_position(id: Id, position: Point) -> Result<(), Self> {
        check_position(position).map_err(|error| Self::Geometry(id, error))
    }
}
