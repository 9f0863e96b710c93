//! Saving and restoring a whole host.

use selection_core::{EntityId, Game};

use super::{
    format::{HostSnapshot, Saved, SnapshotVersion},
    trial::{all_present, require},
};
use crate::{error::RestoreError, host::Host, pieces::Pieces};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> HostSnapshot<Id> {
        let sim = &self.sim;
        let Pieces { threat, attackers, selections, abilities } = &sim.pieces;
        let world = Saved {
            entities: sim
                .ids()
                .into_iter()
                .filter_map(|id| Some(sim.save_entity(id, &sim.entity(id)?)))
                .collect(),
            threat: sim.world.has_threat().then(|| threat.snapshot()),
            attackers: sim.fittings.targeting.then(|| attackers.snapshot()),
            selections: selections.options().enabled().then(|| selections.snapshot()),
        };
        let abilities = abilities.as_ref().map(|book| book.snapshot(&sim.inbox.queue.lock()));
        HostSnapshot(SnapshotVersion::V1 { world, abilities })
    }

    /// Replaces the whole state. With the same options and seams, this host goes on exactly as the
    /// saved one does. An error changes nothing.
    ///
    /// Unread events are discarded. Clients stay connected, and are sent their whole state in the
    /// next tick. A piece that the saved host lacked starts empty.
    pub fn restore(&mut self, snapshot: &HostSnapshot<Id>) -> Result<(), RestoreError<Id>> {
        let SnapshotVersion::V1 { world, abilities } = &snapshot.0;
        let (mut pieces, census) = self.try_out(world)?;
        let mut queue = self.sim.inbox.queue.lock().emptied();
        if let Some(saved) = abilities {
            require(pieces.abilities.is_some(), "abilities")?;
            if let Some(book) = &mut pieces.abilities {
                (*book, queue) = book.restored(&queue, saved)?;
                all_present(&census, book.entities())?;
            }
        }

        // The live selections know the clients, so they are restored in place.
        self.sim.pieces.selections.restore(&pieces.selections.snapshot())?;
        std::mem::swap(&mut pieces.selections, &mut self.sim.pieces.selections);
        let sim = &mut self.sim;
        sim.pieces = pieces;
        *sim.inbox.queue.lock() = queue;
        sim.events = Default::default();
        sim.sheets.clear();
        for id in sim.ids() {
            sim.world.remove(id);
        }
        Ok(sim.load_entities(&world.entities)?)
    }
}
