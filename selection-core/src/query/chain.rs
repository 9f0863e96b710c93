//! Following a chain from hop to hop.

use super::{
    candidates::{Candidate, Candidates},
    error::QueryError,
    request::Query,
};
use crate::{
    id::{EntityId, Zone},
    space::{Point, Region, Search},
    world::World,
};

impl<Id: EntityId> Query<Id> {
    /// `choose` returns the next target, given the search around the last one and the chain so far.
    pub(super) fn follow_chain(
        &self,
        world: &dyn World<Id>,
        zone: Zone,
        (origin, hop): (Point, f32),
        out: &mut Candidates<Id>,
        mut choose: impl FnMut(
            &Search,
            &mut Candidates<Id>,
        ) -> Result<Option<Candidate<Id>>, QueryError<Id>>,
    ) -> Result<(), QueryError<Id>> {
        let metric = self.metric(world);
        let mut from = Some(Region::sphere(origin, hop, metric)?);
        while let Some(region) = from {
            let Some(victim) = choose(&Search::new(zone, region, self.filter), out)? else { break };
            out.matches += 1;
            if out.matches > self.limit() {
                break;
            }
            from = victim.location.and_then(|location| Region::sphere(location, hop, metric).ok());
            out.already_hit
                .insert(out.already_hit.partition_point(|&id| id < victim.id), victim.id);
            out.list.push(victim);
        }
        Ok(())
    }
}

pub(super) fn is_already_hit<Id: Ord>(already_hit: &[Id], id: Id) -> bool {
    already_hit.binary_search(&id).is_ok()
}
