//! The reference index, which tests every entity.

use alloc::collections::BTreeMap;

use super::{
    geometry::Point,
    index::{IndexError, SpatialIndex},
    search::{Placement, Search, SearchVisitor},
};
use crate::id::EntityId;

/// A spatial index that tests every entity.
///
/// It defines the correct results for other indexes, and suits a few dozen entities.
#[derive(Clone, Debug)]
pub struct LinearScan<Id>(BTreeMap<Id, Placement>);

impl<Id> LinearScan<Id> {
    /// Creates an empty index.
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Id> Default for LinearScan<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: EntityId> SpatialIndex<Id> for LinearScan<Id> {
    fn insert(&mut self, id: Id, placement: Placement) {
        self.0.insert(id, placement);
    }

    fn remove(&mut self, id: Id) -> bool {
        self.0.remove(&id).is_some()
    }

    fn contains(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>> {
        IndexError::check_position(id, position)?;
        self.0.get_mut(&id).ok_or(IndexError::UnknownEntity(id))?.position = position;
        Ok(())
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        for found in self.0.iter().filter_map(|(&id, placement)| search.test(id, placement)) {
            visitor.visit(found);
        }
    }
}
