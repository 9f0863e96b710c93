//! A record of who has entered or left a table, from which a host starts and ends fights.

use alloc::vec::Vec;

use crate::{id::EntityId, tables::ThreatTables};

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> ThreatTables<Id> {
    /// Starts the journal with these lines, in place of any other.
    pub fn keep_journal(&mut self, lines: Vec<(Id, Id)>) {
        self.holders.journal = Some(lines);
    }

    #[inline]
    pub fn keeps_journal(&self) -> bool {
        self.holders.journal.is_some()
    }

    /// Each holder with a source that has entered or left its table, oldest first.
    #[inline]
    pub fn journal(&self) -> &[(Id, Id)] {
        self.holders.journal.as_deref().unwrap_or(&[])
    }

    pub fn take_journal(&mut self) -> Vec<(Id, Id)> {
        self.holders.journal.as_mut().map(core::mem::take).unwrap_or_default()
    }

    pub fn is_in_a_table(&self, source: Id) -> bool {
        // A table is scanned only if the entry may have decayed away since it was listed.
        self.holders.any(source, |&holder| {
            self.table(holder).is_some_and(|table| {
                self.now < table.safe_until || self.live_entry(table, source).is_some()
            })
        })
    }
}
