//! Giving unused memory back.

use selection_core::EntityId;

use super::{
    reveals::Told,
    selections::{Selections, is_current},
};

impl<Id: EntityId> Selections<Id> {
    /// Gives unused memory back.
    #[doc(hidden)] // For targeting-hosting.
    pub fn shrink_to_fit(&mut self) {
        self.selected.values_mut().for_each(|selection| selection.ring.shrink_to_fit());
        self.selected.shrink_to_fit();
        self.turns.retain(|&turn| is_current(&self.selected, turn));
        self.turns.shrink_to_fit();
        self.events.shrink_to_fit();

        let renumber = self.clients.pack();
        // A list that ends up empty stays, since having one decides what the budget is spent on.
        for told in self.reveals.told.values_mut() {
            let still_open =
                |told: &Told<Id>| Some(Told { client: renumber(told.client)?, ..*told });
            *told = told.iter().filter_map(still_open).collect();
            told.shrink_to_fit();
        }
        self.reveals.told.shrink_to_fit();
        self.reveals.changed.shrink_to_fit();
        self.reveals.swept.shrink_to_fit();
    }
}
