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
pub struct Page {
    pub(crate) name: String,
    pub(crate) ability: Ability,
    pub(crate) policy: AbilityPolicy,
}

pub(crate) type Cooldowns = SmallVec<[(Arc<Page>, Time); 2]>;

/// The definitions and the cooldowns.
#[derive(Clone, Debug)]
pub struct Book<Id> {
    pub(crate) pages: BTreeMap<String, Arc<Page>>,
    pub(crate) now: Time,
    /// When each ability that an entity has used is ready again.
    pub(crate) cooldowns: HashMap<Id, Cooldowns>,
}

impl<Id: EntityId> Book<Id> {
    /// Validates the options.
    pub fn new(options: &AbilityOptions) -> Result<Self, AbilityOptionError> {
        checks::at_least_one("queue_capacity", options.queue_capacity)
            .map_err(AbilityOptionError::Queue)?;
        for (name, policy) in &options.policies {
            policy.validate().map_err(|error| AbilityOptionError::Policy(name.clone(), error))?;
        }
        let mut pages = BTreeMap::new();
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
            pages.insert(name.clone(), Arc::new(Page { name: name.clone(), ability, policy }));
        }
        Ok(Self { pages, now: 0, cooldowns: HashMap::new() })
    }

    /// Lets `dt` pass.
    pub fn advance(&mut self, dt: Duration) {
        self.now = time::advanced(self.now, dt);
    }

    /// Zero if the ability is ready or unknown.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        let cooldown =
            self.cooldowns.get(&entity).into_iter().flatten().find(|it| it.0.name == ability);
        Duration::from_nanos(cooldown.map_or(0, |it| time::left(self.now, it.1)))
    }

    /// Says whether the cooldown was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        let was_running = !self.cooldown_left(entity, ability).is_zero();
        if let Some(cooldowns) = self.cooldowns.get_mut(&entity) {
            cooldowns.retain(|it| it.0.name != ability);
        }
        was_running
    }

    /// Forgets the entity's cooldowns.
    pub fn remove(&mut self, entity: Id) {
        self.cooldowns.remove(&entity);
    }

    /// A policy in use that needs the game's own checks.
    pub fn policy_with_checks(&self) -> Option<&str> {
        self.pages.values().find(|page| !page.policy.checks.is_empty())?.ability.policy.as_deref()
    }

    pub(crate) fn page(&self, ability: &str) -> Result<&Arc<Page>, ActivationError<Id>> {
        self.pages.get(ability).ok_or_else(|| ActivationError::UnknownAbility(ability.into()))
    }

    pub(crate) fn cool_until(&mut self, entity: Id, page: &Arc<Page>, ready: Time) {
        if ready > self.now {
            self.reset_cooldown(entity, &page.name);
            self.cooldowns.entry(entity).or_default().push((Arc::clone(page), ready));
        }
    }
}
