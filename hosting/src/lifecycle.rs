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
                } else if after.alive {
                    self.on_change(id, before, after);
                }
            }
            Transition::Despawned => {
                self.raise(HostEvent::Despawned(id));
                self.on_departure(id);
            }
        }
        self.settle_engagement();
    }

    fn on_arrival(&mut self, id: Id, state: &EntityState<Id>) {
        auto_attach_players::on_arrival(&mut self.pieces.attackers, id, state);
        self.engage_arrival(id);
    }

    /// Weapons, selections and abilities ask about zones and sides each time, so they are not told.
    fn on_change(&mut self, id: Id, before: &EntityState<Id>, after: &EntityState<Id>) {
        if !self.capabilities.has(Piece::Threat) {
            return;
        }
        // Entries wait for the tick, so that a whole fight can be moved one entity at a time.
        if before.zone != after.zone {
            self.unsettled.moved.insert(id);
        }
        if (before.team, before.owner) != (after.team, after.owner) {
            self.threat_mut().drop_friends(id);
            self.unsettled.turned.insert(id);
        }
        let side = |state: &EntityState<Id>| (state.team, state.owner, state.kind);
        if side(before) != side(after)
            || ((before.zone, before.position) != (after.zone, after.position)
                && self.npcs_may_meet())
        {
            self.report_moves([id]);
        }
    }

    fn on_death(&mut self, id: Id) {
        // First, as it keeps the table for the kill credit.
        self.edit_engagement(|editor| editor.report_death(id));
        self.unsettled.forget(id);
        self.threat_mut().remove(id);
        self.pieces.selections.kill(id);
        self.pieces.attackers.kill(id);
        self.change_abilities(|abilities| abilities.kill(id));
    }

    fn on_departure(&mut self, id: Id) {
        self.edit_engagement(|editor| editor.report_departure(id));
        self.unsettled.forget(id);
        self.threat_mut().remove(id);
        self.pieces.selections.remove(id);
        self.pieces.attackers.remove(id);
        self.store.remove(&id);
        if self.capabilities.has(Piece::Abilities) {
            self.change_abilities(|abilities| abilities.remove(id));
            self.inbox.queue.lock().remove(id);
        }
    }
}
