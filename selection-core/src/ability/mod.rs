//! Abilities, and the judging of an activation at the moment of use.

pub(crate) mod activation;
pub(crate) mod caster;
pub(crate) mod definition;
pub(crate) mod judge;
pub(crate) mod options;
pub(crate) mod queue;
pub(crate) mod registry;
pub(crate) mod saved_refusal;
pub(crate) mod saving;
pub(crate) mod seams;
pub(crate) mod snapshot;
pub(crate) mod standalone;
