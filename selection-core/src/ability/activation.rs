//! A request to use an ability, and what can come of it.

use alloc::string::String;
use core::time::Duration;

use thiserror::Error;

use super::definition::Affinity;
use crate::id::{Actor, Subject};

/// A request to use an ability.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Activation<Id> {
    /// The ability's name.
    pub ability: String,
    /// Who uses it.
    pub source: Subject<Id>,
    /// On whom.
    pub target: Option<Subject<Id>>,
}

impl<Id> Activation<Id> {
    /// An activation by an entity, with no target yet.
    pub fn new(ability: impl Into<String>, source: Id) -> Self {
        Self { ability: ability.into(), source: Subject::Entity(source), target: None }
    }

    /// An activation by the live entity that an actor represents, with no target yet.
    pub fn by_actor(ability: impl Into<String>, source: Actor) -> Self {
        Self { ability: ability.into(), source: Subject::Actor(source), target: None }
    }

    /// Aims it at an entity.
    pub fn on(self, target: Id) -> Self {
        Self { target: Some(Subject::Entity(target)), ..self }
    }

    /// Aims it at the entity that an actor represents.
    pub fn on_actor(self, target: Actor) -> Self {
        Self { target: Some(Subject::Actor(target)), ..self }
    }
}

/// How an activation on several targets is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Payment {
    /// Once, at the first success.
    Once,
    /// At every success.
    PerTarget,
}

/// Names a queued activation, so that its result can be matched to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// What came of a queued activation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActivationResult<Id> {
    /// What queueing it returned.
    pub ticket: Ticket,
    /// The request.
    pub activation: Activation<Id>,
    /// Success, or the rule that failed.
    pub outcome: Result<(), ActivationError<Id>>,
}

impl<Id> ActivationResult<Id> {
    /// A result for a mock to return.
    pub fn new(
        ticket: Ticket,
        activation: Activation<Id>,
        outcome: Result<(), ActivationError<Id>>,
    ) -> Self {
        Self { ticket, activation, outcome }
    }
}

/// The rule that refused an activation. A refusal pays nothing and starts no cooldown.
// Games send and store it through serde, so variants are only ever added, and only at the end.
#[derive(Clone, Debug, PartialEq, Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ActivationError<Id> {
    /// The host was built without abilities.
    #[error("this host has no abilities: add them with `HostBuilder::abilities`")]
    Disabled,
    /// No ability has this name.
    #[error("there is no ability named `{0}`")]
    UnknownAbility(String),
    /// The queue holds this many requests and unread results, and no more fit.
    #[error("the queue is full at {0}: tick, and read the results")]
    QueueFull(u32),
    /// The actor represents no entity, or as a source no live one.
    #[error("{0:?} represents no live entity")]
    UnresolvedActor(Actor),
    /// The source is not in the world.
    #[error("the source {0:?} is not in the world")]
    UnknownSource(Id),
    /// The source is dead.
    #[error("the source {0:?} is dead")]
    SourceDead(Id),
    /// The ability is cooling down for this much longer.
    #[error("the ability is cooling down for another {0:.1?}")]
    OnCooldown(Duration),
    /// The ability needs a target, and none was given.
    #[error("the ability needs a target")]
    NeedsTarget,
    /// The target is not in the world.
    #[error("the target {0:?} is not in the world")]
    UnknownTarget(Id),
    /// The target is in another zone.
    #[error("the target {0:?} is in another zone")]
    OtherZone(Id),
    /// The target is hidden from the source.
    #[error("the target {0:?} is hidden")]
    Hidden(Id),
    /// The target is dead, and must be alive.
    #[error("the target {0:?} is dead")]
    TargetDead(Id),
    /// The target is alive, and must be dead.
    #[error("the target {0:?} is not dead")]
    TargetAlive(Id),
    /// The target is this to the source, which the policy does not allow.
    #[error("the ability cannot be used on a target that is {0:?}")]
    WrongAffinity(Affinity),
    /// The target is this far away, which is beyond the range.
    #[error("the target is out of range, at {0:.1}")]
    OutOfRange(#[cfg_attr(feature = "serde", serde(with = "crate::internal::config::bits"))] f64),
    /// The source does not face the target.
    #[error("the target {0:?} is outside the cone")]
    OutsideCone(Id),
    /// Something stands in the way.
    #[error("there is no line of sight to {0:?}")]
    NoLineOfSight(Id),
    /// The game's own check with this name refused.
    #[error("the check `{0}` failed")]
    CheckFailed(String),
    /// The source or the target lacks this required tag.
    #[error("{0:?} lacks the tag `{1}`")]
    MissingTag(Id, String),
    /// The source or the target has this blocked tag.
    #[error("{0:?} has the tag `{1}`")]
    BlockedByTag(Id, String),
    /// This attribute of the source or the target is missing, or out of its bounds.
    #[error("{0:?} does not meet the requirement on `{1}`")]
    RequirementNotMet(Id, String),
    /// The source lacks this attribute, or has less of it than this cost.
    #[error("cannot pay {1} `{0}`")]
    CannotPay(
        String,
        #[cfg_attr(feature = "serde", serde(with = "crate::internal::config::bits"))] f64,
    ),
    /// A seam or the effect panicked while a queued activation ran. Whatever was paid by then stays
    /// paid, and it is not run again.
    #[error("a seam or the effect panicked")]
    Panicked,
}
