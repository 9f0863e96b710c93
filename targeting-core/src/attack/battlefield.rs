//! What every look asks, in a form that a host can answer without a call through a pointer.

use core::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Metric, Relation, Search, SearchVisitor, Teams, World,
    internal::{Placed, slots::Slot},
};

use super::{orders::Standing, plan::Choice, seams::AttackSeams};

/// The world, the hostility and the orders, with the game's state.
pub trait Battlefield<Id> {
    /// Tries the slot in `hint` first.
    fn find(&self, id: Id, hint: Slot) -> Option<Placed<Id>>;
    /// As [`Metric::of`].
    fn metric(&self) -> Metric;
    /// As [`World::search`].
    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>);
    /// Whether nothing hides the target from the attacker.
    fn sees(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> bool;
    /// As [`TargetHostility::relation`](crate::TargetHostility::relation).
    fn relation(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> Relation;
    /// As [`TargetHostility::enemy_teams`](crate::TargetHostility::enemy_teams).
    fn enemy_teams(&self, attacker: &Placed<Id>) -> Teams;
    /// As [`TargetOrders::offer`](crate::TargetOrders::offer).
    fn offer(&self, attacker: &Placed<Id>, visit: impl FnMut(Choice<Id>) -> ControlFlow<()>);
    /// As [`TargetOrders::standing`](crate::TargetOrders::standing).
    fn standing(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> Standing;

    /// Starts to fetch what an attack by or on the entity in a slot will read. It changes no result.
    fn prefetch(&self, slot: Slot) {
        let _ = slot;
    }

    /// Shows `each` where a few of the attacker's likely targets probably are.
    fn likely_targets(&self, attacker: Id, hint: Slot, each: impl FnMut(Slot)) {
        let _ = (attacker, hint, each);
    }
}

/// The battlefield of a game with no host.
pub(crate) struct Lent<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(crate) world: &'a dyn World<Id>,
    pub(crate) seams: &'a AttackSeams<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Battlefield<Id> for Lent<'_, '_, '_, Id, G> {
    fn find(&self, id: Id, _: Slot) -> Option<Placed<Id>> {
        self.world.entity(id).map(|state| Placed::new(id, state))
    }

    fn metric(&self) -> Metric {
        Metric::of(self.world)
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.world.search(search, visitor);
    }

    fn sees(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> bool {
        !self.world.is_hidden(target.id, attacker.id)
    }

    fn relation(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> Relation {
        self.seams.hostility.relation(self.game, &attacker.pair(target))
    }

    fn enemy_teams(&self, attacker: &Placed<Id>) -> Teams {
        self.seams.hostility.enemy_teams(&attacker.state)
    }

    fn offer(&self, attacker: &Placed<Id>, mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>) {
        self.seams
            .orders
            .offer(self.game, attacker.id, &mut |target, rule| visit(Choice::new(target, rule)));
    }

    fn standing(&self, attacker: &Placed<Id>, target: &Placed<Id>) -> Standing {
        self.seams.orders.standing(self.game, &attacker.pair(target))
    }
}
