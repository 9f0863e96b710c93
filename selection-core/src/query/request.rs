//! Building a query: its shape, its source and its filters.

use alloc::vec::Vec;

use super::error::QueryError;
use crate::{
    id::{Actor, EntityId, Layers, Subject, Zone},
    sides::Relation,
    space::{Filter, Life, Metric, Point, Teams},
    world::{EntityRef, Kind, World},
};

const DEFAULT_LIMIT: usize = 32;
pub(super) const MAX_LIMIT: usize = 256;

/// A search for targets, as for an AoE: a shape, with filters and a limit.
///
/// The *source* is the entity that the query is for, such as the caster. The query searches the
/// source's zone, and its numbers are validated when it runs.
///
/// Filters apply before matches are counted and before the limit. Corpses are skipped unless you
/// ask for them with [`with_life`](Self::with_life).
///
/// ```
/// use std::collections::BTreeMap;
/// use selection_core::{EntityState, Query};
///
/// let world = BTreeMap::from([
///     (1_u64, EntityState::player([0.0, 0.0, 0.0])),
///     (2, EntityState::npc([8.0, 0.0, 0.0])),
///     (3, EntityState::npc([3.0, 0.0, 0.0])),
/// ]);
/// let nova = Query::radius(1, [0.0; 3], 10.0).without_source().run(&world)?;
/// assert_eq!(nova.ids().collect::<Vec<_>>(), [3, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Query<Id, S = Shape> {
    pub(super) source: QuerySource<Id>,
    pub(super) shape: S,
    /// `None` keeps every match.
    limit: Option<usize>,
    planar: bool,
    pub(super) count_body_radius: bool,
    pub(super) exclude_source: bool,
    pub(super) exclude_hidden: bool,
    pub(super) filter: Filter,
    relation: Option<Relation>,
    /// Empty for every kind.
    kinds: Vec<Kind>,
}

/// On whose behalf a query runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum QuerySource<Id> {
    Source(Subject<Id>),
    Zone(Zone),
}

/// A [`QuerySource`] that has been looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct ResolvedSource<Id> {
    pub(super) zone: Zone,
    pub(super) source: Option<EntityRef<Id>>,
}

impl<Id: Copy> ResolvedSource<Id> {
    pub(super) fn source_id(&self) -> Option<Id> {
        self.source.map(|source| source.id)
    }
}

/// Where a spatial query looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Ring { origin: Point, inner: f32, outer: f32 },
    Cone { origin: Point, radius: f32, facing: Point, degrees: f32 },
    Trace { start: Point, end: Point, radius: f32 },
    Box { centre: Point, facing: Point, half_extents: [f32; 3] },
    Chain { origin: Point, hop: f32 },
    Hit(Actor),
}

impl<Id> Query<Id> {
    /// Finds everyone within `radius` of `origin`: nearest first, then by id.
    pub fn radius(source: Id, origin: impl Into<Point>, radius: f32) -> Self {
        Self::ring(source, origin, 0.0, radius)
    }

    /// Finds everyone whose distance from `origin` is from `inner` to `outer`: nearest first, then
    /// by id.
    pub fn ring(source: Id, origin: impl Into<Point>, inner: f32, outer: f32) -> Self {
        Self::of(source, Shape::Ring { origin: origin.into(), inner, outer })
    }

    /// Finds everyone in a cone around `facing`, within `radius` of `origin`: nearest first, then
    /// by id.
    ///
    /// `degrees` is the cone's full angle.
    pub fn cone(
        source: Id,
        origin: impl Into<Point>,
        radius: f32,
        facing: impl Into<Point>,
        degrees: f32,
    ) -> Self {
        let (origin, facing) = (origin.into(), facing.into());
        Self::of(source, Shape::Cone { origin, radius, facing, degrees })
    }

    /// Finds everyone within `radius` of the line from `start` to `end`, as for a beam or a
    /// skillshot.
    ///
    /// Results are ordered by distance along the line, then by distance from the line, then by id.
    /// With [`counting_body_radius`](Self::counting_body_radius), the distance along the line is
    /// where the trace first touches the body. A trace does not test for collision or cover.
    pub fn trace(source: Id, start: impl Into<Point>, end: impl Into<Point>, radius: f32) -> Self {
        Self::of(source, Shape::Trace { start: start.into(), end: end.into(), radius })
    }

    /// Finds everyone in a rotated box around `centre`: nearest to the centre first, then by id.
    ///
    /// `half_extents` gives the box's reach along `facing`, to each side, and up and down. The box
    /// pitches with the facing, and never rolls. In a planar query its height is unlimited.
    pub fn oriented_box(
        source: Id,
        centre: impl Into<Point>,
        facing: impl Into<Point>,
        half_extents: [f32; 3],
    ) -> Self {
        Self::of(source, Shape::Box { centre: centre.into(), facing: facing.into(), half_extents })
    }

    /// Finds a chain of targets, as for chain lightning.
    ///
    /// The first is the entity nearest to `origin`. Each later one is the nearest to the previous
    /// target that is not yet in the chain, up to the query's limit. No jump is longer than `hop`.
    pub fn chain(source: Id, origin: impl Into<Point>, hop: f32) -> Self {
        Self::of(source, Shape::Chain { origin: origin.into(), hop })
    }

    /// Finds the entity that `actor` represents, as when your physics reports a hit on a collider.
    pub fn hit(source: Id, actor: Actor) -> Self {
        Self::of(source, Shape::Hit(actor))
    }
}

impl<Id, S> Query<Id, S> {
    /// Keeps at most this many candidates: from 1 to 256, and 32 by default.
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Removes the limit, so that every match is kept. The order does not change.
    pub fn without_limit(self) -> Self {
        Self { limit: None, ..self }
    }

    /// Ignores the up axis, so that distances are measured in 2D.
    pub fn planar(self) -> Self {
        Self { planar: true, ..self }
    }

    /// Measures to the edge of each target's body instead of its centre.
    pub fn counting_body_radius(self) -> Self {
        Self { count_body_radius: true, ..self }
    }

    /// Leaves out the source.
    pub fn without_source(self) -> Self {
        Self { exclude_source: true, ..self }
    }

    /// Leaves out the entities that the source cannot see, as in stealth or fog of war.
    ///
    /// On a host with a visibility hook, run the query on `host.world_with(game)`.
    pub fn without_hidden(self) -> Self {
        Self { exclude_hidden: true, ..self }
    }

    /// Finds only entities on these layers.
    pub fn with_layer_mask(self, mask: Layers) -> Self {
        Self { filter: self.filter.with_layer_mask(mask), ..self }
    }

    /// Finds only entities of these teams.
    pub fn with_teams(self, teams: Teams) -> Self {
        Self { filter: self.filter.with_teams(teams), ..self }
    }

    /// Finds only entities that have this relation to the source, such as its enemies.
    ///
    /// The source counts as friendly to itself. If you have a hostility hook of your own, run the
    /// query on `host.world_with(game)`. Without a host, run it on
    /// [`AbilitySeams::world_with`](crate::AbilitySeams::world_with).
    pub fn with_relation(self, relation: Relation) -> Self {
        Self { relation: Some(relation), ..self }
    }

    /// Finds only entities of these kinds. An empty list allows every kind.
    pub fn with_kinds(self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Sets whether to find the living, the dead or both. The default is the living.
    pub fn with_life(self, life: Life) -> Self {
        Self { filter: self.filter.with_life(life), ..self }
    }

    pub(super) fn of(source: Id, shape: S) -> Self {
        Self {
            source: QuerySource::Source(Subject::Entity(source)),
            shape,
            limit: Some(DEFAULT_LIMIT),
            planar: false,
            count_body_radius: false,
            exclude_source: false,
            exclude_hidden: false,
            filter: Filter::default(),
            relation: None,
            kinds: Vec::new(),
        }
    }

    pub(crate) fn needs_sides(&self) -> bool {
        self.relation.is_some()
    }

    /// How many candidates are kept, at most.
    pub(super) fn limit(&self) -> usize {
        self.limit.unwrap_or(usize::MAX)
    }

    /// The same query, with its source converted by `convert`.
    fn asked_by<New>(self, convert: impl FnOnce(Id) -> QuerySource<New>) -> Query<New, S> {
        let source = match self.source {
            QuerySource::Source(Subject::Entity(written)) => convert(written),
            QuerySource::Source(Subject::Actor(actor)) => {
                QuerySource::Source(Subject::Actor(actor))
            }
            QuerySource::Zone(zone) => QuerySource::Zone(zone),
        };
        Query {
            source,
            shape: self.shape,
            limit: self.limit,
            planar: self.planar,
            count_body_radius: self.count_body_radius,
            exclude_source: self.exclude_source,
            exclude_hidden: self.exclude_hidden,
            filter: self.filter,
            relation: self.relation,
            kinds: self.kinds,
        }
    }
}

impl<S> Query<Actor, S> {
    /// Makes the query's source the entity that an [`Actor`] represents.
    ///
    /// Write the query with the actor as its source:
    /// `Query::radius(actor, origin, 8.0).by_actor()`.
    pub fn by_actor<Id>(self) -> Query<Id, S> {
        self.asked_by(|actor| QuerySource::Source(Subject::Actor(actor)))
    }
}

impl Query<Zone> {
    /// Makes the query search a zone with no source entity, as for a shell that outlives its tank.
    ///
    /// Write the query with the zone in place of its source:
    /// `Query::radius(zone, origin, 8.0).by_zone()`.
    pub fn by_zone<Id>(self) -> Query<Id> {
        self.asked_by(QuerySource::Zone)
    }
}

impl<Id: EntityId, S> Query<Id, S> {
    /// Checks what all queries share, and finds the source.
    pub(super) fn begin(
        &self,
        world: &dyn World<Id>,
    ) -> Result<ResolvedSource<Id>, QueryError<Id>> {
        if let Some(limit) = self.limit.filter(|limit| !(1..=MAX_LIMIT).contains(limit)) {
            return Err(QueryError::InvalidLimit(limit));
        }
        let subject = match self.source {
            QuerySource::Zone(_) if self.exclude_hidden || self.relation.is_some() => {
                return Err(QueryError::NeedsSource);
            }
            QuerySource::Zone(zone) => return Ok(ResolvedSource { zone, source: None }),
            QuerySource::Source(subject) => subject,
        };
        if self.exclude_hidden && !world.knows_all_hiding() {
            return Err(QueryError::NeedsGame);
        }
        let id = subject.resolve(world).map_err(QueryError::UnresolvedActor)?;
        let source = EntityRef::find(world, id).ok_or(QueryError::UnknownSource(id))?;
        if self.relation.is_some() && world.relation_of(id, id).is_none() {
            return Err(QueryError::NeedsSides);
        }
        Ok(ResolvedSource { zone: source.state.zone, source: Some(source) })
    }

    pub(super) fn is_planar(&self, world: &dyn World<Id>) -> bool {
        self.planar || (world.has_planar_queries() && world.is_planar())
    }

    pub(super) fn metric(&self, world: &dyn World<Id>) -> Metric {
        Metric::default()
            .with_ignored_axis(self.is_planar(world).then(|| world.up_axis()))
            .with_count_body_radius(self.count_body_radius)
    }

    #[inline]
    pub(super) fn excludes(&self, world: &dyn World<Id>, source: Option<Id>, id: Id) -> bool {
        let is_left_out = match source {
            Some(source) if source == id => self.exclude_source,
            Some(source) => self.exclude_hidden && world.is_hidden(id, source),
            None => false,
        };
        is_left_out
            || ((self.relation.is_some() || !self.kinds.is_empty())
                && !self.is_of_sort(world, source, id))
    }

    fn is_of_sort(&self, world: &dyn World<Id>, source: Option<Id>, id: Id) -> bool {
        let is_of_kind = self.kinds.is_empty()
            || world.entity(id).is_some_and(|state| self.kinds.contains(&state.kind));
        is_of_kind
            && (self.relation.is_none()
                || source.and_then(|source| world.relation_of(source, id)) == self.relation)
    }
}
