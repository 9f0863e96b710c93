//! The bulk move that one bad entry does not stop.

use selection_core::{EntityId, IndexError, Point};

use crate::{error::WorldError, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    /// Like [`set_positions`](Self::set_positions), but makes every good move, so that one NaN does
    /// not freeze a crowd. Gives an error that names the entity for each bad move.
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
                .and_then(|()| self.world.require(id))
                .map_err(|error| errors.push(error))
                .is_ok()
        });
        // The game's own index can refuse for reasons that only it knows.
        if self.set_positions(moves.iter().copied()).is_err() {
            errors.extend(moves.into_iter().filter_map(|(id, to)| self.set_position(id, to).err()));
        }
        errors
    }
}
