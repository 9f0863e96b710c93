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
        let Some(table) = self.tables.get(&holder) else { return Vec::new() };
        let held = self.target_of(table).and_then(|target| self.value(holder, target));
        let held = held.filter(|&threat| threat > 0.0);
        let mut lines: Vec<_> = table
            .live(self.now, &self.decay)
            .map(|it| {
                RankedSource::new(
                    it.source,
                    it.value,
                    held.map(|held| (it.value / held).min(f64::MAX)),
                )
            })
            .collect();
        let trails = |line: &RankedSource<Id>| Some(line.source) != table.leader_id();
        // Stable, so the oldest of equals stays first.
        lines.sort_by(|a, b| b.threat.total_cmp(&a.threat).then(trails(a).cmp(&trails(b))));
        lines
    }
}
