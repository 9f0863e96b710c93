//! Moving the selection in a direction, as a lock-on's stick does.

use alloc::vec::Vec;

use selection_core::{EntityId, Game, Metric, Point, for_hosts::cosine};

use super::SelectionSession;
use crate::{
    protocol::Among,
    selection::event::{SelectError, SelectionReason},
};

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Switches to the next target in a direction, as a lock-on stick does, and returns the new
    /// target.
    ///
    /// `direction` is in world space: when the stick is pushed right, pass the camera's right
    /// vector. It is measured from the current target, or from the actor if nothing is selected.
    ///
    /// The candidates are the entities that `cycle` could select and that lie less than 90 degrees
    /// off the direction. The nearest wins, but the angle counts against it: a candidate that is 60
    /// degrees off counts as twice as far.
    ///
    /// # Errors
    ///
    /// [`SelectError::NoTarget`] if there is no candidate, or another error if selection is off or
    /// the actor is dead or not in the world. The selection does not change.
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
        // The game's hooks are called for the best candidate first.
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
