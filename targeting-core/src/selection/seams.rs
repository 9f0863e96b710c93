//! What selection needs from the game.

use core::fmt;

use selection_core::{Game, Pair, internal::Referee};

/// Whom a client may select and be told about. A closure `|game, pair| -> bool` is one, and with `()` the whole zone is in view.
///
/// It is asked only about two entities in one zone, of which the target is visible to the source.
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

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> Interest<Id, G> for F {
    fn can_see(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The game's last word on a selection. A closure `|game, pair| -> bool` is one, and `()` allows all.
pub trait TargetPolicy<Id, G: Game = ()> {
    /// Whether the pair's source may have its target selected.
    fn allows(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

impl<Id, G: Game> TargetPolicy<Id, G> for () {
    fn allows(&self, _: &G::State<'_, '_>, _: &Pair<Id>) -> bool {
        true
    }
}

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> TargetPolicy<Id, G> for F {
    fn allows(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The seams that selection borrows.
#[derive(getset::WithSetters)]
#[getset(set_with = "pub")]
#[must_use]
pub struct SelectionSeams<'a, Id, G: Game = ()> {
    /// Who sees whom.
    pub(crate) interest: &'a dyn Interest<Id, G>,
    /// The game's own rule.
    pub(crate) policy: &'a dyn TargetPolicy<Id, G>,
    /// Its hostility only narrows cycling, and never refuses a selection.
    #[getset(skip)]
    pub(crate) referee: Referee<'a, Id, G>,
}

impl<Id, G: Game> SelectionSeams<'_, Id, G> {
    /// The whole zone in view, everything allowed, and [`PlayerHostility`](crate::PlayerHostility).
    pub fn new() -> Self {
        Self { interest: &(), policy: &(), referee: Referee::DEFAULT }
    }
}

impl<'a, Id, G: Game> SelectionSeams<'a, Id, G> {
    selection_core::referee_setters!('a);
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
