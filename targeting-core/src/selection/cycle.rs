//! Tab cycling. The order is fixed when a cycle begins, so that moving cannot make it skip or repeat.

use alloc::{collections::BTreeSet, vec::Vec};

use selection_core::{EntityId, Found, Game, Relation};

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
        let nearest_first = self.eligible(rules, actor, among)?;
        let eligible: BTreeSet<Id> = nearest_first.iter().copied().collect();
        let selection = self.selected.get(&actor);
        let mut ring = selection.map_or(Vec::new(), |selection| selection.ring.clone());
        let current = selection.map(|selection| selection.target);

        let is_new_cycle = ring.is_empty();
        let listed: BTreeSet<Id> = ring.iter().copied().collect();
        ring.extend(nearest_first.into_iter().filter(|id| !listed.contains(id)));
        let mut at = ring.iter().position(|&id| Some(id) == current);
        if is_new_cycle && let Some(start) = at {
            ring.rotate_left(start);
            at = Some(0);
        }

        let can_select = |id: &&Id| eligible.contains(id);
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
        let limits = options.max_range().into_iter().chain(rules.seams.interest.radius());
        let mut nearby = Vec::new();
        rules.around(&rules.actor(options, actor)?, limits.fold(f32::MAX, f32::min), |found| {
            nearby.push(found)
        });
        nearby.sort_unstable_by_key(Found::order);

        let is_eligible = |&id: &Id| {
            rules.check(options, actor, id).is_ok_and(|pair| match among {
                Among::Hostile => {
                    rules.seams.hostility.relation(rules.game, &pair) == Relation::Hostile
                }
                Among::Friendly => {
                    rules.seams.hostility.relation(rules.game, &pair) == Relation::Friendly
                }
                Among::Anyone => true,
            })
        };
        Ok(nearby
            .into_iter()
            .map(|found| found.id)
            .filter(|&id| id != actor)
            .filter(is_eligible)
            .collect())
    }
}
