//! The stored form. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times are nanoseconds on the saved clock.

use alloc::{string::String, vec::Vec};

use targeting_support::{storage::map_all, stored, versioned};

versioned!(Newest: V1(super::v1::Saved<Id>) => V2(Saved<Id>));

/// It is read from any version. The first release wrapped its versions like this, which some formats show.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Newest<Id>(pub(crate) Saved<Id>);

stored! {
    /// A saved copy of the state of [`Engagement`](crate::Engagement). It leaves out the options
    /// and unread events.
    pub struct EngagementSnapshot<Id>(pub(crate) Newest<Id>);

    pub(crate) struct Saved<Id> {
        pub(crate) now: u64,
        pub(crate) records: Vec<SavedRecord<Id>>,
        pub(crate) packs: Vec<Vec<Id>>,
    }

    pub(crate) struct SavedRecord<Id> {
        pub(crate) id: Id,
        pub(crate) opener: Option<Id>,
        pub(crate) first_hitter: Option<Id>,
        pub(crate) last_table: Option<Vec<(Id, u64)>>,
        pub(crate) state: SavedState,
        pub(crate) extras: Vec<Extra<Id>>,
    }

    /// What only some records have. Variants are only ever added at the end, which needs no new version.
    pub(crate) enum Extra<Id> {
        LastHome(SavedPlace),
        /// It is stored as idle, and has this home once it is released.
        Charmed(SavedPlace),
        PausedAt(i64),
        EnteredCombatAt(i64),
        Contact(Id, i64),
        Participant(Id, u64),
        FirstPlayer(Id),
        LastHitter(Id),
        /// An enemy has fallen in this tick. `last_table` holds those that died, and is no kill credit yet.
        EnemyFell { is_over: bool },
        /// `last_table` is the table that it had before a charm, and is no kill credit yet.
        Suspended,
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
    /// Converts every entity id in the snapshot with `rename`, which may be called more than once
    /// for an id.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> EngagementSnapshot<New> {
        let Newest(Saved { now, records, packs }) = self.0;
        let records = map_all(records, |record| SavedRecord {
            id: rename(record.id),
            opener: record.opener.map(&mut rename),
            first_hitter: record.first_hitter.map(&mut rename),
            last_table: record
                .last_table
                .map(|table| map_all(table, |(source, bits)| (rename(source), bits))),
            state: record.state,
            extras: map_all(record.extras, |extra| extra.map_ids(&mut rename)),
        });
        let packs = map_all(packs, |pack| map_all(pack, &mut rename));
        EngagementSnapshot(Newest(Saved { now, records, packs }))
    }
}

impl<Id> Extra<Id> {
    fn map_ids<New>(self, rename: impl FnOnce(Id) -> New) -> Extra<New> {
        match self {
            Self::LastHome(home) => Extra::LastHome(home),
            Self::Charmed(home) => Extra::Charmed(home),
            Self::PausedAt(at) => Extra::PausedAt(at),
            Self::EnteredCombatAt(at) => Extra::EnteredCombatAt(at),
            Self::Contact(source, at) => Extra::Contact(rename(source), at),
            Self::Participant(entity, damage) => Extra::Participant(rename(entity), damage),
            Self::FirstPlayer(entity) => Extra::FirstPlayer(rename(entity)),
            Self::LastHitter(entity) => Extra::LastHitter(rename(entity)),
            Self::EnemyFell { is_over } => Extra::EnemyFell { is_over },
            Self::Suspended => Extra::Suspended,
        }
    }
}
