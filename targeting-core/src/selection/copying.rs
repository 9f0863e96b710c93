//! The selections' part in a host's checkpoints and checksums.

use core::hash::{Hash, Hasher};

use selection_core::{EntityId, internal::Checksum};

use super::{reveals::Reveals, selections::Selections};

impl<Id: EntityId> Selections<Id> {
    /// Takes the state of selections that have the same options, without their clients or events.
    /// This one's own clients are sent their whole state from the next tick on.
    #[doc(hidden)] // For targeting-hosting.
    pub fn copy_state_from(&mut self, source: &Self) {
        self.selected.clone_from(&source.selected);
        self.turns.clone_from(&source.turns);
        self.next_turn = source.next_turn;
        self.selectors.clone_from(&source.selectors);
        self.ringed.clone_from(&source.ringed);
        self.throttle.flush(&mut self.clients);
        source
            .throttle
            .served()
            .for_each(|(actor, served)| self.throttle.set_served(actor, served));
        self.clients.outdated = self.clients.iter().map(|(client, _)| client).collect();
        self.reveals = Reveals::new();
        self.events.clear();
    }

    /// A hash of all that a snapshot holds.
    #[doc(hidden)] // For targeting-hosting.
    pub fn checksum(&self) -> u64 {
        let mut sum = Checksum::default();
        for actor in self.actors() {
            let selection = &self.selected[&actor];
            (actor, selection.target, selection.ring.len()).hash(&mut sum);
            selection.ring.iter().for_each(|member| member.hash(&mut sum));
        }
        self.throttle.served().for_each(|served| served.hash(&mut sum));
        sum.finish()
    }
}
