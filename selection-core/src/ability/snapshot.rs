//! The stored form of cooldowns and the queue. A released version is never edited.

use alloc::{string::String, vec::Vec};

use super::saved_refusal::SavedRefusal;
use crate::{
    id::{Actor, Subject},
    internal::map_all,
};

/// Cooldowns, waiting activations and unread results, without the abilities' definitions.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilitySnapshot<Id>(pub(crate) Saved<Id>);

crate::versioned!(AbilitySnapshot: V1(Saved<Id>), V2(Saved<Id>));

crate::stored! {
    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) cooldowns: Vec<SavedCooldown<Id>>,
        pub(crate) next_ticket: u64,
        /// Their tickets are the last ones given out.
        pub(crate) queue: Vec<SavedSlot<Id>>,
        pub(crate) finished: u32,
    }

    /// A running cooldown.
    pub struct SavedCooldown<Id> {
        /// Whose it is.
        pub entity: Id,
        /// The ability's name.
        pub ability: String,
        /// In nanoseconds.
        pub remaining: u64,
    }

    pub(crate) struct SavedSlot<Id> {
        pub(crate) ability: String,
        pub(crate) source: SavedSubject<Id>,
        pub(crate) target: Option<SavedSubject<Id>>,
        pub(crate) refusal: Option<SavedRefusal<Id>>,
    }

    pub(crate) enum SavedSubject<Id> {
        Entity(Id),
        Actor(u64),
    }
}

#[cfg(feature = "serde")]
impl<Id> Saved<Id> {
    /// The second version only has more refusals.
    fn upgrade(self) -> Self {
        self
    }
}

impl<Id> AbilitySnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AbilitySnapshot<New> {
        let Saved { clock, cooldowns, next_ticket, queue, finished } = self.0;
        let cooldowns = map_all(cooldowns, |cooldown| cooldown.map_ids(&mut rename));
        let queue = map_all(queue, |SavedSlot { ability, source, target, refusal }| SavedSlot {
            ability,
            source: source.map_ids(&mut rename),
            target: target.map(|target| target.map_ids(&mut rename)),
            refusal: refusal.map(|refusal| refusal.map_ids(&mut rename)),
        });
        AbilitySnapshot(Saved { clock, cooldowns, next_ticket, queue, finished })
    }
}

impl<Id> SavedCooldown<Id> {
    /// The same cooldown under another id.
    pub fn map_ids<New>(self, rename: impl FnOnce(Id) -> New) -> SavedCooldown<New> {
        SavedCooldown {
            entity: rename(self.entity),
            ability: self.ability,
            remaining: self.remaining,
        }
    }
}

impl<Id> SavedSubject<Id> {
    fn map_ids<New>(self, rename: impl FnOnce(Id) -> New) -> SavedSubject<New> {
        match self {
            Self::Entity(id) => SavedSubject::Entity(rename(id)),
            Self::Actor(actor) => SavedSubject::Actor(actor),
        }
    }

    pub(crate) fn new(subject: Subject<Id>) -> Self {
        match subject {
            Subject::Entity(id) => Self::Entity(id),
            Subject::Actor(actor) => Self::Actor(actor.0),
        }
    }

    pub(crate) fn load(self) -> Subject<Id> {
        match self {
            Self::Entity(id) => Subject::Entity(id),
            Self::Actor(actor) => Subject::Actor(Actor(actor)),
        }
    }
}
