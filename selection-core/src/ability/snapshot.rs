//! The stored form of cooldowns and the queue. A released version is never edited.

use alloc::{collections::BTreeSet, string::String, sync::Arc, vec::Vec};

use super::{
    activation::{Activation, ActivationError, ActivationResult, Ticket},
    book::Book,
    queue::Queue,
};
use crate::{
    error::SnapshotError,
    id::{EntityId, Subject},
    internal::{checks::ensure, time},
};

/// Cooldowns, waiting activations and unread results, without the abilities' definitions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct AbilitySnapshot<Id>(Version<Id>);

crate::stored! {
    enum Version<Id> {
        V1(Saved<Id>),
    }

    struct Saved<Id> {
        clock: u64,
        cooldowns: Vec<SavedCooldown<Id>>,
        next_ticket: u64,
        /// Their tickets are the last ones given out.
        queue: Vec<SavedSlot<Id>>,
        finished: u32,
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

    struct SavedSlot<Id> {
        ability: String,
        source: Subject<Id>,
        target: Option<Subject<Id>>,
        refusal: Option<ActivationError<Id>>,
    }
}

impl<Id: EntityId> Book<Id> {
    /// Saves this book and its queue.
    pub fn snapshot(&self, queue: &Queue<Id>) -> AbilitySnapshot<Id> {
        let save = |slot: &ActivationResult<Id>| {
            let Activation { ability, source, target } = slot.activation.clone();
            SavedSlot { ability, source, target, refusal: slot.outcome.clone().err() }
        };
        AbilitySnapshot(Version::V1(Saved {
            clock: self.now as u64,
            cooldowns: self.export(&self.entities()),
            next_ticket: queue.next_ticket,
            queue: queue.slots.iter().map(save).collect(),
            finished: queue.finished as u32,
        }))
    }

    /// A book and a queue like these, with the snapshot's state.
    pub fn restored(
        &self,
        queue: &Queue<Id>,
        snapshot: &AbilitySnapshot<Id>,
    ) -> Result<(Self, Queue<Id>), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        let mut book = Self {
            pages: self.pages.clone(),
            now: time::load_clock(saved.clock)?,
            cooldowns: Default::default(),
        };
        book.import(&saved.cooldowns)?;

        let finished = saved.finished as usize;
        ensure(saved.queue.len() <= queue.capacity as usize, "the queue is over `queue_capacity`")?;
        ensure(finished <= saved.queue.len(), "the queue has more results than requests")?;
        let first_ticket = saved.next_ticket.wrapping_sub(saved.queue.len() as u64);
        let slots = saved.queue.iter().cloned().zip(0..).map(|(slot, nth)| {
            let SavedSlot { ability, source, target, refusal } = slot;
            let ticket = Ticket(first_ticket.wrapping_add(nth));
            ActivationResult::new(
                ticket,
                Activation { ability, source, target },
                refusal.map_or(Ok(()), Err),
            )
        });
        Ok((
            book,
            Queue {
                capacity: queue.capacity,
                next_ticket: saved.next_ticket,
                slots: slots.collect(),
                finished,
            },
        ))
    }

    /// Everyone who has a cooldown, running or not.
    pub fn entities(&self) -> BTreeSet<Id> {
        self.cooldowns.keys().copied().collect()
    }

    /// The group's running cooldowns.
    pub fn export(&self, group: &BTreeSet<Id>) -> Vec<SavedCooldown<Id>> {
        let mut saved = Vec::new();
        for &entity in group {
            for (page, ready) in
                self.cooldowns.get(&entity).into_iter().flatten().filter(|it| it.1 > self.now)
            {
                saved.push(SavedCooldown {
                    entity,
                    ability: page.name.clone(),
                    remaining: time::left(self.now, *ready),
                });
            }
        }
        saved
    }

    /// Starts the cooldowns on this clock.
    pub fn import(&mut self, cooldowns: &[SavedCooldown<Id>]) -> Result<(), SnapshotError> {
        let known = cooldowns.iter().all(|it| self.pages.contains_key(&it.ability));
        ensure(known, "a cooldown is for an ability that is not defined")?;
        for saved in cooldowns {
            let page = Arc::clone(&self.pages[&saved.ability]);
            self.cool_until(saved.entity, &page, self.now.saturating_add_unsigned(saved.remaining));
        }
        Ok(())
    }
}
