//! What an export gives: the hand-off, and the references that were left out of it.

use super::Handoff;

/// The result of [`Host::export`](crate::Host::export): the group's data, and a list of what was left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export<Id> {
    /// The data to send to the other host, for [`Host::import`](crate::Host::import).
    pub handoff: Handoff<Id>,
    /// The references between the group and other entities, which the hand-off leaves out. They are sorted.
    pub dropped: Vec<DroppedReference<Id>>,
}

impl<Id> Export<Id> {
    /// Creates an export, for testing the code that handles one.
    pub fn new(handoff: Handoff<Id>, dropped: Vec<DroppedReference<Id>>) -> Self {
        Self { handoff, dropped }
    }
}

/// A reference that an export left out, because only one of its two entities is in the exported group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DroppedReference<Id> {
    /// What sort of reference it is.
    pub kind: ReferenceKind,
    /// The entity that has the reference.
    pub from: Id,
    /// The entity that it refers to.
    pub to: Id,
}

impl<Id> DroppedReference<Id> {
    /// Creates a reference, for testing the code that handles one.
    pub fn new(kind: ReferenceKind, from: Id, to: Id) -> Self {
        Self { kind, from, to }
    }
}

/// How the entity `from` of a [`DroppedReference`] refers to the entity `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// `from` has `to` in its threat table, or redirects threat to `to`.
    Threat,
    /// A weapon of `from` has `to` as a target.
    Lock,
    /// `from` has selected `to`.
    Selection,
    /// `from` is hidden from `to`.
    Hidden,
    /// `from` is owned by `to`.
    Owner,
    /// `from` has an order to attack `to`.
    Order,
    /// `from` is in a pack with `to`.
    Pack,
    /// The kill credit of `from` names `to`.
    Credit,
    /// `from` is casting on `to`. The cast stays on the old host, and fails when either entity despawns.
    Cast,
    /// `from` has a pair relation with `to`, as in a duel.
    PairRelation,
}
