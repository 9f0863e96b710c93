//! The stored form of cooldowns, casts and the queue. A released version is never edited.

use alloc::{string::String, vec::Vec};

use super::saved_refusal::SavedRefusal;
use crate::{
    id::{Actor, Subject},
    internal::map_all,
};

/// Cooldowns, running casts, waiting activations and unread results, without the abilities' definitions.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilitySnapshot<Id>(pub(crate) Saved<Id>);

crate::versioned!(AbilitySnapshot: V1(super::snapshot_v1::Saved<Id>), V2(Saved<Id>));

crate::stored! {
    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) cooldowns: Vec<SavedCooldown<Id>>,
        pub(crate) shared_cooldowns: Vec<SavedSharedCooldown<Id>>,
        pub(crate) casts: Vec<SavedCast<Id>>,
        pub(crate) next_ticket: u64,
        /// Their tickets are the last ones given out.
        pub(crate) queue: Vec<SavedSlot<Id>>,
        pub(crate) finished: u32,
    }

    /// A running cooldown. The first version has this too.
    pub struct SavedCooldown<Id> {
        /// Whose it is.
        pub entity: Id,
        /// The ability's name.
        pub ability: String,
        /// In nanoseconds.
        pub remaining: u64,
    }

    pub(crate) struct SavedSharedCooldown<Id> {
        pub(crate) entity: Id,
        pub(crate) name: String,
        pub(crate) remaining: u64,
    }

    pub(crate) struct SavedCast<Id> {
        pub(crate) source: Id,
        pub(crate) ability: String,
        pub(crate) target: Option<Id>,
        pub(crate) point: Option<[u32; 3]>,
        pub(crate) payload: u64,
        pub(crate) remaining: u64,
    }

    pub(crate) struct SavedSlot<Id> {
        pub(crate) ability: String,
        pub(crate) source: SavedSubject<Id>,
        pub(crate) target: Option<SavedSubject<Id>>,
        pub(crate) point: Option<[u32; 3]>,
        pub(crate) payload: u64,
        pub(crate) refusal: Option<SavedRefusal<Id>>,
    }

    /// The first version has this too.
    pub(crate) enum SavedSubject<Id> {
        Entity(Id),
        Actor(u64),
    }
}

impl<Id> Saved<Id> {
    pub(crate) const EMPTY: Self = Self {
        clock: 0,
        cooldowns: Vec::new(),
        shared_cooldowns: Vec::new(),
        casts: Vec::new(),
        next_ticket: 0,
        queue: Vec::new(),
        finished: 0,
    };

    /// A group with nothing running can then go to a host that has no abilities.
    pub(crate) fn unless_empty(self) -> Option<AbilitySnapshot<Id>> {
        let is_empty =
            self.cooldowns.is_empty() && self.shared_cooldowns.is_empty() && self.casts.is_empty();
        (!is_empty).then_some(AbilitySnapshot(self))
    }
}

impl<Id> AbilitySnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AbilitySnapshot<New> {
        let Saved { clock, cooldowns, shared_cooldowns, casts, next_ticket, queue, finished } =
            self.0;
        let cooldowns = map_all(cooldowns, |SavedCooldown { entity, ability, remaining }| {
            SavedCooldown { entity: rename(entity), ability, remaining }
        });
        let shared_cooldowns = map_all(shared_cooldowns, |shared| SavedSharedCooldown {
            entity: rename(shared.entity),
            name: shared.name,
            remaining: shared.remaining,
        });
        let casts = map_all(casts, |cast| SavedCast {
            source: rename(cast.source),
            ability: cast.ability,
            target: cast.target.map(&mut rename),
            point: cast.point,
            payload: cast.payload,
            remaining: cast.remaining,
        });
        let queue = map_all(queue, |slot| SavedSlot {
            ability: slot.ability,
            source: slot.source.map_ids(&mut rename),
            target: slot.target.map(|target| target.map_ids(&mut rename)),
            point: slot.point,
            payload: slot.payload,
            refusal: slot.refusal.map(|refusal| refusal.map_ids(&mut rename)),
        });
        AbilitySnapshot(Saved {
            clock,
            cooldowns,
            shared_cooldowns,
            casts,
            next_ticket,
            queue,
            finished,
        })
    }

    /// What a hand-off of the first version holds, if anything.
    #[doc(hidden)] // For targeting-hosting.
    pub fn of_cooldowns(cooldowns: Vec<SavedCooldown<Id>>) -> Option<Self> {
        Saved { cooldowns, ..Saved::EMPTY }.unless_empty()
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
