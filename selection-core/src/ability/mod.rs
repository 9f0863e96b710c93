//! Abilities, and the judging of an activation at the moment of use.

pub(crate) mod activation;
pub(crate) mod caster;
pub(crate) mod catalogue;
pub(crate) mod cooldowns;
pub(crate) mod definition;
pub(crate) mod event;
pub(crate) mod exact_point;
pub(crate) mod hashing;
pub(crate) mod intent;
pub(crate) mod judge;
pub(crate) mod options;
pub(crate) mod queue;
mod reconfiguring;
pub(crate) mod refusal;
pub(crate) mod registry;
pub(crate) mod running_casts;
pub(crate) mod saved_refusal;
pub(crate) mod saving;
pub(crate) mod seams;
pub(crate) mod snapshot;
#[cfg(feature = "serde")]
pub(crate) mod snapshot_v1;
pub(crate) mod standalone;
