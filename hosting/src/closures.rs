//! Closures that stand for part of a seam.

use selection_core::{Game, Pair};
use targeting_core::{OrderVisitor, Rule, TargetHealth, TargetOrders, WeaponSlot};

/// Names at most one target for each weapon.
pub(crate) struct OrdersFn<F>(pub(crate) F);

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, Id, WeaponSlot) -> Option<Id>> TargetOrders<Id, G>
    for OrdersFn<F>
{
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>) {
        TargetOrders::<Id, G>::offer_for_weapon(self, game, attacker, WeaponSlot::PRIMARY, visitor);
    }

    fn offer_for_weapon(
        &self,
        game: &G::State<'_, '_>,
        attacker: Id,
        weapon: WeaponSlot,
        visitor: &mut dyn OrderVisitor<Id>,
    ) {
        if let Some(target) = self.0(game, attacker, weapon) {
            let _ = visitor.visit(target, Rule::Order);
        }
    }
}

pub(crate) type DamageFn<Id, G> =
    Box<dyn Fn(&<G as Game>::State<'_, '_>, &Pair<Id>) -> f64 + Send + Sync>;

/// A game's health seam, with an expected damage that was given apart.
pub(crate) struct WithDamage<Id, G: Game> {
    pub(crate) health: Box<dyn TargetHealth<Id, G> + Send + Sync>,
    pub(crate) damage: DamageFn<Id, G>,
}

impl<Id, G: Game> TargetHealth<Id, G> for WithDamage<Id, G> {
    fn health(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> f64 {
        self.health.health(game, pair)
    }

    fn expected_damage(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, _: f64) -> f64 {
        (self.damage)(game, pair)
    }
}
