//! The world's index: the built-in one, which shares the world's slots, or the game's own.

use selection_core::{
    EntityId, IndexError, Placement, Point, Search, SearchVisitor, Side, SpatialIndex,
    internal::slots::Slot,
};
use spatial_rstar::BlockStore;

pub(crate) enum WorldIndex<Id> {
    BuiltIn(Box<BlockStore<Id>>),
    Own(Box<dyn SpatialIndex<Id> + Send + Sync>),
}

impl<Id: EntityId> WorldIndex<Id> {
    pub(crate) fn insert(&mut self, id: Id, slot: Slot, placement: Placement) {
        match self {
            Self::BuiltIn(blocks) => blocks.insert(id, slot, &placement),
            Self::Own(index) => index.insert(id, placement),
        }
    }

    pub(crate) fn replace(&mut self, id: Id, slot: Slot, placement: Placement) {
        if let Self::BuiltIn(blocks) = self {
            blocks.remove(slot);
        }
        self.insert(id, slot, placement);
    }

    pub(crate) fn remove(&mut self, id: Id, slot: Slot) {
        match self {
            Self::BuiltIn(blocks) => blocks.remove(slot),
            Self::Own(index) => _ = index.remove(id),
        }
    }

    #[inline]
    pub(crate) fn set_position(
        &mut self,
        id: Id,
        slot: Slot,
        to: Point,
    ) -> Result<(), IndexError<Id>> {
        match self {
            Self::BuiltIn(blocks) => blocks.move_one(slot, to),
            Self::Own(index) => index.set_position(id, to)?,
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        match self {
            Self::BuiltIn(blocks) => blocks.search(search, visitor),
            Self::Own(index) => index.search(search, visitor),
        }
    }

    /// As [`BlockStore::is_vacant`]. The game's own index has no quicker way than to search.
    #[inline]
    pub(crate) fn is_vacant(
        &self,
        search: &Search,
        except: Slot,
        wants: impl Fn(Side) -> bool,
    ) -> bool {
        matches!(self, Self::BuiltIn(blocks) if blocks.is_vacant(search, except, wants))
    }

    pub(crate) fn tidy(&mut self) {
        match self {
            Self::BuiltIn(blocks) => blocks.tidy(),
            Self::Own(index) => index.tidy(),
        }
    }
}
