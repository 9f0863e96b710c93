//! The first stored form, and its upgrade. It is released, so never edit its types.

use alloc::vec::Vec;

use serde::Deserialize;
use targeting_support::storage::map_all;

use super::format::{self as v2, SavedState};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved<Id> {
    now: u64,
    records: Vec<SavedRecord<Id>>,
    packs: Vec<Vec<Id>>,
    /// A host now counts these in its world.
    #[expect(dead_code, reason = "it is only read past")]
    npc_teams: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRecord<Id> {
    id: Id,
    opener: Option<Id>,
    first_hitter: Option<Id>,
    last_table: Option<Vec<(Id, u64)>>,
    state: SavedState,
}

impl<Id> Saved<Id> {
    pub(super) fn upgrade(self) -> v2::Saved<Id> {
        let records =
            map_all(self.records, |SavedRecord { id, opener, first_hitter, last_table, state }| {
                v2::SavedRecord { id, opener, first_hitter, last_table, state, extras: Vec::new() }
            });
        v2::Saved { now: self.now, records, packs: self.packs }
    }
}
