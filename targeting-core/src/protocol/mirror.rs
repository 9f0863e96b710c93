//! The client's copy of what the server has told it.

use alloc::collections::{BTreeMap, VecDeque};

use selection_core::EntityId;
use targeting_support::{DEFAULT_MAX_UNREAD, EventQueue};
use thiserror::Error;

use super::message::{
    Among, ChangeReason, Command, Direction, Notice, PROTOCOL_VERSION, Refusal, Request, Update,
};

/// The client's calls for tab targeting: all that a target frame in your UI needs.
///
/// Each request returns its sequence number. If the server refuses it, [`MirrorEvent::Refused`] has
/// the same number.
pub trait TargetSelectionClient<Id> {
    /// Asks the server to select `target`. The client's selection does not change until the server
    /// accepts.
    fn select(&mut self, target: Id) -> u32;

    /// Asks the server to clear the selection, which it always accepts.
    fn clear(&mut self) -> u32;

    /// Asks the server for the next or previous target, as the Tab key does.
    fn cycle(&mut self, direction: Direction, among: Among) -> u32;

    /// Asks the server to select the target of `other`. This works only if the server reveals
    /// targets.
    fn assist(&mut self, other: Id) -> u32;

    /// Returns this client's selected target, as last confirmed by the server.
    fn my_target(&self) -> Option<Id>;

    /// Returns an entity's selected target. `None` if it has none, or if the server has not
    /// revealed it to this client.
    fn target_of(&self, entity: Id) -> Option<Id>;
}

/// An event on the client that your UI may want to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MirrorEvent<Id> {
    /// This client's selection changed.
    #[non_exhaustive]
    MyTargetChanged {
        /// The previous target, or `None` if nothing was selected.
        previous: Option<Id>,
        /// The new target, or `None` if the selection was cleared.
        new: Option<Id>,
        /// Why the selection changed.
        reason: ChangeReason,
    },
    /// Another entity's selected target has changed, as far as this client can see.
    #[non_exhaustive]
    TargetRevealed {
        /// The entity whose target this is.
        actor: Id,
        /// The target. `None` if the selection was cleared, or if the entity or its target is out
        /// of view.
        target: Option<Id>,
    },
    /// The server refused a request.
    #[non_exhaustive]
    Refused {
        /// The sequence number of the request.
        sequence: u32,
        /// Why the request was refused.
        reason: Refusal,
    },
    /// Old events were discarded at this point, because too many went unread.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
}

/// The error for an update whose protocol version this client does not support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the update has protocol version {version}, and this client speaks {PROTOCOL_VERSION}")]
#[non_exhaustive]
pub struct UnsupportedVersion {
    /// The update's protocol version.
    pub version: u16,
}

/// The client's side of tab targeting. It creates requests, and stores only what the server has
/// confirmed.
///
/// In each frame, send the requests from [`poll_request`](Self::poll_request) to the server, pass
/// each update that has arrived to [`apply`](Self::apply), and read the events from
/// [`poll_event`](Self::poll_event).
///
/// ```
/// use targeting_core::{SelectionMirror, TargetSelectionClient};
///
/// let mut mirror = SelectionMirror::<u64>::new();
/// mirror.select(7);
///
/// // Send this to the server, and `apply` the updates that come back. Until then nothing is selected.
/// assert!(mirror.poll_request().is_some());
/// assert_eq!(mirror.my_target(), None);
/// ```
#[derive(Clone, Debug)]
pub struct SelectionMirror<Id> {
    me: Option<Id>,
    my_target: Option<Id>,
    revealed: BTreeMap<Id, Id>,
    next_sequence: u32,
    requests: VecDeque<Request<Id>>,
    events: EventQueue<MirrorEvent<Id>>,
}

impl<Id: EntityId> SelectionMirror<Id> {
    /// Creates an empty mirror.
    pub fn new() -> Self {
        Self {
            me: None,
            my_target: None,
            revealed: BTreeMap::new(),
            next_sequence: 0,
            requests: VecDeque::new(),
            events: EventQueue::default(),
        }
    }

    /// Removes and returns the oldest unsent request, for you to send to the server.
    pub fn poll_request(&mut self) -> Option<Request<Id>> {
        self.requests.pop_front()
    }

    /// Removes and returns the oldest unread event.
    pub fn poll_event(&mut self) -> Option<MirrorEvent<Id>> {
        self.events.poll(|count| MirrorEvent::Lost { count })
    }

    /// Returns every other entity whose selected target is known, with that target, in id order.
    pub fn revealed(&self) -> impl Iterator<Item = (Id, Id)> + '_ {
        self.revealed.iter().map(|(&actor, &target)| (actor, target))
    }

    /// Applies an update from the server. Apply updates in the order in which they were sent.
    ///
    /// # Errors
    ///
    /// [`UnsupportedVersion`] if the update has another protocol version.
    pub fn apply(&mut self, update: Update<Id>) -> Result<(), UnsupportedVersion> {
        if update.version != PROTOCOL_VERSION {
            return Err(UnsupportedVersion { version: update.version });
        }
        match update.notice {
            Notice::Reset { me, target } => {
                self.me = Some(me);
                self.set_mine(target, ChangeReason::Reset);
                while let Some((&actor, _)) = self.revealed.first_key_value() {
                    self.reveal(actor, None);
                }
            }
            Notice::MyTarget { target, reason } => self.set_mine(target, reason),
            Notice::Revealed { actor, target } => self.reveal(actor, target),
            Notice::Forget { actor } => self.reveal(actor, None),
            Notice::Answer { sequence, refusal: Some(reason), .. } => {
                self.events.push(MirrorEvent::Refused { sequence, reason })
            }
            Notice::Answer { refusal: None, .. } => {}
        }
        self.events.trim(DEFAULT_MAX_UNREAD);
        Ok(())
    }

    fn set_mine(&mut self, new: Option<Id>, reason: ChangeReason) {
        let previous = core::mem::replace(&mut self.my_target, new);
        if previous != new {
            self.events.push(MirrorEvent::MyTargetChanged { previous, new, reason });
        }
    }

    fn reveal(&mut self, actor: Id, target: Option<Id>) {
        let previous = match target {
            Some(target) => self.revealed.insert(actor, target),
            None => self.revealed.remove(&actor),
        };
        if previous != target {
            self.events.push(MirrorEvent::TargetRevealed { actor, target });
        }
    }

    fn request(&mut self, command: Command<Id>) -> u32 {
        let sequence = self.next_sequence;
        self.next_sequence = sequence.wrapping_add(1);
        self.requests.push_back(Request::new(sequence, command));
        sequence
    }
}

impl<Id: EntityId> Default for SelectionMirror<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: EntityId> TargetSelectionClient<Id> for SelectionMirror<Id> {
    fn select(&mut self, target: Id) -> u32 {
        self.request(Command::Select(target))
    }

    fn clear(&mut self) -> u32 {
        self.request(Command::Clear)
    }

    fn cycle(&mut self, direction: Direction, among: Among) -> u32 {
        self.request(Command::Cycle(direction, among))
    }

    fn assist(&mut self, other: Id) -> u32 {
        self.request(Command::Assist(other))
    }

    fn my_target(&self) -> Option<Id> {
        self.my_target
    }

    fn target_of(&self, entity: Id) -> Option<Id> {
        if self.me == Some(entity) { self.my_target } else { self.revealed.get(&entity).copied() }
    }
}

targeting_support::event_constructors! {
    MirrorEvent<Id> {
        MyTargetChanged { previous: Option<Id>, new: Option<Id>, reason: ChangeReason },
        TargetRevealed { actor: Id, target: Option<Id> },
        Refused { sequence: u32, reason: Refusal },
        Lost { count: u64 },
    }
}
