//! An entity that has been looked up.

use super::slots::{NO_SLOT, Slot};
use crate::entity::{EntityState, Pair};

#[derive(Clone, Copy, Debug)]
pub struct Placed<Id> {
    pub id: Id,
    /// Its place in a host's world, or `NO_SLOT`.
    pub slot: Slot,
    pub state: EntityState<Id>,
}

impl<Id: Copy> Placed<Id> {
    /// An entity whose slot is not known.
    #[inline]
    pub fn new(id: Id, state: EntityState<Id>) -> Self {
        Self { id, slot: NO_SLOT, state }
    }

    /// The pair's source and its target.
    pub fn both(pair: &Pair<Id>) -> (Self, Self) {
        (Self::new(pair.source, pair.source_state), Self::new(pair.target, pair.target_state))
    }

    /// What a seam is asked about. It is large, so make it only for a seam of the game's own.
    #[inline]
    pub fn pair(&self, target: &Self) -> Pair<Id> {
        Pair::new((self.id, self.state), (target.id, target.state))
    }
}
