//! An entity that has been looked up.

use super::slots::{NO_SLOT, Slot};
use crate::{
    entity::{EntityState, Pair},
    id::EntityId,
    world::World,
};

#[derive(Clone, Copy, Debug)]
pub struct Placed<Id> {
    pub id: Id,
    /// Its place in a host's world, or `NO_SLOT`.
    pub slot: Slot,
    pub state: EntityState<Id>,
}

impl<Id: EntityId> Placed<Id> {
    /// Looks an entity up.
    pub fn find(world: &(impl World<Id> + ?Sized), id: Id) -> Option<Self> {
        world.entity(id).map(|state| Self::new(id, state))
    }

    /// An entity whose slot is not known.
    #[inline]
    pub fn new(id: Id, state: EntityState<Id>) -> Self {
        Self { id, slot: NO_SLOT, state }
    }

    /// What a seam is asked about. It is large, so make it only for a seam of the game's own.
    #[inline]
    pub fn pair(&self, target: &Self) -> Pair<Id> {
        Pair::new((self.id, self.state), (target.id, target.state))
    }
}
