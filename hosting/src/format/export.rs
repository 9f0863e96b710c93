//! What an export gives: the hand-off, and the references that were left out of it.

use super::Handoff;

/// A group that was exported.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export<Id> {
    /// What the other host [imports](crate::Host::import).
    pub handoff: Handoff<Id>,
    /// The references that were left out of it, in order.
    pub dropped: Vec<DroppedReference<Id>>,
}

impl<Id> Export<Id> {
    /// An export, for testing the code that handles one.
    pub fn new(handoff: Handoff<Id>, dropped: Vec<DroppedReference<Id>>) -> Self {
        Self { handoff, dropped }
    }
}

/// A reference between a member of an exported group and an entity that stays behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DroppedReference<Id> {
    /// What sort of reference it is.
    pub kind: ReferenceKind,
    /// Who had it.
    pub from: Id,
    /// To whom.
    pub to: Id,
}

impl<Id> DroppedReference<Id> {
    /// A reference, for testing the code that handles one.
    pub fn new(kind: ReferenceKind, from: Id, to: Id) -> Self {
        Self { kind, from, to }
    }
}

/// How one entity refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// It has the other in its threat table, or redirects threat to it.
    Threat,
    /// One of its weapons has the other as a target.
    Lock,
    /// It has the other selected.
    Selection,
    /// It is hidden from the other.
    Hidden,
    /// It is owned by the other.
    Owner,
    /// It has an order to attack the other.
    Order,
    /// It is in a pack with the other.
    Pack,
    /// Its kill credit names the other.
    Credit,
    /// It is casting on the other. The cast stays behind, and fails when either despawns.
    Cast,
    /// It has a relation of its own with the other, as in a duel.
    PairRelation,
}
