//! How one weapon fills its volley: from those that are named for it first, and then by its selector.

use core::mem;

use selection_core::{
    EntityId, Found, Game, Search,
    internal::{
        BestFew,
        random::Random,
        slots::{NO_SLOT, Slot},
    },
};

use super::{
    aim::Aim,
    battlefield::Battlefield,
    event::{Rejection, Rule},
    orders::Standing,
    plan::{Choice, Contender, Loss, Plan},
    sets::Relations,
};

/// Each time that all of the nearest are behind cover, this many times more are fetched.
const WIDENING: usize = 4;

impl<Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'_, '_, '_, Id, G, F> {
    /// Chooses the shots that are not yet fired afresh, and lists the targets to let go of.
    #[inline]
    pub(crate) fn choose(&self, plan: &mut Plan<Id>, rolls: impl Fn() -> Random) {
        plan.keep_only_fired();
        plan.blocked.clear();
        plan.losses.clear();
        (plan.is_new, plan.is_tracking, plan.rolled) = (true, false, false);

        self.fill(plan, &rolls);
        // Whatever can be hit comes before anything that can only be tracked.
        if plan.choices.is_empty()
            && let Some(wider) = self.for_tracking()
        {
            wider.fill(plan, &rolls);
            plan.is_tracking = !plan.choices.is_empty();
            return wider.list_losses(plan);
        }
        self.list_losses(plan);
    }

    #[inline]
    fn fill(&self, plan: &mut Plan<Id>, rolls: impl Fn() -> Random) {
        plan.is_waiting = false;
        self.take_named(plan);
        if self.room(plan) > 0
            && self.uses_selector()
            && let Some(selector) = self.context.seams.selector_of(self.weapon)
            && let Some(search) = self.search()
        {
            if selector.is_nearest_first() {
                self.take_nearest(&search, plan);
            } else {
                self.take_ranked(&search, plan, rolls());
            }
        }
    }

    #[inline]
    fn list_losses(&self, plan: &mut Plan<Id>) {
        for &target in &self.mount.targets {
            if !plan.contains(target) {
                plan.losses.push(Loss { target, why: self.why_not(target) });
            }
        }
    }

    /// A weapon that keeps a target only because it tracks has not been made sticky.
    fn rule_for_kept(&self) -> Rule {
        if self.weapon.sticky { Rule::Sticky } else { Rule::Selector }
    }

    /// With every rank the same, only the nearest few need to be looked at.
    fn take_nearest(&self, search: &Search, plan: &mut Plan<Id>) {
        let mut found = mem::take(&mut plan.found);
        let mut met_last_resort = false;
        for wanted in [Standing::Normal, Standing::LastResort] {
            if wanted == Standing::LastResort && !met_last_resort {
                break;
            }
            let mut distance_if_wanted = |target, hint| {
                let contender = self.assess(target, hint, || 0.0).ok()?;
                met_last_resort |= contender.standing == Standing::LastResort;
                (contender.standing == wanted).then_some(contender.distance)
            };

            found.clear();
            for &id in self.kept().iter().filter(|&&id| plan.is_untried(id)) {
                found.extend(
                    distance_if_wanted(id, self.mount.target_hint)
                        .map(|distance| Found::new(id, distance, 0.0)),
                );
            }
            found.sort_unstable_by_key(Found::order);
            self.take_in_sight(found.iter().map(|found| found.id), self.rule_for_kept(), plan);

            let (mut count, mut last_tried) = (self.room(plan), None);
            while self.room(plan) > 0 {
                let accepts = |found: &Found<Id>, hint| {
                    self.context.field.prefetch(hint);
                    last_tried.is_none_or(|last| found.order() > last)
                        && plan.is_untried(found.id)
                        && !self.kept().contains(&found.id)
                        && distance_if_wanted(found.id, hint).is_some()
                };
                let may_take = |side| {
                    self.weapon.targets != Relations::HOSTILE
                        || self.context.field.may_take_from(self.attacker, side)
                };
                self.look(search, may_take, BestFew::new(&mut found, count, accepts));
                self.take_in_sight(found.iter().map(|found| found.id), Rule::Selector, plan);
                if found.len() < count {
                    break;
                }
                (count, last_tried) = (count * WIDENING, found.last().map(Found::order));
            }
            if self.room(plan) == 0 {
                break;
            }
        }
        plan.found = found;
    }

    fn take_ranked(&self, search: &Search, plan: &mut Plan<Id>, mut rolls: Random) {
        let (mut found, mut contenders) =
            (mem::take(&mut plan.found), mem::take(&mut plan.contenders));
        found.clear();
        found.extend(self.kept().iter().map(|&id| Found::new(id, 0.0, 0.0)));
        // Even the unavailable are dealt a roll, so none is skipped for that.
        self.look(search, |_| true, |nearby| found.push(nearby));
        // Rolls are dealt in id order, so that the shape of the index cannot change them.
        found.sort_unstable_by_key(|found| found.id);
        found.dedup_by_key(|found| found.id);

        contenders.clear();
        for &Found { id, .. } in &found {
            if plan.is_untried(id) {
                let roll = || {
                    plan.rolled = true;
                    rolls.fraction()
                };
                contenders.extend(self.assess(id, NO_SLOT, roll));
            }
        }
        contenders.sort_unstable_by(Contender::order);
        for contender in &contenders {
            let rule = if contender.kept { self.rule_for_kept() } else { Rule::Selector };
            self.take_in_sight([contender.id], rule, plan);
        }
        (plan.found, plan.contenders) = (found, contenders);
    }

    /// Applies every rule but the line of sight.
    #[inline]
    fn assess(
        &self,
        id: Id,
        hint: Slot,
        roll: impl FnOnce() -> f64,
    ) -> Result<Contender<Id>, Rejection> {
        let target = self.find_at(id, hint)?;
        let (distance, roll) = (self.vet(&target)?, roll());
        let (standing, rank) = (self.standing(&target)?, self.rank(&target, distance, roll)?);
        Ok(Contender { id, standing, rank, kept: self.kept().contains(&id), distance })
    }

    fn take_in_sight(
        &self,
        best_first: impl IntoIterator<Item = Id>,
        rule: Rule,
        plan: &mut Plan<Id>,
    ) {
        for target in best_first {
            if self.room(plan) == 0 {
                return;
            }
            if let Ok(placed) = self.find(target)
                && self.is_clear_to(&placed)
            {
                plan.push(Choice { target, slot: placed.slot, rule });
            }
        }
    }

    #[inline]
    pub(crate) fn room(&self, plan: &Plan<Id>) -> usize {
        if plan.is_waiting {
            return 0;
        }
        (self.weapon.targets_per_volley as usize).saturating_sub(plan.choices.len())
    }
}
