//! How a query is put.

use super::error::QueryError;
use crate::{
    entity::EntityState,
    id::{Actor, EntityId, Layers, Subject},
    space::{
        geometry::{Metric, Point},
        search::{Filter, Life, Teams},
    },
    world::World,
};

const DEFAULT_LIMIT: usize = 32;
const MAX_LIMIT: usize = 256;

/// A request for possible targets in the source's zone. Its numbers are checked when it runs.
///
/// Filters apply before truncation and counting. Corpses are skipped unless asked for.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Query<Id, S = Shape> {
    pub(crate) source: Subject<Id>,
    pub(crate) shape: S,
    pub(crate) limit: usize,
    pub(crate) planar: bool,
    pub(crate) count_body_radius: bool,
    pub(crate) exclude_source: bool,
    pub(crate) exclude_hidden: bool,
    pub(crate) filter: Filter,
}

/// Where a spatial query looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Ring { origin: Point, inner: f32, outer: f32 },
    Cone { origin: Point, radius: f32, facing: Point, degrees: f32 },
    Trace { start: Point, end: Point, radius: f32 },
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
        Self::of(
            source,
            Shape::Cone { origin: origin.into(), radius, facing: facing.into(), degrees },
        )
    }

    /// Everyone within `radius` of a segment: by progress from `start`, then by miss distance, then
    /// by id. It tests no collision or cover.
    pub fn trace(source: Id, start: impl Into<Point>, end: impl Into<Point>, radius: f32) -> Self {
        Self::of(source, Shape::Trace { start: start.into(), end: end.into(), radius })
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
        Self { limit, ..self }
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

    /// Finds the living, the dead or both.
    pub fn with_life(self, life: Life) -> Self {
        Self { filter: self.filter.with_life(life), ..self }
    }

    pub(crate) fn of(source: Id, shape: S) -> Self {
        Self {
            source: Subject::Entity(source),
            shape,
            limit: DEFAULT_LIMIT,
            planar: false,
            count_body_radius: false,
            exclude_source: false,
            exclude_hidden: false,
            filter: Filter::default(),
        }
    }
}

impl<S> Query<Actor, S> {
    /// Turns a query that was written with an actor as its source into one from the entity that the
    /// actor represents: `Query::radius(actor, origin, 8.0).by_actor()`.
    pub fn by_actor<Id>(self) -> Query<Id, S> {
        let (Subject::Entity(actor) | Subject::Actor(actor)) = self.source;
        let Self {
            shape,
            limit,
            planar,
            count_body_radius,
            exclude_source,
            exclude_hidden,
            filter,
            ..
        } = self;
        let source = Subject::Actor(actor);
        Query {
            source,
            shape,
            limit,
            planar,
            count_body_radius,
            exclude_source,
            exclude_hidden,
            filter,
        }
    }
}

impl<Id: EntityId, S> Query<Id, S> {
    /// Checks what all queries share, and finds the source.
    pub(crate) fn begin(
        &self,
        world: &dyn World<Id>,
    ) -> Result<(Id, EntityState<Id>), QueryError<Id>> {
        if !(1..=MAX_LIMIT).contains(&self.limit) {
            return Err(QueryError::InvalidLimit(self.limit));
        }
        if self.exclude_hidden && !world.knows_all_hiding() {
            return Err(QueryError::NeedsGame);
        }
        let source = self.source.resolve(world).map_err(QueryError::UnresolvedActor)?;
        Ok((source, world.entity(source).ok_or(QueryError::UnknownSource(source))?))
    }

    pub(crate) fn metric(&self, world: &dyn World<Id>) -> Metric {
        Metric::default()
            .with_ignored_axis(self.planar.then(|| world.up_axis()))
            .with_count_body_radius(self.count_body_radius)
    }

    #[inline]
    pub(crate) fn excludes(&self, world: &dyn World<Id>, source: Id, id: Id) -> bool {
        if id == source {
            self.exclude_source
        } else {
            self.exclude_hidden && world.is_hidden(id, source)
        }
    }
}
