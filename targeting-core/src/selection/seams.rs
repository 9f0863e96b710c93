//! What selection needs from the game.

use core::fmt;

use selection_core::{Game, Pair, for_hosts::SideRules};

/// Whom a client may select and be told about. A closure `|game, pair| -> bool` is one, and with `()` the whole zone is in view.
///
/// It is asked only about two entities in one zone, of which the target is visible to the source.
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
    /// Whether the pair's source sees its target.
    fn can_see(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;

    /// A promise that nobody sees farther than this, so that an index can find observers.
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

/// The game's last word on a selection. A closure `|game, pair| -> bool` is one, and `()` allows all.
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
    /// Whether the pair's source may have its target selected.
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

/// The seams that selection borrows.
#[must_use]
pub struct SelectionSeams<'a, Id, G: Game = ()> {
    pub(crate) interest: &'a dyn Interest<Id, G>,

    pub(crate) policy: &'a dyn TargetPolicy<Id, G>,
    /// Its hostility only narrows cycling, and never refuses a selection.
    pub(crate) rules: SideRules<'a, Id, G>,
}

impl<Id, G: Game> SelectionSeams<'_, Id, G> {
    /// The whole zone in view, everything allowed, and [`PlayerHostility`](crate::PlayerHostility).
    pub fn new() -> Self {
        Self::with_rules(SideRules::DEFAULT)
    }
}

impl<'a, Id, G: Game> SelectionSeams<'a, Id, G> {
    selection_core::side_rule_setters!('a);

    /// Who sees whom.
    pub fn with_interest(self, interest: &'a dyn Interest<Id, G>) -> Self {
        Self { interest, ..self }
    }

    /// The game's own rule.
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
