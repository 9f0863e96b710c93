//! The stored form. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times are nanoseconds on the saved clock.

use alloc::{string::String, vec::Vec};

use targeting_support::{storage::map_all, stored};

stored! {
    /// Engagement's whole state, without its options or unread events.
    pub struct EngagementSnapshot<Id>(pub(crate) Version<Id>);

    pub(crate) enum Version<Id> {
        V1(Saved<Id>),
    }

    pub(crate) struct Saved<Id> {
        pub(crate) now: u64,
        pub(crate) records: Vec<SavedRecord<Id>>,
        pub(crate) packs: Vec<Vec<Id>>,
        pub(crate) npc_teams: Vec<u32>,
    }

    pub(crate) struct SavedRecord<Id> {
        pub(crate) id: Id,
        pub(crate) opener: Option<Id>,
        pub(crate) first_hitter: Option<Id>,
        pub(crate) last_table: Option<Vec<(Id, u64)>>,
        pub(crate) state: SavedState,
    }

    pub(crate) struct SavedState {
        pub(crate) watcher: Option<SavedWatcher>,
        pub(crate) combat: SavedCombat,
        pub(crate) next_check: Option<SavedCheck>,
        pub(crate) has_table: bool,
    }

    pub(crate) struct SavedWatcher {
        /// `None` for the default.
        pub(crate) profile: Option<String>,
        pub(crate) phase: SavedPhase,
        pub(crate) post: Option<SavedPlace>,
    }

    pub(crate) enum SavedPhase {
        Idle,
        Fighting { home: SavedPlace, anchor: SavedPlace, active_at: i64, calls_at: Option<i64> },
        Returning { home: SavedPlace },
    }

    pub(crate) enum SavedCombat {
        Out,
        In,
        LingersUntil(i64),
    }

    pub(crate) struct SavedCheck {
        pub(crate) urgent: bool,
        pub(crate) at: i64,
    }

    pub(crate) struct SavedPlace {
        pub(crate) zone: u32,
        pub(crate) position: [u32; 3],
    }
}

impl<Id> EngagementSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> EngagementSnapshot<New> {
        let Version::V1(Saved { now, records, packs, npc_teams }) = self.0;
        let records = map_all(records, |record| SavedRecord {
            id: rename(record.id),
            opener: record.opener.map(&mut rename),
            first_hitter: record.first_hitter.map(&mut rename),
            last_table: record
                .last_table
                .map(|table| map_all(table, |(source, bits)| (rename(source), bits))),
            state: record.state,
        });
        let packs = map_all(packs, |pack| map_all(pack, &mut rename));
        EngagementSnapshot(Version::V1(Saved { now, records, packs, npc_teams }))
    }
}
