//! The game's abilities and policies, and the size of the queue.

use alloc::{collections::BTreeMap, string::String};

use thiserror::Error;

use super::definition::{Ability, AbilityPolicy};
use crate::{error::OptionError, internal::events::DEFAULT_MAX_UNREAD};

/// Every ability and policy, by name. In a config file this is the section `abilities`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct AbilityOptions {
    #[cfg_attr(
        feature = "serde",
        serde(alias = "QueueCapacity", deserialize_with = "crate::internal::config::count")
    )]
    pub(crate) queue_capacity: u32,
    #[cfg_attr(feature = "serde", serde(alias = "InstantEvents"))]
    pub(crate) instant_events: bool,
    #[cfg_attr(
        feature = "serde",
        serde(alias = "MaxUnreadEvents", deserialize_with = "crate::internal::config::count")
    )]
    pub(crate) max_unread_events: u32,
    #[cfg_attr(feature = "serde", serde(alias = "Policies"))]
    pub(crate) policies: BTreeMap<String, AbilityPolicy>,
    #[cfg_attr(feature = "serde", serde(alias = "Definitions"))]
    pub(crate) definitions: BTreeMap<String, Ability>,
}

impl Default for AbilityOptions {
    fn default() -> Self {
        Self {
            queue_capacity: 4096,
            instant_events: false,
            max_unread_events: DEFAULT_MAX_UNREAD,
            policies: BTreeMap::new(),
            definitions: BTreeMap::new(),
        }
    }
}

impl AbilityOptions {
    /// Sets how many activations can be waiting, or have a result that is not yet read.
    pub fn with_queue_capacity(self, queue_capacity: u32) -> Self {
        Self { queue_capacity, ..self }
    }

    /// Sets whether instant abilities raise [events](crate::CastEvent) too.
    pub fn with_instant_events(self, instant_events: bool) -> Self {
        Self { instant_events, ..self }
    }

    /// Without a host: sets how many unread events from earlier ticks are kept.
    pub fn with_max_unread_events(self, max_unread_events: u32) -> Self {
        Self { max_unread_events, ..self }
    }

    /// The ability with this name, as for a tooltip.
    pub fn ability(&self, name: &str) -> Option<&Ability> {
        self.definitions.get(name)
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
}
