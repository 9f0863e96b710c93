//! Enrols players as they enter the world or come back to life.

use selection_core::{EntityId, EntityState, Kind};
use targeting_core::{Attackers, TargetingService};

pub(crate) fn on_arrival<Id: EntityId>(
    attackers: &mut Attackers<Id>,
    id: Id,
    state: &EntityState<Id>,
) {
    if attackers.options().auto_attach_players() && state.kind == Kind::Player && state.alive {
        // The core refuses no attach.
        let _ = attackers.attach(id);
    }
}
