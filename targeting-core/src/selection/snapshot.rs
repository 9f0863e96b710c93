//! The stored form of the selections. A released version is never edited: a change adds the next one.

use alloc::{collections::BTreeSet, vec::Vec};
use core::mem;

use selection_core::{EntityId, SnapshotError, internal::checks::ensure};

use super::{clients::Clients, event::SelectionReason, selections::Selections};

/// The state of [`Selections`], without their options, connections, or unread events and updates.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct SelectionSnapshot<Id>(Version<Id>);

selection_core::stored! {
    enum Version<Id> {
        V1(Saved<Id>),
    }

    struct Saved<Id> {
        /// In the order of the sweep.
        selections: Vec<SavedSelection<Id>>,
        /// How many requests each actor has had validated in this tick.
        requests: Vec<(Id, u32)>,
    }

    struct SavedSelection<Id> {
        actor: Id,
        target: Id,
        ring: Vec<Id>,
    }
}

impl<Id> SelectionSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> SelectionSnapshot<New> {
        let Version::V1(Saved { selections, requests }) = self.0;
        let requests = requests.into_iter().map(|(actor, count)| (rename(actor), count)).collect();
        let selections = selections.into_iter().map(|saved| SavedSelection {
            actor: rename(saved.actor),
            target: rename(saved.target),
            ring: saved.ring.into_iter().map(&mut rename).collect(),
        });
        SelectionSnapshot(Version::V1(Saved { selections: selections.collect(), requests }))
    }
}

impl<Id: EntityId> Selections<Id> {
    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> SelectionSnapshot<Id> {
        let selections = self.actors().map(|actor| {
            let selection = &self.selected[&actor];
            SavedSelection { actor, target: selection.target, ring: selection.ring.clone() }
        });
        SelectionSnapshot(Version::V1(Saved {
            selections: selections.collect(),
            requests: self.throttle.served().collect(),
        }))
    }

    /// Replaces the whole state, and discards unread events.
    ///
    /// Clients stay connected, and are sent their whole state in the next tick.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &SelectionSnapshot<Id>) -> Result<(), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        let mut restored = Self::empty(self.options.clone());
        ensure(
            self.options.enabled() || saved.selections.is_empty(),
            "it has selections, and target selection is off",
        )?;
        for &SavedSelection { actor, target, ref ring } in &saved.selections {
            ensure(restored.last_target_of(actor).is_none(), "an actor has two selections")?;
            ensure(
                ring.iter().collect::<BTreeSet<_>>().len() == ring.len(),
                "a cycle lists an entity twice",
            )?;
            restored.store(actor, target);
            restored.set_ring(actor, ring.clone());
        }
        for &(actor, served) in &saved.requests {
            restored.throttle.set_served(actor, served);
        }
        self.throttle.flush(&mut self.clients);
        restored.clients = mem::replace(&mut self.clients, Clients::new());
        restored.clients.outdated = restored.clients.iter().map(|(client, _)| client).collect();
        *self = restored;
        Ok(())
    }

    /// The selections within a group, and the `(actor, target)` ones that cross its edge and are left out.
    #[doc(hidden)] // For targeting-hosting.
    pub fn export(&self, group: &BTreeSet<Id>) -> (SelectionSnapshot<Id>, Vec<(Id, Id)>) {
        let (mut selections, mut dropped) = (Vec::new(), Vec::new());
        for &member in group {
            match self.selected.get(&member) {
                Some(selection) if group.contains(&selection.target) => {
                    let ring =
                        selection.ring.iter().copied().filter(|id| group.contains(id)).collect();
                    selections.push(SavedSelection {
                        actor: member,
                        target: selection.target,
                        ring,
                    });
                }
                outside => dropped.extend(outside.map(|selection| (member, selection.target))),
            }
            dropped.extend(
                self.selectors
                    .of(member)
                    .filter(|actor| !group.contains(actor))
                    .map(|actor| (actor, member)),
            );
        }
        (SelectionSnapshot(Version::V1(Saved { selections, requests: Vec::new() })), dropped)
    }

    /// Adds the selections of a snapshot that `restore` has accepted on a scratch copy.
    #[doc(hidden)] // For targeting-hosting.
    pub fn import(&mut self, snapshot: &SelectionSnapshot<Id>) {
        let Version::V1(saved) = &snapshot.0;
        for selection in &saved.selections {
            self.set(selection.actor, Some(selection.target), SelectionReason::Imported);
            self.set_ring(selection.actor, selection.ring.clone());
        }
    }
}
