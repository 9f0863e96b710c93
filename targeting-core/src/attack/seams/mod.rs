//! The hooks through which auto-attack calls the game.

mod orders;
mod selector;
mod stock_selectors;

use core::{fmt, time::Duration};

use selection_core::{Game, LineOfSight, Pair, WeaponSlot, for_hosts::SideRules};

use super::{event::Attack, weapon::Weapon};

pub use self::{
    orders::{OrderVisitor, Standing, TargetOrders},
    selector::{Prospect, Rank, TargetSelector},
    stock_selectors::{Farthest, Highest, Lowest, Nearest, Random, Selectors, Tiered},
};

/// The hook that carries out an attack, for example by dealing damage or spawning a projectile.
///
/// A closure `|game, simulation, attack| {}` implements it, and `()` does nothing.
///
/// `S` is what the action may change in addition to your game state: a host's simulation, or your
/// own world. With sequential resolution, later attackers in the same tick see those changes.
///
/// ```
/// use targeting_core::{Attack, AttackAction, Plain};
///
/// struct Health(Vec<f64>);
///
/// struct Hit;
///
/// impl<S> AttackAction<usize, Plain<Health>, S> for Hit {
///     fn attack(&mut self, health: &mut Health, _: &mut S, attack: &Attack<usize>) {
///         health.0[attack.target] -= 10.0;
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AttackAction` for this id type and game",
    label = "not a `AttackAction`",
    note = "on a host, give a closure `|game, simulation, attack|` to `action_fn`, which infers its types"
)]
pub trait AttackAction<Id, G: Game, S: ?Sized> {
    /// Carries out one attack.
    fn attack(&mut self, game: &mut G::State<'_, '_>, simulation: &mut S, attack: &Attack<Id>);
}

impl<Id, G: Game, S: ?Sized> AttackAction<Id, G, S> for () {
    fn attack(&mut self, _: &mut G::State<'_, '_>, _: &mut S, _: &Attack<Id>) {}
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, S: ?Sized, F> AttackAction<Id, G, S> for F
where
    F: FnMut(&mut G::State<'_, '_>, &mut S, &Attack<Id>),
{
    fn attack(&mut self, game: &mut G::State<'_, '_>, simulation: &mut S, attack: &Attack<Id>) {
        self(game, simulation, attack);
    }
}

/// The hook that adjusts a weapon's cooldown for each attack, for haste or attack speed.
///
/// A closure `|game, reload| -> Duration` implements it, and `()` leaves cooldowns unchanged.
///
/// ```
/// use targeting_core::{AttackSeams, Reload};
///
/// let hasted = 7;
/// let haste = |_: &(), reload: &Reload<u64>| {
///     if reload.attacker == hasted { reload.cooldown / 2 } else { reload.cooldown }
/// };
/// let seams = AttackSeams::<u64>::new().with_cadence(&haste);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AttackCadence` for this id type and game",
    label = "not a `AttackCadence`",
    note = "on a host, give a closure `|game, reload| -> Duration` to `cadence_fn`, which infers its types"
)]
pub trait AttackCadence<Id, G: Game = ()> {
    /// Returns the length of the cooldown that this attack starts.
    fn cooldown(&self, game: &G::State<'_, '_>, reload: &Reload<Id>) -> Duration;
}

impl<Id, G: Game> AttackCadence<Id, G> for () {
    fn cooldown(&self, _: &G::State<'_, '_>, reload: &Reload<Id>) -> Duration {
        reload.cooldown
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Reload<Id>) -> Duration> AttackCadence<Id, G> for F {
    fn cooldown(&self, game: &G::State<'_, '_>, reload: &Reload<Id>) -> Duration {
        self(game, reload)
    }
}

/// A weapon that is about to start its cooldown, as passed to [`AttackCadence`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reload<Id> {
    /// The entity that attacks.
    pub attacker: Id,
    /// The weapon's slot.
    pub weapon: WeaponSlot,
    /// The cooldown that applies unless the hook changes it.
    pub cooldown: Duration,
}

impl<Id> Reload<Id> {
    /// Creates a reload, for testing your hook.
    pub fn new(attacker: Id, weapon: WeaponSlot, cooldown: Duration) -> Self {
        Self { attacker, weapon, cooldown }
    }
}

/// The hook that reads a target's health, for overkill prevention.
///
/// A closure `|game, pair| -> f64` implements it.
///
/// ```
/// use targeting_core::{AttackSeams, Pair};
///
/// let health = [100.0, 35.0, 80.0];
/// let left = |_: &(), pair: &Pair<usize>| health[pair.target];
/// let seams = AttackSeams::<usize>::new().with_health(&left);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetHealth` for this id type and game",
    label = "not a `TargetHealth`",
    note = "on a host, give a closure `|game, pair| -> f64` to `health_fn`, which infers its types"
)]
pub trait TargetHealth<Id, G: Game = ()> {
    /// Returns how much damage would kill `pair.target`, in the units of `expected_damage`.
    fn health(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> f64;

    /// Returns the damage that one shot of `pair.weapon` is expected to do to `pair.target`.
    ///
    /// Override it to account for armour. By default it returns `nominal`, which is the weapon's
    /// `expected_damage`. A result that is not above 0 reserves nothing.
    fn expected_damage(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, nominal: f64) -> f64 {
        let _ = (game, pair);
        nominal
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> f64> TargetHealth<Id, G> for F {
    fn health(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> f64 {
        self(game, pair)
    }
}

/// The hook that can stop a weapon from firing, for ammunition, heat or any rule of your own.
///
/// A closure `|game, pair| -> bool` implements it.
///
/// It is called when a weapon is about to start a volley, with the volley's first target. If it
/// returns `false`, the weapon keeps that target. The hook is called again after `rescan_seconds`,
/// or in the tick after you call [`wake`](crate::Attackers::wake).
///
/// ```
/// use targeting_core::{AttackSeams, Pair, WeaponSlot};
///
/// let only_the_sidearm = |_: &(), pair: &Pair<u64>| pair.weapon == Some(WeaponSlot(1));
/// let seams = AttackSeams::<u64>::new().with_may_fire(&only_the_sidearm);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `FireGate` for this id type and game",
    label = "not a `FireGate`",
    note = "on a host, give a closure `|game, pair| -> bool` to `may_fire_fn`, which infers its types"
)]
pub trait FireGate<Id, G: Game = ()> {
    /// Returns whether `pair.weapon` may fire at `pair.target` now.
    fn may_fire(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> FireGate<Id, G> for F {
    fn may_fire(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The set of hooks that auto-attack calls to choose targets, for a game without a host.
///
/// It only borrows the hooks, so you can build it for each tick.
#[must_use]
pub struct AttackSeams<'a, Id, G: Game = ()> {
    pub(crate) rules: SideRules<'a, Id, G>,

    /// `None` stands for `Nearest`, which a search need not call.
    pub(crate) selector: Option<&'a dyn TargetSelector<Id, G>>,
    pub(crate) cadence: &'a dyn AttackCadence<Id, G>,

    pub(crate) orders: &'a dyn TargetOrders<Id, G>,
    pub(crate) selectors: Option<&'a Selectors<Id, G>>,
    pub(crate) line_of_sight: Option<&'a dyn LineOfSight<Id, G>>,
    pub(crate) gate: Option<&'a dyn FireGate<Id, G>>,
    pub(crate) health: Option<&'a dyn TargetHealth<Id, G>>,
}

impl<'a, Id, G: Game> AttackSeams<'a, Id, G> {
    /// Creates the default hooks: [`PlayerHostility`](crate::PlayerHostility) and the [`Nearest`]
    /// selector, with no orders, line-of-sight test or health.
    pub fn new() -> Self {
        Self {
            rules: SideRules::DEFAULT,
            selector: None,
            cadence: &(),
            orders: &(),
            selectors: None,
            line_of_sight: None,
            gate: None,
            health: None,
        }
    }

    selection_core::side_rule_setters!('a);

    /// Sets the default selector, which is used by weapons that have no `selector` key.
    pub fn with_selector(self, selector: &'a dyn TargetSelector<Id, G>) -> Self {
        Self { selector: Some(selector), ..self }
    }

    /// Sets the hook that adjusts cooldowns, for haste or attack speed.
    pub fn with_cadence(self, cadence: &'a dyn AttackCadence<Id, G>) -> Self {
        Self { cadence, ..self }
    }

    /// Sets the hook that supplies preferred targets, which weapons try before their selector.
    pub fn with_orders(self, orders: &'a dyn TargetOrders<Id, G>) -> Self {
        Self { orders, ..self }
    }

    /// Sets the selectors that weapons refer to by their `selector` key.
    ///
    /// A weapon whose key is unknown picks no targets by itself, but still follows orders. Use
    /// [`Attackers::check_selectors`](crate::Attackers::check_selectors) to find such keys.
    pub fn with_named_selectors(self, selectors: &'a Selectors<Id, G>) -> Self {
        Self { selectors: Some(selectors), ..self }
    }

    /// Sets the line-of-sight test. Without it, nothing blocks a shot.
    pub fn with_line_of_sight(self, line_of_sight: &'a dyn LineOfSight<Id, G>) -> Self {
        Self { line_of_sight: Some(line_of_sight), ..self }
    }

    /// Sets the hook that can stop a weapon from firing, for example when it has no ammunition.
    pub fn with_may_fire(self, gate: &'a dyn FireGate<Id, G>) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// Sets the hook that reads targets' health. Without it, weapons do not prevent overkill.
    pub fn with_health(self, health: &'a dyn TargetHealth<Id, G>) -> Self {
        Self { health: Some(health), ..self }
    }

    pub(crate) fn selector_of(&self, weapon: &Weapon) -> Option<&'a dyn TargetSelector<Id, G>> {
        let default = self.selector.unwrap_or(&Nearest);
        weapon.selector().map_or(Some(default), |key| Selectors::find(self.selectors, key))
    }
}

impl<Id, G: Game> Default for AttackSeams<'_, Id, G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game> fmt::Debug for AttackSeams<'_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttackSeams").finish_non_exhaustive()
    }
}
