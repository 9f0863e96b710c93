//! Shows clients a mob's threat target as its selection.

use selection_core::{EntityId, Kind, World};
use targeting_core::{Selections, for_hosts::HostedSelections};

use crate::world::HostWorld;

pub(crate) fn reveal_threat_target<Id: EntityId>(
    selections: &mut Selections<Id>,
    world: &HostWorld<Id>,
    holder: Id,
    target: Option<Id>,
) {
    if selections.options().reveal_threat_targets() && selections.options().enabled() {
        // A player has a table too once it is hit, which says nothing of what the player is doing.
        let is_mob = world.entity(holder).is_some_and(|state| state.kind != Kind::Player);
        selections.show_threat_target(holder, if is_mob { target } else { None });
    }
}
