//! Abilities. An `activation` is checked by the `judge` against its `definition`, and carried out by the
//! `caster`. Cooldowns and casts live in the `registry`, and waiting activations in the `queue`.

mod activation;
mod caster;
mod definition;
mod error;
mod event;
mod exact_point;
mod explanation;
mod format;
mod intent;
mod judge;
mod queue;
mod refusal;
mod registry;
mod seams;
mod standalone;
mod tuning;

pub use self::{
    activation::{Activation, ActivationResult, Payment, Ticket},
    caster::{AbilityService, Caster, Stage},
    definition::{
        Ability, AbilityId, AbilityOptionError, AbilityOptions, AbilityPolicy, Affinity, PayAt,
        Pick, PickBy, PickFrom, Requirement,
    },
    error::ActivationError,
    event::CastEvent,
    exact_point::ExactPoint,
    explanation::{PickExplanation, PickRejection},
    format::{AbilitySnapshot, SavedCooldown, snapshot_of_cooldowns},
    judge::Judge,
    queue::ActivationQueue,
    refusal::{AbilityRefusal, DetailedRefusal},
    registry::{AbilityRegistry, Charges},
    seams::{
        AbilityCheck, AbilityEffect, AbilityStore, Cast, Charge, CheckCall, Lookup, PickSources,
    },
    standalone::{Abilities, AbilitySeams, WorldCaster},
    tuning::{AbilityTuning, Tuning},
};
