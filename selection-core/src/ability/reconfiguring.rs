//! Taking new definitions while cooldowns and casts run.

use alloc::sync::Arc;

use super::{
    cooldowns::Timer, queue::ActivationQueue, registry::AbilityRegistry,
    running_casts::RunningCasts,
};
use crate::id::EntityId;

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// The first name of an ability that is being cast and that the model lacks, with its lowest caster.
    pub fn cast_missing_from(&self, model: &Self) -> Option<(&str, Id)> {
        let running =
            self.casts.iter().map(|cast| (&*self.entry(&cast.intent).name, cast.intent.source));
        running.filter(|&(name, _)| model.catalogue.find(name).is_none()).min()
    }

    /// Takes the model's definitions, which must include every ability that is being cast. The
    /// cooldowns that they lack are forgotten.
    pub fn reconfigure(&mut self, model: &Self) {
        let old = core::mem::replace(&mut self.catalogue, Arc::clone(&model.catalogue));
        // Numbers follow the order of the names, so one more or less shifts the rest.
        let renumber = |ability: usize| model.catalogue.find(&old.abilities[ability].name);
        self.cooldowns.retain(|cooldown| {
            let timer = match cooldown.timer {
                Timer::Ability(number) => renumber(number).map(Timer::Ability),
                Timer::Shared(number) => {
                    model.catalogue.find_shared(&old.shared_names[number]).map(Timer::Shared)
                }
            };
            cooldown.timer = timer.unwrap_or(cooldown.timer);
            timer.is_some()
        });
        for mut cast in core::mem::replace(&mut self.casts, RunningCasts::new()).iter().copied() {
            if let Some(number) = renumber(cast.intent.ability) {
                cast.intent.ability = number;
                self.casts.insert(cast);
            }
        }
    }
}

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> ActivationQueue<Id> {
    /// Takes the model's capacity, or gives how many requests and results are in the way of that.
    pub fn reconfigure(&mut self, model: &Self) -> Result<(), usize> {
        if self.slots.len() > model.capacity as usize {
            return Err(self.slots.len());
        }
        self.capacity = model.capacity;
        Ok(())
    }
}
