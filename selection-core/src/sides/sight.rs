//! Walls, cover and fog.

use crate::{game::Game, world::Pair};

/// The line of sight hook, which is usually your raycast.
///
/// A closure `|game, pair| -> bool` implements it. With `()`, the line of sight is always clear.
///
/// It is usually the most expensive check, so it is called last, and for the best candidate first.
///
/// For an ability that is aimed at a point, `pair.target` is the caster's own id, and
/// `pair.target_state.position` is the point.
///
/// ```
/// use selection_core::{AbilitySeams, Pair};
///
/// let wall_at_x_10 = |_: &(), pair: &Pair<u64>| {
///     (pair.source_state.position[0] < 10.0) == (pair.target_state.position[0] < 10.0)
/// };
/// let seams = AbilitySeams::<u64>::new().with_line_of_sight(&wall_at_x_10);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `LineOfSight` for this id type and game",
    label = "not a `LineOfSight`",
    note = "on a host, give a closure `|game, pair| -> bool` to `line_of_sight_fn`, which infers its types"
)]
pub trait LineOfSight<Id, G: Game = ()> {
    /// Whether the line of sight from `pair.source` to `pair.target` is clear.
    fn is_clear(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

impl<Id, G: Game> LineOfSight<Id, G> for () {
    fn is_clear(&self, _: &G::State<'_, '_>, _: &Pair<Id>) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> LineOfSight<Id, G> for F {
    fn is_clear(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The hook for fog of war, stealth and phasing.
///
/// A closure `|game, pair| -> bool` implements it. When it returns `false`, every part of the
/// library treats the target as [hidden](crate::World::is_hidden) from the source. It is called
/// only for two different entities in the same zone.
///
/// ```
/// use selection_core::{EntityState, Pair, Visibility};
///
/// let stealth = |_: &(), pair: &Pair<u64>| pair.target != 7;
/// let at = |id| (id, EntityState::npc([0.0; 3]));
/// assert!(!Visibility::<u64>::is_visible(&stealth, &(), &Pair::new(at(1), at(7))));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `Visibility` for this id type and game",
    label = "not a `Visibility`",
    note = "on a host, give a closure `|game, pair| -> bool` to `visibility_fn`, which infers its types"
)]
pub trait Visibility<Id, G: Game = ()> {
    /// Whether `pair.source` can see `pair.target` now.
    fn is_visible(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> Visibility<Id, G> for F {
    fn is_visible(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}
