//! What the threat tables ask once the game's state is at hand.

use delegate::delegate;
use selection_core::{EntityId, Game, for_hosts::FightView};
use targeting_support::{collections::Slot, lookups::WatcherLookup};
use threat_core::{Surroundings, ThreatEffect, for_hosts::HostSurroundings};

use crate::world::HostWorld;

/// The view of the fight as the tables' surroundings. Whoever uses it has made sure of who is alive.
pub(crate) struct GameSurroundings<'a, 'w, 's, Id, G: Game> {
    pub(crate) view: FightView<'a, 'w, 's, Id, G, HostWorld<Id>>,
    /// Whether it asks the visibility seam, which only reviews do.
    pub(crate) asks_fog: bool,
}

impl<Id: EntityId, G: Game> Surroundings<Id> for GameSurroundings<'_, '_, '_, Id, G> {
    delegate! {
        to self.view.world {
            fn in_melee(&self, holder: Id, source: Id) -> bool;
            fn can_reach(&self, holder: Id, source: Id) -> bool;
            fn can_see(&self, holder: Id, source: Id) -> bool;
            fn restriction(&self, source: Id) -> Option<ThreatEffect>;
        }
        to self.view {
            fn are_friends(&self, holder: Id, source: Id) -> bool;
        }
    }
}

impl<Id: EntityId, G: Game> HostSurroundings<Id> for GameSurroundings<'_, '_, '_, Id, G> {
    fn slot_of(&self, entity: Id) -> Slot {
        self.view.world.slot_of(entity)
    }

    fn friendship(
        &self,
        holder: Id,
        source: Id,
        watchers: Option<&dyn WatcherLookup<Id>>,
    ) -> Option<bool> {
        Some(self.view.are_friends_among(watchers, holder, source))
    }

    fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        if !self.asks_fog {
            return None;
        }
        // The seam is never asked about two zones. Two that are apart will be dropped anyway.
        let (holder, source) = self.view.find(holder).zip(self.view.find(source))?;
        (holder.state.zone == source.state.zone).then(|| self.view.is_fogged(&holder, &source))
    }
}
