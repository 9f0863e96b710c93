//! Targets that an order, a selection or threat names. They come before the selector's.

use core::ops::ControlFlow;

use selection_core::{EntityId, Game, Status};
use targeting_support::collections::NO_SLOT;

use super::{
    search::TargetSearch,
    volley::{Choice, Volley},
    world::AttackWorld,
};
use crate::attack::{event::Rule, weapon::Sources};

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    #[inline]
    fn sources(&self) -> Sources {
        self.loadout.sources_for(self.weapon)
    }

    #[inline]
    pub(super) fn uses_selector(&self) -> bool {
        self.sources().has(Rule::Selector)
    }

    /// Shows `visit` each target that an allowed source names, best first, and whether the weapon
    /// must wait for it. The attacker's own order yields only to a forced target.
    #[inline]
    pub(super) fn for_each_named(
        &self,
        mut visit: impl FnMut(Choice<Id>, bool) -> ControlFlow<()>,
    ) {
        let sources = self.sources();
        let has_order = self.loadout.order.is_some() && sources.has(Rule::Order);
        let mut order = if has_order { self.own_order() } else { None };
        let mut flow = ControlFlow::Continue(());
        self.context.world.offer(self.attacker, self.mount.slot, self.loadout.stance, |offer| {
            // A hook may go on offering after it was told to stop.
            flow?;
            if offer.rule != Rule::Forced
                && let Some(order) = order.take()
            {
                flow = visit(order, true);
                flow?;
            }
            if sources.has(offer.rule) {
                flow = visit(offer, self.weapon.wait_for_target);
            }
            flow
        });
        if let (ControlFlow::Continue(()), Some(order)) = (flow, order) {
            let _ = visit(order, true);
        }
    }

    pub(super) fn is_named(&self, target: Id) -> bool {
        self.rule_naming(target).is_some()
    }

    /// The first allowed source that names the entity.
    pub(super) fn rule_naming(&self, target: Id) -> Option<Rule> {
        let mut rule = None;
        self.for_each_named(|offer, _| {
            rule = (offer.target == target).then_some(offer.rule);
            if rule.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        rule
    }

    /// Adds named targets until the volley is full, or must wait for one that it cannot hit yet.
    #[inline]
    pub(super) fn take_named_targets(&self, volley: &mut Volley<Id>) {
        self.for_each_named(|offer, must_wait| {
            // One that cannot move would wait for ever.
            let must_wait =
                must_wait && !self.suffers(Status::ROOTED) && !self.weapon.fire_meanwhile;
            if self.room(volley) > 0
                && volley.is_untried(offer.target)
                && let Ok(target) = self.find(offer.target, offer.slot)
                && !self.context.world.rules_out(self.attacker, self.mount.slot, &target)
            {
                if self.check_target(&target).is_ok() {
                    if self.has_line_of_sight(&target) {
                        volley.push(Choice { slot: target.slot, ..offer });
                    } else {
                        volley.blocked.push(target.id);
                    }
                }
                volley.is_waiting =
                    must_wait && volley.choices.is_empty() && self.is_present(&target);
            } else if must_wait && volley.choices.is_empty() {
                // An earlier source named it too, and it is behind cover.
                volley.is_waiting = volley.blocked.contains(&offer.target);
            }
            if self.room(volley) > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// The attacker's order, if it drives this weapon.
    fn own_order(&self) -> Option<Choice<Id>> {
        let target = self.find(self.loadout.order.as_ref()?.order.target, NO_SLOT).ok()?;
        self.check_eligible(&target).ok()?;
        Some(Choice { target: target.id, slot: target.slot, rule: Rule::Order })
    }
}
