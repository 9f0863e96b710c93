//! What the threat tables learn from the world, without the game's state.

use delegate::delegate;
use selection_core::EntityId;
use targeting_core::WorldSurroundings;
use targeting_support::collections::{NO_SLOT, Slot};
use threat_core::{Surroundings, ThreatError, for_hosts::HostSurroundings};

use super::HostWorld;

/// The answers of [`WorldSurroundings`]. The two that every hit asks are quicker here, as they copy no entity.
impl<Id: EntityId> Surroundings<Id> for HostWorld<Id> {
    #[inline]
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        if self.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let zone_of = |id| self.find_body(id).map(|body| body.zone);
        zone_of(holder) == zone_of(source)
    }

    delegate! {
        to WorldSurroundings::new(self, &self.threat_options) {
            fn in_melee(&self, holder: Id, source: Id) -> bool;
            fn can_see(&self, holder: Id, source: Id) -> bool;
            fn are_friends(&self, holder: Id, source: Id) -> bool;
            fn notices_healing(&self, holder: Id, healer: Id) -> bool;
        }
    }
}

impl<Id: EntityId> HostSurroundings<Id> for HostWorld<Id> {
    fn slot_of(&self, entity: Id) -> Slot {
        self.find_slot(entity).unwrap_or(NO_SLOT)
    }
}
