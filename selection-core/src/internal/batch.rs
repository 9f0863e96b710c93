//! Bulk moves that hash few ids.

use alloc::vec::Vec;

use super::dense_map::DenseMap;
use crate::{
    id::EntityId,
    space::{
        geometry::{Point, check_position},
        index::IndexError,
    },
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
        let (slots, mut done, mut skipped) = (self.0.as_mut_slice(), 0, 0);
        loop {
            let guesses = slots.get(done + skipped..).unwrap_or(&[]);
            let right = follow(map, &moves[done..], guesses, &mut each);
            if right > 0 && skipped > 0 {
                slots.copy_within(done + skipped..done + skipped + right, done);
            }
            done += right;
            let Some(&(id, position)) = moves.get(done) else { break };
            IndexError::check_position(id, position)?;
            let slot = map.slot(id).ok_or(IndexError::UnknownEntity(id))?;
            let mut ahead = slots.iter().skip(done + skipped).take(LOOKAHEAD);
            skipped += ahead.position(|&it| it == slot).unwrap_or(0);
            slots[done] = slot;
            each(slot, &mut map[slot], position);
            done += 1;
        }
        self.0.truncate(moves.len());
        Ok(&self.0)
    }
}

/// Passes on moves for as long as they are good and their slots are guessed right, and counts them.
#[inline]
fn follow<Id: EntityId, V>(
    map: &mut DenseMap<Id, V>,
    moves: &[(Id, Point)],
    guesses: &[u32],
    each: &mut impl FnMut(u32, &mut V, Point),
) -> usize {
    for (nth, (&(id, position), &slot)) in moves.iter().zip(guesses).enumerate() {
        match map.in_slot(slot, id) {
            Some(value) if check_position(position).is_ok() => each(slot, value, position),
            _ => return nth,
        }
    }
    moves.len().min(guesses.len())
}
