//! Running the queries that the world answers by itself.

use super::{
    candidates::{Candidate, Candidates},
    error::QueryError,
    request::{Query, Shape},
};
use crate::{
    entity::EntityState,
    id::{Actor, EntityId, Zone},
    space::{
        geometry::Point,
        nearest::Best,
        region::Region,
        search::{Found, Search, SearchVisitor},
    },
    world::World,
};

/// Answers queries. Any `dyn World` is one, and so is a host.
pub trait QueryService<Id> {
    /// Lists the possible targets. It changes nothing and reserves nothing.
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>>;
}

impl<Id: EntityId> QueryService<Id> for dyn World<Id> + '_ {
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        query.run(self)
    }
}

impl<Id: EntityId> Query<Id> {
    /// Lists the possible targets in a world.
    pub fn run(&self, world: &dyn World<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        self.run_filtered(world, |_| true)
    }

    /// Lists the possible targets that `keep` accepts, which it is asked in no particular order.
    pub fn run_filtered(
        &self,
        world: &dyn World<Id>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        let mut candidates = Candidates::new();
        self.run_into(world, keep, &mut candidates).map(|()| candidates)
    }

    /// Like [`run_filtered`](Self::run_filtered), into a result that is reused. An error empties it.
    pub fn run_into(
        &self,
        world: &dyn World<Id>,
        keep: impl Fn(Id) -> bool,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        out.clear();
        let (source, state) = self.begin(world)?;
        out.list.reserve(self.limit);
        let keep = |id| !self.excludes(world, source, id) && keep(id);
        let metric = self.metric(world);
        let region = match self.shape {
            Shape::Ring { origin, inner, outer } => {
                Region::sphere(origin, outer, metric)?.with_inner_radius(inner)?
            }
            Shape::Cone { origin, radius, facing, degrees } => {
                Region::cone(origin, radius, facing, degrees, metric)?
            }
            Shape::Trace { start, end, radius } => Region::trace(start, end, radius, metric)?,
            Shape::Chain { origin, hop } => {
                return self.follow_chain(world, state.zone, (origin, hop), keep, out);
            }
            Shape::Hit(actor) => return self.resolve_hit(world, &state, actor, keep, out),
        };
        out.scratch.reset(self.limit);
        world.search(&Search::new(state.zone, region, self.filter), &mut |found: Found<Id>| {
            if keep(found.id) {
                out.scratch.visit(found);
            }
        });
        out.matches = out.scratch.matches();
        out.list.extend(out.scratch.sorted().iter().map(|&found| Candidate::locate(world, found)));
        Ok(())
    }

    fn follow_chain(
        &self,
        world: &dyn World<Id>,
        zone: Zone,
        (origin, hop): (Point, f32),
        keep: impl Fn(Id) -> bool,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        let metric = self.metric(world);
        let mut from = Some(Region::sphere(origin, hop, metric)?);
        while let Some(region) = from {
            let mut next = Best::new(|id| out.ids().all(|hit| hit != id) && keep(id));
            world.search(&Search::new(zone, region, self.filter), &mut next);
            let Some(found) = next.found else { break };
            out.matches += 1;
            if out.matches > self.limit {
                break;
            }
            let candidate = Candidate::locate(world, found);
            from =
                candidate.location.and_then(|location| Region::sphere(location, hop, metric).ok());
            out.list.push(candidate);
        }
        Ok(())
    }

    fn resolve_hit(
        &self,
        world: &dyn World<Id>,
        source: &EntityState<Id>,
        actor: Actor,
        keep: impl Fn(Id) -> bool,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        let (id, state) = (world.entity_of(actor))
            .and_then(|id| Some((id, world.entity(id)?)))
            .filter(|(_, state)| {
                state.zone == source.zone && (state.alive || self.filter.life().admits(false))
            })
            .ok_or(QueryError::UnresolvedActor(actor))?;
        if self.filter.admits(state.team, state.layers, state.alive) && keep(id) {
            let distance =
                self.metric(world).distance(source.position, state.position, state.body_radius);
            // An entity can have several actors; the caller wants the one that was hit.
            out.list.push(Candidate {
                actor: Some(actor),
                ..Candidate::locate(world, Found::new(id, distance, 0.0))
            });
            out.matches = 1;
        }
        Ok(())
    }
}
