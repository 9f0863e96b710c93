//! The trait that a spatial index implements.

use alloc::vec::Vec;

use thiserror::Error;

use super::{
    geometry::{GeometryError, Point, check_position},
    nearest::Best,
    search::{Found, Placement, Search, SearchVisitor},
};
use crate::id::EntityId;

/// A spatial index, which finds entities by position. A search sees every change made before it.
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

    /// Removes an entity. Returns whether it was in the index.
    fn remove(&mut self, id: Id) -> bool;

    /// Whether the entity is in the index.
    fn contains(&self, id: Id) -> bool;

    /// Moves an entity.
    ///
    /// # Errors
    ///
    /// If the entity is not in the index, or a coordinate is NaN or beyond ±1e9.
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>>;

    /// Calls the visitor for each entity that passes [`Search::test`].
    ///
    /// The index may skip entities beyond the distance that the visitor last returned.
    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>);

    /// Moves many entities at once. If any move is invalid, no entity moves.
    ///
    /// # Errors
    ///
    /// The error of the first move for which [`set_position`](Self::set_position) would fail.
    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), IndexError<Id>> {
        for &(id, position) in moves {
            IndexError::check_position(id, position)?;
            if !self.contains(id) {
                return Err(IndexError::UnknownEntity(id));
            }
        }
        moves.iter().try_for_each(|&(id, position)| self.set_position(id, position))
    }

    /// Makes every valid move, and returns an error for each invalid one, in order.
    fn set_valid_positions(&mut self, moves: &[(Id, Point)]) -> Vec<IndexError<Id>> {
        if self.set_positions(moves).is_ok() {
            return Vec::new();
        }
        moves.iter().filter_map(|&(id, position)| self.set_position(id, position).err()).collect()
    }

    /// Does the index's upkeep. Call it once a tick. It may change speed, but never a result.
    fn tidy(&mut self) {}

    /// Frees unused memory. It may change speed, but never a result.
    fn shrink_to_fit(&mut self) {}

    /// Returns the nearest match, or `None` if nothing matches. A tie goes to the lowest id.
    fn nearest(&self, search: &Search) -> Option<Found<Id>> {
        let mut best = Best::new(|_| true);
        self.search(search, &mut best);
        best.found
    }
}

/// Why an index could not move an entity.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum IndexError<Id> {
    /// The entity is not in the index.
    #[error("{0:?} is not in the index")]
    UnknownEntity(Id),
    /// The entity's new position is invalid.
    #[error("{0:?}: {1}")]
    Geometry(Id, GeometryError),
}

impl<Id> IndexError<Id> {
    /// Validates a new position. Call it from `set_position` in an index of your own.
    ///
    /// # Errors
    ///
    /// If a coordinate is NaN or beyond ±1e9.
    #[inline]
    pub fn check_position(id: Id, position: Point) -> Result<(), Self> {
        check_position(position).map_err(|error| Self::Geometry(id, error))
    }
}
