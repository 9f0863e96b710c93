//! The hooks through which abilities call the game.

use super::exact_point::ExactPoint;
use crate::{game::Game, id::Subject, space::Point};

/// The value of an entity's numbered stat, if it has it.
pub(crate) type StatReader<'a, Id, G> =
    dyn Fn(&<G as Game>::State<'_, '_>, Id, u16) -> Option<f64> + 'a;

/// The hook that reads your tags and attributes, and pays ability costs such as mana.
///
/// With `()`, no entity has any tag or attribute.
///
/// ```
/// use selection_core::{AbilityStore, Charge, Lookup, Plain};
///
/// struct Pools {
///     mana: Vec<f64>,
/// }
///
/// struct ManaOnly;
///
/// impl AbilityStore<usize, Plain<Pools>> for ManaOnly {
///     fn has_tag(&self, _: &Pools, _: &Lookup<'_, usize>) -> bool {
///         false
///     }
///
///     fn attribute(&self, pools: &Pools, attribute: &Lookup<'_, usize>) -> Option<f64> {
///         pools.mana.get(attribute.entity).copied().filter(|_| attribute.name == "mana")
///     }
///
///     fn pay(&mut self, pools: &mut Pools, charge: &Charge<'_, usize>) {
///         pools.mana[charge.entity] -= charge.amount;
///     }
/// }
/// ```
pub trait AbilityStore<Id, G: Game = ()> {
    /// Whether the entity has the named tag.
    fn has_tag(&self, game: &G::State<'_, '_>, tag: &Lookup<'_, Id>) -> bool;

    /// Returns the value of the entity's named attribute, or `None` if the entity lacks it.
    fn attribute(&self, game: &G::State<'_, '_>, attribute: &Lookup<'_, Id>) -> Option<f64>;

    /// Subtracts a cost from an attribute. Every cost has been checked first, so this cannot fail.
    fn pay(&mut self, game: &mut G::State<'_, '_>, charge: &Charge<'_, Id>);
}

impl<Id, G: Game> AbilityStore<Id, G> for () {
    fn has_tag(&self, _: &G::State<'_, '_>, _: &Lookup<'_, Id>) -> bool {
        false
    }

    fn attribute(&self, _: &G::State<'_, '_>, _: &Lookup<'_, Id>) -> Option<f64> {
        None
    }

    fn pay(&mut self, _: &mut G::State<'_, '_>, _: &Charge<'_, Id>) {}
}

/// The tag or attribute that an [`AbilityStore`] is asked to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup<'a, Id> {
    /// The entity to read it from.
    pub entity: Id,
    /// The name of the tag or attribute.
    pub name: &'a str,
}

impl<'a, Id> Lookup<'a, Id> {
    /// Creates a look-up, for testing your store.
    pub fn new(entity: Id, name: &'a str) -> Self {
        Self { entity, name }
    }
}

/// A cost that an [`AbilityStore`] must pay. For an ability's stored uses, see
/// [`Charges`](crate::Charges).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charge<'a, Id> {
    /// The entity that pays.
    pub entity: Id,
    /// The attribute to subtract from, such as `"mana"`.
    pub attribute: &'a str,
    /// The amount to subtract: the sum of the ability's costs in that attribute.
    pub amount: f64,
}

impl<'a, Id> Charge<'a, Id> {
    /// Creates a cost, for testing your store.
    pub fn new(entity: Id, attribute: &'a str, amount: f64) -> Self {
        Self { entity, attribute, amount }
    }
}

/// The hook for your own targeting rules, which a policy names in its `checks`.
///
/// A closure `|game, call| -> bool` implements it. With `()`, every check fails.
///
/// ```
/// use selection_core::{AbilitySeams, CheckCall};
///
/// let party = [1, 2];
/// let checks = |_: &(), call: &CheckCall<'_, u64>| match call.check {
///     "in_party" => call.target.is_some_and(|target| party.contains(&target)),
///     _ => false,
/// };
/// let seams = AbilitySeams::<u64>::new().with_check(&checks);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AbilityCheck` for this id type and game",
    label = "not a `AbilityCheck`",
    note = "on a host, give a closure `|game, call| -> bool` to `check_fn`, which infers its types"
)]
pub trait AbilityCheck<Id, G: Game = ()> {
    /// Whether the activation passes the named check.
    fn passes(&self, game: &G::State<'_, '_>, call: &CheckCall<'_, Id>) -> bool;
}

impl<Id, G: Game> AbilityCheck<Id, G> for () {
    fn passes(&self, _: &G::State<'_, '_>, _: &CheckCall<'_, Id>) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &CheckCall<'_, Id>) -> bool> AbilityCheck<Id, G> for F {
    fn passes(&self, game: &G::State<'_, '_>, call: &CheckCall<'_, Id>) -> bool {
        self(game, call)
    }
}

/// The arguments of an [`AbilityCheck`]: which check to run, and for which activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckCall<'a, Id> {
    /// The check's name in the policy.
    pub check: &'a str,
    /// The ability's name.
    pub ability: &'a str,
    /// The caster.
    pub source: Id,
    /// The target entity, if the activation has one.
    pub target: Option<Id>,
    /// Your number from the activation.
    pub payload: u64,
    pub(crate) point: Option<ExactPoint>,
}

impl<'a, Id> CheckCall<'a, Id> {
    /// Creates a call with no point and a payload of 0, for testing your check.
    pub fn new(check: &'a str, ability: &'a str, source: Id, target: Option<Id>) -> Self {
        Self { check, ability, source, target, payload: 0, point: None }
    }

    /// Sets the point, for testing a check.
    #[must_use]
    pub fn at(mut self, point: impl Into<Point>) -> Self {
        self.point = Some(ExactPoint::new(point));
        self
    }

    /// The point that the ability is aimed at, if it has one.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }
}

/// The hook that gives a [`Pick`](crate::Pick) the caster's current target and threat table.
///
/// Picks from `"target"` and `"threat"` need it. A host supplies its own. With `()`, no caster has
/// a target or a threat table.
///
/// ```
/// use selection_core::{AbilitySeams, PickSources};
///
/// struct Selected([Option<usize>; 2]);
///
/// impl PickSources<usize> for Selected {
///     fn target_of(&self, _: &(), source: usize) -> Option<usize> {
///         self.0[source]
///     }
/// }
///
/// let seams = AbilitySeams::<usize>::new().with_pick_sources(&Selected([Some(1), None]));
/// ```
pub trait PickSources<Id, G: Game = ()> {
    /// Returns the caster's current target, if it has one.
    fn target_of(&self, game: &G::State<'_, '_>, source: Id) -> Option<Id>;

    /// Calls `visit` with each enemy in the caster's threat table and its threat, oldest entry
    /// first.
    ///
    /// Leave out the entries that are unavailable. The default lists nobody.
    fn for_each_enemy(&self, game: &G::State<'_, '_>, source: Id, visit: &mut dyn FnMut(Id, f64)) {
        let _ = (game, source, visit);
    }
}

impl<Id, G: Game> PickSources<Id, G> for () {
    fn target_of(&self, _: &G::State<'_, '_>, _: Id) -> Option<Id> {
        None
    }
}

/// The hook that makes abilities do something, such as deal damage or heal.
///
/// A closure `|game, simulation, cast| {}` implements it, and `()` does nothing.
///
/// `S` is what the effect may change besides your game state: a host's simulation, or your own
/// world.
///
/// ```
/// use selection_core::{AbilityEffect, Cast, Plain};
///
/// struct Health(Vec<f64>);
///
/// struct Spells;
///
/// impl<S> AbilityEffect<usize, Plain<Health>, S> for Spells {
///     fn apply(&mut self, health: &mut Health, _: &mut S, cast: &Cast<'_, usize>) {
///         if let ("heal", Some(target)) = (cast.ability, cast.target) {
///             health.0[target] += 50.0;
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AbilityEffect` for this id type and game",
    label = "not a `AbilityEffect`",
    note = "on a host, give a closure `|game, simulation, cast|` to `effect_fn`, which infers its types"
)]
pub trait AbilityEffect<Id, G: Game, S: ?Sized> {
    /// Applies the effect of a cast that has passed the rules and paid its costs.
    fn apply(&mut self, game: &mut G::State<'_, '_>, simulation: &mut S, cast: &Cast<'_, Id>);
}

impl<Id, G: Game, S: ?Sized> AbilityEffect<Id, G, S> for () {
    fn apply(&mut self, _: &mut G::State<'_, '_>, _: &mut S, _: &Cast<'_, Id>) {}
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, S: ?Sized, F> AbilityEffect<Id, G, S> for F
where
    F: FnMut(&mut G::State<'_, '_>, &mut S, &Cast<'_, Id>),
{
    fn apply(&mut self, game: &mut G::State<'_, '_>, simulation: &mut S, cast: &Cast<'_, Id>) {
        self(game, simulation, cast);
    }
}

/// One use of an ability: the cast that your effect applies, or a cast that is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast<'a, Id> {
    /// The ability's name.
    pub ability: &'a str,
    /// The caster. It is an entity, unless the effect came from
    /// [`apply_effect`](crate::Caster::apply_effect), which passes an actor such as a trap.
    pub source: Subject<Id>,
    /// The target entity, if the cast has one.
    pub target: Option<Id>,
    /// Your number from the activation.
    pub payload: u64,
    /// The number of the channel tick, counted from 1, or 0 outside a channel.
    ///
    /// In an effect this is the tick being applied. From `casting` it is the next tick.
    pub channel_tick: u32,
    pub(crate) point: Option<ExactPoint>,
}

impl<'a, Id> Cast<'a, Id> {
    /// Creates a cast with no point and a payload of 0, for testing your effect.
    pub fn new(ability: &'a str, source: Subject<Id>, target: Option<Id>) -> Self {
        Self { ability, source, target, payload: 0, channel_tick: 0, point: None }
    }

    /// Sets the point, for testing an effect.
    #[must_use]
    pub fn at(mut self, point: impl Into<Point>) -> Self {
        self.point = Some(ExactPoint::new(point));
        self
    }

    /// The point that the cast is aimed at, if it has one.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }
}
