//! The selections in snapshots, hand-offs, checkpoints and checksums.
//!
//! Each of these takes [`State`] apart with no `..`, so a new field does not compile until it is covered.

use alloc::{collections::BTreeSet, vec::Vec};
use core::hash::{Hash, Hasher};

use selection_core::{EntityId, SnapshotError};
use targeting_support::{Checksum, storage::ensure};

use super::{
    Selections, State,
    format::{Saved, SavedSelection, SelectionSnapshot},
};
use crate::selection::event::SelectionReason;

impl<Id: EntityId> Selections<Id> {
    /// Saves the whole state. Equal states produce equal snapshots.
    pub fn snapshot(&self) -> SelectionSnapshot<Id> {
        let State { targets, throttle } = &self.state;
        let selections = targets.iter().map(|(actor, target, ring)| SavedSelection {
            actor,
            target,
            ring: ring.to_vec(),
        });
        SelectionSnapshot(Saved {
            selections: selections.collect(),
            requests: throttle.served().collect(),
        })
    }

    /// Replaces the whole state with a snapshot, and discards unread events.
    ///
    /// Clients stay connected, and are sent their whole state in the next tick.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the current options. Nothing changes on an
    /// error.
    pub fn restore(&mut self, snapshot: &SelectionSnapshot<Id>) -> Result<(), SnapshotError> {
        let (saved, mut restored) = (&snapshot.0, Self::empty(self.options.clone()));
        let State { targets, throttle } = &mut restored.state;
        let is_allowed = self.options.enabled || saved.selections.is_empty();
        ensure(is_allowed, "it has selections, and target selection is off")?;
        for &SavedSelection { actor, target, ref ring } in &saved.selections {
            ensure(targets.of(actor).is_none(), "an actor has two selections")?;
            ensure(BTreeSet::from_iter(ring).len() == ring.len(), "a cycle lists an entity twice")?;
            targets.set(actor, target);
            targets.set_ring(actor, ring.clone());
        }
        saved.requests.iter().for_each(|&(actor, served)| throttle.set_served(actor, served));
        self.copy_state_from(&restored);
        Ok(())
    }

    pub(crate) fn export(
        &self,
        group: &BTreeSet<Id>,
        mut reference: impl FnMut(Id, Id),
    ) -> SelectionSnapshot<Id> {
        let (targets, mut selections) = (&self.state.targets, Vec::new());
        for &actor in group {
            targets.selected_by(actor).for_each(|other| reference(other, actor));
            let Some(target) = targets.of(actor) else { continue };
            reference(actor, target);
            if group.contains(&target) {
                let mut ring = targets.ring_of(actor).to_vec();
                ring.retain(|id| group.contains(id));
                selections.push(SavedSelection { actor, target, ring });
            }
        }
        SelectionSnapshot(Saved { selections, requests: Vec::new() })
    }

    pub(crate) fn import(&mut self, snapshot: &SelectionSnapshot<Id>) {
        for selection in &snapshot.0.selections {
            self.set(selection.actor, Some(selection.target), SelectionReason::Imported);
            self.state.targets.set_ring(selection.actor, selection.ring.clone());
        }
    }

    /// Copies the options and the state of `source`, and discards unread events.
    ///
    /// For rollback, keep a clone as a checkpoint. Copy into the clone to save, and from it to
    /// rewind. The clients of `self` stay connected, and are sent their whole state.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        let State { targets, throttle } = &mut self.state;
        self.options.clone_from(&source.options);
        targets.clone_from(&source.state.targets);
        // The answers that are owed to this one's clients are sent, and the source's are not.
        throttle.flush(&mut self.clients);
        for (actor, served) in source.state.throttle.served() {
            throttle.set_served(actor, served);
        }
        self.resend_everything();
        self.events.clear();
    }

    /// Returns a fast hash of everything in a snapshot, to detect desyncs between peers that run
    /// the same release.
    pub fn checksum(&self) -> u64 {
        let (State { targets, throttle }, mut sum) = (&self.state, Checksum::default());
        for (actor, target, ring) in targets.iter() {
            (actor, target, ring.len()).hash(&mut sum);
            ring.iter().for_each(|member| member.hash(&mut sum));
        }
        throttle.served().for_each(|served| served.hash(&mut sum));
        sum.finish()
    }

    /// Frees unused memory, for example after a crowd has left. It changes no result.
    pub fn shrink_to_fit(&mut self) {
        let State { targets, throttle: _ } = &mut self.state;
        targets.shrink_to_fit();
        self.reveals.shrink_to_fit(self.clients.pack());
        self.events.shrink_to_fit();
    }
}
