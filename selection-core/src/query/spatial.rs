//! Running the queries that the world answers by itself.

use super::{
    candidates::{Candidate, Candidates},
    chain::is_already_hit,
    error::QueryError,
    request::{MAX_LIMIT, Query, ResolvedSource, Shape},
};
use crate::{
    id::{Actor, EntityId},
    space::{Best, Found, Region, Search, SearchVisitor, Shortlist},
    world::{EntityState, World},
};

/// Runs target queries. A host implements it, and so does any `dyn World`.
pub trait QueryService<Id> {
    /// Runs a query, and returns the possible targets. It changes nothing and reserves nothing.
    ///
    /// # Errors
    ///
    /// If the source is unknown, the limit is not from 1 to 256, or a number is out of range. Also
    /// if the query needs a source or your game state, and does not have it.
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>>;
}

impl<Id: EntityId> QueryService<Id> for dyn World<Id> + '_ {
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        query.run(self)
    }
}

impl<Id: EntityId> Query<Id> {
    /// Runs the query on a world, and returns the possible targets.
    ///
    /// # Errors
    ///
    /// If the source is unknown, the limit is not from 1 to 256, or a number is out of range. Also
    /// if the query needs a source or your game state, and does not have it.
    pub fn run(&self, world: &dyn World<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        self.run_filtered(world, |_| true)
    }

    /// Runs the query, and keeps only the targets that `keep` accepts.
    ///
    /// `keep` is called in no particular order.
    ///
    /// # Errors
    ///
    /// The same as for [`run`](Self::run).
    pub fn run_filtered(
        &self,
        world: &dyn World<Id>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        let mut candidates = Candidates::new();
        self.run_into(world, keep, &mut candidates).map(|()| candidates)
    }

    /// Like [`run_filtered`](Self::run_filtered), but writes into `out` so that you can reuse its
    /// memory.
    ///
    /// # Errors
    ///
    /// The same as for [`run`](Self::run). After an error, `out` is empty.
    pub fn run_into(
        &self,
        world: &dyn World<Id>,
        keep: impl Fn(Id) -> bool,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        out.clear();
        let resolved = self.begin(world)?;
        self.list(world, &resolved, self.limit(), keep, out)
    }

    /// Fills an empty result with the first matches.
    pub(super) fn list(
        &self,
        world: &dyn World<Id>,
        resolved: &ResolvedSource<Id>,
        limit: usize,
        keep: impl Fn(Id) -> bool,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        // Room for every shape now, so that a later query of another shape needs no more.
        out.list.reserve(limit.min(MAX_LIMIT));
        out.already_hit.reserve(limit.min(MAX_LIMIT));
        let (zone, source) = (resolved.zone, resolved.source_id());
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
            Shape::Box { centre, facing, half_extents } => {
                Region::oriented_box(centre, facing, half_extents, world.up_axis(), metric)?
            }
            Shape::Chain { origin, hop } => {
                return self.follow_chain(world, zone, (origin, hop), out, |search, out| {
                    let mut next =
                        Best::new(|id| !is_already_hit(&out.already_hit, id) && keep(id));
                    world.search(search, &mut next);
                    Ok(next.found.map(|found| Candidate::locate(world, found)))
                });
            }
            Shape::Hit(actor) => {
                let source = resolved.source.ok_or(QueryError::NeedsSource)?;
                return self.resolve_hit(world, &source.state, actor, keep, out);
            }
        };
        let search = Search::new(zone, region, self.filter);
        shortlist(world, &search, limit, keep, &mut out.scratch);
        out.matches = out.scratch.matches();
        out.list.extend(out.scratch.sorted().iter().map(|&found| Candidate::locate(world, found)));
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
            let candidate = Candidate::locate(world, Found::new(id, distance, 0.0));
            out.list.push(Candidate { actor: Some(actor), ..candidate });
            out.matches = 1;
        }
        Ok(())
    }
}

/// Fills `kept` afresh with the first matches that `keep` accepts.
pub(super) fn shortlist<Id: EntityId>(
    world: &dyn World<Id>,
    search: &Search,
    limit: usize,
    keep: impl Fn(Id) -> bool,
    kept: &mut Shortlist<Id>,
) {
    kept.reset(limit);
    world.search(search, &mut |found: Found<Id>| {
        if keep(found.id) {
            kept.visit(found);
        }
    });
}
