//! The stored form of cooldowns, casts and the queue. A released version is never edited.

mod refusal;
#[cfg(feature = "serde")]
mod v1;
#[cfg(feature = "serde")]
mod v2;

use alloc::{string::String, vec::Vec};
use core::hash::{Hash, Hasher};

use targeting_support::{storage::map_all, stored, versioned};

use self::refusal::SavedRefusal;
use super::{
    activation::{Activation, ActivationResult, Ticket},
    exact_point::ExactPoint,
};
use crate::id::{Actor, Subject};

/// The saved state of abilities: cooldowns, running casts, queued activations and unread results.
///
/// It does not include the abilities' definitions.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilitySnapshot<Id>(pub(crate) Saved<Id>);

versioned!(AbilitySnapshot: V1(v1::Saved<Id>) => V2(v2::Saved<Id>) => V3(Saved<Id>));

stored! {
    pub(crate) struct Saved<Id> {
        pub(crate) clock: u64,
        pub(crate) cooldowns: Vec<SavedCooldown<Id>>,
        pub(crate) shared_cooldowns: Vec<SavedSharedCooldown<Id>>,
        pub(crate) casts: Vec<SavedCast<Id>>,
        pub(crate) next_ticket: u64,
        /// Their tickets are the last ones given out.
        pub(crate) queue: Vec<SavedSlot<Id>>,
        pub(crate) finished: u32,
        pub(crate) recharges: Vec<SavedRecharge>,
        /// How many random picks there have been.
        pub(crate) rolls: u64,
    }

    /// The charges that come back after the one that a cooldown is running for.
    pub(crate) struct SavedRecharge {
        /// That cooldown's position in the list.
        pub(crate) cooldown: u64,
        pub(crate) further: u32,
        /// In nanoseconds.
        pub(crate) period: u64,
    }

    pub(crate) enum SavedStep {
        Casting { paid: bool },
        /// The interval is in nanoseconds.
        Channelling { ticks_left: u32, interval: u64 },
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
        pub(crate) step: SavedStep,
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
    #[derive(Hash)]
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
        recharges: Vec::new(),
        rolls: 0,
    };

    /// A group with nothing running can then go to a host that has no abilities.
    pub(crate) fn unless_empty(self) -> Option<AbilitySnapshot<Id>> {
        let is_empty =
            self.cooldowns.is_empty() && self.shared_cooldowns.is_empty() && self.casts.is_empty();
        (!is_empty).then_some(AbilitySnapshot(self))
    }
}

impl<Id> AbilitySnapshot<Id> {
    /// Converts every entity id in the snapshot. `rename` may be called more than once for the same
    /// id.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AbilitySnapshot<New> {
        let Saved {
            clock,
            cooldowns,
            shared_cooldowns,
            casts,
            next_ticket,
            queue,
            finished,
            recharges,
            rolls,
        } = self.0;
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
            step: cast.step,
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
            recharges,
            rolls,
        })
    }
}

/// Converts the cooldowns of a version 1 hand-off into a snapshot. Returns `None` if there are
/// none.
pub fn snapshot_of_cooldowns<Id>(cooldowns: Vec<SavedCooldown<Id>>) -> Option<AbilitySnapshot<Id>> {
    Saved { cooldowns, ..Saved::EMPTY }.unless_empty()
}

impl<Id: Clone> SavedSlot<Id> {
    pub(crate) fn new(
        ActivationResult { ticket: _, activation, outcome }: &ActivationResult<Id>,
    ) -> Self {
        let Activation { ability, source, target, payload, point } = activation.clone();
        Self {
            ability,
            source: SavedSubject::new(source),
            target: target.map(SavedSubject::new),
            point: point.map(|point| point.bits),
            payload,
            refusal: outcome.clone().err().map(SavedRefusal::new),
        }
    }

    pub(crate) fn load(self, ticket: Ticket) -> ActivationResult<Id> {
        let activation = Activation {
            ability: self.ability,
            source: self.source.load(),
            target: self.target.map(SavedSubject::load),
            payload: self.payload,
            point: self.point.map(|bits| ExactPoint { bits }),
        };
        let outcome = self.refusal.map_or(Ok(()), |refusal| Err(refusal.load()));
        ActivationResult::new(ticket, activation, outcome)
    }
}

impl<Id: Hash> Hash for SavedSlot<Id> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { ability, source, target, point, payload, refusal } = self;
        (ability, source, target, point.map(|bits| ExactPoint { bits }), payload, refusal)
            .hash(hasher);
    }
}

impl<Id> SavedSubject<Id> {
    fn map_ids<New>(self, rename: impl FnOnce(Id) -> New) -> SavedSubject<New> {
        match self {
            Self::Entity(id) => SavedSubject::Entity(rename(id)),
            Self::Actor(actor) => SavedSubject::Actor(actor),
        }
    }

    fn new(subject: Subject<Id>) -> Self {
        match subject {
            Subject::Entity(id) => Self::Entity(id),
            Subject::Actor(actor) => Self::Actor(actor.0),
        }
    }

    fn load(self) -> Subject<Id> {
        match self {
            Self::Entity(id) => Subject::Entity(id),
            Self::Actor(actor) => Subject::Actor(Actor(actor)),
        }
    }
}
