//! Finding everyone in a zone.

use selection_core::{
    EntityId, Filter, Found, Life, MAX_COORDINATE, Metric, Region, Search, World, Zone,
};

/// Whoever the search finds, in id order.
pub(crate) fn ids_found_by<Id: EntityId>(world: &dyn World<Id>, search: &Search) -> Vec<Id> {
    let mut ids = Vec::new();
    world.search(search, &mut |found: Found<Id>| ids.push(found.id));
    ids.sort_unstable();
    ids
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
