//! Moving the selection in a direction, as a lock-on's stick does.

use alloc::vec::Vec;

use selection_core::{EntityId, Game, Metric, Point, for_hosts::cosine};

use super::SelectionSession;
use crate::{
    protocol::Among,
    selection::event::{SelectError, SelectionReason},
};

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Selects the next entity in a direction from the present target, or from the actor if it has none, and
    /// returns it. For a stick that is pushed right, pass the camera's right.
    ///
    /// The candidates are those of a cycle that lie less than 90 degrees off the direction. The nearest wins, and
    /// one that is 60 degrees off counts as twice as far.
    ///
    /// # Errors
    ///
    /// If the actor may not select, or nobody lies that way. The selection stays as it was.
    #[doc(alias("lock_on", "switch_target"))]
    pub fn select_towards(
        &mut self,
        actor: Id,
        direction: impl Into<Point>,
        among: Among,
    ) -> Result<Id, SelectError<Id>> {
        let (rules, options, direction) = (&self.rules, &self.selections.options, direction.into());
        let body = rules.actor(options, actor)?;
        let current = self.selections.checked(rules, actor).and_then(|id| rules.view.find(id));
        let (from, metric) = (current.unwrap_or(body).state.position, Metric::of(rules.view.world));

        let mut ahead = Vec::new();
        rules.around(&body.state, rules.cycle_range(options), |found| {
            let Some(to) = rules.view.find(found.id).map(|other| other.state.position) else {
                return;
            };
            let distance = f64::from(metric.distance(from, to, 0.0));
            if let Some(cosine) = cosine(metric, from, direction, to).filter(|&cosine| cosine > 0.0)
            {
                ahead.push((distance / cosine, found.id));
            }
        });
        // The game's seams are asked about the best first.
        ahead.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        let next = ahead
            .into_iter()
            .map(|(_, id)| id)
            .find(|&id| rules.cycle_target(options, &body, id, among).is_some());
        let next = next.ok_or(SelectError::NoTarget)?;
        self.selections.set(actor, Some(next), SelectionReason::Cycled);
        Ok(next)
    }
}
