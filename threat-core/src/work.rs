//! How much the tables did in a tick.

use crate::{id::EntityId, tables::ThreatTables};

/// It counts only what follows from saved state, so that a restored host reports the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreatWork {
    /// How often a table was visited for an effect that ended, an expiry or a challenger.
    pub updates: usize,
    /// How many entries the sweep over sight checked.
    pub sight_checks: usize,
    /// How many tables it left for later.
    pub sight_backlog: usize,
}

impl<Id: EntityId> ThreatTables<Id> {
    /// The work since the last call.
    #[doc(hidden)] // For targeting-hosting.
    pub fn take_work(&mut self) -> ThreatWork {
        core::mem::take(&mut self.work)
    }
}
