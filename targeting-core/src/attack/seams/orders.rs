//! The seam through which threat, a selection or the game itself comes before the selector.

use core::ops::ControlFlow;

use selection_core::{Game, Pair, WeaponSlot};

use crate::attack::event::Rule;

/// Targets that an attacker tries before it asks its selector. With `()` there are none.
///
/// A host supplies this from its threat tables and selections. Without a host, `ThreatOrders` does so from
/// threat tables, with the feature `threat`.
///
/// ```
/// use targeting_core::{AttackSeams, OrderVisitor, Rule, TargetOrders};
///
/// struct FocusFire(u64);
///
/// impl TargetOrders<u64> for FocusFire {
///     fn offer(&self, _: &(), _attacker: u64, visitor: &mut dyn OrderVisitor<u64>) {
///         let _ = visitor.visit(self.0, Rule::Order);
///     }
/// }
///
/// let seams = AttackSeams::<u64>::new().with_orders(&FocusFire(7));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetOrders` for this id type and game",
    label = "not a `TargetOrders`",
    note = "on a host, give a closure `|game, attacker, weapon| -> Option<Id>` to `orders_fn`, which infers its types"
)]
pub trait TargetOrders<Id, G: Game = ()> {
    /// Offers the attacker's preferred targets, best first, until the visitor breaks. Each is
    /// checked like any other, so they need not be valid.
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>);

    /// Like `offer`, for one weapon. It is the one that is asked, so override it to tell weapons apart.
    fn offer_for_weapon(
        &self,
        game: &G::State<'_, '_>,
        attacker: Id,
        weapon: WeaponSlot,
        visitor: &mut dyn OrderVisitor<Id>,
    ) {
        let _ = weapon;
        self.offer(game, attacker, visitor);
    }

    /// How the selector must treat the pair's target.
    fn standing(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Standing {
        let _ = (game, pair);
        Standing::Normal
    }

    /// Whether the pair's target is ruled out even if an order names it. By default, one that is unavailable is.
    fn rules_out(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self.standing(game, pair) == Standing::Unavailable
    }
}

impl<Id, G: Game> TargetOrders<Id, G> for () {
    fn offer(&self, _: &G::State<'_, '_>, _: Id, _: &mut dyn OrderVisitor<Id>) {}
}

/// Receives targets from [`TargetOrders::offer`]. A closure is one.
pub trait OrderVisitor<Id> {
    /// Takes a target and the rule behind it, and breaks when it needs no more.
    fn visit(&mut self, target: Id, rule: Rule) -> ControlFlow<()>;
}

impl<Id, F: FnMut(Id, Rule) -> ControlFlow<()>> OrderVisitor<Id> for F {
    fn visit(&mut self, target: Id, rule: Rule) -> ControlFlow<()> {
        self(target, rule)
    }
}

/// How a selector must treat a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// Like any other.
    Normal,
    /// Only if there is nobody else.
    LastResort,
    /// Never.
    Unavailable,
}
