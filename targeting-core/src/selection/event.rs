//! What the server's half reports to the game.

use thiserror::Error;

use crate::protocol::Refusal;

/// Why a selection was refused, or stopped being valid. A refusal keeps the old selection.
///
/// It tells more than a client may know: send a [`Refusal`] instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SelectError<Id> {
    /// The option `enabled` is off.
    #[error(
        "target selection is off: add it with `HostBuilder::target_selection`, or set `enabled`"
    )]
    Disabled,
    /// The actor is not in the world.
    #[error("the actor {0:?} is not in the world")]
    UnknownActor(Id),
    /// The actor is dead.
    #[error("the actor {0:?} is dead")]
    ActorDead(Id),
    /// The target is not in the world.
    #[error("the target {0:?} is not in the world")]
    UnknownTarget(Id),
    /// The target is in another zone.
    #[error("the target {0:?} is in another zone")]
    OtherZone(Id),
    /// The target is hidden from the actor, or outside its interest set.
    #[error("the target {0:?} is not in view")]
    NotVisible(Id),
    /// The target is dead.
    #[error("the target {0:?} is dead")]
    TargetDead(Id),
    /// The target is the actor, and `allow_self_target` is off.
    #[error("{0:?} may not select itself")]
    Oneself(Id),
    /// The target is beyond `max_range`.
    #[error("the target {0:?} is beyond `max_range`")]
    OutOfRange(Id),
    /// The game's policy refused the target.
    #[error("the policy does not allow selecting {0:?}")]
    Denied(Id),
    /// There is nobody to cycle to, or the assisted entity has no target.
    #[error("there is nothing to select")]
    NoTarget,
}

impl<Id> From<SelectError<Id>> for Refusal {
    fn from(error: SelectError<Id>) -> Self {
        use SelectError::*;
        match error {
            UnknownActor(_) | ActorDead(_) => Self::ActorUnavailable,
            UnknownTarget(_) | OtherZone(_) | NotVisible(_) => Self::NotFound,
            TargetDead(_) => Self::Dead,
            Oneself(_) => Self::Oneself,
            OutOfRange(_) => Self::OutOfRange,
            Disabled | Denied(_) => Self::Denied,
            NoTarget => Self::NoTarget,
        }
    }
}

/// Something that happened to a selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectionEvent<Id> {
    /// An actor has another selection.
    #[non_exhaustive]
    SelectionChanged {
        /// Whose it is.
        actor: Id,
        /// The selection before.
        previous: Option<Id>,
        /// The selection now.
        new: Option<Id>,
        /// Why.
        reason: SelectionReason<Id>,
    },
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
}

targeting_support::event_constructors! {
    SelectionEvent<Id> {
        SelectionChanged { actor: Id, previous: Option<Id>, new: Option<Id>, reason: SelectionReason<Id> },
        Lost { count: u64 },
    }
}

/// Why a selection changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectionReason<Id> {
    /// The actor named the target.
    Selected,
    /// The actor cycled to it.
    Cycled,
    /// The actor took another's target.
    Assisted,
    /// The actor or the game cleared it.
    Cleared,
    /// It broke this rule.
    Invalid(SelectError<Id>),
    /// The actor arrived from another host with it.
    Imported,
}
