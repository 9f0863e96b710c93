//! Tab cycling. The order is fixed when a cycle begins, so that moving cannot make it skip or repeat.

use alloc::vec::Vec;

use hashbrown::HashSet;
use selection_core::{EntityId, Found, Game, Metric, Region, Relation};

use super::{
    event::{SelectError, SelectionReason},
    rules::Rules,
    selections::Selections,
};
use crate::message::{Among, Direction};

impl<Id: EntityId> Selections<Id> {
    pub(crate) fn cycle<G: Game>(
        &mut self,
        rules: &Rules<'_, '_, '_, Id, G>,
        actor: Id,
        direction: Direction,
        among: Among,
    ) -> Result<Id, SelectError<Id>> {
        let in_order = self.eligible(rules, actor, among)?;
        let eligible: HashSet<Id> = in_order.iter().copied().collect();
        let current = self.last_target_of(actor);
        let old_ring = self.selected.get(&actor).map_or(&[][..], |selection| &selection.ring);
        let (is_new_cycle, listed) =
            (old_ring.is_empty(), old_ring.iter().copied().collect::<HashSet<Id>>());
        let mut ring = old_ring.to_vec();
        ring.extend(in_order.into_iter().filter(|id| !listed.contains(id)));
        let mut at = ring.iter().position(|&id| Some(id) == current);
        if is_new_cycle && let Some(start) = at {
            ring.rotate_left(start);
            at = Some(0);
        }

        let can_select = |id: &&Id| eligible.contains(*id);
        let further = match direction {
            Direction::Forward => ring[at.map_or(0, |at| at + 1)..].iter().find(can_select),
            Direction::Backward => ring[..at.unwrap_or(ring.len())].iter().rfind(can_select),
        };
        let next = further.copied().or_else(|| {
            // Those that left keep their places until the lap ends, or coming back would repeat them.
            ring.retain(|id| eligible.contains(id));
            if direction == Direction::Forward { ring.first() } else { ring.last() }.copied()
        });
        let next = next.ok_or(SelectError::NoTarget)?;
        self.set(actor, Some(next), SelectionReason::Cycled);
        self.set_ring(actor, ring);
        Ok(next)
    }

    fn eligible<G: Game>(
        &self,
        rules: &Rules<'_, '_, '_, Id, G>,
        actor: Id,
        among: Among,
    ) -> Result<Vec<Id>, SelectError<Id>> {
        let options = &self.options;
        let limits = [options.max_range(), options.cycle_range(), rules.seams.interest.radius()]
            .into_iter()
            .flatten();
        let (actor, mut nearby) = (rules.actor(options, actor)?, Vec::new());
        rules.around(&actor.state, limits.fold(f32::MAX, f32::min), |found| nearby.push(found));
        nearby.sort_unstable_by_key(Found::order);

        let (from, metric) = (&actor.state, Metric::of(rules.world));
        let cone = Region::cone(
            from.position,
            f32::MAX,
            from.facing,
            options.cycle_cone_degrees(),
            metric,
        );
        let (mut ahead, mut elsewhere) = (Vec::new(), Vec::new());
        for Found { id, .. } in nearby.into_iter().filter(|found| found.id != actor.id) {
            let Ok(target) = rules.allows(options, &actor, id) else { continue };
            let relation = || rules.seams.referee.relation(rules.game, &actor, &target);
            let is_among = match among {
                Among::Hostile => relation() == Relation::Hostile,
                Among::Friendly => relation() == Relation::Friendly,
                Among::Anyone => true,
            };
            if is_among {
                let is_ahead = cone
                    .as_ref()
                    .is_ok_and(|cone| cone.measure(target.state.position, 0.0).is_ok());
                if is_ahead { ahead.push(id) } else { elsewhere.push(id) }
            }
        }
        ahead.append(&mut elsewhere);
        Ok(ahead)
    }
}
