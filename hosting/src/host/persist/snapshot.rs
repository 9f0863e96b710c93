//! Saving and restoring a whole host.

use std::mem;

use selection_core::{EntityId, Game, for_hosts::SavedAlliances};
use targeting_support::EventQueue;

use crate::{
    error::RestoreError,
    format::{HostSnapshot, Saved, SavedHost, SnapshotTag},
    host::Host,
    pieces::{Draft, Piece, Stored, Trial, for_each_piece},
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Saves the whole state, which you can serialise and later [`restore`](Self::restore). Equal states make equal
    /// snapshots.
    ///
    /// A snapshot has no options, hooks, client connections, unread events or unsent updates. For rollback, a
    /// [`checkpoint`](Self::checkpoint) is faster.
    pub fn snapshot(&self) -> HostSnapshot<Id> {
        let state = self.state();
        let entities =
            state.world.ids().into_iter().filter_map(|id| state.world.save_entity(id).ok());
        let entities: Vec<_> = entities.collect();
        let extras = state.world.save_extras(&entities, |_| true);
        let mut draft = Draft { saved: Saved::new(entities, extras), abilities: None };
        for_each_piece!(|piece| if piece.is_added(state) {
            piece.save(state, &mut draft);
        });
        let changed =
            self.alliances().filter(|&alliances| Some(alliances) != self.first_alliances.as_ref());
        let alliances = changed.map(SavedAlliances::new);
        let Draft { saved, abilities } = draft;
        HostSnapshot(SavedHost { tag: SnapshotTag, world: saved, abilities, alliances })
    }

    /// Replaces the whole state with a [snapshot](Self::snapshot).
    ///
    /// If this host has the same options and hooks as the saved one, it continues exactly as that host would have.
    ///
    /// Unread events are discarded. Clients stay connected, and are sent their whole state in the
    /// next tick. A piece that the saved host lacked starts empty.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or needs a piece or a hook that this host lacks. The host is then unchanged.
    pub fn restore(&mut self, snapshot: &HostSnapshot<Id>) -> Result<(), RestoreError<Id>> {
        let SavedHost { tag: _, world: saved, abilities, alliances } = &snapshot.0;
        let stored = Stored { saved, abilities: abilities.as_ref(), is_handoff: false };
        let Trial { mut cores, queue, .. } = Trial::run(stored, self.state(), &self.blank)?;
        let alliances = match (alliances, &self.first_alliances) {
            (None, first) => first.clone(),
            (Some(_), None) => return Err(RestoreError::MissingPiece("hostility")),
            (Some(saved), Some(_)) => Some(saved.load()?),
        };

        // A saved journal must stay waiting, as it was on the host that saved it.
        let state = self.sim.lend_without_journal();
        // The running selections know the clients, so they are kept and given the new state.
        state.cores.selections.copy_state_from(&cores.selections);
        mem::swap(&mut cores.selections, &mut state.cores.selections);
        state.cores = cores;
        *state.inbox.queue.lock() = queue;
        *state.events_mut() = EventQueue::default();
        for id in state.world.ids() {
            state.world.remove(id);
        }
        state.world.load_entities(&saved.entities)?;
        state.world.load_extras(&saved.extras);
        *state.world.alliances_mut() = alliances;
        for_each_piece!(|piece| piece.after_load(state, saved));
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl<Id: EntityId + serde::Serialize, G: Game> Host<Id, G> {
    /// Returns a hash of the [snapshot](Self::snapshot), for detecting desyncs. [`checksum`](Self::checksum) is faster.
    ///
    /// Within one release, it is the same on every platform.
    ///
    /// # Errors
    ///
    /// If the id type fails to serialise.
    pub fn digest(&self) -> Result<u64, crate::format::BytesError> {
        self.snapshot().digest()
    }
}
