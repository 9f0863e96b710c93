//! Telling observers of other actors' selections, as far as they can see.

use alloc::collections::BTreeSet;

use selection_core::{EntityId, Game};

use super::session::SelectionSession;

/// With more clients or selections than this, the index finds those in view sooner than a scan does.
const FEW: usize = 32;

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Brings everyone who can see the actor, or once could, up to date.
    pub(crate) fn reveal_to_all(&mut self, actor: Id) {
        let clients = &self.selections.clients;
        let mut observers: BTreeSet<Id> = clients.watchers.of(actor).collect();
        if let Some(state) =
            self.selections.last_target_of(actor).and_then(|_| self.rules.world.entity(actor))
        {
            match self.rules.seams.interest.radius().filter(|_| clients.known.len() > FEW) {
                Some(radius) => self.rules.around(&state, radius, |found| {
                    observers.extend(Some(found.id).filter(|&id| clients.is_connected(id)));
                }),
                None => observers.extend(clients.known.keys()),
            }
        }
        for observer in observers {
            self.reveal(actor, observer);
        }
    }

    /// Tells a client that knows nothing yet of every selection in its view.
    pub(crate) fn reveal_all_to(&mut self, observer: Id) {
        let (selections, mut actors) = (&*self.selections, BTreeSet::new());
        let radius = self.rules.seams.interest.radius().filter(|_| selections.count() > FEW);
        match radius.zip(self.rules.world.entity(observer)) {
            Some((radius, state)) => self.rules.around(&state, radius, |found| {
                actors.extend(selections.last_target_of(found.id).map(|_| found.id));
            }),
            None => actors.extend(selections.actors()),
        }
        for actor in actors {
            self.reveal(actor, observer);
        }
    }

    fn reveal(&mut self, actor: Id, observer: Id) {
        if actor != observer {
            let sees_actor = self.rules.sees(observer, actor);
            let target = self
                .selections
                .last_target_of(actor)
                .filter(|&target| sees_actor && self.rules.sees(observer, target));
            self.selections.clients.tell(observer, actor, sees_actor, target);
        }
    }
}
