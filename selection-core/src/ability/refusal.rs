//! The form of a refusal that a client may be told.

use alloc::string::String;
use core::time::Duration;

use thiserror::Error;

use super::error::ActivationError;

/// Why an activation or a cast failed, in a form that is safe to send to a client.
///
/// It holds no id, name or distance. The *source* is the caster.
///
/// [`Caster::refusal_for_client`](crate::Caster::refusal_for_client) makes one from an error.
///
/// ```
/// use std::collections::BTreeMap;
/// use selection_core::*;
///
/// let mut abilities = Abilities::new(AbilityOptions::default().with_ability("wave", Ability::new()))?;
/// let (mut world, mut game) = (BTreeMap::from([(1_u64, EntityState::player([0.0; 3]))]), ());
/// let mut caster = abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut game);
///
/// let guess = Activation::new("wave", 1).on(7);
/// let error = caster.activate(&guess).unwrap_err();
/// assert_eq!(caster.refusal_for_client(&guess, &error), AbilityRefusal::TargetNotFound);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// Games send it through serde, so variants are only ever added, and only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum AbilityRefusal {
    /// No ability has the requested name.
    #[error("there is no such ability")]
    UnknownAbility,
    /// The queue has no room.
    #[error("too many activations are waiting")]
    QueueFull,
    /// The source is not in the world.
    #[error("the source is not in the world")]
    SourceNotFound,
    /// The source is dead.
    #[error("the source is dead")]
    SourceDead,
    /// The source is already casting.
    #[error("another cast is under way")]
    AlreadyCasting,
    /// The ability's own cooldown is running, or a shared one.
    #[error("the ability is not ready")]
    OnCooldown,
    /// The ability needs a target or a point and got none, got the wrong one of the two, or got an
    /// invalid point.
    #[error("the ability is not aimed in that way")]
    BadAim,
    /// The target does not exist, is in another zone or is hidden, or there is nobody to pick.
    #[error("there is no such target")]
    TargetNotFound,
    /// The target is dead.
    #[error("the target is dead")]
    TargetDead,
    /// The target is alive and must be dead, is on the wrong side or layer, or is untargetable.
    #[error("the ability cannot be used on that target")]
    WrongTarget,
    /// The target or the point is too far away.
    #[error("it is out of range")]
    OutOfRange,
    /// The source is not facing the target or the point.
    #[error("it is outside the cone")]
    OutsideCone,
    /// The line of sight is blocked.
    #[error("there is no line of sight")]
    NoLineOfSight,
    /// A requirement on a tag or an attribute is not met, or one of your own checks failed.
    #[error("a requirement is not met")]
    RequirementNotMet,
    /// The source cannot pay a cost.
    #[error("the cost cannot be paid")]
    CannotPay,
    /// You interrupted the cast.
    #[error("the cast was interrupted")]
    Interrupted,
    /// A hook panicked. If it was the ability store, the costs that it had already taken stay paid.
    #[error("the server could not carry it out")]
    Panicked,
    /// The source is silenced.
    #[error("the source is silenced")]
    Silenced,
    /// The target or the point is within the minimum range.
    #[error("it is too close")]
    TooClose,
}

/// A refusal with details of the cooldown that caused it, from [`AbilityRefusal::with_detail`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct DetailedRefusal {
    /// Why the activation failed.
    pub reason: AbilityRefusal,
    /// The name of the shared cooldown that is running. `None` for the ability's own cooldown, and
    /// for any other refusal.
    pub shared_cooldown: Option<String>,
    /// The time left on the cooldown. It is zero for any other refusal.
    pub time_left: Duration,
}

impl AbilityRefusal {
    /// Adds which cooldown is running, and its time left. The result is still safe to send to a
    /// client.
    ///
    /// Pass the error that this refusal was made from.
    pub fn with_detail<Id>(self, error: &ActivationError<Id>) -> DetailedRefusal {
        let (shared_cooldown, time_left) = match (self, error) {
            (Self::OnCooldown, ActivationError::OnCooldown(left)) => (None, *left),
            (Self::OnCooldown, ActivationError::OnSharedCooldown(name, left)) => {
                (Some(name.clone()), *left)
            }
            _ => (None, Duration::ZERO),
        };
        DetailedRefusal { reason: self, shared_cooldown, time_left }
    }

    /// The error's kind alone. That can still reveal a hidden target, so this is not public.
    pub(crate) fn of<Id>(error: &ActivationError<Id>) -> Self {
        use ActivationError as E;
        match error {
            E::Disabled | E::UnknownAbility(_) | E::UnknownSharedCooldown(_) => {
                Self::UnknownAbility
            }
            E::QueueFull(_) => Self::QueueFull,
            E::UnknownSource(_) => Self::SourceNotFound,
            E::SourceDead(_) => Self::SourceDead,
            E::AlreadyCasting(_) => Self::AlreadyCasting,
            E::OnCooldown(_) | E::OnSharedCooldown(..) => Self::OnCooldown,
            E::NeedsTarget
            | E::NeedsPoint
            | E::UnexpectedTarget(_)
            | E::UnexpectedPoint
            | E::InvalidPoint(_) => Self::BadAim,
            E::UnresolvedActor(_) | E::UnknownTarget(_) | E::OtherZone(_) | E::Hidden(_) => {
                Self::TargetNotFound
            }
            E::TargetDead(_) => Self::TargetDead,
            E::NobodyToPick | E::ProviderFailed(_) => Self::TargetNotFound,
            E::TargetAlive(_) | E::WrongAffinity(_) | E::Untargetable(_) | E::WrongLayer(_) => {
                Self::WrongTarget
            }
            E::TooClose(_) => Self::TooClose,
            E::Silenced(_) => Self::Silenced,
            E::OutOfRange(_) => Self::OutOfRange,
            E::OutsideCone(_) | E::PointOutsideCone => Self::OutsideCone,
            E::NoLineOfSight(_) | E::NoLineOfSightToPoint => Self::NoLineOfSight,
            E::CheckFailed(_)
            | E::MissingTag(..)
            | E::BlockedByTag(..)
            | E::RequirementNotMet(..) => Self::RequirementNotMet,
            E::CannotPay(..) => Self::CannotPay,
            E::Panicked => Self::Panicked,
        }
    }
}
