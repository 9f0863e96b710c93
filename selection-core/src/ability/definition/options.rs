//! The game's abilities and policies, and the size of the queue.

use alloc::{collections::BTreeMap, string::String};

use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};
use thiserror::Error;

use super::{ability::Ability, policy::AbilityPolicy};
use crate::error::OptionError;

targeting_support::options! {
    /// Every ability and policy, by name. In a config file this is the section `abilities`.
    #[must_use]
    pub struct AbilityOptions {
        /// How many activations can be waiting, or have a result that is not yet read.
        queue_capacity: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// Whether instant abilities raise a `CastEvent` too.
        instant_events: bool = false;
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// The rules for targets, by name.
        policies: BTreeMap<String, AbilityPolicy> = BTreeMap::new(), accessors(by_hand), extends(others);
        /// The abilities, by name.
        definitions: BTreeMap<String, Ability> = BTreeMap::new(), accessors(by_hand), extends(others);
        /// The seed of random picks.
        seed: u64 = 0;
    }
}

impl AbilityOptions {
    /// The ability with this name, as for a tooltip.
    pub fn ability(&self, name: &str) -> Option<&Ability> {
        self.definitions.get(name)
    }

    /// Every ability, in the order of their names.
    pub fn abilities(&self) -> impl Iterator<Item = (&str, &Ability)> {
        self.definitions.iter().map(|(name, ability)| (name.as_str(), ability))
    }

    /// The policy with this name.
    pub fn policy(&self, name: &str) -> Option<&AbilityPolicy> {
        self.policies.get(name)
    }

    /// Defines a policy, in place of any with that name.
    pub fn with_policy(mut self, name: impl Into<String>, policy: AbilityPolicy) -> Self {
        self.policies.insert(name.into(), policy);
        self
    }

    /// Defines an ability, in place of any with that name.
    pub fn with_ability(mut self, name: impl Into<String>, ability: Ability) -> Self {
        self.definitions.insert(name.into(), ability);
        self
    }
}

/// What is wrong with a set of abilities.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum AbilityOptionError {
    /// The queue's capacity is 0.
    #[error(transparent)]
    Queue(OptionError),
    /// The policy with this name has a bad number.
    #[error("policy `{0}`: {1}")]
    Policy(String, OptionError),
    /// The ability with this name has a bad number.
    #[error("ability `{0}`: {1}")]
    Ability(String, OptionError),
    /// The ability with the first name uses a policy with the second, which is not defined.
    #[error("ability `{0}` uses the policy `{1}`, which is not defined")]
    UnknownPolicy(String, String),
    /// New options lack the ability with this name, which is being cast.
    #[error("ability `{0}` cannot be removed while it is being cast")]
    InUse(String),
    /// New options have a `queue_capacity` below this many requests and unread results.
    #[error("`queue_capacity` cannot be below the {0} requests and unread results in the queue")]
    QueueTooLong(usize),
}
