//! What clients and the server say to each other.
//!
//! Formats such as postcard number variants by position, so they are only ever added at the end,
//! and a released one never gains a field.

use thiserror::Error;

/// The version that every message carries.
pub const PROTOCOL_VERSION: u16 = 1;

macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        $item
    )*};
}

wire! {
    /// From a client. It names no actor: the server takes that from the connection.
    pub struct Request<Id> {
        /// The sender's [`PROTOCOL_VERSION`].
        pub version: u16,
        /// The client's number for this request, which its answer repeats.
        pub sequence: u32,
        /// What is asked.
        pub command: Command<Id>,
    }

    /// What a client can ask.
    pub enum Command<Id> {
        /// Select this entity.
        Select(Id),
        /// Select nothing.
        Clear,
        /// Select the next or previous eligible entity.
        Cycle(Direction, Among),
        /// Select whatever this entity has selected.
        Assist(Id),
    }

    /// Which way to cycle.
    pub enum Direction {
        /// Starting with the nearest.
        Forward,
        /// Starting with the farthest.
        Backward,
    }

    /// Whom to cycle through.
    pub enum Among {
        /// Enemies.
        Hostile,
        /// Allies.
        Friendly,
        /// Anyone who can be selected.
        Anyone,
    }

    /// From the server, to one client.
    pub struct Update<Id> {
        /// The sender's [`PROTOCOL_VERSION`].
        pub version: u16,
        /// What the client is told.
        pub notice: Notice<Id>,
    }

    /// What the server can tell a client. The wire format fixes each variant's fields.
    pub enum Notice<Id> {
        /// Forget everything, and start from this. Any reveals follow.
        Reset {
            /// The client's own entity.
            me: Id,
            /// Its selection.
            target: Option<Id>,
        },
        /// The client's own selection changed.
        MyTarget {
            /// The selection now.
            target: Option<Id>,
            /// Why.
            reason: ChangeReason,
        },
        /// What an actor in view has selected.
        Revealed {
            /// Whose selection it is.
            actor: Id,
            /// `None` if it has none, or one that this client cannot see.
            target: Option<Id>,
        },
        /// The actor is out of view, so forget its selection.
        Forget {
            /// Whom to forget.
            actor: Id,
        },
        /// The answer to a request. It follows any change that the request made.
        Answer {
            /// The number of the last request that this answers.
            sequence: u32,
            /// How many requests it answers: 1, unless they were over the limit.
            requests: u32,
            /// `None` if they were accepted.
            refusal: Option<Refusal>,
        },
    }

    /// Why a client's own selection changed. It is vague on purpose: a target that hides looks the
    /// same as one that despawns.
    pub enum ChangeReason {
        /// The client or the game chose or cleared it.
        Chosen,
        /// It stopped being valid.
        Lost,
        /// The server sent the whole state.
        Reset,
    }

    /// Why the server refused a request.
    #[derive(Error)]
    pub enum Refusal {
        /// The entity does not exist, or the actor cannot see it.
        #[error("there is no such target in view")]
        NotFound,
        /// The target is dead.
        #[error("the target is dead")]
        Dead,
        /// The target is beyond `max_range`.
        #[error("the target is out of range")]
        OutOfRange,
        /// The actor may not select itself.
        #[error("selecting oneself is not allowed")]
        Oneself,
        /// The game's policy said no.
        #[error("the target cannot be selected")]
        Denied,
        /// There is nobody to cycle to, or the assisted entity has no target in view.
        #[error("there is nothing to select")]
        NoTarget,
        /// Assisting needs `reveal_targets`.
        #[error("targets are not revealed on this server")]
        NotRevealed,
        /// The actor is dead, or not in the world.
        #[error("the actor is dead or not in the world")]
        ActorUnavailable,
        /// The client sent too many requests in one tick.
        #[error("too many requests")]
        RateLimited,
        /// The server does not speak the request's version.
        #[error("the server does not speak this protocol version")]
        UnsupportedVersion,
    }
}

impl<Id> Request<Id> {
    /// A request in the current version. A [mirror](crate::SelectionMirror) makes these for you.
    pub fn new(sequence: u32, command: Command<Id>) -> Self {
        Self { version: PROTOCOL_VERSION, sequence, command }
    }

    /// The same request under another id, for a server whose ids mean nothing to its clients.
    pub fn map_ids<New>(self, rename: impl FnOnce(Id) -> New) -> Request<New> {
        let command = match self.command {
            Command::Select(target) => Command::Select(rename(target)),
            Command::Clear => Command::Clear,
            Command::Cycle(direction, among) => Command::Cycle(direction, among),
            Command::Assist(other) => Command::Assist(rename(other)),
        };
        Request { version: self.version, sequence: self.sequence, command }
    }
}

impl<Id> Update<Id> {
    /// An update in the current version. The server makes these for you.
    pub fn new(notice: Notice<Id>) -> Self {
        Self { version: PROTOCOL_VERSION, notice }
    }

    /// The same update under other ids, for a server whose ids mean nothing to its clients.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> Update<New> {
        let notice = match self.notice {
            Notice::Reset { me, target } => {
                Notice::Reset { me: rename(me), target: target.map(rename) }
            }
            Notice::MyTarget { target, reason } => {
                Notice::MyTarget { target: target.map(rename), reason }
            }
            Notice::Revealed { actor, target } => {
                Notice::Revealed { actor: rename(actor), target: target.map(rename) }
            }
            Notice::Forget { actor } => Notice::Forget { actor: rename(actor) },
            Notice::Answer { sequence, requests, refusal } => {
                Notice::Answer { sequence, requests, refusal }
            }
        };
        Update { version: self.version, notice }
    }
}
