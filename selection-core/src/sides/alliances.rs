//! The stock hostility for teams that can be allies.

use alloc::{collections::BTreeMap, vec::Vec};

use targeting_support::{
    mirrored,
    storage::{BadSnapshot, ensure},
    stored,
};
use thiserror::Error;

use super::hostility::{Relation, TargetHostility};
use crate::{
    game::Game,
    id::Team,
    space::{Side, Teams},
    world::{EntityState, Pair},
};

/// A hostility rule for teams that can be allied, neutral or at war.
///
/// Each pair of teams has one relation, which is the same both ways. A team is friendly to itself,
/// and an entity with no team is neutral. By default every other team is hostile, as with
/// [`TeamHostility`](crate::TeamHostility).
///
/// A spatial index skips allied and neutral teams when it searches for enemies.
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

/// Why a relation between two teams could not be set. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum AllianceError {
    /// Both arguments were this team, and a team is always friendly to itself.
    #[error("{0:?} is always friendly to itself: name two different teams")]
    SameTeam(Team),
    /// The host's hostility rule is neither `Alliances` nor `TeamHostility`.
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
    /// Creates alliances in which any two different teams have the relation `otherwise`, until you
    /// set another.
    pub fn new(otherwise: Relation) -> Self {
        Self { otherwise, pairs: BTreeMap::new() }
    }

    /// Sets the relation between two teams, both ways. Returns whether it changed.
    ///
    /// # Errors
    ///
    /// [`AllianceError::SameTeam`] if `one` and `other` are the same team.
    pub fn set(
        &mut self,
        one: Team,
        other: Team,
        relation: Relation,
    ) -> Result<bool, AllianceError> {
        if one == other {
            return Err(AllianceError::SameTeam(one));
        }
        let changes = self.between(one, other) != relation;
        let pair = (one.min(other), one.max(other));
        if relation == self.otherwise {
            self.pairs.remove(&pair);
        } else {
            self.pairs.insert(pair, relation);
        }
        Ok(changes)
    }

    /// Returns the relation between two teams.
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

stored! {
    /// Alliances in a host's snapshot. It is released, so never edit it.
    pub struct SavedAlliances {
        otherwise: SavedRelation,
        pairs: Vec<(u32, u32, SavedRelation)>,
    }

    /// A relation in a host's snapshot. It is released, so never edit it.
    #[expect(missing_docs, reason = "the variants are those of `Relation`")]
    pub enum SavedRelation {
        Friendly,
        Neutral,
        Hostile,
    }
}

mirrored!(SavedRelation = Relation { Friendly, Neutral, Hostile });

impl SavedAlliances {
    /// The stored form.
    pub fn new(Alliances { otherwise, pairs }: &Alliances) -> Self {
        let pairs = pairs
            .iter()
            .map(|((one, other), &relation)| (one.0, other.0, SavedRelation::new(relation)));
        Self { otherwise: SavedRelation::new(*otherwise), pairs: pairs.collect() }
    }

    /// Checks the stored form, and builds the alliances.
    pub fn load(&self) -> Result<Alliances, BadSnapshot> {
        let mut alliances = Alliances::new(self.otherwise.load());
        for (one, other, relation) in &self.pairs {
            let is_set = alliances.set(Team(*one), Team(*other), relation.load()).is_ok();
            ensure(is_set, "a team has a relation with itself")?;
        }
        Ok(alliances)
    }
}
