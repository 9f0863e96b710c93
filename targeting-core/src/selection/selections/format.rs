//! The stored form of the selections. A released version is never edited: a change adds the next one.

use alloc::vec::Vec;

use targeting_support::{storage::map_all, stored, versioned};

/// A saved copy of the state of [`Selections`](crate::Selections). It leaves out the options, the
/// connections, and unread events and updates.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectionSnapshot<Id>(pub(super) Saved<Id>);

versioned!(SelectionSnapshot: V1(Saved<Id>));

stored! {
    pub(super) struct Saved<Id> {
        /// In the order of the sweep.
        pub(super) selections: Vec<SavedSelection<Id>>,
        /// How many requests each actor has had validated in this tick.
        pub(super) requests: Vec<(Id, u32)>,
    }

    pub(super) struct SavedSelection<Id> {
        pub(super) actor: Id,
        pub(super) target: Id,
        pub(super) ring: Vec<Id>,
    }
}

impl<Id> SelectionSnapshot<Id> {
    /// Converts every entity id in the snapshot with `rename`, which may be called more than once
    /// for an id.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> SelectionSnapshot<New> {
        let requests = map_all(self.0.requests, |(actor, count)| (rename(actor), count));
        let selections = map_all(self.0.selections, |saved| SavedSelection {
            actor: rename(saved.actor),
            target: rename(saved.target),
            ring: map_all(saved.ring, &mut rename),
        });
        SelectionSnapshot(Saved { selections, requests })
    }
}
