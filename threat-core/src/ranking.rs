//! A table in order, for meters and boss scripts.

use alloc::vec::Vec;

use crate::{id::EntityId, tables::ThreatTables};

/// One line of a threat meter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedSource<Id> {
    /// Whose entry it is.
    pub source: Id,
    /// Its threat now.
    pub threat: f64,
    /// Its threat over the target's, so 1.3 is 130%. `None` if no target has any threat.
    pub share: Option<f64>,
}

impl<Id> RankedSource<Id> {
    /// A line for a mock to return.
    pub fn new(source: Id, threat: f64, share: Option<f64>) -> Self {
        Self { source, threat, share }
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    pub(crate) fn rank(&self, holder: Id) -> Vec<RankedSource<Id>> {
        let Some(table) = self.table(holder) else { return Vec::new() };
        let held = self.target_of(table).and_then(|target| self.value(holder, target));
        let held = held.filter(|&threat| threat > 0.0);
        let mut entries: Vec<_> = table.live(self.now, &self.decay).collect();
        // Stable, so the oldest of equals stays first.
        entries.sort_by(|one, other| table.rank_order(one, other));
        let share = |threat: f64| held.map(|held| (threat / held).min(f64::MAX));
        entries
            .iter()
            .map(|entry| RankedSource::new(entry.source, entry.value, share(entry.value)))
            .collect()
    }
}
