//! The validated abilities, and who is cooling down.

use alloc::{collections::BTreeMap, string::String, sync::Arc};
use core::time::Duration;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{
    activation::ActivationError,
    definition::{Ability, AbilityPolicy},
    options::{AbilityOptionError, AbilityOptions},
};
use crate::{
    id::EntityId,
    internal::{
        checks,
        time::{self, Time},
    },
};

/// An ability joined to its policy.
#[derive(Debug)]
pub struct AbilityEntry {
    pub(crate) name: String,
    pub(crate) ability: Ability,
    pub(crate) policy: AbilityPolicy,
}

#[derive(Clone, Debug)]
pub(crate) struct Cooldown {
    pub(crate) entry: Arc<AbilityEntry>,
    pub(crate) ready_at: Time,
}

pub(crate) type Cooldowns = SmallVec<[Cooldown; 2]>;

/// The definitions and the cooldowns.
#[derive(Clone, Debug)]
pub struct AbilityRegistry<Id> {
    pub(crate) entries: BTreeMap<String, Arc<AbilityEntry>>,
    pub(crate) now: Time,
    /// When each ability that an entity has used is ready again.
    pub(crate) cooldowns: HashMap<Id, Cooldowns>,
}

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Validates the options.
    pub fn new(options: &AbilityOptions) -> Result<Self, AbilityOptionError> {
        checks::at_least_one("queue_capacity", options.queue_capacity)
            .map_err(AbilityOptionError::Queue)?;
        for (name, policy) in &options.policies {
            policy.validate().map_err(|error| AbilityOptionError::Policy(name.clone(), error))?;
        }
        let mut entries = BTreeMap::new();
        for (name, ability) in &options.definitions {
            let ability = ability
                .checked()
                .map_err(|error| AbilityOptionError::Ability(name.clone(), error))?;
            let policy = match &ability.policy {
                None => AbilityPolicy::new().with_needs_target(false),
                Some(policy) => (options.policies.get(policy).cloned()).ok_or_else(|| {
                    AbilityOptionError::UnknownPolicy(name.clone(), policy.clone())
                })?,
            };
            entries.insert(
                name.clone(),
                Arc::new(AbilityEntry { name: name.clone(), ability, policy }),
            );
        }
        Ok(Self { entries, now: 0, cooldowns: HashMap::new() })
    }

    /// Lets `dt` pass.
    pub fn advance(&mut self, dt: Duration) {
        self.now = time::advanced(self.now, dt);
    }

    /// Zero if the ability is ready or unknown.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        let mut cooldowns = self.cooldowns.get(&entity).into_iter().flatten();
        let cooldown = cooldowns.find(|cooldown| cooldown.entry.name == ability);
        Duration::from_nanos(cooldown.map_or(0, |cooldown| time::left(self.now, cooldown.ready_at)))
    }

    /// Says whether the cooldown was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        let was_running = !self.cooldown_left(entity, ability).is_zero();
        if let Some(cooldowns) = self.cooldowns.get_mut(&entity) {
            cooldowns.retain(|cooldown| cooldown.entry.name != ability);
        }
        was_running
    }

    /// Forgets the entity's cooldowns.
    pub fn remove(&mut self, entity: Id) {
        self.cooldowns.remove(&entity);
    }

    /// A policy in use that needs the game's own checks.
    pub fn policy_with_checks(&self) -> Option<&str> {
        self.entries
            .values()
            .find(|entry| !entry.policy.checks.is_empty())?
            .ability
            .policy
            .as_deref()
    }

    pub(crate) fn entry(&self, ability: &str) -> Result<&Arc<AbilityEntry>, ActivationError<Id>> {
        self.entries.get(ability).ok_or_else(|| ActivationError::UnknownAbility(ability.into()))
    }

    pub(crate) fn cool_until(&mut self, entity: Id, entry: &Arc<AbilityEntry>, ready: Time) {
        if ready > self.now {
            self.reset_cooldown(entity, &entry.name);
            self.cooldowns
                .entry(entity)
                .or_default()
                .push(Cooldown { entry: Arc::clone(entry), ready_at: ready });
        }
    }
}
