//! Replacing the targets of a volley that die before their shots, without choosing the rest again.
//!
//! It is done only where it gives what choosing again would. A wide volley with splash damage would
//! otherwise search once for each of its kills.

use selection_core::{EntityId, Game};
use targeting_support::collections::NO_SLOT;

use super::{
    search::TargetSearch,
    volley::{Choice, Volley},
    world::AttackWorld,
};
use crate::attack::event::Rule;

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    /// Replaces the dead with the next nearest, and returns whether it could.
    #[inline(never)] // Most volleys have one shot.
    pub(crate) fn try_top_up(&self, volley: &mut Volley<Id>) -> bool {
        // A hit may have given the attacker a threat table since it chose.
        if !volley.can_top_up || !self.takes_only_nearest() {
            return false;
        }
        let find_living = |id, hint| self.find(id, hint).ok().filter(|found| found.state.alive);
        // A death can end a mob's fight, and make it evade.
        let evades = |target: &_| self.context.view.is_untargetable(self.attacker, target);
        let mut has_evader = false;
        volley.begin_top_up(|choice| {
            let target = find_living(choice.target, choice.slot);
            has_evader |= target.as_ref().is_some_and(evades);
            target.is_some()
        });
        if has_evader {
            return false;
        }
        while self.room(volley) > 0 {
            if volley.spares.is_empty() && !volley.has_last_spares {
                self.fetch_spares(volley);
            }
            let Some(spare) = volley.spares.pop() else { break };
            if let Some(target) = find_living(spare.id, NO_SLOT).filter(|target| !evades(target)) {
                volley.push(Choice { target: target.id, slot: target.slot, rule: Rule::Selector });
            }
        }
        true
    }

    /// Whether nothing but distance orders its targets.
    pub(super) fn takes_only_nearest(&self) -> bool {
        let weapon = self.weapon;
        let keeps_targets = weapon.sticky || weapon.tracks() || !weapon.windup.is_zero();
        let has_named =
            self.loadout.order.is_some() || !self.context.world.names_nobody(self.attacker);
        !keeps_targets && !has_named && weapon.selector().is_none() && self.uses_selector()
    }
}
