//! The stored form of the tables. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::vec::Vec;

use crate::table::ThreatEffect;

/// The state of [`ThreatTables`](crate::ThreatTables), without their options or unread events.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ThreatSnapshot<Id>(pub(crate) Version<Id>);

impl<Id> ThreatSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that the snapshot holds.
    #[doc(hidden)] // For targeting-hosting.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> ThreatSnapshot<New> {
        let Version::V1(saved) = self.0;
        ThreatSnapshot(Version::V1(Saved {
            clock: saved.clock,
            since_sweep: saved.since_sweep,
            tables: saved.tables.into_iter().map(|table| table.map_ids(&mut rename)).collect(),
            multipliers: saved
                .multipliers
                .into_iter()
                .map(|(id, bits)| (rename(id), bits))
                .collect(),
            redirects: (saved.redirects.into_iter())
                .map(|redirect| SavedRedirect {
                    source: rename(redirect.source),
                    to: rename(redirect.to),
                    share: redirect.share,
                    remaining: redirect.remaining,
                })
                .collect(),
        }))
    }
}

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        $item
    )*};
}

stored! {
    pub(crate) enum Version<Id> {
        V1(Saved<Id>),
    }

    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) since_sweep: u64,
        pub(crate) tables: Vec<SavedTable<Id>>,
        pub(crate) multipliers: Vec<(Id, u64)>,
        pub(crate) redirects: Vec<SavedRedirect<Id>>,
    }

    pub(crate) struct SavedTable<Id> {
        pub(crate) holder: Id,
        /// How long ago the entries had these values.
        pub(crate) age: u64,
        pub(crate) entries: Vec<(Id, u64)>,
        /// Each with the time that it has left, if it is timed.
        pub(crate) effects: Vec<(Id, SavedEffect, Option<u64>)>,
        pub(crate) leader: Option<Id>,
        pub(crate) target: Option<Id>,
    }

    pub(crate) struct SavedRedirect<Id> {
        pub(crate) source: Id,
        pub(crate) to: Id,
        pub(crate) share: u64,
        pub(crate) remaining: Option<u64>,
    }

    pub(crate) enum SavedEffect {
        Taunt,
        Fixate,
        Suppressed,
        Unavailable,
        Engaged,
    }
}

impl<Id> SavedTable<Id> {
    fn map_ids<New>(self, rename: &mut impl FnMut(Id) -> New) -> SavedTable<New> {
        SavedTable {
            holder: rename(self.holder),
            age: self.age,
            entries: self.entries.into_iter().map(|(id, bits)| (rename(id), bits)).collect(),
            effects: self
                .effects
                .into_iter()
                .map(|(id, effect, left)| (rename(id), effect, left))
                .collect(),
            leader: self.leader.map(&mut *rename),
            target: self.target.map(rename),
        }
    }
}

impl SavedEffect {
    pub(crate) fn new(effect: ThreatEffect) -> Self {
        match effect {
            ThreatEffect::Taunt => Self::Taunt,
            ThreatEffect::Fixate => Self::Fixate,
            ThreatEffect::Suppressed => Self::Suppressed,
            ThreatEffect::Unavailable => Self::Unavailable,
            ThreatEffect::Engaged => Self::Engaged,
        }
    }

    pub(crate) fn load(&self) -> ThreatEffect {
        match self {
            Self::Taunt => ThreatEffect::Taunt,
            Self::Fixate => ThreatEffect::Fixate,
            Self::Suppressed => ThreatEffect::Suppressed,
            Self::Unavailable => ThreatEffect::Unavailable,
            Self::Engaged => ThreatEffect::Engaged,
        }
    }
}
