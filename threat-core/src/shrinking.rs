//! Giving unused memory back.

use alloc::vec::Vec;

use crate::{expiries::Expiries, id::EntityId, surroundings::Surroundings, tables::ThreatTables};

impl<Id: EntityId> ThreatTables<Id> {
    /// Gives unused memory back, and follows a world whose slots have changed.
    #[doc(hidden)] // For targeting-hosting.
    pub fn shrink_to_fit(&mut self, surroundings: &dyn Surroundings<Id>) {
        let slot_of = |id| surroundings.slot_of(id);
        self.tables.pack(slot_of, |table| {
            // A copy has room for what the table holds, and not for the most that it ever held.
            *table = table.clone();
            table.entries.renew_hints(slot_of);
        });
        self.holders.pack(slot_of);

        self.modifiers.multipliers.shrink_to_fit();
        self.modifiers.redirects.values_mut().for_each(Vec::shrink_to_fit);
        self.modifiers.redirects.shrink_to_fit();
        self.modifiers.senders.pack(slot_of);

        // The old schedule is mostly outdated entries.
        self.indexes.expiries = Expiries::new();
        for (holder, table) in self.tables.iter() {
            self.indexes.expiries.push(table.safe_until, holder);
        }
        self.indexes.events.shrink_to_fit();
        self.scratch = Vec::new();
    }
}
