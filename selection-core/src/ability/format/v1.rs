//! The first stored form of cooldowns and the queue, and its upgrade. It is released, so never edit
//! its types.

use alloc::{string::String, vec::Vec};

use targeting_support::{storage::map_all, stored};

use super::{SavedCooldown, SavedSubject, refusal::SavedRefusal, v2};

stored! {
    pub(crate) struct Saved<Id> {
        clock: u64,
        cooldowns: Vec<SavedCooldown<Id>>,
        next_ticket: u64,
        queue: Vec<SavedSlot<Id>>,
        finished: u32,
    }

    struct SavedSlot<Id> {
        ability: String,
        source: SavedSubject<Id>,
        target: Option<SavedSubject<Id>>,
        /// Refusals are only ever added at the end, so the first version's read as they did.
        refusal: Option<SavedRefusal<Id>>,
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn upgrade(self) -> v2::Saved<Id> {
        let Self { clock, cooldowns, next_ticket, queue, finished } = self;
        let queue = map_all(queue, |SavedSlot { ability, source, target, refusal }| {
            super::SavedSlot { ability, source, target, point: None, payload: 0, refusal }
        });
        let (shared_cooldowns, casts) = (Vec::new(), Vec::new());
        v2::Saved { clock, cooldowns, shared_cooldowns, casts, next_ticket, queue, finished }
    }
}
