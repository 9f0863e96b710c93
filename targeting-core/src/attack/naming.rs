//! The targets that are named for a weapon, before its selector has a say.

use core::ops::ControlFlow;

use selection_core::{EntityId, Game};

use super::{
    aim::Aim,
    battlefield::Battlefield,
    event::Rule,
    plan::{Choice, Plan},
    sets::Sources,
};

impl<Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'_, '_, '_, Id, G, F> {
    #[inline]
    fn sources(&self) -> Sources {
        self.loadout.sources_for(self.weapon)
    }

    #[inline]
    pub(crate) fn uses_selector(&self) -> bool {
        self.sources().has(Rule::Selector)
    }

    /// Shows `visit` each target that an allowed source names, best first, and whether the weapon
    /// must wait for it. The attacker's own order yields only to a forced target.
    #[inline]
    pub(crate) fn for_each_named(
        &self,
        mut visit: impl FnMut(Choice<Id>, bool) -> ControlFlow<()>,
    ) {
        let sources = self.sources();
        let mut order = if self.loadout.order.is_some() && sources.has(Rule::Order) {
            self.own_order()
        } else {
            None
        };
        let mut flow = ControlFlow::Continue(());
        self.context.field.offer(self.attacker, self.mount.slot, |offer| {
            // A seam may offer on after it was told to stop.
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

    pub(crate) fn is_named(&self, target: Id) -> bool {
        let mut is_named = false;
        self.for_each_named(|offer, _| {
            is_named = offer.target == target;
            if is_named { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        is_named
    }

    #[inline]
    pub(crate) fn take_named(&self, plan: &mut Plan<Id>) {
        self.for_each_named(|offer, must_wait| {
            if self.room(plan) > 0
                && plan.is_untried(offer.target)
                && let Ok(target) = self.find_at(offer.target, offer.slot)
                && !self.context.field.rules_out(self.attacker, self.mount.slot, &target)
            {
                if self.vet(&target).is_ok() {
                    if self.is_clear_to(&target) {
                        plan.push(Choice { slot: target.slot, ..offer });
                    } else {
                        plan.blocked.push(target.id);
                    }
                }
                plan.is_waiting = must_wait && plan.choices.is_empty() && self.is_there(&target);
            } else if must_wait && plan.choices.is_empty() {
                // An earlier source named it too, and it is behind cover.
                plan.is_waiting = plan.blocked.contains(&offer.target);
            }
            if self.room(plan) > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// The attacker's order, if it drives this weapon.
    fn own_order(&self) -> Option<Choice<Id>> {
        let target = self.find(self.loadout.order.as_ref()?.order.target).ok()?;
        self.suits(&target).ok().map(|()| Choice {
            target: target.id,
            slot: target.slot,
            rule: Rule::Order,
        })
    }
}
