//! The game's abilities and policies, and the size of the queue.

use alloc::{collections::BTreeMap, string::String};

use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};
use thiserror::Error;

use super::{ability::Ability, policy::AbilityPolicy};
use crate::error::OptionError;

targeting_support::options! {
    /// All of your abilities and targeting policies, by name: the section `abilities` of a config
    /// file.
    #[must_use]
    pub struct AbilityOptions {
        /// The size of the activation queue. A request holds its slot until you read its result.
        queue_capacity: u32 = 4096, limits(Limits::AT_LEAST_ONE);
        /// Whether instant abilities emit cast events too.
        instant_events: bool = false;
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// The targeting policies, by name.
        policies: BTreeMap<String, AbilityPolicy> = BTreeMap::new(), accessors(by_hand), extends(others);
        /// The abilities, by name.
        definitions: BTreeMap<String, Ability> = BTreeMap::new(), accessors(by_hand), extends(others);
        /// The seed for picks that choose a random target.
        seed: u64 = 0;
    }
}

impl AbilityOptions {
    /// Returns the ability with this name, as for a tooltip.
    pub fn ability(&self, name: &str) -> Option<&Ability> {
        self.definitions.get(name)
    }

    /// Lists every ability, in name order.
    pub fn abilities(&self) -> impl Iterator<Item = (&str, &Ability)> {
        self.definitions.iter().map(|(name, ability)| (name.as_str(), ability))
    }

    /// Returns the policy with this name.
    pub fn policy(&self, name: &str) -> Option<&AbilityPolicy> {
        self.policies.get(name)
    }

    /// Adds a policy, and replaces any policy with the same name.
    pub fn with_policy(mut self, name: impl Into<String>, policy: AbilityPolicy) -> Self {
        self.policies.insert(name.into(), policy);
        self
    }

    /// Adds an ability, and replaces any ability with the same name.
    pub fn with_ability(mut self, name: impl Into<String>, ability: Ability) -> Self {
        self.definitions.insert(name.into(), ability);
        self
    }
}

/// Why an [`AbilityOptions`] was rejected.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum AbilityOptionError {
    /// `queue_capacity` is 0.
    #[error(transparent)]
    Queue(OptionError),
    /// The policy with this name has a number that is out of range.
    #[error("policy `{0}`: {1}")]
    Policy(String, OptionError),
    /// The ability with this name has a number that is out of range.
    #[error("ability `{0}`: {1}")]
    Ability(String, OptionError),
    /// An ability (the first name) uses a policy (the second name) that is not defined.
    #[error("ability `{0}` uses the policy `{1}`, which is not defined")]
    UnknownPolicy(String, String),
    /// The new options would remove the ability with this name while it is being cast.
    #[error("ability `{0}` cannot be removed while it is being cast")]
    InUse(String),
    /// The new `queue_capacity` is too small. The number is how many requests and unread results
    /// the queue holds.
    #[error("`queue_capacity` cannot be below the {0} requests and unread results in the queue")]
    QueueTooLong(usize),
}
