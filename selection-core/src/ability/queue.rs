//! The bounded queue of activations, and of their results.

use alloc::collections::VecDeque;

use super::{
    activation::{Activation, ActivationError, ActivationResult, Ticket},
    options::AbilityOptions,
};
use crate::id::{EntityId, Subject};

/// A request keeps its slot from being queued until its result is read.
#[derive(Clone, Debug)]
pub struct ActivationQueue<Id> {
    pub(crate) capacity: u32,
    pub(crate) next_ticket: u64,
    /// Oldest first. A waiting request that is already doomed has its error as its outcome.
    pub(crate) slots: VecDeque<ActivationResult<Id>>,
    /// How many at the front have run.
    pub(crate) finished: usize,
}

impl<Id: EntityId> ActivationQueue<Id> {
    /// An empty queue.
    pub fn new(options: &AbilityOptions) -> Self {
        Self {
            capacity: options.queue_capacity,
            next_ticket: 0,
            slots: VecDeque::new(),
            finished: 0,
        }
    }

    /// An empty queue with this one's capacity.
    pub fn emptied(&self) -> Self {
        Self { capacity: self.capacity, next_ticket: 0, slots: VecDeque::new(), finished: 0 }
    }

    /// Adds a request, if it has room.
    pub fn push(&mut self, activation: Activation<Id>) -> Result<Ticket, ActivationError<Id>> {
        if self.slots.len() >= self.capacity as usize {
            return Err(ActivationError::QueueFull(self.capacity));
        }
        let ticket = Ticket(self.next_ticket);
        self.next_ticket = self.next_ticket.wrapping_add(1);
        self.slots.push_back(ActivationResult::new(ticket, activation, Ok(())));
        Ok(ticket)
    }

    /// Takes the oldest result, which frees its slot.
    pub fn poll(&mut self) -> Option<ActivationResult<Id>> {
        self.finished = self.finished.checked_sub(1)?;
        self.slots.pop_front()
    }

    /// Dooms the requests that name a despawned entity, so that none runs for a later one with its id.
    pub fn remove(&mut self, entity: Id) {
        for slot in self.slots.iter_mut().skip(self.finished) {
            if slot.activation.source == Subject::Entity(entity) {
                slot.outcome = Err(ActivationError::UnknownSource(entity));
            } else if slot.activation.target == Some(Subject::Entity(entity))
                && slot.outcome.is_ok()
            {
                slot.outcome = Err(ActivationError::UnknownTarget(entity));
            }
        }
    }

    /// How many requests have yet to run.
    pub fn waiting(&self) -> usize {
        self.slots.len() - self.finished
    }

    pub(crate) fn next_waiting(&self) -> Option<Result<Activation<Id>, ActivationError<Id>>> {
        self.slots
            .get(self.finished)
            .map(|slot| slot.outcome.clone().map(|()| slot.activation.clone()))
    }

    pub(crate) fn finish(&mut self, outcome: Result<(), ActivationError<Id>>) {
        if let Some(slot) = self.slots.get_mut(self.finished) {
            slot.outcome = outcome;
            self.finished += 1;
        }
    }
}
