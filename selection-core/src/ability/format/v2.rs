//! The second stored form of cooldowns, casts and the queue, and its upgrade. It is released, so never edit
//! its types.

use alloc::{string::String, vec::Vec};

use targeting_support::{storage::map_all, stored};

use super::{SavedCooldown, SavedSharedCooldown, SavedSlot, SavedStep};
use crate::ability::format as v3;

stored! {
    pub(crate) struct Saved<Id> {
        pub(super) clock: u64,
        pub(super) cooldowns: Vec<SavedCooldown<Id>>,
        pub(super) shared_cooldowns: Vec<SavedSharedCooldown<Id>>,
        pub(super) casts: Vec<SavedCast<Id>>,
        pub(super) next_ticket: u64,
        pub(super) queue: Vec<SavedSlot<Id>>,
        pub(super) finished: u32,
    }

    pub(super) struct SavedCast<Id> {
        source: Id,
        ability: String,
        target: Option<Id>,
        point: Option<[u32; 3]>,
        payload: u64,
        remaining: u64,
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn upgrade(self) -> v3::Saved<Id> {
        let Self { clock, cooldowns, shared_cooldowns, casts, next_ticket, queue, finished } = self;
        let casts =
            map_all(casts, |SavedCast { source, ability, target, point, payload, remaining }| {
                let step = SavedStep::Casting { paid: false };
                v3::SavedCast { source, ability, target, point, payload, remaining, step }
            });
        v3::Saved {
            clock,
            cooldowns,
            shared_cooldowns,
            casts,
            next_ticket,
            queue,
            finished,
            ..v3::Saved::EMPTY
        }
    }
}
