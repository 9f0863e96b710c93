//! Saving cooldowns, casts and the queue to a snapshot, and loading them from one.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use super::{
    activation::{Activation, ActivationResult, Ticket},
    cooldowns::{Cooldown, Timer},
    exact_point::ExactPoint,
    intent::Intent,
    queue::ActivationQueue,
    registry::AbilityRegistry,
    running_casts::RunningCast,
    saved_refusal::SavedRefusal,
    snapshot::{
        AbilitySnapshot, Saved, SavedCast, SavedCooldown, SavedSharedCooldown, SavedSlot,
        SavedSubject,
    },
};
use crate::{
    error::SnapshotError,
    id::EntityId,
    internal::{checks::ensure, time},
    space::geometry::is_in_bounds,
};

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Saves this registry and its queue.
    pub fn snapshot(&self, queue: &ActivationQueue<Id>) -> AbilitySnapshot<Id> {
        AbilitySnapshot(Saved {
            clock: self.now as u64,
            next_ticket: queue.next_ticket,
            queue: queue.slots.iter().map(save_slot).collect(),
            finished: queue.finished as u32,
            ..self.save_group(&self.entities())
        })
    }

    /// A registry and a queue like these, with the snapshot's state.
    pub fn restored(
        &self,
        queue: &ActivationQueue<Id>,
        snapshot: &AbilitySnapshot<Id>,
    ) -> Result<(Self, ActivationQueue<Id>), SnapshotError> {
        let saved = &snapshot.0;
        let mut registry = Self::empty(Arc::clone(&self.catalogue), time::load_clock(saved.clock)?);
        registry.load_group(saved)?;

        let finished = saved.finished as usize;
        ensure(saved.queue.len() <= queue.capacity as usize, "the queue is over `queue_capacity`")?;
        ensure(finished <= saved.queue.len(), "the queue has more results than requests")?;
        let first_ticket = saved.next_ticket.wrapping_sub(saved.queue.len() as u64);
        let mut slots = (saved.queue.iter().cloned().zip(0..))
            .map(|(slot, nth)| load_slot(slot, Ticket(first_ticket.wrapping_add(nth))));
        let mut queue = queue.emptied();
        (queue.next_ticket, queue.finished) = (saved.next_ticket, finished);
        queue.slots.extend(slots.by_ref().take(finished));
        slots.for_each(|waiting| queue.append(waiting));
        Ok((registry, queue))
    }

    /// Everyone who has a cooldown, running or not, and both sides of every cast.
    pub fn entities(&self) -> BTreeSet<Id> {
        let targets = self.casts.iter().filter_map(|cast| cast.intent.target);
        self.cooldowns.holders().chain(self.casters()).chain(targets).collect()
    }

    /// Everyone who is casting.
    pub fn casters(&self) -> impl Iterator<Item = Id> + '_ {
        self.casts.iter().map(|cast| cast.intent.source)
    }

    /// The group's cooldowns and casts, if it has any, and the source and target of each cast that
    /// has a side in it. A cast with a side outside the group is left out.
    pub fn export(&self, group: &BTreeSet<Id>) -> (Option<AbilitySnapshot<Id>>, Vec<(Id, Id)>) {
        let mut references = Vec::new();
        for &member in group {
            let target = self.casts.of(member).and_then(|cast| cast.intent.target);
            references.extend(target.map(|target| (member, target)));
            references.extend(self.casts.aimed_at(member).map(|source| (source, member)));
        }
        (self.save_group(group).unless_empty(), references)
    }

    /// Takes up an exported group on this clock. An error changes nothing.
    pub fn import(&mut self, exported: &AbilitySnapshot<Id>) -> Result<(), SnapshotError> {
        ensure(exported.0.queue.is_empty(), "a hand-off cannot hold queued activations")?;
        // The old host ends its copy when the source despawns, so this one has a start of its own.
        for cast in self.load_group(&exported.0)? {
            self.raise_start(cast.intent, true);
        }
        Ok(())
    }

    fn save_group(&self, group: &BTreeSet<Id>) -> Saved<Id> {
        let mut saved = Saved::EMPTY;
        for &entity in group {
            for Cooldown { timer, ready_at } in self.cooldowns.running(entity, self.now) {
                let remaining = time::left(self.now, ready_at);
                match timer {
                    Timer::Ability(number) => {
                        let ability = self.catalogue.abilities[number].name.clone();
                        saved.cooldowns.push(SavedCooldown { entity, ability, remaining });
                    }
                    Timer::Shared(number) => {
                        let name = self.catalogue.shared_names[number].clone();
                        saved.shared_cooldowns.push(SavedSharedCooldown {
                            entity,
                            name,
                            remaining,
                        });
                    }
                }
            }
            if let Some(RunningCast { intent, ends_at }) = self.casts.of(entity)
                && intent.target.is_none_or(|target| group.contains(&target))
            {
                saved.casts.push(SavedCast {
                    source: entity,
                    ability: self.entry(intent).name.clone(),
                    target: intent.target,
                    point: intent.point.map(|point| point.bits),
                    payload: intent.payload,
                    remaining: time::left(self.now, *ends_at),
                });
            }
        }
        saved
    }

    /// Checks everything before it adds anything. Gives the casts that it added.
    fn load_group(&mut self, saved: &Saved<Id>) -> Result<Vec<RunningCast<Id>>, SnapshotError> {
        let (cooldowns, casts) = (self.read_cooldowns(saved)?, self.read_casts(&saved.casts)?);
        for (entity, cooldown) in cooldowns {
            self.cooldowns.set(entity, cooldown, self.now);
        }
        casts.iter().for_each(|&cast| self.casts.insert(cast));
        Ok(casts)
    }

    fn read_cooldowns(&self, saved: &Saved<Id>) -> Result<Vec<(Id, Cooldown)>, SnapshotError> {
        let cooldown = |timer, remaining| Cooldown {
            timer,
            ready_at: self.now.saturating_add_unsigned(remaining),
        };
        let own = saved.cooldowns.iter().map(|saved| {
            let fault = "a cooldown is for an ability that is not defined";
            let number = self.catalogue.find(&saved.ability).ok_or(SnapshotError { fault })?;
            Ok((saved.entity, cooldown(Timer::Ability(number), saved.remaining)))
        });
        let shared = saved.shared_cooldowns.iter().map(|saved| {
            let fault = "a shared cooldown is not defined";
            let number = self.catalogue.find_shared(&saved.name).ok_or(SnapshotError { fault })?;
            Ok((saved.entity, cooldown(Timer::Shared(number), saved.remaining)))
        });
        own.chain(shared).collect()
    }

    fn read_casts(&self, saved: &[SavedCast<Id>]) -> Result<Vec<RunningCast<Id>>, SnapshotError> {
        let mut sources = BTreeSet::new();
        let read = |saved: &SavedCast<Id>| {
            let SavedCast { source, target, payload, remaining, .. } = *saved;
            let fault = "a cast is of an ability that is not defined";
            let ability = self.catalogue.find(&saved.ability).ok_or(SnapshotError { fault })?;
            let is_first = sources.insert(source) && self.casts.of(source).is_none();
            ensure(is_first, "an entity has two casts")?;
            let point = saved.point.map(|bits| ExactPoint { bits });
            let is_valid = point.is_none_or(|point| is_in_bounds(point.get()));
            ensure(is_valid, "a cast's point is out of range")?;
            let intent = Intent { ability, source, target, point, payload };
            Ok(RunningCast { intent, ends_at: self.now.saturating_add_unsigned(remaining) })
        };
        saved.iter().map(read).collect()
    }
}

fn save_slot<Id: Clone>(slot: &ActivationResult<Id>) -> SavedSlot<Id> {
    let Activation { ability, source, target, payload, point } = slot.activation.clone();
    SavedSlot {
        ability,
        source: SavedSubject::new(source),
        target: target.map(SavedSubject::new),
        point: point.map(|point| point.bits),
        payload,
        refusal: slot.outcome.clone().err().map(SavedRefusal::new),
    }
}

fn load_slot<Id>(slot: SavedSlot<Id>, ticket: Ticket) -> ActivationResult<Id> {
    let activation = Activation {
        ability: slot.ability,
        source: slot.source.load(),
        target: slot.target.map(SavedSubject::load),
        payload: slot.payload,
        point: slot.point.map(|bits| ExactPoint { bits }),
    };
    let outcome = slot.refusal.map_or(Ok(()), |refusal| Err(refusal.load()));
    ActivationResult::new(ticket, activation, outcome)
}
