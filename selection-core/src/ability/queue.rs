//! The bounded queue of activations, and of their results.

use alloc::collections::VecDeque;

use super::{
    activation::{Activation, ActivationError, ActivationResult, Ticket},
    options::AbilityOptions,
};
use crate::{
    id::{Actor, EntityId, Subject},
    internal::links::Links,
};

/// A [`Subject`] that has an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Name<Id> {
    Entity(Id),
    Actor(Actor),
}

/// A request keeps its slot from being queued until its result is read.
#[derive(Clone, Debug)]
pub struct ActivationQueue<Id> {
    pub(crate) capacity: u32,
    pub(crate) next_ticket: u64,
    /// Oldest first. A waiting request that is already doomed has its error as its outcome.
    pub(crate) slots: VecDeque<ActivationResult<Id>>,
    /// How many at the front have run.
    pub(crate) finished: usize,
    /// The tickets of the waiting requests that name each subject, so that a despawn scans nothing.
    naming: Links<Name<Id>, Ticket>,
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
            slots: VecDeque::new(),
            finished: 0,
            naming: Links::default(),
        }
    }

    /// Adds a request, if it has room.
    pub fn push(&mut self, activation: Activation<Id>) -> Result<Ticket, ActivationError<Id>> {
        if self.slots.len() >= self.capacity as usize {
            return Err(ActivationError::QueueFull(self.capacity));
        }
        let ticket = Ticket(self.next_ticket);
        self.next_ticket = self.next_ticket.wrapping_add(1);
        self.append(ActivationResult::new(ticket, activation, Ok(())));
        Ok(ticket)
    }

    /// Adds a waiting request, whose ticket follows the last one's.
    pub(crate) fn append(&mut self, request: ActivationResult<Id>) {
        names(&request.activation).for_each(|name| _ = self.naming.insert(name, request.ticket));
        self.slots.push_back(request);
    }

    /// Takes the oldest result, which frees its slot.
    pub fn poll(&mut self) -> Option<ActivationResult<Id>> {
        self.finished = self.finished.checked_sub(1)?;
        self.slots.pop_front()
    }

    /// Dooms the requests that name a despawned entity, so that none runs for a later one with its id.
    pub fn remove(&mut self, entity: Id) {
        for ticket in self.naming.take(Name::Entity(entity)) {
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

    /// Makes the requests that name an actor name its entity, before the two are parted. None can
    /// then run for another entity that the actor goes on to represent.
    pub fn resolve(&mut self, actor: Actor, entity: Id) {
        for ticket in self.naming.take(Name::Actor(actor)) {
            self.naming.insert(Name::Entity(entity), ticket);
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
        let place = ticket.0.wrapping_sub(self.slots[0].ticket.0) as usize;
        debug_assert!(place >= self.finished);
        &mut self.slots[place]
    }

    /// Gives unused memory back.
    pub fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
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
            names(&slot.activation).for_each(|name| _ = self.naming.remove(name, slot.ticket));
            slot.outcome = outcome;
            self.finished += 1;
        }
    }
}

fn names<Id: Copy>(activation: &Activation<Id>) -> impl Iterator<Item = Name<Id>> + use<Id> {
    [activation.source].into_iter().chain(activation.target).map(|subject| match subject {
        Subject::Entity(id) => Name::Entity(id),
        Subject::Actor(actor) => Name::Actor(actor),
    })
}
