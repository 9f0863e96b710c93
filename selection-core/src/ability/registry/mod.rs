//! The state of abilities: who is cooling down, and who is casting.

mod cooldowns;
mod persist;
mod running_casts;

use alloc::{sync::Arc, vec::Vec};
use core::{mem, time::Duration};

use targeting_support::{
    EventQueue,
    time::{self, Time},
};

use self::{
    cooldowns::{Cooldown, Cooldowns},
    running_casts::{RunningCast, RunningCasts},
};
use super::{
    activation::Activation,
    definition::{
        AbilityEntry, AbilityId, AbilityOptionError, AbilityOptions, Affinity, Catalogue,
    },
    error::{ActivationError, Judgement},
    event::CastEvent,
    intent::{Attempt, Intent, find_ability},
    refusal::AbilityRefusal,
    seams::Cast,
};
use crate::{id::EntityId, world::World};

pub(crate) use self::cooldowns::Timer;

/// The definitions, the cooldowns and the running casts.
#[derive(Clone, Debug)]
pub struct AbilityRegistry<Id> {
    catalogue: Arc<Catalogue>,
    state: State<Id>,
    events: EventQueue<CastEvent<Id>>,
}

/// All that a snapshot, a checkpoint and the checksum cover, beside the queue.
#[derive(Clone, Debug)]
struct State<Id> {
    now: Time,
    cooldowns: Cooldowns<Id>,
    casts: RunningCasts<Id>,
}

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Validates the options.
    pub fn new(options: &AbilityOptions) -> Result<Self, AbilityOptionError> {
        Ok(Self::empty(Arc::new(Catalogue::new(options)?), 0))
    }

    fn empty(catalogue: Arc<Catalogue>, now: Time) -> Self {
        let state = State { now, cooldowns: Cooldowns::default(), casts: RunningCasts::default() };
        Self { catalogue, state, events: EventQueue::default() }
    }

    /// Lets `dt` pass.
    pub fn advance(&mut self, dt: Duration) {
        self.state.now = time::advanced(self.state.now, dt);
    }

    /// The activation with ids in place of actors, if its ability and entities exist.
    pub fn resolve(
        &self,
        world: &dyn World<Id>,
        activation: &Activation<Id>,
    ) -> Judgement<Id, Activation<Id>> {
        Ok(Attempt::new(&self.catalogue, world, activation)?.intent.to_activation(&self.catalogue))
    }

    /// The name behind an event's id.
    pub fn ability_name(&self, ability: AbilityId) -> Option<&str> {
        self.catalogue.name_of(ability)
    }

    /// A policy in use that needs the game's own checks.
    pub fn policy_with_checks(&self) -> Option<&str> {
        let mut entries = self.catalogue.abilities.iter();
        entries.find(|entry| !entry.policy.checks.is_empty())?.ability.policy()
    }

    /// An ability that needs the game's stats.
    pub fn ability_with_stat(&self) -> Option<&str> {
        let mut entries = self.catalogue.abilities.iter();
        entries.find(|entry| entry.ability.cooldown_stat_id.is_some()).map(|entry| &*entry.name)
    }

    /// Ends the casts by and on an entity that has died.
    pub fn kill(&mut self, entity: Id) {
        self.fail_casts_of(entity, AbilityRefusal::SourceDead, AbilityRefusal::TargetDead);
    }

    /// Forgets the entity's cooldowns, and ends the casts by it and on it.
    pub fn remove(&mut self, entity: Id) {
        self.state.cooldowns.remove(entity);
        self.fail_casts_of(entity, AbilityRefusal::SourceNotFound, AbilityRefusal::TargetNotFound);
    }

    /// The unread events.
    pub fn events_mut(&mut self) -> &mut EventQueue<CastEvent<Id>> {
        &mut self.events
    }

    /// The first name of an ability that is being cast and that `blank` lacks, with its lowest caster.
    pub fn cast_missing_from(&self, blank: &Self) -> Option<(&str, Id)> {
        let intents = self.state.casts.iter().map(|cast| cast.intent);
        let running = intents.map(|intent| (&*self.entry(&intent).name, intent.source));
        running.filter(|&(name, _)| blank.catalogue.find(name).is_none()).min()
    }

    /// Takes the definitions of `blank`, which must include every ability that is being cast. The
    /// cooldowns that they lack are forgotten.
    pub fn reconfigure(&mut self, blank: &Self) {
        let old = mem::replace(&mut self.catalogue, Arc::clone(&blank.catalogue));
        let new = &blank.catalogue;
        // Numbers follow the order of the names, so one more or less shifts the rest.
        let renumber = |ability: usize| new.find(&old.abilities[ability].name);
        self.state.cooldowns.retain(|cooldown| {
            let timer = match cooldown.timer {
                Timer::Ability(number) => renumber(number).map(Timer::Ability),
                Timer::Shared(number) => {
                    new.find_shared(&old.shared_names[number]).map(Timer::Shared)
                }
            };
            cooldown.timer = timer.unwrap_or(cooldown.timer);
            timer.is_some()
        });
        for mut cast in mem::take(&mut self.state.casts).iter().copied() {
            if let Some(number) = renumber(cast.intent.ability) {
                cast.intent.ability = number;
                self.state.casts.insert(cast);
            }
        }
    }

    pub(crate) fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    pub(crate) fn entry(&self, intent: &Intent<Id>) -> &AbilityEntry {
        &self.catalogue.abilities[intent.ability]
    }
}

/// Cooldowns.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// Zero if the ability is ready or unknown.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        let timer = self.catalogue.find(ability).map(Timer::Ability);
        timer.map_or(Duration::ZERO, |timer| self.time_left(entity, timer))
    }

    /// Zero if the shared cooldown is free or unknown.
    pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration {
        let timer = self.catalogue.find_shared(name).map(Timer::Shared);
        timer.map_or(Duration::ZERO, |timer| self.time_left(entity, timer))
    }

    /// Says whether the cooldown was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        !self.cooldown_left(entity, ability).is_zero()
            && self.set_cooldown(entity, ability, Duration::ZERO).is_ok()
    }

    /// Replaces what is left of an ability's cooldown.
    pub fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Judgement<Id> {
        self.set_timer(entity, Timer::Ability(find_ability(&self.catalogue, ability)?), left);
        Ok(())
    }

    /// Replaces what is left of a shared cooldown.
    pub fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Judgement<Id> {
        let number = (self.catalogue.find_shared(name))
            .ok_or_else(|| ActivationError::UnknownSharedCooldown(name.into()))?;
        self.set_timer(entity, Timer::Shared(number), left);
        Ok(())
    }

    pub(crate) fn time_left(&self, entity: Id, timer: Timer) -> Duration {
        let mut running = self.state.cooldowns.running(entity, self.state.now);
        let cooldown = running.find(|cooldown| cooldown.timer == timer);
        cooldown.map_or(Duration::ZERO, |cooldown| time::until(self.state.now, cooldown.ready_at))
    }

    pub(crate) fn set_timer(&mut self, entity: Id, timer: Timer, left: Duration) {
        let ready_at = time::after(self.state.now, left);
        self.state.cooldowns.set(entity, Cooldown { timer, ready_at }, self.state.now);
    }

    pub(crate) fn start_shared_cooldowns(&mut self, intent: &Intent<Id>) {
        for &(number, time) in &self.catalogue.abilities[intent.ability].shared {
            let ready_at = time::after(self.state.now, time);
            let cooldown = Cooldown { timer: Timer::Shared(number), ready_at };
            self.state.cooldowns.set(intent.source, cooldown, self.state.now);
        }
    }
}

/// Casts. Whatever takes one out of `casts` raises its last event, so there is exactly one.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// What the source is casting, and how long that has left.
    pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)> {
        let cast = self.state.casts.of(source)?;
        Some((cast.intent.to_cast(&self.catalogue), time::until(self.state.now, cast.ends_at)))
    }

    /// Says whether the source was casting.
    pub fn interrupt(&mut self, source: Id) -> bool {
        self.fail_cast(source, AbilityRefusal::Interrupted)
    }

    /// Ends the cast of a source that has been silenced, unless its ability ignores that.
    pub fn silence(&mut self, source: Id) {
        let cast = self.state.casts.of(source);
        if cast.is_some_and(|cast| !self.entry(&cast.intent).ability.ignores_silence) {
            self.fail_cast(source, AbilityRefusal::Silenced);
        }
    }

    /// The sources that cast on the target, in id order, each with whether its ability is only for foes.
    pub fn casts_on(&self, target: Id) -> impl Iterator<Item = (Id, bool)> {
        let casts = self.state.casts.aimed_at(target).filter_map(|id| self.state.casts.of(id));
        casts.map(|RunningCast { intent, .. }| {
            (intent.source, !self.entry(intent).policy.targets.contains(&Affinity::Friendly))
        })
    }

    /// How many casts have no time left.
    pub fn due_casts(&self) -> usize {
        self.state.casts.iter().take_while(|cast| cast.ends_at <= self.state.now).count()
    }

    pub(crate) fn due_cast(&self) -> Option<Intent<Id>> {
        let first = self.state.casts.iter().next()?;
        (first.ends_at <= self.state.now).then_some(first.intent)
    }

    pub(crate) fn start_cast(&mut self, intent: Intent<Id>) {
        let ends_at = time::after(self.state.now, self.entry(&intent).ability.cast_time);
        self.start_shared_cooldowns(&intent);
        self.state.casts.insert(RunningCast { intent, ends_at });
        self.raise_start(intent, false);
    }

    pub(crate) fn finish_cast(&mut self, source: Id) {
        if let Some(intent) = self.state.casts.remove(source) {
            self.raise_finish(intent);
        }
    }

    /// Says whether the source was casting.
    pub fn fail_cast(&mut self, source: Id, reason: AbilityRefusal) -> bool {
        let Some(intent @ Intent { target, payload, .. }) = self.state.casts.remove(source) else {
            return false;
        };
        let ability = self.entry(&intent).id;
        self.events.push(CastEvent::Failed { source, ability, target, payload, reason });
        true
    }

    pub(crate) fn report_instant(&mut self, intent: Intent<Id>) {
        if self.catalogue.instant_events {
            self.raise_start(intent, false);
            self.raise_finish(intent);
        }
    }

    fn raise_start(&mut self, intent: Intent<Id>, resumed: bool) {
        let (Intent { source, target, payload, .. }, ability) = (intent, self.entry(&intent).id);
        self.events.push(CastEvent::Started { source, ability, target, payload, resumed });
    }

    fn raise_finish(&mut self, intent: Intent<Id>) {
        let (Intent { source, target, payload, .. }, ability) = (intent, self.entry(&intent).id);
        self.events.push(CastEvent::Finished { source, ability, target, payload });
    }

    fn fail_casts_of(&mut self, entity: Id, as_source: AbilityRefusal, as_target: AbilityRefusal) {
        self.fail_cast(entity, as_source);
        for source in self.state.casts.aimed_at(entity).collect::<Vec<_>>() {
            self.fail_cast(source, as_target);
        }
    }
}
