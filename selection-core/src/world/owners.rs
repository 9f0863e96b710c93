//! Pets and adds: following an entity's owners to find whose side it is on.

use core::iter;

use super::{EntityRef, EntityState, Kind, World};
use crate::{
    id::EntityId,
    space::{GeometryError, Placement},
};

/// A longer chain of owners is taken for a loop.
const MAX_OWNERS: usize = 16;

impl<Id: EntityId> EntityRef<Id> {
    /// Lists the entity's owner, that owner's owner and so on, as far as they are in the world.
    pub fn owners(&self, world: &(impl World<Id> + ?Sized)) -> impl Iterator<Item = Self> {
        let owner_of = |pet: &Self| Self::find(world, pet.state.owner?);
        iter::successors(owner_of(self), owner_of).take(MAX_OWNERS)
    }

    /// The NPC whose side the entity is on, which is the entity itself if it has no owner. `None`
    /// on the players' side.
    #[inline]
    pub fn npc_master(&self, world: &(impl World<Id> + ?Sized)) -> Option<Id> {
        match self.state.owner {
            None => (self.state.kind != Kind::Player).then_some(self.id),
            Some(_) => self.master_of_owned(world),
        }
    }

    /// Whether it is a player or belongs to one. An owner that is not in the world counts as a player.
    #[inline]
    pub fn is_on_players_side(&self, world: &(impl World<Id> + ?Sized)) -> bool {
        self.npc_master(world).is_none()
    }

    #[inline(never)] // Most entities have no owner.
    fn master_of_owned(&self, world: &(impl World<Id> + ?Sized)) -> Option<Id> {
        let top = self.owners(world).last().unwrap_or(*self);
        match top.state.owner {
            None => top.npc_master(world),
            Some(absent) => world.is_orphan(top.id).then_some(absent),
        }
    }
}

impl<Id: EntityId> EntityState<Id> {
    /// Like [`placement`](Self::placement), but puts an NPC's pets and adds on that NPC's side.
    ///
    /// Use it if you keep an index and NPCs own entities. Otherwise players' weapons will skip
    /// those entities.
    ///
    /// # Errors
    ///
    /// If the position, the facing or the radius is NaN, infinite or out of range.
    #[inline]
    pub fn placement_in(
        &self,
        id: Id,
        world: &(impl World<Id> + ?Sized),
    ) -> Result<Placement, GeometryError> {
        let mut placement = self.placement()?;
        if self.owner.is_some() {
            placement.player_owned = EntityRef::new(id, *self).is_on_players_side(world);
        }
        Ok(placement)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_top_of_a_chain_of_owners_decides_and_a_loop_ends() {
        let (npc, player) = (EntityState::npc([0.0; 3]), EntityState::player([0.0; 3]));
        let world = BTreeMap::from([
            (1, npc),
            (2, npc.with_owner(1)),
            (3, player.with_owner(2)),
            (4, npc.with_owner(99)),
            (5, npc.with_owner(6)),
            (6, npc.with_owner(5)),
        ]);
        let master = |id| EntityRef::find(&world, id).unwrap().npc_master(&world);
        assert_eq!([1, 2, 3, 4, 5].map(master), [Some(1), Some(1), Some(1), None, None]);
    }
}
