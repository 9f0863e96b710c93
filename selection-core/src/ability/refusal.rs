//! The form of a refusal that a client may be told.

use alloc::string::String;
use core::time::Duration;

use thiserror::Error;

use super::error::ActivationError;

/// Why an activation was refused or a cast failed, with no id, name or distance in it.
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
    /// No ability has the name.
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
    /// The source has a cast under way.
    #[error("another cast is under way")]
    AlreadyCasting,
    /// The ability's own cooldown is running, or a shared one.
    #[error("the ability is not ready")]
    OnCooldown,
    /// The target or the point is missing, unwanted or malformed.
    #[error("the ability is not aimed in that way")]
    BadAim,
    /// The target does not exist, is in another zone or is unseen, or there is nobody to pick.
    #[error("there is no such target")]
    TargetNotFound,
    /// The target is dead.
    #[error("the target is dead")]
    TargetDead,
    /// The target is alive and must be dead, is on the wrong side, or is untargetable.
    #[error("the ability cannot be used on that target")]
    WrongTarget,
    /// The target or the point is too far away.
    #[error("it is out of range")]
    OutOfRange,
    /// The source does not face the target or the point.
    #[error("it is outside the cone")]
    OutsideCone,
    /// Something stands in the way.
    #[error("there is no line of sight")]
    NoLineOfSight,
    /// A tag, an attribute or one of the game's own checks rules it out.
    #[error("a requirement is not met")]
    RequirementNotMet,
    /// The source cannot pay a cost.
    #[error("the cost cannot be paid")]
    CannotPay,
    /// The game interrupted the cast.
    #[error("the cast was interrupted")]
    Interrupted,
    /// A seam panicked. If it was the store, whatever it had taken by then stays taken.
    #[error("the server could not carry it out")]
    Panicked,
    /// The source is silenced.
    #[error("the source is silenced")]
    Silenced,
    /// The target or the point is within the minimum range.
    #[error("it is too close")]
    TooClose,
}

/// A refusal with what a client may know of the cooldown in the way. It comes from [`AbilityRefusal::with_detail`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct DetailedRefusal {
    /// Why it was refused.
    pub reason: AbilityRefusal,
    /// The name of the shared cooldown in the way, if it is not the ability's own.
    pub shared_cooldown: Option<String>,
    /// How much longer that cooldown runs. It is zero for any other refusal.
    pub time_left: Duration,
}

impl AbilityRefusal {
    /// Adds which cooldown is in the way, from the error that this was made from. It is still safe to send.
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

    /// The error's kind alone. That can still betray an unseen target, so this is not public.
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
