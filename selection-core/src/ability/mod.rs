//! Abilities. An `activation` is checked by the `judge` against its `definition`, and carried out by the
//! `caster`. Cooldowns and casts live in the `registry`, and waiting activations in the `queue`.

mod activation;
mod caster;
mod definition;
mod error;
mod event;
mod exact_point;
mod format;
mod intent;
mod judge;
mod queue;
mod refusal;
mod registry;
mod seams;
mod standalone;

pub use self::{
    activation::{Activation, ActivationResult, Payment, Ticket},
    caster::{AbilityService, Caster, Stage},
    definition::{
        Ability, AbilityId, AbilityOptionError, AbilityOptions, AbilityPolicy, Affinity,
        Requirement,
    },
    error::ActivationError,
    event::CastEvent,
    format::{AbilitySnapshot, SavedCooldown, snapshot_of_cooldowns},
    judge::Judge,
    queue::ActivationQueue,
    refusal::AbilityRefusal,
    registry::AbilityRegistry,
    seams::{AbilityCheck, AbilityEffect, AbilityStore, Cast, Charge, CheckCall, Lookup},
    standalone::{Abilities, AbilitySeams, WorldCaster},
};
