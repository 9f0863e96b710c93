//! The hook through which threat, a selection or the game supplies targets ahead of the selector.

use core::ops::ControlFlow;

use selection_core::{Game, Pair, WeaponSlot};

use crate::attack::event::Rule;

/// The hook that supplies preferred targets, which a weapon tries before its selector. `()`
/// supplies none.
///
/// A host supplies targets from its threat tables and selections for you. Without a host, use
/// `ThreatOrders` to supply them from threat tables. It needs the feature `threat`.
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
    /// Passes the attacker's preferred targets to `visitor`, best first, until it returns `Break`.
    ///
    /// The weapon validates each target, so you may offer targets that are dead or out of range.
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>);

    /// Offers the preferred targets of one weapon.
    ///
    /// Weapons call this method, and by default it calls `offer`. Override it to give each weapon
    /// its own targets.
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

    /// Returns whether `pair.target` is a normal candidate, a last resort or unavailable. The
    /// default is `Normal`.
    fn standing(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Standing {
        let _ = (game, pair);
        Standing::Normal
    }

    /// Returns whether `pair.target` must not be attacked, even on an order.
    ///
    /// By default this is `true` when its `standing` is `Unavailable`.
    fn rules_out(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self.standing(game, pair) == Standing::Unavailable
    }
}

impl<Id, G: Game> TargetOrders<Id, G> for () {
    fn offer(&self, _: &G::State<'_, '_>, _: Id, _: &mut dyn OrderVisitor<Id>) {}
}

/// Receives targets from [`TargetOrders::offer`]. A closure `|target, rule| -> ControlFlow<()>`
/// implements it.
pub trait OrderVisitor<Id> {
    /// Receives one target and the rule to report for it. Returns `Break` when no more targets are
    /// needed.
    fn visit(&mut self, target: Id, rule: Rule) -> ControlFlow<()>;
}

impl<Id, F: FnMut(Id, Rule) -> ControlFlow<()>> OrderVisitor<Id> for F {
    fn visit(&mut self, target: Id, rule: Rule) -> ControlFlow<()> {
        self(target, rule)
    }
}

/// Whether a weapon's selector may pick a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// The candidate is ranked as usual.
    Normal,
    /// The candidate is picked only after all the normal ones.
    LastResort,
    /// The candidate is never picked.
    Unavailable,
}
