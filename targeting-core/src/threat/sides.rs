//! The tables' surroundings, with the game's hostility hook to decide who is a friend.

use delegate::delegate;
use selection_core::{EntityId, Game, World, for_hosts::FightView};
use targeting_support::{
    collections::{NO_SLOT, Slot},
    lookups::WatcherLookup,
};
use threat_core::{Surroundings, ThreatEffect, ThreatError, for_hosts::HostSurroundings};

use super::surroundings::WorldSurroundings;

/// A game's own world, with its rules for sides.
pub(super) struct SidedSurroundings<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(super) world: WorldSurroundings<'a, dyn World<Id> + 'a>,
    pub(super) view: FightView<'a, 'w, 's, Id, G>,
}

impl<Id: EntityId, G: Game> Surroundings<Id> for SidedSurroundings<'_, '_, '_, Id, G> {
    delegate! {
        to self.world {
            fn in_melee(&self, holder: Id, source: Id) -> bool;
            fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>>;
            fn can_reach(&self, holder: Id, source: Id) -> bool;
            fn can_see(&self, holder: Id, source: Id) -> bool;
            fn restriction(&self, source: Id) -> Option<ThreatEffect>;
            fn notices_healing(&self, holder: Id, healer: Id) -> bool;
        }
    }

    fn are_friends(&self, holder: Id, source: Id) -> bool {
        self.world.are_friends(holder, source) || self.view.are_friends(holder, source)
    }
}

impl<Id: EntityId, G: Game> HostSurroundings<Id> for SidedSurroundings<'_, '_, '_, Id, G> {
    fn slot_of(&self, _: Id) -> Slot {
        NO_SLOT
    }

    fn friendship(
        &self,
        holder: Id,
        source: Id,
        watchers: Option<&dyn WatcherLookup<Id>>,
    ) -> Option<bool> {
        Some(self.view.are_friends_among(watchers, holder, source))
    }
}
