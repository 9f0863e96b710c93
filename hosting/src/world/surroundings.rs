//! What the threat tables learn from the world, without the game's state.

use delegate::delegate;
use selection_core::{DefaultSides, EntityId, Relation};
use targeting_core::{WorldSurroundings, for_hosts::restriction_of};
use targeting_support::{
    collections::{NO_SLOT, Slot},
    lookups::WatcherLookup,
};
use threat_core::{Surroundings, ThreatEffect, ThreatError, for_hosts::HostSurroundings};

use super::HostWorld;

/// The answers of [`WorldSurroundings`]. Those that every hit asks are quicker here, as they copy no entity.
impl<Id: EntityId> Surroundings<Id> for HostWorld<Id> {
    #[inline]
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        if self.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let zone_of = |id| self.find_body(id).map(|body| body.zone);
        zone_of(holder) == zone_of(source)
    }

    fn restriction(&self, source: Id) -> Option<ThreatEffect> {
        restriction_of(self.find_body(source)?.status)
    }

    fn are_friends(&self, holder: Id, source: Id) -> bool {
        match self.pairs().between(holder, source) {
            Some(relation) => relation == Relation::Friendly,
            None => WorldSurroundings::new(self, &self.threat_options).are_friends(holder, source),
        }
    }

    delegate! {
        to WorldSurroundings::new(self, &self.threat_options) {
            fn in_melee(&self, holder: Id, source: Id) -> bool;
            fn can_see(&self, holder: Id, source: Id) -> bool;
            fn notices_healing(&self, holder: Id, healer: Id) -> bool;
        }
    }
}

impl<Id: EntityId> HostSurroundings<Id> for HostWorld<Id> {
    fn slot_of(&self, entity: Id) -> Slot {
        self.find_slot(entity).unwrap_or(NO_SLOT)
    }

    fn slot_if_fighting(&self, holder: Id, source: Id) -> Option<Slot> {
        let (slot, source) = (self.find_slot(holder)?, self.find_body(source)?);
        let holder = self.state.body(slot)?;
        (holder.alive && source.alive && holder.zone == source.zone).then_some(slot)
    }

    fn friendship(
        &self,
        holder: Id,
        source: Id,
        watchers: Option<&dyn WatcherLookup<Id>>,
    ) -> Option<bool> {
        self.knows_relation(holder, source).then(|| {
            let find = |id| self.find(id, self.find_slot(id)?);
            let view = self.stock_view(DefaultSides::new());
            view.are_friends_as_found(watchers, &[find(holder), find(source)])
        })
    }
}
