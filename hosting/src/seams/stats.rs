//! The seam to the game's numbered stats.

use selection_core::Game;

/// The game's stats, for `cooldown_stat_id`. A closure `|game, lookup| -> Option<f64>` is one.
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
    /// The value of the entity's stat, if it has it.
    fn stat(&self, game: &G::State<'_, '_>, lookup: &StatLookup<Id>) -> Option<f64>;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &StatLookup<Id>) -> Option<f64>> Stats<Id, G> for F {
    fn stat(&self, game: &G::State<'_, '_>, lookup: &StatLookup<Id>) -> Option<f64> {
        self(game, lookup)
    }
}

/// One entity's stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatLookup<Id> {
    /// Whose it is.
    pub entity: Id,
    /// Which stat.
    pub stat: u16,
}

impl<Id> StatLookup<Id> {
    /// A look-up, for testing the game's stats.
    pub fn new(entity: Id, stat: u16) -> Self {
        Self { entity, stat }
    }
}
