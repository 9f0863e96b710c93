//! The state of abilities: who is cooling down, and who is casting.

mod casts;
mod cooldowns;
mod persist;
mod running_casts;

use alloc::sync::Arc;
use core::{mem, time::Duration};

use targeting_support::{
    EventQueue, Rng,
    time::{self, Time},
};

use self::{
    cooldowns::{Cooldown, Cooldowns},
    running_casts::RunningCasts,
};
use super::{
    activation::Activation,
    definition::{
        AbilityEntry, AbilityId, AbilityOptionError, AbilityOptions, Catalogue, PickFrom,
    },
    error::{ActivationError, Judgement},
    event::CastEvent,
    intent::{Attempt, Intent, find_ability},
    refusal::AbilityRefusal,
    tuning::Numbers,
};
use crate::{id::EntityId, world::World};

pub(crate) use self::cooldowns::Timer;

/// The definitions, the cooldowns and the running casts.
#[derive(Clone, Debug)]
pub struct AbilityRegistry<Id> {
    catalogue: Arc<Catalogue>,
    state: State<Id>,
    events: EventQueue<CastEvent<Id>>,
    /// False only if no cast has its two sides in different zones. It saves a host from looking in every tick.
    may_be_parted: bool,
}

/// The charges of an ability that an entity has stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Charges {
    /// How many charges the entity has now.
    pub left: u32,
    /// The time until the next charge comes back. It is zero if the entity has all its charges.
    pub next_in: Duration,
}

impl Charges {
    /// Creates a value, for a mock to return.
    pub fn new(left: u32, next_in: Duration) -> Self {
        Self { left, next_in }
    }
}

/// All that a snapshot, a checkpoint and the checksum cover, beside the queue.
#[derive(Clone, Debug)]
struct State<Id> {
    now: Time,
    cooldowns: Cooldowns<Id>,
    casts: RunningCasts<Id>,
    /// How many random picks have been used.
    rolls: u64,
}

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Validates the options, and creates an empty registry.
    pub fn new(options: &AbilityOptions) -> Result<Self, AbilityOptionError> {
        Ok(Self::empty(Arc::new(Catalogue::new(options)?), 0))
    }

    fn empty(catalogue: Arc<Catalogue>, now: Time) -> Self {
        let state = State {
            now,
            cooldowns: Cooldowns::default(),
            casts: RunningCasts::default(),
            rolls: 0,
        };
        Self { catalogue, state, events: EventQueue::default(), may_be_parted: false }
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
        self.catalogue.entry_of(ability).map(|entry| entry.name.as_str())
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

    /// Whether an ability has this name.
    pub fn defines(&self, ability: &str) -> bool {
        self.catalogue.find(ability).is_some()
    }

    /// Each ability that has a pick, with where it picks from.
    pub fn picks(&self) -> impl Iterator<Item = (&str, &PickFrom)> {
        self.catalogue
            .abilities
            .iter()
            .filter_map(|entry| Some((&*entry.name, &entry.ability.pick.as_ref()?.from)))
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

    /// The first ability, by name, that is being cast and that `blank` lacks, with the lowest id
    /// among its casters.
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

    /// The next random pick's roll for the candidate in a seat.
    pub(crate) fn roll(&self, seat: u64) -> f64 {
        Rng::new(self.catalogue.seed, self.state.rolls).branch(seat).fraction()
    }

    pub(crate) fn spend_roll(&mut self) {
        self.state.rolls = self.state.rolls.wrapping_add(1);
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
    /// The time until the entity can use the ability. Zero if it has a charge or the ability is
    /// unknown.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        self.catalogue
            .find(ability)
            .map_or(Duration::ZERO, |number| self.time_until_ready(entity, number))
    }

    /// The entity's charges of the ability. `None` if the ability is unknown.
    pub fn charges(&self, entity: Id, ability: &str) -> Option<Charges> {
        self.catalogue.find(ability).map(|number| self.charges_of(entity, number))
    }

    /// The time left on a shared cooldown. Zero if it is not running or is unknown.
    pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration {
        let timer = self.catalogue.find_shared(name).map(Timer::Shared);
        timer.map_or(Duration::ZERO, |timer| self.time_left(entity, timer))
    }

    /// Ends a cooldown, and returns whether it was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.charges(entity, ability).is_some_and(|charges| !charges.next_in.is_zero())
            && self.set_cooldown(entity, ability, Duration::ZERO).is_ok()
    }

    /// Removes every charge, and brings the first back after `left`. Zero restores all the charges.
    pub fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Judgement<Id> {
        let number = find_ability(&self.catalogue, ability)?;
        let ability = &self.catalogue.abilities[number].ability;
        let cooldown = Cooldown::once(Timer::Ability(number), time::after(self.state.now, left))
            .with_further(ability.charges - 1, time::nanos(ability.cooldown));
        self.state.cooldowns.set(entity, cooldown, self.state.now);
        Ok(())
    }

    /// Replaces what is left of a shared cooldown.
    pub fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Judgement<Id> {
        let number = (self.catalogue.find_shared(name))
            .ok_or_else(|| ActivationError::UnknownSharedCooldown(name.into()))?;
        self.set_shared(entity, number, left);
        Ok(())
    }

    pub(crate) fn time_left(&self, entity: Id, timer: Timer) -> Duration {
        let cooldown = self.state.cooldowns.find(entity, timer, self.state.now);
        cooldown.map_or(Duration::ZERO, |cooldown| time::until(self.state.now, cooldown.ready_at))
    }

    pub(crate) fn time_until_ready(&self, entity: Id, ability: usize) -> Duration {
        let Charges { left, next_in } = self.charges_of(entity, ability);
        if left > 0 { Duration::ZERO } else { next_in }
    }

    /// Takes one charge, which comes back `cooldown` after those that are already missing.
    pub(crate) fn spend_charge(&mut self, intent: &Intent<Id>, cooldown: Duration) {
        let (State { now, cooldowns, .. }, timer) =
            (&mut self.state, Timer::Ability(intent.ability));
        let new = match cooldowns.find(intent.source, timer, *now) {
            Some(running) => {
                running.with_further(running.further.saturating_add(1), time::nanos(cooldown))
            }
            None => Cooldown::once(timer, time::after(*now, cooldown)),
        };
        cooldowns.set(intent.source, new, *now);
    }

    pub(crate) fn start_shared_cooldowns(&mut self, intent: &Intent<Id>, numbers: &Numbers) {
        for (nth, &time) in numbers.shared.iter().enumerate() {
            self.set_shared(intent.source, self.entry(intent).shared[nth], time);
        }
    }

    fn set_shared(&mut self, entity: Id, number: usize, left: Duration) {
        let cooldown = Cooldown::once(Timer::Shared(number), time::after(self.state.now, left));
        self.state.cooldowns.set(entity, cooldown, self.state.now);
    }

    #[inline]
    fn charges_of(&self, entity: Id, ability: usize) -> Charges {
        let most = self.catalogue.abilities[ability].ability.charges;
        match self.state.cooldowns.find(entity, Timer::Ability(ability), self.state.now) {
            // A new config may allow fewer than are missing. Those beyond its number must come back first.
            Some(Cooldown { ready_at, further, period, .. }) => {
                let owed = period.saturating_mul(further.saturating_sub(most - 1).into());
                let next_in = time::until(self.state.now, ready_at.saturating_add(owed));
                Charges { left: (most - 1).saturating_sub(further), next_in }
            }
            None => Charges { left: most, next_in: Duration::ZERO },
        }
    }
}
