//! Saving cooldowns and the queue to a snapshot, and loading them from one.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use super::{
    activation::{Activation, ActivationResult, Ticket},
    queue::ActivationQueue,
    registry::AbilityRegistry,
    saved_refusal::SavedRefusal,
    snapshot::{AbilitySnapshot, Saved, SavedCooldown, SavedSlot, SavedSubject},
};
use crate::{
    error::SnapshotError,
    id::EntityId,
    internal::{checks::ensure, time},
};

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Saves this registry and its queue.
    pub fn snapshot(&self, queue: &ActivationQueue<Id>) -> AbilitySnapshot<Id> {
        let save = |slot: &ActivationResult<Id>| {
            let Activation { ability, source, target } = slot.activation.clone();
            SavedSlot {
                ability,
                source: SavedSubject::new(source),
                target: target.map(SavedSubject::new),
                refusal: slot.outcome.clone().err().map(SavedRefusal::new),
            }
        };
        AbilitySnapshot(Saved {
            clock: self.now as u64,
            cooldowns: self.export(&self.entities()),
            next_ticket: queue.next_ticket,
            queue: queue.slots.iter().map(save).collect(),
            finished: queue.finished as u32,
        })
    }

    /// A registry and a queue like these, with the snapshot's state.
    pub fn restored(
        &self,
        queue: &ActivationQueue<Id>,
        snapshot: &AbilitySnapshot<Id>,
    ) -> Result<(Self, ActivationQueue<Id>), SnapshotError> {
        let saved = &snapshot.0;
        let mut registry = Self {
            entries: self.entries.clone(),
            now: time::load_clock(saved.clock)?,
            cooldowns: Default::default(),
        };
        registry.import(&saved.cooldowns)?;

        let finished = saved.finished as usize;
        ensure(saved.queue.len() <= queue.capacity as usize, "the queue is over `queue_capacity`")?;
        ensure(finished <= saved.queue.len(), "the queue has more results than requests")?;
        let first_ticket = saved.next_ticket.wrapping_sub(saved.queue.len() as u64);
        let mut slots = saved.queue.iter().cloned().zip(0..).map(|(slot, nth)| {
            let SavedSlot { ability, source, target, refusal } = slot;
            let ticket = Ticket(first_ticket.wrapping_add(nth));
            ActivationResult::new(
                ticket,
                Activation {
                    ability,
                    source: source.load(),
                    target: target.map(SavedSubject::load),
                },
                refusal.map_or(Ok(()), |refusal| Err(refusal.load())),
            )
        });
        let mut queue = queue.emptied();
        (queue.next_ticket, queue.finished) = (saved.next_ticket, finished);
        queue.slots.extend(slots.by_ref().take(finished));
        slots.for_each(|waiting| queue.append(waiting));
        Ok((registry, queue))
    }

    /// Everyone who has a cooldown, running or not.
    pub fn entities(&self) -> BTreeSet<Id> {
        self.cooldowns.keys().copied().collect()
    }

    /// The group's running cooldowns.
    pub fn export(&self, group: &BTreeSet<Id>) -> Vec<SavedCooldown<Id>> {
        let mut saved = Vec::new();
        for &entity in group {
            let cooldowns = self.cooldowns.get(&entity).into_iter().flatten();
            for cooldown in cooldowns.filter(|cooldown| cooldown.ready_at > self.now) {
                saved.push(SavedCooldown {
                    entity,
                    ability: cooldown.entry.name.clone(),
                    remaining: time::left(self.now, cooldown.ready_at),
                });
            }
        }
        saved
    }

    /// Starts the cooldowns on this clock.
    pub fn import(&mut self, cooldowns: &[SavedCooldown<Id>]) -> Result<(), SnapshotError> {
        let known = cooldowns.iter().all(|saved| self.entries.contains_key(&saved.ability));
        ensure(known, "a cooldown is for an ability that is not defined")?;
        for saved in cooldowns {
            let entry = Arc::clone(&self.entries[&saved.ability]);
            self.cool_until(
                saved.entity,
                &entry,
                self.now.saturating_add_unsigned(saved.remaining),
            );
        }
        Ok(())
    }
}
