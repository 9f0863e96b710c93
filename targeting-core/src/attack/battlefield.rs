//! What every look asks, in a form that a host can answer without a call through a pointer.

use core::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Search, Side, World,
    internal::{Placed, slots::Slot},
};

use super::{event::WeaponSlot, orders::Standing, plan::Choice, seams::AttackSeams};

/// The world and the orders, with the game's state.
pub trait Battlefield<Id: EntityId> {
    /// The world, to search.
    fn world(&self) -> &(impl World<Id> + ?Sized);
    /// Tries the slot in `hint` first.
    fn find(&self, id: Id, hint: Slot) -> Option<Placed<Id>>;
    /// As [`TargetOrders::offer`](crate::TargetOrders::offer).
    fn offer(
        &self,
        attacker: &Placed<Id>,
        weapon: WeaponSlot,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    );
    /// As [`TargetOrders::standing`](crate::TargetOrders::standing).
    fn standing(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> Standing;

    /// Whether the game's own orders call the target unavailable, which holds whatever names it.
    fn rules_out(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> bool;

    /// False only if nobody on that side is an enemy that may be taken, so that a search skips them.
    fn may_take_from(&self, attacker: &Placed<Id>, side: Side) -> bool {
        let _ = (attacker, side);
        true
    }

    /// True only if nothing would be [offered](Self::offer). It asks the game nothing.
    fn names_nobody(&self, attacker: &Placed<Id>) -> bool {
        let _ = attacker;
        false
    }

    /// True only if the search would find nobody on a wanted side, but for the entity in `except`.
    fn is_vacant(&self, search: &Search, except: Slot, wants: impl Fn(Side) -> bool) -> bool {
        let _ = (search, except, wants);
        false
    }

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
    fn world(&self) -> &(impl World<Id> + ?Sized) {
        self.world
    }

    fn find(&self, id: Id, _: Slot) -> Option<Placed<Id>> {
        Placed::find(self.world, id)
    }

    fn rules_out(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> bool {
        self.standing(attacker, weapon, target) == Standing::Unavailable
    }

    fn offer(
        &self,
        attacker: &Placed<Id>,
        weapon: WeaponSlot,
        mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        self.seams.orders.offer_for_weapon(self.game, attacker.id, weapon, &mut |target, rule| {
            visit(Choice::new(target, rule))
        });
    }

    fn standing(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> Standing {
        self.seams.orders.standing(self.game, &attacker.pair(target).with_weapon(weapon))
    }
}
