//! Who is whose enemy.

use super::DefaultSides;
use crate::{
    game::Game,
    space::{Side, Teams},
    world::{EntityState, Pair},
};

/// How one entity regards another: as an ally, a neutral or an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Relation {
    /// An ally.
    Friendly,
    /// Neither an ally nor an enemy.
    Neutral,
    /// An enemy. Weapons attack only enemies.
    Hostile,
}

/// The hook for your faction rules, which decide who is whose enemy.
///
/// A closure `|game, pair| -> Relation` implements it. Its result must depend only on its
/// arguments, because the number and the order of the calls are unspecified.
///
/// ```
/// use selection_core::{AbilitySeams, Kind, Pair, Relation};
///
/// let players_against_the_rest = |_: &(), pair: &Pair<u64>| {
///     let [source, target] = [pair.source_state.kind, pair.target_state.kind];
///     if (source == Kind::Player) == (target == Kind::Player) { Relation::Friendly } else { Relation::Hostile }
/// };
/// let seams = AbilitySeams::<u64>::new().with_hostility(&players_against_the_rest);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetHostility` for this id type and game",
    label = "not a `TargetHostility`",
    note = "on a host, give a closure `|game, pair| -> Relation` to `hostility_fn`, which infers its types"
)]
pub trait TargetHostility<Id, G: Game = ()> {
    /// Returns how `pair.source` regards `pair.target`.
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation;

    /// An optional speed hint: the teams that contain all of this entity's enemies.
    ///
    /// A spatial index may skip the other teams. The default is [`Teams::Any`].
    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        let _ = source;
        Teams::Any
    }

    /// A finer speed hint: whether any entity on `side` can be this entity's enemy.
    ///
    /// A spatial index skips the sides for which you return `false`, so return `true` when in
    /// doubt. The default always returns `true`.
    fn may_be_hostile(
        &self,
        game: &G::State<'_, '_>,
        source: &EntityState<Id>,
        side: Side,
    ) -> bool {
        let _ = (game, source, side);
        true
    }

    /// Lets the cores recognise the default rule, under which watchers have rules of their own.
    #[doc(hidden)]
    fn as_default_sides(&self) -> Option<DefaultSides<'_, Id>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F> TargetHostility<Id, G> for F
where
    F: Fn(&G::State<'_, '_>, &Pair<Id>) -> Relation,
{
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        self(game, pair)
    }
}

/// A hostility rule in which an entity's own team is friendly and every other team is hostile.
///
/// An entity with no team is neutral, both ways. A spatial index skips allies without testing each
/// one.
#[derive(Clone, Copy, Debug, Default)]
pub struct TeamHostility;

impl<Id, G: Game> TargetHostility<Id, G> for TeamHostility {
    #[inline]
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        match (pair.source_state.team, pair.target_state.team) {
            (Some(ours), Some(theirs)) if ours == theirs => Relation::Friendly,
            (Some(_), Some(_)) => Relation::Hostile,
            _ => Relation::Neutral,
        }
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        source.team.map_or(Teams::Nobody, Teams::RivalsOf)
    }
}
