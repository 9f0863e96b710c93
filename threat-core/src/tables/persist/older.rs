//! The first two stored forms of the tables, and their upgrades. They are released, so never edit their types.

use alloc::vec::Vec;

use serde::Deserialize;
use targeting_support::storage::map_all;

use super::format::{Saved, SavedRedirect};
use crate::table::{EntryFlags, SavedFlags, SavedTable};

#[derive(Deserialize)]
#[serde(rename = "Saved", deny_unknown_fields)]
pub(super) struct SavedV1<Id> {
    clock: u64,
    since_sweep: u64,
    tables: Vec<SavedTable<Id>>,
    multipliers: Vec<(Id, u64)>,
    redirects: Vec<SavedRedirect<Id>>,
}

#[derive(Deserialize)]
#[serde(rename = "Saved", deny_unknown_fields)]
pub(super) struct SavedV2<Id> {
    clock: u64,
    since_sweep: u64,
    tables: Vec<SavedTable<Id>>,
    multipliers: Vec<(Id, u64)>,
    redirects: Vec<SavedRedirect<Id>>,
    unseen: Vec<SavedUnseen<Id>>,
    last_sighted: Option<Id>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedUnseen<Id> {
    holder: Id,
    source: Id,
    hidden: bool,
    fogged: bool,
}

impl<Id> SavedV1<Id> {
    pub(super) fn upgrade(self) -> SavedV2<Id> {
        let Self { clock, since_sweep, tables, multipliers, redirects } = self;
        let (unseen, last_sighted) = (Vec::new(), None);
        SavedV2 { clock, since_sweep, tables, multipliers, redirects, unseen, last_sighted }
    }
}

impl<Id> SavedV2<Id> {
    pub(super) fn upgrade(self) -> Saved<Id> {
        let Self { clock, since_sweep, tables, multipliers, redirects, unseen, last_sighted } =
            self;
        let flagged = map_all(unseen, |SavedUnseen { holder, source, hidden, fogged }| {
            let mut flags = EntryFlags::empty();
            flags.set(EntryFlags::HIDDEN, hidden);
            flags.set(EntryFlags::FOGGED, fogged);
            SavedFlags { holder, source, flags: flags.bits().into() }
        });
        Saved { clock, since_sweep, tables, multipliers, redirects, flagged, last_sighted }
    }
}
