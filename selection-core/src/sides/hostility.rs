//! Who is whose enemy.

use super::DefaultSides;
use crate::{
    game::Game,
    space::{Side, Teams},
    world::{EntityState, Pair},
};

/// How one entity regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Relation {
    /// An ally.
    Friendly,
    /// Neither an ally nor an enemy.
    Neutral,
    /// An enemy. Only these are attacked.
    Hostile,
}

/// The game's faction rules. A closure `|game, pair| -> Relation` is one.
///
/// The answer must depend only on the arguments: how often it is asked, and in what order, is unspecified.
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
    /// How the pair's source regards its target.
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation;

    /// The teams that hold all of this entity's enemies, so that an index can skip the rest.
    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        let _ = source;
        Teams::Any
    }

    /// A finer hint: whether anyone on that side can be this entity's enemy. An index skips the sides
    /// of which it is false, so answer true when in doubt.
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

/// Other teams are hostile, and an entity with no team is neutral both ways.
///
/// An index skips allies without looking at them.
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
