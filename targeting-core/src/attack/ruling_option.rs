//! Which of a weapon's keys is behind a rejection.

use core::ops::ControlFlow;

use selection_core::{EntityId, Game, Miss};

use super::{
    aim::Aim,
    battlefield::Battlefield,
    event::{Rejection, Rule},
    plan::Plan,
};

impl<Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'_, '_, '_, Id, G, F> {
    /// `None` if the entity's own state, an order, a stance or a seam is the cause.
    pub(crate) fn ruling_option(
        &self,
        id: Id,
        distance: f32,
        reason: Rejection,
        plan: &Plan<Id>,
    ) -> Option<&'static str> {
        match reason {
            Rejection::WrongLayer => Some("layer_mask"),
            Rejection::OutOfReach(Miss::TooClose) => Some("min_range"),
            Rejection::OutOfReach(Miss::OutsideCone) => Some("cone_degrees"),
            Rejection::OutOfReach(_) => Some(self.range_option(id, distance)),
            Rejection::NotHostile(_) if self.is_excluded(id) => Some("exclude_non_combatants"),
            Rejection::NotHostile(_) => Some("targets"),
            Rejection::Reserved => Some("expected_damage"),
            Rejection::Declined => Some("selector"),
            Rejection::NoLineOfSight => Some("line_of_sight"),
            Rejection::NotNamed => (!self.sources_allow(id)).then_some("sources"),
            Rejection::Outranked if plan.is_waiting => {
                self.weapon.wait_for_target.then_some("wait_for_target")
            }
            Rejection::Outranked => {
                plan.choices.last().filter(|choice| choice.rule == Rule::Sticky).map(|_| "sticky")
            }
            Rejection::Gone
            | Rejection::Oneself
            | Rejection::Dead
            | Rejection::OtherZone
            | Rejection::Hidden
            | Rejection::Unavailable => None,
        }
    }

    /// The widest of the weapon's ranges that the entity is beyond.
    fn range_option(&self, id: Id, distance: f32) -> &'static str {
        let (option, range) = match self.weapon.lose_range {
            Some(range) if self.kept().contains(&id) => ("lose_range", range),
            _ => ("range", self.weapon.range),
        };
        match self.weapon.acquire_range {
            Some(acquire) if acquire > range && distance > acquire => "acquire_range",
            _ => option,
        }
    }

    fn is_excluded(&self, id: Id) -> bool {
        !self.weapon.non_combatants
            && self.find(id).is_ok_and(|target| self.context.referee.excludes(&target))
    }

    /// Whether the weapon could take the entity, were it not for the attacker's stance.
    fn sources_allow(&self, id: Id) -> bool {
        let mut is_allowed = self.weapon.sources.has(Rule::Selector);
        self.context.field.offer(self.attacker, self.mount.slot, |offer| {
            is_allowed |= offer.target == id && self.weapon.sources.has(offer.rule);
            ControlFlow::Continue(())
        });
        is_allowed
    }
}
