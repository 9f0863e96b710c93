//! The client's copy of what the server has told it.

use alloc::collections::{BTreeMap, VecDeque};

use selection_core::EntityId;
use targeting_support::{DEFAULT_MAX_UNREAD, EventQueue};
use thiserror::Error;

use super::message::{
    Among, ChangeReason, Command, Direction, Notice, PROTOCOL_VERSION, Refusal, Request, Update,
};

/// What a target frame needs. Each request returns its sequence number, which a refusal repeats.
pub trait TargetSelectionClient<Id> {
    /// Asks to select `target`. Nothing changes until the server accepts.
    fn select(&mut self, target: Id) -> u32;

    /// Asks to select nothing, which the server always accepts.
    fn clear(&mut self) -> u32;

    /// Asks for the next or previous eligible target, as the Tab key does.
    fn cycle(&mut self, direction: Direction, among: Among) -> u32;

    /// Asks to select whatever `other` has selected. The server must reveal targets.
    fn assist(&mut self, other: Id) -> u32;

    /// The selection that the server accepted.
    fn my_target(&self) -> Option<Id>;

    /// What the entity has selected, as far as this client may know.
    fn target_of(&self, entity: Id) -> Option<Id>;
}

/// Something that a client's interface may want to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MirrorEvent<Id> {
    /// This client's selection changed.
    #[non_exhaustive]
    MyTargetChanged {
        /// The selection before.
        previous: Option<Id>,
        /// The selection now.
        new: Option<Id>,
        /// Why.
        reason: ChangeReason,
    },
    /// What this client knows of another actor's selection changed.
    #[non_exhaustive]
    TargetRevealed {
        /// Whose selection it is.
        actor: Id,
        /// `None` if it was cleared, or either of the two is out of view.
        target: Option<Id>,
    },
    /// The server refused a request.
    #[non_exhaustive]
    Refused {
        /// The request's number.
        sequence: u32,
        /// Why.
        reason: Refusal,
    },
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
}

/// An update in a protocol version that this client does not speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the update has protocol version {version}, and this client speaks {PROTOCOL_VERSION}")]
#[non_exhaustive]
pub struct UnsupportedVersion {
    /// The update's version.
    pub version: u16,
}

/// The client's half: it makes requests, and holds only what the server has said.
///
/// Each frame, send what [`poll_request`](Self::poll_request) gives, [`apply`](Self::apply) what
/// arrived, and read the [events](Self::poll_event).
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
    /// A mirror that knows nothing yet.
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

    /// The oldest request that has yet to be sent.
    pub fn poll_request(&mut self) -> Option<Request<Id>> {
        self.requests.pop_front()
    }

    /// The oldest unread event.
    pub fn poll_event(&mut self) -> Option<MirrorEvent<Id>> {
        self.events.poll(|count| MirrorEvent::Lost { count })
    }

    /// Every other actor whose selection is known, with that selection, in id order.
    pub fn revealed(&self) -> impl Iterator<Item = (Id, Id)> + '_ {
        self.revealed.iter().map(|(&actor, &target)| (actor, target))
    }

    /// Takes in the server's next update.
    ///
    /// # Errors
    ///
    /// If the update is of a protocol version that this release does not speak.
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
