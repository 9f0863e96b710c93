//! Taking new options while clients are connected.

use selection_core::EntityId;

use super::{reveals::Reveals, selections::Selections};

impl<Id: EntityId> Selections<Id> {
    /// Takes the model's options. Says whether reveals start afresh, with no threat target shown.
    #[doc(hidden)] // For targeting-hosting.
    pub fn reconfigure(&mut self, model: &Self) -> bool {
        let old = core::mem::replace(&mut self.options, model.options.clone());
        let reveals_otherwise = old.reveal_targets() != self.options.reveal_targets()
            || old.reveal_threat_targets() != self.options.reveal_threat_targets();
        if reveals_otherwise {
            // A client's whole state replaces all that it knew, so nothing has to be taken back.
            self.reveals = Reveals::new();
            self.clients.outdated = self.clients.iter().map(|(client, _)| client).collect();
        }
        reveals_otherwise
    }
}
