//! Finding the slots of a bulk move's ids, mostly without hashing them.

use alloc::vec::Vec;

use targeting_support::collections::{Slot, Slots};

use super::{
    geometry::{Point, is_in_bounds},
    index::IndexError,
};
use crate::id::EntityId;

/// How many neighbours can drop out of the order at once before the rest of it is lost.
const LOOKAHEAD: usize = 8;

/// After this many wrong guesses in a row the order is taken to be new.
const MAX_MISSES: usize = 2 * LOOKAHEAD;

/// How many moves of a new order are then looked up before guessing is tried again.
const UNGUESSED: usize = 512;

/// The slots of the last bulk move. A game lists its movers in much the same order every tick, so the
/// next id is usually in the slot that came next last time.
#[derive(Clone, Debug, Default)]
pub struct MoveOrder(Vec<Slot>);

impl MoveOrder {
    /// Checks every move and returns the slots, in order. `each` is called for the moves before the
    /// first invalid one.
    #[inline]
    pub fn locate<Id: EntityId>(
        &mut self,
        slots: &Slots<Id>,
        moves: impl Iterator<Item = (Id, Point)>,
        mut each: impl FnMut(Slot, Point),
    ) -> Result<&[Slot], IndexError<Id>> {
        let (order, mut moves) = (&mut self.0, moves.fuse());
        order.reserve_exact(moves.size_hint().0.min(slots.end()).saturating_sub(order.len()));
        // The new order is written over the old one, which is read at or ahead of that place.
        let (mut read, mut written, mut misses) = (0, 0, 0);
        loop {
            let (guessed, surprise) = follow(slots, &order[read..], &mut moves, &mut each);
            if read > written {
                order.copy_within(read..read + guessed, written);
            }
            (read, written) = (read + guessed, written + guessed);
            let Some((id, position)) = surprise else { break };
            // The guess was wrong. Look the id up, and skip any movers that have dropped out of the order.
            IndexError::check_position(id, position)?;
            let slot = slots.find(id).ok_or(IndexError::UnknownEntity(id))?;
            let mut ahead = order[read..].iter().take(LOOKAHEAD);
            read += ahead.position(|&next| next == slot).unwrap_or(0);
            match order.get_mut(written) {
                Some(old) => *old = slot,
                None => order.push(slot),
            }
            (read, written) = ((read + 1).min(order.len()), written + 1);
            each(slot, position);

            misses = if guessed == 0 { misses + 1 } else { 0 };
            if misses == MAX_MISSES {
                // With no guess to wait for, the look-ups overlap in memory.
                let room = order.len().min(written + UNGUESSED);
                let start = written;
                for (old, (id, position)) in order[start..room].iter_mut().zip(&mut moves) {
                    IndexError::check_position(id, position)?;
                    *old = slots.find(id).ok_or(IndexError::UnknownEntity(id))?;
                    each(*old, position);
                    written += 1;
                }
                (read, misses) = (read.max(written), 0);
            }
        }
        order.truncate(written);
        Ok(order)
    }
}

/// Passes on moves for as long as they are valid and their slots are guessed right. Returns their
/// count, and the move that ended the run.
#[inline(never)] // Apart from its caller, it has the registers to itself.
fn follow<Id: EntityId>(
    slots: &Slots<Id>,
    guesses: &[Slot],
    moves: &mut impl Iterator<Item = (Id, Point)>,
    each: &mut impl FnMut(Slot, Point),
) -> (usize, Option<(Id, Point)>) {
    let holds = slots.checker();
    for (nth, &guess) in guesses.iter().enumerate() {
        match moves.next() {
            Some((id, position)) if holds(guess, id) && is_in_bounds(position) => {
                each(guess, position)
            }
            other => return (nth, other),
        }
    }
    (guesses.len(), moves.next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_guess_never_gives_a_wrong_slot() {
        let (mut slots, mut order) = (Slots::default(), MoveOrder::default());
        (0..4).for_each(|id| _ = slots.insert(id));
        for ids in [&[0, 1, 2, 3][..], &[0, 2, 3], &[3, 1, 0, 2]] {
            let moves = ids.iter().map(|&id| (id, [0.0; 3]));
            assert_eq!(order.locate(&slots, moves, |_, _| {}), Ok(ids));
        }
    }
}
