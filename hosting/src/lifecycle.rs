//! The one place that tells every piece what has become of an entity.

use selection_core::{EntityId, EntityState};

use crate::{
    bridges::auto_attach_players, capabilities::Piece, event::HostEvent, simulation::Simulation,
};

/// What has become of an entity. The world shows it already.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Transition<'a, Id> {
    Spawned(&'a EntityState<Id>),
    /// Anything in its state may differ: its life, its side or its zone.
    Changed {
        before: &'a EntityState<Id>,
        after: &'a EntityState<Id>,
    },
    Despawned,
}

impl<Id: EntityId> Simulation<Id> {
    /// The host's own event comes first, and then each piece's, in the order of a tick.
    pub(crate) fn announce(&mut self, id: Id, transition: Transition<'_, Id>) {
        match transition {
            Transition::Spawned(state) => self.on_arrival(id, state),
            Transition::Changed { before, after } => {
                if before.alive && !after.alive {
                    self.raise(HostEvent::Died(id));
                    self.on_death(id);
                } else if after.alive && !before.alive {
                    self.raise(HostEvent::Revived(id));
                    self.on_arrival(id, after);
                }
            }
            Transition::Despawned => {
                self.raise(HostEvent::Despawned(id));
                self.on_departure(id);
            }
        }
    }

    fn on_arrival(&mut self, id: Id, state: &EntityState<Id>) {
        auto_attach_players::on_arrival(&mut self.pieces.attackers, id, state);
    }

    fn on_death(&mut self, id: Id) {
        self.threat_mut().remove(id);
        self.pieces.selections.kill(id);
        self.pieces.attackers.kill(id);
    }

    fn on_departure(&mut self, id: Id) {
        self.threat_mut().remove(id);
        self.pieces.selections.remove(id);
        self.pieces.attackers.remove(id);
        self.store.remove(&id);
        if self.capabilities.has(Piece::Abilities) {
            self.pieces.abilities.remove(id);
            self.inbox.queue.lock().remove(id);
        }
    }
}
