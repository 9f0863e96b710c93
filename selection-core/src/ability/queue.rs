//! The bounded queue of activations, and of their results.

use alloc::collections::VecDeque;
use core::hash::{Hash, Hasher};

use targeting_support::{
    collections::Links,
    storage::{BadSnapshot, ensure},
};

use super::{
    activation::{Activation, ActivationResult, Ticket},
    definition::AbilityOptions,
    error::ActivationError,
    format::{Saved, SavedSlot},
};
use crate::id::{Actor, EntityId, Subject};

/// A [`Subject`] that can be sorted, and so be a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SubjectKey<Id> {
    Entity(Id),
    Actor(Actor),
}

/// The queue of activations. A request holds its slot from when it is queued until its result is
/// read.
#[derive(Clone, Debug)]
pub struct ActivationQueue<Id> {
    capacity: u32,
    next_ticket: u64,
    /// Oldest first. A waiting request that is sure to be refused has its error as its outcome.
    requests: VecDeque<ActivationResult<Id>>,
    /// How many at the front have run.
    finished: usize,
    /// The tickets of the waiting requests that name each subject, so that a despawn scans nothing.
    by_subject: Links<SubjectKey<Id>, Ticket>,
}

impl<Id: EntityId> ActivationQueue<Id> {
    /// An empty queue.
    pub fn new(options: &AbilityOptions) -> Self {
        Self::with_capacity(options.queue_capacity)
    }

    /// An empty queue with this one's capacity.
    pub fn emptied(&self) -> Self {
        Self::with_capacity(self.capacity)
    }

    fn with_capacity(capacity: u32) -> Self {
        Self {
            capacity,
            next_ticket: 0,
            requests: VecDeque::new(),
            finished: 0,
            by_subject: Links::default(),
        }
    }

    /// Adds a request, if it has room.
    pub fn push(&mut self, activation: Activation<Id>) -> Result<Ticket, ActivationError<Id>> {
        if self.requests.len() >= self.capacity as usize {
            return Err(ActivationError::QueueFull(self.capacity));
        }
        let ticket = Ticket(self.next_ticket);
        self.next_ticket = self.next_ticket.wrapping_add(1);
        self.append(ActivationResult::new(ticket, activation, Ok(())));
        Ok(ticket)
    }

    /// Adds a waiting request, whose ticket follows the last one's.
    fn append(&mut self, request: ActivationResult<Id>) {
        subjects(&request.activation)
            .for_each(|subject| _ = self.by_subject.insert(subject, request.ticket));
        self.requests.push_back(request);
    }

    /// Takes the oldest result, which frees its slot.
    pub fn poll(&mut self) -> Option<ActivationResult<Id>> {
        self.finished = self.finished.checked_sub(1)?;
        self.requests.pop_front()
    }

    /// Marks the requests that name a despawned entity as failed, so that none runs for a later
    /// entity with the same id.
    pub fn remove(&mut self, entity: Id) {
        for ticket in self.by_subject.take(SubjectKey::Entity(entity)) {
            let slot = self.request_mut(ticket);
            if slot.activation.source == Subject::Entity(entity) {
                slot.outcome = Err(ActivationError::UnknownSource(entity));
            } else if slot.activation.target == Some(Subject::Entity(entity))
                && slot.outcome.is_ok()
            {
                slot.outcome = Err(ActivationError::UnknownTarget(entity));
            }
        }
    }

    /// Replaces an actor with its entity in the waiting requests, before the two are unbound. No
    /// request can then run for another entity that the actor represents later.
    pub fn resolve(&mut self, actor: Actor, entity: Id) {
        for ticket in self.by_subject.take(SubjectKey::Actor(actor)) {
            self.by_subject.insert(SubjectKey::Entity(entity), ticket);
            let Activation { source, target, .. } = &mut self.request_mut(ticket).activation;
            for subject in [source].into_iter().chain(target) {
                if *subject == Subject::Actor(actor) {
                    *subject = Subject::Entity(entity);
                }
            }
        }
    }

    fn request_mut(&mut self, ticket: Ticket) -> &mut ActivationResult<Id> {
        // Tickets are given out in turn.
        let place = ticket.0.wrapping_sub(self.requests[0].ticket.0) as usize;
        debug_assert!(place >= self.finished);
        &mut self.requests[place]
    }

    /// Takes the capacity of `blank`. If the queue does not fit, the error is how many requests and
    /// results it holds.
    pub fn reconfigure(&mut self, blank: &Self) -> Result<(), usize> {
        if self.requests.len() > blank.capacity as usize {
            return Err(self.requests.len());
        }
        self.capacity = blank.capacity;
        Ok(())
    }

    /// Gives unused memory back.
    pub fn shrink_to_fit(&mut self) {
        self.requests.shrink_to_fit();
    }

    /// How many requests have yet to run.
    pub fn waiting(&self) -> usize {
        self.requests.len() - self.finished
    }

    pub(crate) fn next_waiting(&self) -> Option<Result<Activation<Id>, ActivationError<Id>>> {
        self.requests
            .get(self.finished)
            .map(|slot| slot.outcome.clone().map(|()| slot.activation.clone()))
    }

    pub(crate) fn finish(&mut self, outcome: Result<(), ActivationError<Id>>) {
        if let Some(slot) = self.requests.get_mut(self.finished) {
            subjects(&slot.activation)
                .for_each(|subject| _ = self.by_subject.remove(subject, slot.ticket));
            slot.outcome = outcome;
            self.finished += 1;
        }
    }
}

fn subjects<Id: Copy>(
    activation: &Activation<Id>,
) -> impl Iterator<Item = SubjectKey<Id>> + use<Id> {
    [activation.source].into_iter().chain(activation.target).map(|subject| match subject {
        Subject::Entity(id) => SubjectKey::Entity(id),
        Subject::Actor(actor) => SubjectKey::Actor(actor),
    })
}

/// Snapshots and checksums.
impl<Id: EntityId> ActivationQueue<Id> {
    /// Feeds the waiting requests and the unread results to the hasher.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        let Self { capacity: _, next_ticket, requests, finished, by_subject: _ } = self;
        (next_ticket, finished, requests.len()).hash(hasher);
        requests.iter().for_each(|request| SavedSlot::new(request).hash(hasher));
    }

    pub(crate) fn save_into(&self, saved: &mut Saved<Id>) {
        let Self { capacity: _, next_ticket, requests, finished, by_subject: _ } = self;
        (saved.next_ticket, saved.finished) = (*next_ticket, *finished as u32);
        saved.queue = requests.iter().map(SavedSlot::new).collect();
    }

    /// A queue with this one's capacity, and the snapshot's requests.
    pub(crate) fn restored(&self, saved: &Saved<Id>) -> Result<Self, BadSnapshot> {
        let finished = saved.finished as usize;
        ensure(saved.queue.len() <= self.capacity as usize, "the queue is over `queue_capacity`")?;
        ensure(finished <= saved.queue.len(), "the queue has more results than requests")?;
        let first_ticket = saved.next_ticket.wrapping_sub(saved.queue.len() as u64);
        let mut requests = (saved.queue.iter().cloned().zip(0..))
            .map(|(slot, nth)| slot.load(Ticket(first_ticket.wrapping_add(nth))));
        let mut queue = Self { next_ticket: saved.next_ticket, finished, ..self.emptied() };
        queue.requests.extend(requests.by_ref().take(finished));
        requests.for_each(|waiting| queue.append(waiting));
        Ok(queue)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_holds_its_room_until_its_result_is_read() {
        let mut queue = ActivationQueue::with_capacity(1);
        let wave = || Activation::new("wave", 1);
        assert_eq!(queue.push(wave()), Ok(Ticket(0)));
        queue.finish(Ok(()));
        assert_eq!(queue.push(wave()), Err(ActivationError::QueueFull(1)));
        assert_eq!(queue.poll().map(|result| result.ticket), Some(Ticket(0)));
        assert_eq!(queue.push(wave()), Ok(Ticket(1)));
    }
}
