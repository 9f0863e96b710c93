//! Many adds in one call. An add waits for memory twice in turn, and here those waits overlap.

use alloc::vec::Vec;

use targeting_support::{collections::Slot, prefetch};

use super::{ThreatEditor, ThreatService};
use crate::{error::ThreatError, id::EntityId, table::ThreatOutcome, tables::ThreatTables};

/// Enough for the waits to overlap, and few enough for what they load to stay in the nearest cache.
pub const CHUNK: usize = 32;

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Calls [`add`](ThreatService::add) for each `(holder, source, amount)` in turn, and returns
    /// one result for each.
    ///
    /// With many tables, this is faster than single calls. An add that fails does not stop the
    /// rest.
    ///
    /// ```
    /// use threat_core::{ThreatService, ThreatTables};
    ///
    /// let mut threat = ThreatTables::<u64>::default();
    /// let results = threat.edit().add_all(&[(1, 2, 10.0), (1, 3, f64::NAN), (1, 4, 25.0)]);
    /// assert!(results[1].is_err());
    /// assert_eq!(threat.target(1), Some(4));
    /// ```
    #[must_use = "a refused add is reported only here"]
    pub fn add_all(
        &mut self,
        adds: &[(Id, Id, f64)],
    ) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>> {
        let mut results = Vec::with_capacity(adds.len());
        for chunk in adds.chunks(CHUNK) {
            self.prefetch_tables(
                chunk.iter().map(|&(holder, ..)| (holder, self.env.slot_of(holder))),
            );
            results.extend(
                chunk.iter().map(|&(holder, source, amount)| self.add(holder, source, amount)),
            );
        }
        results
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    #[inline]
    pub(crate) fn prefetch_tables(&self, holders: impl Iterator<Item = (Id, Slot)>) {
        let mut tables = [None; CHUNK];
        for (table, (holder, hint)) in tables.iter_mut().zip(holders) {
            *table = self.state.tables.get(holder, hint).inspect(|table| prefetch(*table));
        }
        tables.into_iter().flatten().for_each(|table| table.entries().prefetch());
    }
}
