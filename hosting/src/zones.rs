//! Finding everyone in a zone, and closing it.

use selection_core::{EntityId, Filter, Found, Life, MAX_COORDINATE, Metric, Region, Search, Zone};

use crate::simulation::Simulation;

impl<Id: EntityId> Simulation<Id> {
    /// [Despawns](Self::despawn) everyone in a zone, dead or alive, in id order, and gives their ids.
    ///
    /// The index finds them, so the time follows the size of the zone and not that of the world.
    ///
    /// ```
    /// use targeting_hosting::prelude::*;
    ///
    /// let mut host = Host::<u64>::builder().build()?;
    /// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
    /// host.spawn(2, EntityState::npc([0.0, 0.0, 0.0]).with_zone(Zone(7)))?;
    /// assert_eq!(host.despawn_zone(Zone(7)), [2]);
    /// assert_eq!(host.ids(), [1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn despawn_zone(&mut self, zone: Zone) -> Vec<Id> {
        let mut members = self.ids_found_by(&everyone_in(zone, whole_world()));
        members.retain(|&id| self.despawn(id));
        members
    }

    /// In id order.
    pub(crate) fn ids_found_by(&self, search: &Search) -> Vec<Id> {
        let mut ids = Vec::new();
        self.world.index.search(search, &mut |found: Found<Id>| ids.push(found.id));
        ids.sort_unstable();
        ids
    }
}

/// The search for the dead and the living.
pub(crate) fn everyone_in(zone: Zone, region: Region) -> Search {
    Search::new(zone, region, Filter::default().with_life(Life::Any))
}

pub(crate) fn whole_world() -> Region {
    // The world's corners are √3 times the largest coordinate away.
    Region::sphere([0.0; 3], 2.0 * MAX_COORDINATE, Metric::default())
        .expect("the numbers are valid")
}
