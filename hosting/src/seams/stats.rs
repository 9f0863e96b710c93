//! The seam to the game's numbered stats.

use selection_core::Game;

/// The hook that reads your game's numbered stats, for the option `cooldown_stat_id`.
///
/// A closure `|game, lookup| -> Option<f64>` implements it.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// const SWING_SECONDS: u16 = 3;
/// let host = Host::<u64>::builder()
///     .targeting(TargetingOptions::default().with_cooldown_stat_id(SWING_SECONDS))
///     .stats_fn(|_game, lookup| (lookup.stat == SWING_SECONDS).then_some(1.8))
///     .build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `Stats` for this id type and game",
    label = "not a `Stats`",
    note = "on a host, give a closure `|game, lookup| -> Option<f64>` to `stats_fn`, which infers its types"
)]
pub trait Stats<Id, G: Game = ()> {
    /// Returns the stat `lookup.stat` of `lookup.entity`, or `None` if the entity does not have it.
    fn stat(&self, game: &G::State<'_, '_>, lookup: &StatLookup<Id>) -> Option<f64>;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &StatLookup<Id>) -> Option<f64>> Stats<Id, G> for F {
    fn stat(&self, game: &G::State<'_, '_>, lookup: &StatLookup<Id>) -> Option<f64> {
        self(game, lookup)
    }
}

/// The entity and the stat that a [`Stats`] hook is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatLookup<Id> {
    /// The entity whose stat is wanted.
    pub entity: Id,
    /// The stat's number, as given in `cooldown_stat_id`.
    pub stat: u16,
}

impl<Id> StatLookup<Id> {
    /// Creates a look-up, for testing your [`Stats`] hook.
    pub fn new(entity: Id, stat: u16) -> Self {
        Self { entity, stat }
    }
}
