//! Moving and turning entities.

use selection_core::{EntityId, IndexError, Point, World};
use spatial_rstar::for_hosts::BlockStore;
use targeting_core::for_hosts::HostedEngagement;

use crate::{
    config::PieceKind,
    error::WorldError,
    pieces::{npcs_may_meet, report_moves},
    simulation::{Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Sets an entity's position. To move many entities, use [`set_positions`](Self::set_positions).
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or a coordinate is NaN or beyond ±1e9.
    pub fn set_position(
        &mut self,
        id: Id,
        position: impl Into<Point>,
    ) -> Result<(), WorldError<Id>> {
        let (state, position) = (self.lend(), position.into());
        if !state.has(PieceKind::Engagement) {
            return state.world.set_position(id, position);
        }
        let is_news = npcs_may_meet(state) && is_elsewhere(state, id, position);
        state.cores.engagement.note_move(id);
        state.world.set_position(id, position)?;
        if is_news {
            report_moves(state, [id]);
        }
        Ok(())
    }

    /// Sets the positions of many entities, from pairs of an id and a position. If any move is invalid, nobody moves.
    ///
    /// It is much faster than single moves if you list the entities in the same order in each call.
    ///
    /// # Errors
    ///
    /// The error of the first move whose entity is not in the world, or that has a coordinate that is NaN or beyond
    /// ±1e9.
    pub fn set_positions(
        &mut self,
        moves: impl IntoIterator<Item = (Id, impl Into<Point>)>,
    ) -> Result<(), WorldError<Id>> {
        let moves = moves.into_iter().map(|(id, position)| (id, position.into()));
        self.move_many(moves, BlockStore::move_all)
    }

    /// Like [`set_positions`](Self::set_positions), but skips invalid moves, so that one NaN does not freeze a crowd.
    ///
    /// Returns an error for each skipped move, which names the entity.
    #[must_use = "the moves that were left out are listed here"]
    pub fn set_valid_positions(
        &mut self,
        moves: impl IntoIterator<Item = (Id, impl Into<Point>)>,
    ) -> Vec<WorldError<Id>> {
        let mut moves: Vec<(Id, Point)> =
            moves.into_iter().map(|(id, position)| (id, position.into())).collect();
        let mut errors = Vec::new();
        // Most batches are good, and this way hashes few of their ids.
        if self.set_positions(moves.iter().copied()).is_ok() {
            return errors;
        }
        moves.retain(|&(id, position)| {
            let checked = IndexError::check_position(id, position).map_err(WorldError::from);
            checked
                .and_then(|()| self.state().world.require(id))
                .map_err(|error| errors.push(error))
                .is_ok()
        });
        // The game's own index can refuse for reasons that only it knows.
        if self.set_positions(moves.iter().copied()).is_err() {
            errors.extend(moves.into_iter().filter_map(|(id, to)| self.set_position(id, to).err()));
        }
        errors
    }

    /// Like [`set_positions`](Self::set_positions), with the same results, but uses the current rayon pool.
    ///
    /// The work is shared among threads only with the built-in index, and if a third or more of the entities move.
    ///
    /// # Errors
    ///
    /// If an entity is unknown or a position is out of range. Nobody then moves.
    #[cfg(feature = "rayon")]
    pub fn par_set_positions(
        &mut self,
        moves: impl IntoIterator<Item = (Id, impl Into<Point>)>,
    ) -> Result<(), WorldError<Id>> {
        let moves = moves.into_iter().map(|(id, position)| (id, position.into()));
        let _inside = self.state().inbox.enter();
        self.move_many(moves, |blocks, positions| {
            blocks.move_all_in_batches(positions, |batches| {
                crate::threads::for_each_batch(batches, |batch| batch.run())
            });
        })
    }

    /// Sets the direction that an entity faces, which cones are measured from. The vector need not have unit length.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the facing is not finite.
    pub fn set_facing(&mut self, id: Id, facing: impl Into<Point>) -> Result<(), WorldError<Id>> {
        self.lend_without_journal().world.set_facing(id, facing.into())
    }

    /// `move_all` is how the built-in index takes a new position for everyone.
    #[inline]
    fn move_many(
        &mut self,
        moves: impl Iterator<Item = (Id, Point)>,
        move_all: impl FnOnce(&mut BlockStore<Id>, &[Point]),
    ) -> Result<(), WorldError<Id>> {
        let state = self.lend();
        state.cores.engagement.note_any_moves();
        if !npcs_may_meet(state) {
            return state.world.set_positions(moves, move_all);
        }
        // A game may pass every position in every tick, so those that stand still are left out of the report.
        let moves: Vec<_> = moves.collect();
        let real_moves = moves.iter().filter(|&&(id, to)| is_elsewhere(state, id, to));
        let movers: Vec<Id> = real_moves.map(|&(id, _)| id).collect();
        state.world.set_positions(moves.into_iter(), move_all)?;
        report_moves(state, movers);
        Ok(())
    }
}

fn is_elsewhere<Id: EntityId>(state: &State<Id>, id: Id, position: Point) -> bool {
    state.world.entity(id).is_some_and(|entity| entity.position != position)
}
