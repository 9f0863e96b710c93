//! The stored form of the tables. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::vec::Vec;

use targeting_support::{storage::map_all, stored, versioned};

#[cfg(feature = "serde")]
use super::older::{SavedV1, SavedV2};
use crate::table::{SavedFlags, SavedTable};

/// The saved state of [`ThreatTables`](crate::ThreatTables), without their options or unread
/// events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreatSnapshot<Id>(pub(crate) Saved<Id>);

versioned!(ThreatSnapshot: V1(SavedV1<Id>) => V2(SavedV2<Id>) => V3(Saved<Id>));

stored! {
    #[derive(Eq)]
    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) since_sweep: u64,
        pub(crate) tables: Vec<SavedTable<Id>>,
        pub(crate) multipliers: Vec<(Id, u64)>,
        pub(crate) redirects: Vec<SavedRedirect<Id>>,
        pub(crate) flagged: Vec<SavedFlags<Id>>,
        /// The holder after which the sweep over sight goes on.
        pub(crate) last_sighted: Option<Id>,
    }

    #[derive(Eq)]
    pub(crate) struct SavedRedirect<Id> {
        pub(crate) source: Id,
        pub(crate) to: Id,
        pub(crate) share: u64,
        pub(crate) remaining: Option<u64>,
    }
}

impl<Id> ThreatSnapshot<Id> {
    /// Converts every entity id in the snapshot. `rename` may be called more than once for the same
    /// id.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> ThreatSnapshot<New> {
        let saved = self.0;
        ThreatSnapshot(Saved {
            clock: saved.clock,
            since_sweep: saved.since_sweep,
            tables: map_all(saved.tables, |table| table.map_ids(&mut rename)),
            multipliers: map_all(saved.multipliers, |(id, bits)| (rename(id), bits)),
            redirects: map_all(
                saved.redirects,
                |SavedRedirect { source, to, share, remaining }| SavedRedirect {
                    source: rename(source),
                    to: rename(to),
                    share,
                    remaining,
                },
            ),
            flagged: map_all(saved.flagged, |SavedFlags { holder, source, flags }| SavedFlags {
                holder: rename(holder),
                source: rename(source),
                flags,
            }),
            last_sighted: saved.last_sighted.map(rename),
        })
    }
}
