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

/// A request for possible targets in the source's zone. Its numbers are checked when it runs.
///
/// Filters apply before truncation and counting. Corpses are skipped unless asked for.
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
    /// Everyone within `radius` of `origin`: nearest first, then by id.
    pub fn radius(source: Id, origin: impl Into<Point>, radius: f32) -> Self {
        Self::ring(source, origin, 0.0, radius)
    }

    /// Everyone from `inner` to `outer` away from `origin`: nearest first, then by id.
    pub fn ring(source: Id, origin: impl Into<Point>, inner: f32, outer: f32) -> Self {
        Self::of(source, Shape::Ring { origin: origin.into(), inner, outer })
    }

    /// Everyone within `radius` of `origin` and in a cone whose full angle is `degrees`: nearest
    /// first, then by id.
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

    /// Everyone within `radius` of a segment: by progress from `start`, then by miss distance, then
    /// by id. If it counts body radius, the progress is where it first touches each. It tests no collision or cover.
    pub fn trace(source: Id, start: impl Into<Point>, end: impl Into<Point>, radius: f32) -> Self {
        Self::of(source, Shape::Trace { start: start.into(), end: end.into(), radius })
    }

    /// Everyone in a box around `centre`: nearest to that first, then by id.
    ///
    /// The box reaches `half_extents` along `facing`, to each side, and up and down. It pitches with
    /// the facing, and never rolls. In a planar query it has any height.
    pub fn oriented_box(
        source: Id,
        centre: impl Into<Point>,
        facing: impl Into<Point>,
        half_extents: [f32; 3],
    ) -> Self {
        Self::of(source, Shape::Box { centre: centre.into(), facing: facing.into(), half_extents })
    }

    /// The nearest entity to `origin`, then the nearest to that one that is not yet hit, and so on
    /// up to the limit. No hop is longer than `hop`.
    pub fn chain(source: Id, origin: impl Into<Point>, hop: f32) -> Self {
        Self::of(source, Shape::Chain { origin: origin.into(), hop })
    }

    /// The entity that `actor` represents, as named by a hit in the game's physics.
    pub fn hit(source: Id, actor: Actor) -> Self {
        Self::of(source, Shape::Hit(actor))
    }
}

impl<Id, S> Query<Id, S> {
    /// Keeps this many candidates: from 1 to 256, and 32 by default.
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Keeps every match, in the same order.
    pub fn without_limit(self) -> Self {
        Self { limit: None, ..self }
    }

    /// Ignores the up axis.
    pub fn planar(self) -> Self {
        Self { planar: true, ..self }
    }

    /// Measures to each target's edge.
    pub fn counting_body_radius(self) -> Self {
        Self { count_body_radius: true, ..self }
    }

    /// Leaves out the source.
    pub fn without_source(self) -> Self {
        Self { exclude_source: true, ..self }
    }

    /// Leaves out whoever the source cannot see. On a host with a visibility seam, run it on
    /// `host.world_with(game)`.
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

    /// Finds only those that the source regards in this way. It is its own friend. Under the game's own hostility,
    /// run it on `host.world_with(game)`.
    pub fn with_relation(self, relation: Relation) -> Self {
        Self { relation: Some(relation), ..self }
    }

    /// Finds only entities of these kinds. With none it finds any.
    pub fn with_kinds(self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Finds the living, the dead or both.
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

    /// The same query, asked by what `convert` makes of the source that it was written with.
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
    /// Turns a query that was written with an actor as its source into one from the entity that the
    /// actor represents: `Query::radius(actor, origin, 8.0).by_actor()`.
    pub fn by_actor<Id>(self) -> Query<Id, S> {
        self.asked_by(|actor| QuerySource::Source(Subject::Actor(actor)))
    }
}

impl Query<Zone> {
    /// Turns a query that was written with a zone in place of its source into one that needs no
    /// source, as for a shell that outlives its tank: `Query::radius(zone, origin, 8.0).by_zone()`.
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
