//! What clients and the server say to each other.
//!
//! Formats such as postcard number variants by position, so they are only ever added at the end,
//! and a released one never gains a field.

use thiserror::Error;

/// The protocol version of this release. Every request and update carries it.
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
    /// A message from a client to the server, asking to change the client's selected target.
    ///
    /// It does not say who is selecting. The server takes that from the connection.
    pub struct Request<Id> {
        /// The sender's [`PROTOCOL_VERSION`].
        pub version: u16,
        /// The client's sequence number for this request. The server's answer repeats it.
        pub sequence: u32,
        /// What the client asks for.
        pub command: Command<Id>,
    }

    /// What a client can ask the server to do with its selection.
    pub enum Command<Id> {
        /// Select this entity.
        Select(Id),
        /// Clear the selection.
        Clear,
        /// Select the next or previous target, as the Tab key does.
        Cycle(Direction, Among),
        /// Select whatever this entity has selected.
        Assist(Id),
    }

    /// The direction of tab targeting.
    pub enum Direction {
        /// To the next target. With nothing selected, it starts at the nearest.
        Forward,
        /// To the previous target. With nothing selected, it starts at the farthest.
        Backward,
    }

    /// Which entities tab targeting cycles through.
    pub enum Among {
        /// Enemies.
        Hostile,
        /// Allies.
        Friendly,
        /// Anyone who can be selected.
        Anyone,
    }

    /// A message from the server to one client.
    pub struct Update<Id> {
        /// The sender's [`PROTOCOL_VERSION`].
        pub version: u16,
        /// What the server tells the client.
        pub notice: Notice<Id>,
    }

    /// The content of an [`Update`]. The fields of each variant are fixed by the wire format.
    pub enum Notice<Id> {
        /// The client must discard all that it knows, and start from this state. Other actors'
        /// targets follow as `Revealed` notices.
        Reset {
            /// The client's own entity.
            me: Id,
            /// The client's selected target, if it has one.
            target: Option<Id>,
        },
        /// The client's own selection changed.
        MyTarget {
            /// The new target, or `None` if the selection was cleared.
            target: Option<Id>,
            /// Why the selection changed.
            reason: ChangeReason,
        },
        /// The selected target of another entity that the client can see.
        Revealed {
            /// The entity whose target this is.
            actor: Id,
            /// The target. `None` if the entity has no target, or has one that this client cannot
            /// see.
            target: Option<Id>,
        },
        /// An entity has gone out of view, so the client must forget its selected target.
        Forget {
            /// The entity that is out of view.
            actor: Id,
        },
        /// The answer to a request. It is sent after any change that the request made.
        Answer {
            /// The sequence number of the last request that this answers.
            sequence: u32,
            /// How many requests this answers. It is 1, except that requests over
            /// `max_requests_per_tick` share an answer.
            requests: u32,
            /// Why the requests were refused, or `None` if they were accepted.
            refusal: Option<Refusal>,
        },
    }

    /// Why a client's own selection changed.
    ///
    /// It is vague on purpose, so that a client cannot tell a target that hides from one that
    /// despawns.
    pub enum ChangeReason {
        /// The client or the game selected the target, or cleared the selection.
        Chosen,
        /// The selection became invalid, and was cleared.
        Lost,
        /// The server sent the client's state afresh, as it does on connecting.
        Reset,
    }

    /// Why the server refused a client's request. It is safe to send to the client.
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
        /// The game's policy hook does not allow the target, a hook panicked, or selection is off.
        #[error("the target cannot be selected")]
        Denied,
        /// There is nobody to cycle to, or the assisted entity has no target in view.
        #[error("there is nothing to select")]
        NoTarget,
        /// The server does not reveal targets. To assist, it needs `reveal_targets` or
        /// `reveal_threat_targets`.
        #[error("targets are not revealed on this server")]
        NotRevealed,
        /// The actor is dead, or not in the world.
        #[error("the actor is dead or not in the world")]
        ActorUnavailable,
        /// The client sent more than `max_requests_per_tick` requests in one tick.
        #[error("too many requests")]
        RateLimited,
        /// The server does not support the request's protocol version.
        #[error("the server does not speak this protocol version")]
        UnsupportedVersion,
    }
}

impl<Id> Request<Id> {
    /// Creates a request with the current protocol version. A
    /// [`SelectionMirror`](crate::SelectionMirror) does this for you.
    pub fn new(sequence: u32, command: Command<Id>) -> Self {
        Self { version: PROTOCOL_VERSION, sequence, command }
    }

    /// Converts the entity id in the request with `rename`. Use it if your clients and your server
    /// use different ids.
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
    /// Creates an update with the current protocol version. The server does this for you.
    pub fn new(notice: Notice<Id>) -> Self {
        Self { version: PROTOCOL_VERSION, notice }
    }

    /// Converts the entity ids in the update with `rename`. Use it if your clients and your server
    /// use different ids.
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
