//! What abilities need from the game.

use super::exact_point::ExactPoint;
use crate::{game::Game, id::Subject, space::Point};

/// The value of an entity's numbered stat, if it has it.
pub(crate) type StatReader<'a, Id, G> =
    dyn Fn(&<G as Game>::State<'_, '_>, Id, u16) -> Option<f64> + 'a;

/// The game's tags and attributes. With `()` nobody has any.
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

    /// The value of the entity's named attribute, if it has it.
    fn attribute(&self, game: &G::State<'_, '_>, attribute: &Lookup<'_, Id>) -> Option<f64>;

    /// Takes a cost from an attribute. Every cost was checked first, so this cannot fail.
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

/// One entity's tag or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup<'a, Id> {
    /// Whose it is.
    pub entity: Id,
    /// Its name.
    pub name: &'a str,
}

impl<'a, Id> Lookup<'a, Id> {
    /// A look-up, for testing a store.
    pub fn new(entity: Id, name: &'a str) -> Self {
        Self { entity, name }
    }
}

/// A cost that is being paid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charge<'a, Id> {
    /// Who pays.
    pub entity: Id,
    /// In which attribute.
    pub attribute: &'a str,
    /// How much: the sum of the ability's costs in that attribute.
    pub amount: f64,
}

impl<'a, Id> Charge<'a, Id> {
    /// A charge, for testing a store.
    pub fn new(entity: Id, attribute: &'a str, amount: f64) -> Self {
        Self { entity, attribute, amount }
    }
}

/// The game's own targeting rules. A closure `|game, call| -> bool` is one, and `()` passes nothing.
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

/// An activation that one of the game's own checks is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckCall<'a, Id> {
    /// The check's name in the policy.
    pub check: &'a str,
    /// The ability's name.
    pub ability: &'a str,
    /// Who uses it.
    pub source: Id,
    /// On whom.
    pub target: Option<Id>,
    /// The activation's number.
    pub payload: u64,
    pub(crate) point: Option<ExactPoint>,
}

impl<'a, Id> CheckCall<'a, Id> {
    /// A call, for testing a check.
    pub fn new(check: &'a str, ability: &'a str, source: Id, target: Option<Id>) -> Self {
        Self { check, ability, source, target, payload: 0, point: None }
    }

    /// Sets the point, for testing a check.
    #[must_use]
    pub fn at(mut self, point: impl Into<Point>) -> Self {
        self.point = Some(ExactPoint::new(point));
        self
    }

    /// The point that it is aimed at.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }
}

/// What a [`Pick`](crate::Pick) from `"target"` or `"threat"` reads. A host supplies its own, and with `()` nobody
/// has either.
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
    /// The source's own target.
    fn target_of(&self, game: &G::State<'_, '_>, source: Id) -> Option<Id>;

    /// Shows `visit` each available entry of the source's threat table with its threat, the oldest first.
    fn for_each_enemy(&self, game: &G::State<'_, '_>, source: Id, visit: &mut dyn FnMut(Id, f64)) {
        let _ = (game, source, visit);
    }
}

impl<Id, G: Game> PickSources<Id, G> for () {
    fn target_of(&self, _: &G::State<'_, '_>, _: Id) -> Option<Id> {
        None
    }
}

/// What abilities do. A closure `|game, simulation, cast| {}` is one, and `()` does nothing.
///
/// `S` is what an effect may change beside the game's state: a host's simulation, or your world.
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
    /// Applies an activation that was accepted and paid for.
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

/// An ability that takes effect, or that is being cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast<'a, Id> {
    /// The ability's name.
    pub ability: &'a str,
    /// The entity that used it. It is an actor only when one with no entity, such as a trap,
    /// [applied the effect directly](crate::Caster::apply_effect).
    pub source: Subject<Id>,
    /// On whom.
    pub target: Option<Id>,
    /// The activation's number.
    pub payload: u64,
    /// Which tick of a channel this is, or is next, from 1. It is 0 outside a channel.
    pub channel_tick: u32,
    pub(crate) point: Option<ExactPoint>,
}

impl<'a, Id> Cast<'a, Id> {
    /// A cast, for testing an effect.
    pub fn new(ability: &'a str, source: Subject<Id>, target: Option<Id>) -> Self {
        Self { ability, source, target, payload: 0, channel_tick: 0, point: None }
    }

    /// Sets the point, for testing an effect.
    #[must_use]
    pub fn at(mut self, point: impl Into<Point>) -> Self {
        self.point = Some(ExactPoint::new(point));
        self
    }

    /// The point that it is aimed at.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }
}
