//! What the server's half reports to the game.

use thiserror::Error;

use crate::protocol::Refusal;

/// Why a target could not be selected, or why a selection stopped being valid.
///
/// The *actor* is the entity that selects. A call that fails leaves its selection unchanged.
///
/// Do not send this error to a client, because it can reveal hidden entities. Convert it to a
/// [`Refusal`] first.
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
    /// The target is hidden from the actor, or the [`Interest`](crate::Interest) hook says that it
    /// is out of view.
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
    /// Your [`TargetPolicy`](crate::TargetPolicy) hook does not allow the target.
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

/// An event from target selection on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectionEvent<Id> {
    /// An actor's selected target has changed.
    #[non_exhaustive]
    SelectionChanged {
        /// The entity whose selection changed.
        actor: Id,
        /// The previous target, or `None` if nothing was selected.
        previous: Option<Id>,
        /// The new target, or `None` if the selection was cleared.
        new: Option<Id>,
        /// Why the selection changed.
        reason: SelectionReason<Id>,
    },
    /// Old events were discarded at this point, because more than `max_unread_events` went unread.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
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
    /// The actor selected the target directly.
    Selected,
    /// The actor tabbed to the target with `cycle`, or switched to it with `select_towards`.
    Cycled,
    /// The actor selected another entity's target with `assist`.
    Assisted,
    /// The actor or your game cleared the selection.
    Cleared,
    /// The selection was cleared because it became invalid, for this reason.
    Invalid(SelectError<Id>),
    /// The actor was handed off from another host, and brought its selection along.
    Imported,
}
