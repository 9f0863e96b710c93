//! The stock hostility for teams that can be allies.

use alloc::collections::BTreeMap;

use thiserror::Error;

use crate::{
    entity::{EntityState, Pair, Side},
    game::Game,
    hostility::{Relation, TargetHostility},
    id::Team,
    space::search::Teams,
};

/// A relation for each pair of teams, the same both ways. An index skips allied and neutral teams.
///
/// A team is friendly to itself, and an entity with no team is neutral. The default is the rule of
/// [`TeamHostility`](crate::TeamHostility): every other team is hostile.
///
/// ```
/// use selection_core::{Alliances, Relation, Team};
///
/// let mut alliances = Alliances::default();
/// alliances.set(Team(0), Team(1), Relation::Friendly)?;
/// assert_eq!(alliances.between(Team(1), Team(0)), Relation::Friendly);
/// assert_eq!(alliances.between(Team(1), Team(2)), Relation::Hostile);
/// # Ok::<(), selection_core::AllianceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alliances {
    otherwise: Relation,
    /// The lower team comes first, and no pair has the relation `otherwise`.
    pairs: BTreeMap<(Team, Team), Relation>,
}

/// Why a relation between teams was not set. Nothing changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum AllianceError {
    /// The team was named on both sides.
    #[error("{0:?} is always friendly to itself: name two different teams")]
    SameTeam(Team),
    /// The host's hostility does not go by teams.
    #[error(
        "this host has no alliances: give `Alliances` or `TeamHostility` to `HostBuilder::hostility`"
    )]
    Disabled,
}

impl Default for Alliances {
    fn default() -> Self {
        Self::new(Relation::Hostile)
    }
}

impl Alliances {
    /// Every two teams have this relation until another is set.
    pub fn new(otherwise: Relation) -> Self {
        Self { otherwise, pairs: BTreeMap::new() }
    }

    /// Sets how two teams regard each other, and says whether that changed.
    ///
    /// # Errors
    ///
    /// If they are one team.
    pub fn set(
        &mut self,
        one: Team,
        other: Team,
        relation: Relation,
    ) -> Result<bool, AllianceError> {
        if one == other {
            return Err(AllianceError::SameTeam(one));
        }
        let (changes, pair) =
            (self.between(one, other) != relation, (one.min(other), one.max(other)));
        if relation == self.otherwise {
            self.pairs.remove(&pair);
        } else {
            self.pairs.insert(pair, relation);
        }
        Ok(changes)
    }

    /// How two teams regard each other.
    #[inline]
    pub fn between(&self, one: Team, other: Team) -> Relation {
        if one == other {
            Relation::Friendly
        } else if self.pairs.is_empty() {
            self.otherwise
        } else {
            self.pairs.get(&(one.min(other), one.max(other))).copied().unwrap_or(self.otherwise)
        }
    }

    /// The relation of most teams, and the pairs that have another.
    #[doc(hidden)] // For targeting-hosting.
    pub fn parts(&self) -> (Relation, &BTreeMap<(Team, Team), Relation>) {
        (self.otherwise, &self.pairs)
    }

    #[inline]
    pub(crate) fn of_members(&self, one: Option<Team>, other: Option<Team>) -> Relation {
        one.zip(other).map_or(Relation::Neutral, |(one, other)| self.between(one, other))
    }
}

impl<Id, G: Game> TargetHostility<Id, G> for Alliances {
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        self.of_members(pair.source_state.team, pair.target_state.team)
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        source.team.map_or(Teams::Nobody, Teams::RivalsOf)
    }

    fn may_be_hostile(&self, _: &G::State<'_, '_>, source: &EntityState<Id>, side: Side) -> bool {
        self.of_members(source.team, side.team) == Relation::Hostile
    }
}
