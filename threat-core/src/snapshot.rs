//! The stored form of the tables. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::vec::Vec;

use crate::table::ThreatEffect;

/// The state of [`ThreatTables`](crate::ThreatTables), without their options or unread events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreatSnapshot<Id>(pub(crate) Saved<Id>);

impl<Id> ThreatSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> ThreatSnapshot<New> {
        let Saved { clock, since_sweep, tables, multipliers, redirects, unseen, last_sighted } =
            self.0;
        let tables = tables.into_iter().map(|table| table.map_ids(&mut rename)).collect();
        let multipliers = multipliers.into_iter().map(|(id, bits)| (rename(id), bits)).collect();
        let redirects =
            redirects.into_iter().map(|SavedRedirect { source, to, share, remaining }| {
                SavedRedirect { source: rename(source), to: rename(to), share, remaining }
            });
        let redirects = redirects.collect();
        let unseen = unseen.into_iter().map(|SavedUnseen { holder, source, hidden, fogged }| {
            SavedUnseen { holder: rename(holder), source: rename(source), hidden, fogged }
        });
        let (unseen, last_sighted) = (unseen.collect(), last_sighted.map(rename));
        ThreatSnapshot(Saved {
            clock,
            since_sweep,
            tables,
            multipliers,
            redirects,
            unseen,
            last_sighted,
        })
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
    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) since_sweep: u64,
        pub(crate) tables: Vec<SavedTable<Id>>,
        pub(crate) multipliers: Vec<(Id, u64)>,
        pub(crate) redirects: Vec<SavedRedirect<Id>>,
        pub(crate) unseen: Vec<SavedUnseen<Id>>,
        /// The holder after which the sweep over sight goes on.
        pub(crate) last_sighted: Option<Id>,
    }

    pub(crate) struct SavedUnseen<Id> {
        pub(crate) holder: Id,
        pub(crate) source: Id,
        pub(crate) hidden: bool,
        pub(crate) fogged: bool,
    }

    /// The first version has this and the rest too.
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
