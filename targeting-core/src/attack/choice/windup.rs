//! The end of a wind-up. The weapon does not choose again: it lands on the targets that it still can hit.

use selection_core::{EntityId, Game};

use super::{
    search::TargetSearch,
    volley::{Choice, Volley},
    world::AttackWorld,
};

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    /// Fills the volley with the targets that it wound up for.
    pub(super) fn take_wound_up_targets(&self, volley: &mut Volley<Id>) {
        volley.is_waiting = false;
        for &target in &self.mount.targets {
            if volley.is_untried(target)
                && let Some(choice) = self.landing_on(target)
            {
                volley.push(choice);
            }
        }
    }

    fn landing_on(&self, id: Id) -> Option<Choice<Id>> {
        let target = self.find(id, self.mount.target_hint).ok()?;
        let named_by = self.rule_naming(id);
        let choice = Choice {
            target: id,
            slot: target.slot,
            rule: named_by.unwrap_or(self.rule_for_kept()),
        };
        let lands = match named_by {
            Some(_) => {
                !self.context.world.rules_out(self.attacker, self.mount.slot, &target)
                    && self.check_target(&target).is_ok()
                    && self.has_line_of_sight(&target)
            }
            None => self.uses_selector() && self.is_still_valid(choice),
        };
        lands.then_some(choice)
    }
}
