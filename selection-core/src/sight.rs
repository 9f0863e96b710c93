//! Walls and cover.

use crate::{entity::Pair, game::Game};

/// The game's ray casts. A closure `|game, pair| -> bool` is one, and with `()` nothing is in the way.
///
/// It is asked last, and about the best candidate first, since it is usually the dearest check.
pub trait LineOfSight<Id, G: Game = ()> {
    /// Whether nothing stands between the pair's source and its target.
    fn is_clear(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

impl<Id, G: Game> LineOfSight<Id, G> for () {
    fn is_clear(&self, _: &G::State<'_, '_>, _: &Pair<Id>) -> bool {
        true
    }
}

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> LineOfSight<Id, G> for F {
    fn is_clear(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}
