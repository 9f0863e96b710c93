//! Why an activation is refused, in full. `refusal` has the form that a client may be told.

use alloc::string::String;
use core::time::Duration;

use thiserror::Error;

use super::definition::Affinity;
use crate::id::Actor;

pub(crate) type Judgement<Id, T = ()> = Result<T, ActivationError<Id>>;

/// Why an activation failed. A failed activation pays nothing and starts no cooldown.
///
/// The *source* is the caster. This error can reveal hidden entities, so convert it with
/// [`refusal_for_client`](crate::Caster::refusal_for_client) before you send it to a client.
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
    /// The queue is full. The number is its capacity, which counts requests and unread results.
    #[error("the queue is full at {0}: tick, and read the results")]
    QueueFull(u32),
    /// The actor represents no entity in the world.
    #[error("{0:?} represents no live entity")]
    UnresolvedActor(Actor),
    /// The source is not in the world.
    #[error("the source {0:?} is not in the world")]
    UnknownSource(Id),
    /// The source is dead.
    #[error("the source {0:?} is dead")]
    SourceDead(Id),
    /// The ability is on cooldown for this much longer.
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
    /// The policy does not allow this kind of target, such as a friendly one.
    #[error("the ability cannot be used on a target that is {0:?}")]
    WrongAffinity(Affinity),
    /// The target or the point is out of range. The number is its distance.
    #[error("the target is out of range, at {0:.1}")]
    OutOfRange(#[cfg_attr(feature = "serde", serde(with = "bits"))] f64),
    /// The source is not facing the target.
    #[error("the target {0:?} is outside the cone")]
    OutsideCone(Id),
    /// The line of sight to the target is blocked.
    #[error("there is no line of sight to {0:?}")]
    NoLineOfSight(Id),
    /// Your check with this name returned false.
    #[error("the check `{0}` failed")]
    CheckFailed(String),
    /// This entity, the source or the target, lacks this required tag.
    #[error("{0:?} lacks the tag `{1}`")]
    MissingTag(Id, String),
    /// This entity, the source or the target, has this blocked tag.
    #[error("{0:?} has the tag `{1}`")]
    BlockedByTag(Id, String),
    /// This entity, the source or the target, lacks this attribute or has it outside the required
    /// bounds.
    #[error("{0:?} does not meet the requirement on `{1}`")]
    RequirementNotMet(Id, String),
    /// The source cannot pay a cost. The fields are the attribute and the amount that it costs.
    #[error("cannot pay {1} `{0}`")]
    CannotPay(String, #[cfg_attr(feature = "serde", serde(with = "bits"))] f64),
    /// A hook or the effect panicked while a queued activation ran. Costs that were already paid
    /// stay paid, and the activation is not run again.
    #[error("a hook or the effect panicked")]
    Panicked,
    /// The ability needs a point, and none was given.
    #[error("the ability needs a point")]
    NeedsPoint,
    /// The ability needs an entity, and was given a point.
    #[error("the ability is aimed at an entity, not at a point")]
    UnexpectedPoint,
    /// The ability needs a point, and was given this entity.
    #[error("the ability is aimed at a point, not at the entity {0:?}")]
    UnexpectedTarget(Id),
    /// The point has this coordinate, which is NaN or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[error("a point's coordinate must be from -1e9 to 1e9, not {0}")]
    InvalidPoint(#[cfg_attr(feature = "serde", serde(with = "bits"))] f64),
    /// The source is not facing the point.
    #[error("the point is outside the cone")]
    PointOutsideCone,
    /// The line of sight to the point is blocked.
    #[error("there is no line of sight to the point")]
    NoLineOfSightToPoint,
    /// The source is still casting the ability with this name, and this one cannot be used meanwhile.
    #[error("the source is already casting `{0}`")]
    AlreadyCasting(String),
    /// The shared cooldown with this name runs for this much longer.
    #[error("the shared cooldown `{0}` runs for another {1:.1?}")]
    OnSharedCooldown(String, Duration),
    /// No ability has a shared cooldown with this name.
    #[error("no ability has a shared cooldown named `{0}`")]
    UnknownSharedCooldown(String),
    /// The source is silenced.
    #[error("the source {0:?} is silenced")]
    Silenced(Id),
    /// The target is untargetable or evading, and is not friendly to the source.
    #[error("the target {0:?} is untargetable")]
    Untargetable(Id),
    /// The target or the point is inside the minimum range. The number is its distance.
    #[error("the target is too close, at {0:.1}")]
    TooClose(#[cfg_attr(feature = "serde", serde(with = "bits"))] f64),
    /// The target is not on any layer that the policy allows.
    #[error("the target {0:?} is on a layer that the ability cannot reach")]
    WrongLayer(Id),
    /// The ability picks its own target, and no candidate passes the rules.
    #[error("there is nobody for the ability to pick")]
    NobodyToPick,
    /// The provider that the ability picks from failed, for this reason.
    #[error("{0}")]
    ProviderFailed(String),
}

/// An `f64` as its bits, which every format keeps exactly.
#[cfg(feature = "serde")]
mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(number.to_bits())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        u64::deserialize(from).map(f64::from_bits)
    }
}
