//! Tab cycling. The order is fixed when a cycle begins, so that moving cannot make it skip or repeat.

use alloc::vec::Vec;

use hashbrown::HashMap;
use selection_core::{
    EntityId, Found, Game, Metric, Point, Region, Relation, for_hosts::EntityRef,
};

use super::rules::Rules;
use crate::{
    protocol::{Among, Direction},
    selection::{
        event::{SelectError, SelectionReason},
        options::TargetSelectionOptions,
        selections::Selections,
    },
};

impl<Id: EntityId, G: Game> Rules<'_, '_, '_, Id, G> {
    pub(super) fn cycle_range(&self, options: &TargetSelectionOptions) -> f32 {
        let limits = [options.max_range(), options.cycle_range(), self.interest.radius()];
        limits.into_iter().flatten().fold(f32::MAX, f32::min)
    }

    /// Where an entity stands, if the actor may cycle to it.
    pub(super) fn cycle_target(
        &self,
        options: &TargetSelectionOptions,
        actor: &EntityRef<Id>,
        id: Id,
        among: Among,
    ) -> Option<Point> {
        let target = self.allows(options, actor, id).ok().filter(|_| id != actor.id)?;
        let relation = || self.view.relation(actor, &target);
        let is_among = match among {
            Among::Hostile => relation() == Relation::Hostile,
            Among::Friendly => relation() == Relation::Friendly,
            Among::Anyone => true,
        };
        is_among.then_some(target.state.position)
    }
}

impl<Id: EntityId> Selections<Id> {
    pub(super) fn cycle<G: Game>(
        &mut self,
        rules: &Rules<'_, '_, '_, Id, G>,
        actor: Id,
        direction: Direction,
        among: Among,
    ) -> Result<Id, SelectError<Id>> {
        let options = &self.options;
        let (range, body) = (rules.cycle_range(options), rules.actor(options, actor)?);
        let eligible = |id| rules.cycle_target(options, &body, id, among);

        let current = self.last_target_of(actor);
        let old_ring = self.state.targets.ring_of(actor);
        let (is_new_cycle, mut ring) = (old_ring.is_empty(), old_ring.to_vec());
        // Only newcomers are sorted and checked now. The ring's members are checked as they come up.
        let mut is_near: HashMap<Id, bool> = ring.iter().map(|&id| (id, false)).collect();
        let mut newcomers = Vec::new();
        rules.around(&body.state, range, |found| match is_near.get_mut(&found.id) {
            Some(is_near) => *is_near = true,
            None => newcomers.push(found),
        });
        newcomers.sort_unstable_by_key(Found::order);

        // Newcomers join the end of the ring: those ahead of the actor first, and then the rest.
        let (from, metric) = (&body.state, Metric::of(rules.view.world));
        let degrees = options.cycle_cone_degrees();
        let cone = Region::cone(from.position, f32::MAX, from.facing, degrees, metric);
        let mut elsewhere = Vec::new();
        for Found { id, .. } in newcomers {
            let Some(position) = eligible(id) else { continue };
            let is_ahead = cone.as_ref().is_ok_and(|cone| cone.measure(position, 0.0).is_ok());
            if is_ahead { ring.push(id) } else { elsewhere.push(id) }
        }
        ring.append(&mut elsewhere);
        // A new cycle starts from whatever is selected.
        let mut at = ring.iter().position(|&id| Some(id) == current);
        if is_new_cycle && let Some(start) = at {
            ring.rotate_left(start);
            at = Some(0);
        }

        let can_select =
            |id: &&Id| is_near.get(*id).is_none_or(|&is_near| is_near && eligible(**id).is_some());
        let further = match direction {
            Direction::Forward => ring[at.map_or(0, |at| at + 1)..].iter().find(can_select),
            Direction::Backward => ring[..at.unwrap_or(ring.len())].iter().rfind(can_select),
        };
        let next = further.copied().or_else(|| {
            // Those that left keep their places until the lap ends, or coming back would repeat them.
            ring.retain(|id| can_select(&id));
            if direction == Direction::Forward { ring.first() } else { ring.last() }.copied()
        });
        let next = next.ok_or(SelectError::NoTarget)?;
        self.set(actor, Some(next), SelectionReason::Cycled);
        self.state.targets.set_ring(actor, ring);
        Ok(next)
    }
}
