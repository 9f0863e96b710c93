//! Lets an attacker's selection choose its target.

use std::ops::ControlFlow;

use selection_core::{EntityId, Game, World};
use targeting_core::{OrderVisitor, Rule, SelectionSeams, Selections};

/// Offers the selection, checked again, since the sweep may not have reached it.
pub(crate) fn offer<Id: EntityId, G: Game>(
    selections: &Selections<Id>,
    world: &dyn World<Id>,
    seams: SelectionSeams<'_, Id, G>,
    game: &G::State<'_, '_>,
    attacker: Id,
    visitor: &mut dyn OrderVisitor<Id>,
) -> ControlFlow<()> {
    let target = selections.valid_target_of(attacker, world, seams, game);
    target.map_or(ControlFlow::Continue(()), |target| visitor.visit(target, Rule::Selection))
}
