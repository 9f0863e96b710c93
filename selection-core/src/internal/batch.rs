//! Bulk moves that hash few ids.

use alloc::vec::Vec;

use super::dense_map::DenseMap;
use crate::{
    id::EntityId,
    space::{geometry::Point, index::IndexError},
};

/// How many neighbours can drop out of the order at once before the rest of it is lost.
const LOOKAHEAD: usize = 8;

/// The slots of the last bulk move. A game lists its movers in much the same order every tick, so the
/// next id is usually in the slot that came next last time.
#[derive(Clone, Debug, Default)]
pub struct BatchOrder(Vec<u32>);

impl BatchOrder {
    /// Checks every move and returns the slots, in order. `each` sees the moves up to any bad one.
    #[inline]
    pub fn locate<Id: EntityId, V>(
        &mut self,
        map: &mut DenseMap<Id, V>,
        moves: &[(Id, Point)],
        mut each: impl FnMut(u32, &mut V, Point),
    ) -> Result<&[u32], IndexError<Id>> {
        self.0.resize(moves.len().max(self.0.len()), 0);
        let (slots, mut skipped) = (self.0.as_mut_slice(), 0);
        for (nth, &(id, position)) in moves.iter().enumerate() {
            IndexError::check_position(id, position)?;
            let mut slot = slots.get(nth + skipped).copied().unwrap_or(0);
            if !map.holds(slot, id) {
                slot = map.slot(id).ok_or(IndexError::UnknownEntity(id))?;
                skipped += slots
                    .iter()
                    .skip(nth + skipped)
                    .take(LOOKAHEAD)
                    .position(|&it| it == slot)
                    .unwrap_or(0);
            }
            slots[nth] = slot;
            each(slot, &mut map[slot], position);
        }
        self.0.truncate(moves.len());
        Ok(&self.0)
    }
}
