//! The result of every query.

use alloc::{string::String, vec::Vec};

use crate::{
    id::{Actor, EntityId},
    space::{Found, Point, Shortlist},
    world::World,
};

/// One possible target that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<Id> {
    /// The entity's id.
    pub id: Id,
    /// The actor that represents the entity, if it has one.
    pub actor: Option<Actor>,
    /// The entity's position, or else its actor's. `None` if neither is known.
    pub location: Option<Point>,
    /// The distance from the query's origin, along a trace from its start, or from a chain's
    /// previous target. It is infinite if there is no `location`.
    pub distance: f32,
    /// The distance from a trace's centre line. It is 0 for other queries.
    pub miss_distance: f32,
}

impl<Id: EntityId> Candidate<Id> {
    /// Creates a candidate with no actor or location, for a mock to return.
    pub fn new(id: Id, distance: f32) -> Self {
        Self { id, actor: None, location: None, distance, miss_distance: 0.0 }
    }

    pub(super) fn locate(world: &dyn World<Id>, found: Found<Id>) -> Self {
        let Found { id, distance, miss_distance } = found;
        let actor = world.actor_of(id);
        let position = world.entity(id).map(|state| state.position);
        let location = position.or_else(|| world.actor_location(actor?));
        Self { id, actor, location, distance, miss_distance }
    }
}

/// Counts of the bad entries that were removed from a provider's list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The name that the provider answered with.
    pub provider: String,
    /// How many entries were `None`, despawned, in another zone, or dead when the query wanted only
    /// the living.
    pub stale: usize,
    /// How many of the remaining entries were duplicates.
    pub duplicates: usize,
}

/// A candidate with the game's score for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scored<Id> {
    pub(super) candidate: Candidate<Id>,
    /// Never NaN.
    pub(super) score: f64,
    /// Its position in the query's own order, which breaks ties.
    pub(super) place: usize,
}

/// The result of a query: a list of possible targets, best first.
///
/// Reuse one with [`Query::run_into`](crate::Query::run_into), and spatial queries allocate
/// nothing.
#[derive(Clone, Debug)]
pub struct Candidates<Id> {
    pub(super) list: Vec<Candidate<Id>>,
    pub(super) matches: usize,
    pub(super) diagnostics: Option<Diagnostics>,
    pub(super) scratch: Shortlist<Id>,
    /// Room for a chain's victims, in id order.
    pub(super) already_hit: Vec<Id>,
    /// Room for ranking by the game's score.
    pub(super) scored: Vec<Scored<Id>>,
}

impl<Id: EntityId> Candidates<Id> {
    /// Creates an empty result, to run queries into.
    pub fn new() -> Self {
        Self::from_iter([])
    }

    /// The candidates as a slice, best first.
    pub fn as_slice(&self) -> &[Candidate<Id>] {
        &self.list
    }

    /// How many candidates the list holds, after the query's limit is applied.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether the list is empty.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Iterates over the candidates, best first.
    pub fn iter(&self) -> core::slice::Iter<'_, Candidate<Id>> {
        self.list.iter()
    }

    /// Iterates over the candidates' ids, best first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = Id> + '_ {
        self.iter().map(|candidate| candidate.id)
    }

    /// How many entities matched before the query's limit was applied.
    ///
    /// A chain counts at most one hop past its limit.
    pub fn matches(&self) -> usize {
        self.matches
    }

    /// Whether the query's limit cut off any matches.
    pub fn is_truncated(&self) -> bool {
        self.matches > self.list.len()
    }

    /// What was removed from a provider's list, or `None` if this was not a provider query.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        self.diagnostics.as_ref()
    }

    /// Sets how many entities matched before the limit was applied, for a mock to return.
    #[must_use]
    pub fn with_matches(self, matches: usize) -> Self {
        Self { matches, ..self }
    }

    /// Sets what was removed from a provider's answer, for a mock to return.
    #[must_use]
    pub fn with_diagnostics(self, diagnostics: Diagnostics) -> Self {
        Self { diagnostics: Some(diagnostics), ..self }
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.already_hit.clear();
        (self.matches, self.diagnostics) = (0, None);
    }
}

impl<Id: EntityId> Default for Candidates<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: EntityId> PartialEq for Candidates<Id> {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, self.matches, &self.diagnostics)
            == (&other.list, other.matches, &other.diagnostics)
    }
}

impl<Id: EntityId> FromIterator<Candidate<Id>> for Candidates<Id> {
    fn from_iter<I: IntoIterator<Item = Candidate<Id>>>(candidates: I) -> Self {
        let list: Vec<_> = candidates.into_iter().collect();
        Self {
            matches: list.len(),
            list,
            diagnostics: None,
            scratch: Shortlist::new(0),
            already_hit: Vec::new(),
            scored: Vec::new(),
        }
    }
}

impl<'a, Id: EntityId> IntoIterator for &'a Candidates<Id> {
    type Item = &'a Candidate<Id>;
    type IntoIter = core::slice::Iter<'a, Candidate<Id>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
