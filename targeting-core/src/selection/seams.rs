//! The hooks through which target selection calls the game.

use core::fmt;

use selection_core::{Game, Pair, for_hosts::SideRules};

/// The hook for interest management: which entities a client may select and be told about.
///
/// A closure `|game, pair| -> bool` implements it. With `()`, the whole zone is in view.
///
/// It is called only if both entities are in the same zone and `pair.target` is visible to
/// `pair.source`.
///
/// ```
/// use targeting_core::{Pair, SelectionSeams};
///
/// let room = |x: f32| (x / 64.0).floor();
/// let same_room = |_: &(), pair: &Pair<u64>| {
///     room(pair.source_state.position[0]) == room(pair.target_state.position[0])
/// };
/// let seams = SelectionSeams::<u64>::new().with_interest(&same_room);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `Interest` for this id type and game",
    label = "not a `Interest`",
    note = "on a host, give a closure `|game, pair| -> bool` to `interest_fn`, which infers its types"
)]
pub trait Interest<Id, G: Game = ()> {
    /// Returns whether `pair.target` is in view of `pair.source`.
    fn can_see(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;

    /// Returns a distance beyond which `can_see` is always `false`, which speeds up the search for
    /// observers.
    ///
    /// The default is `None`, for no limit.
    fn radius(&self) -> Option<f32> {
        None
    }
}

impl<Id, G: Game> Interest<Id, G> for () {
    fn can_see(&self, _: &G::State<'_, '_>, _: &Pair<Id>) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> Interest<Id, G> for F {
    fn can_see(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The hook for your own rules on what may be selected. It is called after all the built-in rules
/// have passed.
///
/// A closure `|game, pair| -> bool` implements it, and `()` allows everything.
///
/// ```
/// use targeting_core::{Kind, Pair, SelectionSeams};
///
/// let no_projectiles = |_: &(), pair: &Pair<u64>| pair.target_state.kind != Kind::Projectile;
/// let seams = SelectionSeams::<u64>::new().with_policy(&no_projectiles);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetPolicy` for this id type and game",
    label = "not a `TargetPolicy`",
    note = "on a host, give a closure `|game, pair| -> bool` to `policy_fn`, which infers its types"
)]
pub trait TargetPolicy<Id, G: Game = ()> {
    /// Returns whether `pair.source` may select `pair.target`, or keep it selected.
    fn allows(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

impl<Id, G: Game> TargetPolicy<Id, G> for () {
    fn allows(&self, _: &G::State<'_, '_>, _: &Pair<Id>) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> TargetPolicy<Id, G> for F {
    fn allows(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The set of hooks that target selection calls, for a game without a host.
#[must_use]
pub struct SelectionSeams<'a, Id, G: Game = ()> {
    pub(crate) interest: &'a dyn Interest<Id, G>,

    pub(crate) policy: &'a dyn TargetPolicy<Id, G>,
    /// Its hostility only narrows cycling, and never refuses a selection.
    pub(crate) rules: SideRules<'a, Id, G>,
}

impl<Id, G: Game> SelectionSeams<'_, Id, G> {
    /// Creates the default hooks: the whole zone is in view, every target is allowed, and the
    /// hostility is [`PlayerHostility`](crate::PlayerHostility).
    pub fn new() -> Self {
        Self::with_rules(SideRules::DEFAULT)
    }
}

impl<'a, Id, G: Game> SelectionSeams<'a, Id, G> {
    selection_core::side_rule_setters!('a);

    /// Sets the hook that decides which entities each client has in view.
    pub fn with_interest(self, interest: &'a dyn Interest<Id, G>) -> Self {
        Self { interest, ..self }
    }

    /// Sets the hook for your own rules on what may be selected.
    pub fn with_policy(self, policy: &'a dyn TargetPolicy<Id, G>) -> Self {
        Self { policy, ..self }
    }

    pub(crate) fn with_rules(rules: SideRules<'a, Id, G>) -> Self {
        Self { interest: &(), policy: &(), rules }
    }
}

impl<Id, G: Game> Clone for SelectionSeams<'_, Id, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, G: Game> Copy for SelectionSeams<'_, Id, G> {}

impl<Id, G: Game> Default for SelectionSeams<'_, Id, G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game> fmt::Debug for SelectionSeams<'_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SelectionSeams").finish_non_exhaustive()
    }
}
