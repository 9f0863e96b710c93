//! Candidates that a party, formation or encounter system supplies, and the checks on them.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};
use core::fmt;

use hashbrown::HashSet;

use super::{
    candidates::{Candidate, Candidates, Diagnostics},
    error::QueryError,
    request::{Query, QuerySource},
};
use crate::{
    game::Game,
    id::{Actor, EntityId, Subject, WorldId, Zone},
    space::{Found, Point, check_length, check_position},
    world::{EntityRef, World},
};

/// The hook that lists targets from your own systems, such as a party, a formation or an encounter.
///
/// A closure `|game, call| -> ProviderAnswer` implements it. It must be deterministic. The query
/// removes stale and duplicate ids from the answer, so the provider need not know who is still
/// there.
///
/// ```
/// use std::collections::BTreeMap;
/// use selection_core::{EntityState, ProviderAnswer, ProviderCall, Query};
///
/// let party = |_: &(), _: &ProviderCall<'_, u64>| ProviderAnswer::success("party", [2, 9]);
/// let world = BTreeMap::from([1, 2].map(|id| (id, EntityState::player([0.0; 3]))));
///
/// // 9 has left the world, so it is not listed.
/// let members = Query::provider(1, "party").run_with::<()>(&world, &party, &(), |_| true)?;
/// assert_eq!(members.ids().collect::<Vec<_>>(), [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetProvider` for this id type and game",
    label = "not a `TargetProvider`",
    note = "on a host, give a closure `|game, call| -> ProviderAnswer` to `provider_fn`, which infers its types"
)]
pub trait TargetProvider<Id: EntityId, G: Game = ()> {
    /// Lists candidates, best first.
    fn provide(&self, game: &G::State<'_, '_>, call: &ProviderCall<'_, Id>) -> ProviderAnswer<Id>;

    /// The only world that this provider may be queried on. The default, `None`, allows any world.
    fn world_id(&self) -> Option<WorldId> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<Id: EntityId, G: Game, F> TargetProvider<Id, G> for F
where
    F: Fn(&G::State<'_, '_>, &ProviderCall<'_, Id>) -> ProviderAnswer<Id>,
{
    fn provide(&self, game: &G::State<'_, '_>, call: &ProviderCall<'_, Id>) -> ProviderAnswer<Id> {
        self(game, call)
    }
}

/// The arguments of a [`TargetProvider`]: the query's settings, with their numbers already
/// validated.
///
/// To test a provider alone, pass it to [`ProviderQuery::run_with`].
#[non_exhaustive]
pub struct ProviderCall<'a, Id: EntityId> {
    /// The world that the query runs on.
    pub world: &'a dyn World<Id>,
    /// The entity that the query is for, such as the caster.
    pub source: Id,
    /// The actor that represents the source, if it has one.
    pub source_actor: Option<Actor>,
    /// The query's origin, or else the source's position.
    pub origin: Point,
    /// The query's radius, if it has one. The provider must apply the radius itself.
    pub radius: Option<f32>,
    /// The start, end and radius of the query's trace, if it has one.
    pub trace: Option<(Point, Point, f32)>,
    /// Whether to ignore the up axis.
    pub planar: bool,
    /// Whether the source will be removed from the answer.
    pub exclude_source: bool,
    /// The most candidates that will be kept: `usize::MAX` for a query with no limit.
    pub limit: usize,
    /// The query's parameters, by name.
    pub parameters: &'a BTreeMap<String, f64>,
}

impl<'a, Id: EntityId> ProviderCall<'a, Id> {
    /// Creates a call with no radius, trace, limit or parameters, for testing your provider.
    ///
    /// Set the public fields that your test needs.
    pub fn new(world: &'a dyn World<Id>, source: Id, origin: Point) -> Self {
        static NO_PARAMETERS: BTreeMap<String, f64> = BTreeMap::new();
        Self {
            world,
            source,
            source_actor: None,
            origin,
            radius: None,
            trace: None,
            planar: false,
            exclude_source: false,
            limit: usize::MAX,
            parameters: &NO_PARAMETERS,
        }
    }
}

impl<Id: EntityId> fmt::Debug for ProviderCall<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("ProviderCall").field("source", &self.source))
            .field("origin", &self.origin)
            .field("parameters", self.parameters)
            .finish_non_exhaustive()
    }
}

/// What a [`TargetProvider`] returns: a list of ids, or the reason why it failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProviderAnswer<Id> {
    name: String,
    ids: Result<Vec<Option<Id>>, String>,
}

impl<Id> ProviderAnswer<Id> {
    /// Creates an answer that lists `ids`, best first. Each item is an id or an `Option` of an id.
    ///
    /// `name` is the provider's own stable name, and must not be blank.
    pub fn success(
        name: impl Into<String>,
        ids: impl IntoIterator<Item = impl Into<Option<Id>>>,
    ) -> Self {
        Self { name: name.into(), ids: Ok(ids.into_iter().map(Into::into).collect()) }
    }

    /// Creates an answer that reports a failure, and its reason.
    ///
    /// `name` is the provider's own stable name, and must not be blank.
    pub fn failure(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), ids: Err(reason.into()) }
    }
}

/// A [`Query`] that a named provider answers. Start one with [`Query::provider`].
pub type ProviderQuery<Id> = Query<Id, Provided>;

/// What a provider query adds to the settings that all queries share.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provided {
    name: String,
    origin: Option<Point>,
    radius: Option<f32>,
    trace: Option<(Point, Point, f32)>,
    parameters: BTreeMap<String, f64>,
}

impl<Id> ProviderQuery<Id> {
    /// Finds the entities that the named provider lists, in the provider's order.
    pub fn provider(source: Id, name: impl Into<String>) -> Self {
        Self::of(source, Provided { name: name.into(), ..Provided::default() })
    }

    /// Sets the point that distances are measured from. The default is the source's position.
    pub fn with_origin(mut self, origin: impl Into<Point>) -> Self {
        self.shape.origin = Some(origin.into());
        self
    }

    /// Passes a radius to the provider.
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.shape.radius = Some(radius);
        self
    }

    /// Passes a trace to the provider.
    pub fn with_trace(
        mut self,
        start: impl Into<Point>,
        end: impl Into<Point>,
        radius: f32,
    ) -> Self {
        self.shape.trace = Some((start.into(), end.into(), radius));
        self
    }

    /// Passes a named number to the provider.
    pub fn with_parameter(mut self, name: impl Into<String>, value: f64) -> Self {
        self.shape.parameters.insert(name.into(), value);
        self
    }

    /// The name of the provider that the query calls.
    pub fn provider_name(&self) -> &str {
        &self.shape.name
    }

    pub(crate) fn subject(&self) -> Option<Subject<Id>>
    where
        Id: Copy,
    {
        match self.source {
            QuerySource::Source(source) => Some(source),
            QuerySource::Zone(_) => None,
        }
    }
}

impl<Id: EntityId> ProviderQuery<Id> {
    /// Runs the query on `provider`, and keeps the candidates that `keep` accepts.
    ///
    /// The provider name in the query is not used to find it.
    ///
    /// # Errors
    ///
    /// If the provider fails or is bound to another world, or the query has an unknown source or an
    /// invalid number.
    pub fn run_with<G: Game>(
        &self,
        world: &dyn World<Id>,
        provider: &dyn TargetProvider<Id, G>,
        game: &G::State<'_, '_>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        if let Some(bound) = provider.world_id().filter(|&bound| bound != world.id()) {
            return Err(QueryError::OtherWorld(bound));
        }
        let EntityRef { id: source, state, .. } =
            self.begin(world)?.source.ok_or(QueryError::NeedsSource)?;
        self.shape.validate()?;
        let call = ProviderCall {
            world,
            source,
            source_actor: world.actor_of(source),
            origin: self.shape.origin.unwrap_or(state.position),
            radius: self.shape.radius,
            trace: self.shape.trace,
            planar: self.is_planar(world),
            exclude_source: self.exclude_source,
            limit: self.limit(),
            parameters: &self.shape.parameters,
        };
        match provider.provide(game, &call) {
            ProviderAnswer { name, .. } if name.trim().is_empty() => {
                Err(QueryError::UnnamedAnswer(self.shape.name.clone()))
            }
            ProviderAnswer { name, ids: Err(reason) } => {
                Err(QueryError::ProviderFailed(name, reason))
            }
            ProviderAnswer { name, ids: Ok(ids) } => {
                Ok(self.filter_answer(&call, state.zone, name, ids, keep))
            }
        }
    }

    fn filter_answer(
        &self,
        call: &ProviderCall<'_, Id>,
        zone: Zone,
        provider: String,
        ids: Vec<Option<Id>>,
        keep: impl Fn(Id) -> bool,
    ) -> Candidates<Id> {
        let (world, metric) = (call.world, self.metric(call.world));
        let is_fresh = |&id: &Id| match world.entity(id) {
            Some(state) => state.zone == zone && (state.alive || self.filter.life().admits(false)),
            None => world.is_unplaced(id),
        };
        let mut diagnostics = Diagnostics { provider, ..Diagnostics::default() };
        let (mut out, mut seen) = (Candidates::new(), HashSet::new());
        for id in ids {
            let Some(id) = id.filter(is_fresh) else {
                diagnostics.stale += 1;
                continue;
            };
            if !seen.insert(id) {
                diagnostics.duplicates += 1;
                continue;
            }
            let state = world.entity(id);
            let admitted =
                state.is_none_or(|state| self.filter.admits(state.team, state.layers, state.alive));
            if !admitted || self.excludes(world, Some(call.source), id) || !keep(id) {
                continue;
            }
            out.matches += 1;
            if out.matches <= call.limit {
                let mut candidate = Candidate::locate(world, Found::new(id, f32::INFINITY, 0.0));
                if let Some(location) = candidate.location {
                    let body_radius = state.map_or(0.0, |state| state.body_radius);
                    candidate.distance = metric.distance(call.origin, location, body_radius);
                }
                out.list.push(candidate);
            }
        }
        out.diagnostics = Some(diagnostics);
        out
    }
}

impl Provided {
    fn validate<Id>(&self) -> Result<(), QueryError<Id>> {
        let ends = self.trace.into_iter().flat_map(|(start, end, _)| [start, end]);
        ends.chain(self.origin).try_for_each(check_position)?;
        let trace_radius = self.trace.map(|(_, _, radius)| radius);
        trace_radius.into_iter().chain(self.radius).try_for_each(check_length)?;
        match self.parameters.iter().find(|(name, value)| name.is_empty() || !value.is_finite()) {
            Some((name, &value)) => Err(QueryError::InvalidParameter(name.clone(), value)),
            None => Ok(()),
        }
    }
}

/// A registry of [`TargetProvider`]s, by name.
pub struct Providers<Id, G: Game = ()>(
    BTreeMap<String, Box<dyn TargetProvider<Id, G> + Send + Sync>>,
);

impl<Id: EntityId, G: Game> Providers<Id, G> {
    /// Creates an empty registry.
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Registers a provider, and replaces any provider with the same name.
    pub fn insert(
        &mut self,
        name: impl Into<String>,
        provider: impl TargetProvider<Id, G> + Send + Sync + 'static,
    ) {
        self.0.insert(name.into(), Box::new(provider));
    }

    /// Whether a provider has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Runs the query on the provider that it names, and keeps the candidates that `keep` accepts.
    ///
    /// # Errors
    ///
    /// If the provider is unknown, fails or is bound to another world, or the query has an unknown
    /// source or an invalid number.
    pub fn run(
        &self,
        query: &ProviderQuery<Id>,
        world: &dyn World<Id>,
        game: &G::State<'_, '_>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        let name = query.provider_name();
        let provider = self.0.get(name).ok_or_else(|| QueryError::UnknownProvider(name.into()))?;
        query.run_with::<G>(world, &**provider, game, keep)
    }
}

impl<Id: EntityId, G: Game> Default for Providers<Id, G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game> fmt::Debug for Providers<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
