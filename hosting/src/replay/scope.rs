//! The part of a world that is recorded.

use selection_core::{EntityId, Search};

use crate::{entities::ids_found_by, simulation::Simulation};

#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    World,
    /// Whoever this search finds. The index keeps zones apart, so it never looks at the rest.
    Part(Search),
}

impl Scope {
    /// Everyone in it, dead or alive, in id order.
    pub(super) fn ids<Id: EntityId>(&self, sim: &Simulation<Id>) -> Vec<Id> {
        match self {
            Self::World => sim.ids(),
            Self::Part(search) => ids_found_by(sim.world(), search),
        }
    }

    pub(super) fn contains<Id: EntityId>(&self, sim: &Simulation<Id>, id: Id) -> bool {
        let Self::Part(search) = self else { return true };
        let placement = sim.entity(id).and_then(|state| state.placement().ok());
        placement.is_some_and(|placement| search.test(id, &placement).is_some())
    }
}
