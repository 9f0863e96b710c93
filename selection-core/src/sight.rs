//! Walls, cover and fog.

use crate::{entity::Pair, game::Game};

/// The game's ray casts. A closure `|game, pair| -> bool` is one, and with `()` nothing is in the way.
///
/// It is asked last, and about the best candidate first, since it is usually the dearest check.
///
/// For an ability that is aimed at a point, the pair's target is the source itself, with the point as
/// its position.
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

/// Fog, stealth and phasing. A closure `|game, pair| -> bool` is one.
///
/// What it says no to is treated as [hidden](crate::World::is_hidden), by every piece. It is asked only
/// about two different entities in one zone.
///
/// ```
/// use selection_core::{EntityState, Pair, Visibility};
///
/// let stealth = |_: &(), pair: &Pair<u64>| pair.target != 7;
/// let at = |id| (id, EntityState::npc([0.0; 3]));
/// assert!(!Visibility::<u64>::is_visible(&stealth, &(), &Pair::new(at(1), at(7))));
/// ```
pub trait Visibility<Id, G: Game = ()> {
    /// Whether the pair's source can see its target now.
    fn is_visible(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> Visibility<Id, G> for F {
    fn is_visible(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}
