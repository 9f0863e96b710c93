//! The rules about the source: silence, other casts, cooldowns, requirements and costs.

use super::{Case, Moment};
use crate::{
    ability::{
        definition::Requirement,
        error::{ActivationError, Judgement},
        registry::Timer,
        seams::Lookup,
    },
    game::Game,
    id::EntityId,
    world::Status,
};

impl<Id: EntityId, G: Game> Case<'_, '_, '_, Id, G> {
    pub(super) fn check_silence(&self) -> Judgement<Id> {
        let is_silenced = self.source.state.status.contains(Status::SILENCED)
            && !self.entry.ability.ignores_silence;
        if is_silenced { Err(ActivationError::Silenced(self.source.id)) } else { Ok(()) }
    }

    pub(super) fn check_other_casts(&self) -> Judgement<Id> {
        let fits_beside = self.numbers.is_instant() && self.entry.ability.while_casting;
        if !(fits_beside || self.moment.is_running())
            && let Some((running, _)) = self.registry.casting(self.source.id)
        {
            return Err(ActivationError::AlreadyCasting(self.name(running.ability)));
        }
        Ok(())
    }

    pub(super) fn check_cooldown(&self) -> Judgement<Id> {
        // At the other moments, it runs because this very activation started it.
        if matches!(self.moment, Moment::Start | Moment::Finish { .. }) {
            let left = self.registry.time_until_ready(self.source.id, self.intent.ability);
            if !left.is_zero() {
                return Err(ActivationError::OnCooldown(left));
            }
        }
        Ok(())
    }

    pub(super) fn check_shared_cooldowns(&self) -> Judgement<Id> {
        for &number in self.entry.shared.iter().filter(|_| self.moment == Moment::Start) {
            let left = self.registry.time_left(self.source.id, Timer::Shared(number));
            if !left.is_zero() {
                let name = self.name(&self.registry.catalogue().shared_names[number]);
                return Err(ActivationError::OnSharedCooldown(name, left));
            }
        }
        Ok(())
    }

    /// Whether it waits for a shared cooldown that it never starts itself, as after an interrupt.
    pub(super) fn is_locked_out(&self) -> bool {
        let left = |number| self.registry.time_left(self.source.id, Timer::Shared(number));
        let mut shared = self.entry.shared.iter().zip(&self.numbers.shared);
        shared.any(|(&number, starts)| starts.is_zero() && !left(number).is_zero())
    }

    pub(super) fn check_source_requirement(&self) -> Judgement<Id> {
        if self.moment == (Moment::FurtherTarget { paid: true }) {
            return Ok(());
        }
        // Its own payment may have taken an attribute out of bounds.
        let is_spent = |name: &str| {
            !self.moment.owes()
                && self.entry.ability.costs().any(|(attribute, _)| attribute == name)
        };
        self.check_requirement(self.source.id, &self.entry.ability.source, is_spent)
    }

    pub(super) fn check_target_requirement(&self, target: Id) -> Judgement<Id> {
        self.check_requirement(target, &self.entry.ability.target, |_| false)
    }

    pub(super) fn check_costs(&self) -> Judgement<Id> {
        for (attribute, amount) in
            self.numbers.costs_of(&self.entry.ability).filter(|_| self.moment.owes())
        {
            if !self.judge.attribute(self.source.id, attribute).is_some_and(|held| held >= amount) {
                return Err(ActivationError::CannotPay(self.name(attribute), amount));
            }
        }
        Ok(())
    }

    /// A cast that cannot fail for its cost pays what is there.
    pub(super) fn cut_costs_to_what_is_held(&mut self) {
        for (amount, (attribute, _)) in
            self.numbers.to_mut().costs.iter_mut().zip(self.entry.ability.costs())
        {
            *amount = amount.min(self.judge.attribute(self.source.id, attribute).unwrap_or(0.0));
        }
    }

    fn check_requirement(
        &self,
        entity: Id,
        requirement: &Requirement,
        is_exempt: impl Fn(&str) -> bool,
    ) -> Judgement<Id> {
        let has =
            |name: &str| self.judge.store.has_tag(self.judge.view.game, &Lookup { entity, name });
        if let Some(tag) = requirement.required_tags.iter().find(|tag| !has(tag)) {
            return Err(ActivationError::MissingTag(entity, self.name(tag)));
        }
        if let Some(tag) = requirement.blocked_tags.iter().find(|tag| has(tag)) {
            return Err(ActivationError::BlockedByTag(entity, self.name(tag)));
        }
        let floors =
            requirement.at_least.iter().map(|(name, &least)| (name, least..=f64::INFINITY));
        let ceilings =
            requirement.at_most.iter().map(|(name, &most)| (name, f64::NEG_INFINITY..=most));
        for (name, allowed) in floors.chain(ceilings) {
            let is_met =
                || self.judge.attribute(entity, name).is_some_and(|value| allowed.contains(&value));
            if !is_exempt(name) && !is_met() {
                return Err(ActivationError::RequirementNotMet(entity, self.name(name)));
            }
        }
        Ok(())
    }
}
