//! The part of a world that is recorded.

use selection_core::{
    EntityId, Filter, Found, Life, MAX_COORDINATE, Metric, Region, Search, World, Zone,
};

use crate::simulation::Simulation;

#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    World,
    Zone(Zone),
    Area(Zone, Region),
}

impl Scope {
    /// Everyone in it, dead or alive, in id order.
    pub(super) fn ids<Id: EntityId>(&self, sim: &Simulation<Id>) -> Vec<Id> {
        let Some(search) = self.search() else { return sim.ids() };
        // The index keeps zones apart, so this never looks at the rest of the world.
        let mut ids = Vec::new();
        sim.world.search(&search, &mut |found: Found<Id>| ids.push(found.id));
        ids.sort_unstable();
        ids
    }

    pub(super) fn contains<Id: EntityId>(&self, sim: &Simulation<Id>, id: Id) -> bool {
        self.search().is_none_or(|search| {
            let placement = sim.entity(id).and_then(|state| state.placement().ok());
            placement.is_some_and(|placement| search.test(id, &placement).is_some())
        })
    }

    /// `None` for the whole world.
    fn search(&self) -> Option<Search> {
        let (zone, region) = match *self {
            Self::World => return None,
            Self::Zone(zone) => {
                // The corners of the world are √3 times the largest coordinate from its centre.
                (zone, Region::sphere([0.0; 3], 2.0 * MAX_COORDINATE, Metric::default()).ok()?)
            }
            Self::Area(zone, region) => (zone, region),
        };
        Some(Search::new(zone, region, Filter::default().with_life(Life::Any)))
    }
}
