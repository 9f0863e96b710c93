//! The world's index: the built-in one, which shares the world's slots, or the game's own.

use selection_core::{EntityId, IndexError, Placement, Point, Search, SearchVisitor, SpatialIndex};
use spatial_rstar::for_hosts::BlockStore;
use targeting_support::collections::Slot;

pub(super) enum WorldIndex<Id> {
    BuiltIn(Box<BlockStore<Id>>),
    Own(Box<dyn SpatialIndex<Id> + Send + Sync>),
}

impl<Id: EntityId> WorldIndex<Id> {
    pub(super) fn new(own: Option<Box<dyn SpatialIndex<Id> + Send + Sync>>) -> Self {
        own.map_or_else(|| Self::BuiltIn(Box::default()), Self::Own)
    }

    pub(super) fn insert(&mut self, id: Id, slot: Slot, placement: Placement) {
        match self {
            Self::BuiltIn(blocks) => blocks.insert(id, slot, &placement),
            Self::Own(index) => index.insert(id, placement),
        }
    }

    pub(super) fn replace(&mut self, id: Id, slot: Slot, placement: Placement) {
        if let Self::BuiltIn(blocks) = self {
            blocks.remove(slot);
        }
        self.insert(id, slot, placement);
    }

    pub(super) fn remove(&mut self, id: Id, slot: Slot) {
        match self {
            Self::BuiltIn(blocks) => blocks.remove(slot),
            Self::Own(index) => _ = index.remove(id),
        }
    }

    #[inline]
    pub(super) fn set_position(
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
    pub(super) fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        match self {
            Self::BuiltIn(blocks) => blocks.search(search, visitor),
            Self::Own(index) => index.search(search, visitor),
        }
    }

    pub(super) fn tidy(&mut self) {
        match self {
            Self::BuiltIn(blocks) => blocks.tidy(),
            Self::Own(index) => index.tidy(),
        }
    }
}
