//! Moving entities, one at a time and in bulk.

use selection_core::{EntityId, IndexError, Point, for_hosts::MoveOrder};
use spatial_rstar::for_hosts::BlockStore;

use super::{HostWorld, WorldState, index::WorldIndex};
use crate::error::WorldError;

#[derive(Default)]
pub(super) struct MoveScratch {
    /// Where a bulk move's positions wait until all are checked.
    staged: Vec<Point>,
    order: MoveOrder,
}

impl<Id: EntityId> HostWorld<Id> {
    #[inline]
    pub(crate) fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>> {
        IndexError::check_position(id, position)?;
        let slot = self.require_slot(id)?;
        self.index.set_position(id, slot, position)?;
        self.state.positions[slot as usize] = position;
        Ok(())
    }

    /// Makes every move or none. `move_all` is how the built-in index takes a new position for everyone.
    pub(crate) fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (Id, Point)>,
        move_all: impl FnOnce(&mut BlockStore<Id>, &[Point]),
    ) -> Result<(), WorldError<Id>> {
        let Self { state: WorldState { slots, positions, .. }, index, move_scratch, .. } = self;
        let MoveScratch { staged, order } = move_scratch;
        if let WorldIndex::BuiltIn(blocks) = index
            && blocks.prefers_move_all(moves.size_hint().0)
        {
            // Writing into a copy, which then takes over, needs only one pass over the moves.
            staged.clone_from(positions);
            let copy = staged.as_mut_slice();
            order.locate(slots, moves, |slot, to| copy[slot as usize] = to)?;
            std::mem::swap(positions, staged);
            move_all(blocks, positions);
            return Ok(());
        }
        staged.clear();
        let movers = order.locate(slots, moves, |_, to| staged.push(to))?;
        let moves = || movers.iter().copied().zip(staged.iter().copied());
        if let WorldIndex::Own(index) = index {
            index.set_positions(
                &moves().map(|(slot, to)| (slots.id(slot), to)).collect::<Vec<_>>(),
            )?;
        }
        moves().for_each(|(slot, to)| positions[slot as usize] = to);
        match index {
            WorldIndex::BuiltIn(blocks) if blocks.prefers_move_all(movers.len()) => {
                move_all(blocks, positions)
            }
            WorldIndex::BuiltIn(blocks) => moves().for_each(|(slot, to)| blocks.move_one(slot, to)),
            WorldIndex::Own(_) => {}
        }
        Ok(())
    }
}
