//! Saving and restoring a whole host.

use selection_core::{EntityId, Game};

use super::{
    format::{HostSnapshot, Saved, SavedAlliances, SavedHost},
    tag::SnapshotTag,
    trial::check_abilities,
};
use crate::{
    capabilities::Piece, error::RestoreError, host::Host, pieces::Pieces, sides::Unsettled,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> HostSnapshot<Id> {
        let sim = &self.sim;
        let Pieces { threat, attackers, selections, abilities, alliances, engagement } =
            &sim.pieces;
        let has = |piece| sim.capabilities.has(piece);
        let save = |id| Some(sim.save_entity(id, &sim.entity(id)?));
        let world = Saved {
            entities: sim.ids().into_iter().filter_map(save).collect(),
            threat: has(Piece::Threat).then(|| threat.snapshot()),
            attackers: has(Piece::Targeting).then(|| attackers.snapshot()),
            selections: has(Piece::Selection).then(|| selections.snapshot()),
            engagement: has(Piece::Engagement).then(|| engagement.snapshot()),
            unsettled: sim.unsettled.save(threat.journal(), |_| true),
        };
        let changed = if *alliances == self.blank.alliances { None } else { alliances.as_ref() };
        let abilities = has(Piece::Abilities).then(|| abilities.snapshot(&sim.inbox.queue.lock()));
        HostSnapshot(SavedHost {
            tag: SnapshotTag,
            world,
            abilities,
            alliances: changed.map(SavedAlliances::new),
        })
    }

    /// Replaces the whole state. With the same options and seams, this host goes on exactly as the
    /// saved one does. An error changes nothing.
    ///
    /// Unread events are discarded. Clients stay connected, and are sent their whole state in the
    /// next tick. A piece that the saved host lacked starts empty.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or needs a piece or a seam that this host lacks.
    pub fn restore(&mut self, snapshot: &HostSnapshot<Id>) -> Result<(), RestoreError<Id>> {
        let SavedHost { world, abilities, alliances, .. } = &snapshot.0;
        let (mut pieces, alive) = self.try_out(world)?;
        let mut queue = self.sim.inbox.queue.lock().emptied();
        if let Some(saved) = abilities {
            self.sim.capabilities.require(Piece::Abilities)?;
            (pieces.abilities, queue) = pieces.abilities.restored(&queue, saved)?;
            check_abilities(&alive, &pieces.abilities)?;
        }

        if let Some(saved) = alliances {
            *pieces.alliances.as_mut().ok_or(RestoreError::MissingPiece("hostility"))? =
                saved.load()?;
        }

        // The live selections know the clients, so they are restored in place.
        self.sim.pieces.selections.restore(&pieces.selections.snapshot())?;
        std::mem::swap(&mut pieces.selections, &mut self.sim.pieces.selections);
        let sim = &mut self.sim;
        sim.pieces = pieces;
        *sim.inbox.queue.lock() = queue;
        sim.events = Default::default();
        sim.store.clear();
        sim.world.returning.clear();
        sim.unsettled = Unsettled::new();
        for id in sim.ids() {
            sim.world.remove(id);
        }
        sim.load_entities(&world.entities)?;
        sim.take_up(world);
        Ok(())
    }
}
