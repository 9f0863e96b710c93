//! Closing a whole zone.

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
        let mut members = Vec::new();
        // The world's corners are √3 times the largest coordinate away.
        if let Ok(everywhere) = Region::sphere([0.0; 3], 2.0 * MAX_COORDINATE, Metric::default()) {
            let search = Search::new(zone, everywhere, Filter::default().with_life(Life::Any));
            self.world.index.search(&search, &mut |found: Found<Id>| members.push(found.id));
        }
        members.sort_unstable();
        members.retain(|&id| self.despawn(id));
        members
    }
}
