//! Carrying activations out.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use super::{
    activation::{Activation, ActivationError, ActivationResult, Payment, Ticket},
    judge::{Attempt, check_life},
    queue::ActivationQueue,
    registry::AbilityRegistry,
    seams::{Cast, Charge},
};
use crate::{
    id::{Actor, EntityId, Subject},
    internal::time,
    world::World,
};

/// The everyday operations on abilities. Players and AI go through the same rules.
pub trait AbilityService<Id> {
    /// Names the first rule that the activation would fail. It changes nothing.
    fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;

    /// Runs the same checks, then pays every cost, starts the cooldown and applies the effect.
    fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;

    /// Activates on each of `targets` in turn, in place of the activation's own, with one result each.
    ///
    /// The cooldown starts at the first success and does not stop the rest. A refusal undoes nothing.
    fn activate_each(
        &mut self,
        activation: &Activation<Id>,
        targets: &[Id],
        payment: Payment,
    ) -> Vec<Result<(), ActivationError<Id>>>;

    /// Queues an activation for the next tick, which judges it. Its ability and entities must exist now.
    fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>>;

    /// The oldest unread result of a queued activation. Reading it frees its slot in the queue.
    fn poll_result(&mut self) -> Option<ActivationResult<Id>>;
}

/// What a [`Caster`] works on. It lets a host's effects change the state that holds the abilities.
pub trait Stage<Id: EntityId> {
    /// The world as it is now.
    fn world(&self) -> &dyn World<Id>;
    /// `None` if the host has no abilities.
    fn registry(&self) -> Option<&AbilityRegistry<Id>>;
    /// The same, to start a cooldown in.
    fn registry_mut(&mut self) -> &mut AbilityRegistry<Id>;
    /// Lends the queue, which a host keeps behind a lock.
    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R;
    /// Applies the rules.
    fn judge(&self, attempt: &Attempt<Id>) -> Result<(), ActivationError<Id>>;
    /// Passes a cost to the store.
    fn pay(&mut self, charge: &Charge<'_, Id>);
    /// Passes a cast to the effect.
    fn apply(&mut self, cast: &Cast<'_, Id>);
}

/// Abilities joined to a world, their seams and the game's state: the [`AbilityService`].
pub struct Caster<Id, S>(S, PhantomData<Id>);

impl<Id: EntityId, S: Stage<Id>> Caster<Id, S> {
    /// Applies an ability's effect for an actor that needs no entity, such as a trap. It has no
    /// cost or cooldown, and no rule but that the target is in the world and as alive as the
    /// ability's policy asks.
    pub fn apply_effect(
        &mut self,
        ability: &str,
        source: Actor,
        target: Id,
    ) -> Result<(), ActivationError<Id>> {
        let entry = self.0.registry().ok_or(ActivationError::Disabled)?.entry(ability)?;
        let state = self.0.world().entity(target).ok_or(ActivationError::UnknownTarget(target))?;
        check_life(&entry.policy, target, state.alive)?;
        self.0.apply(&Cast::new(ability, Subject::Actor(source), Some(target)));
        Ok(())
    }

    /// Runs the queued activations, oldest first. Any that are queued meanwhile wait for the next
    /// call. A host's tick does this for you.
    pub fn run_queued(&mut self) {
        for _ in 0..self.0.with_queue(|queue| queue.waiting()) {
            self.run_next();
        }
    }

    /// Runs the oldest queued activation.
    #[doc(hidden)] // For targeting-hosting.
    pub fn run_next(&mut self) {
        if let Some(request) = self.0.with_queue(|queue| queue.next_waiting()) {
            let mut running = Running { caster: self, outcome: Err(ActivationError::Panicked) };
            running.outcome = request.and_then(|activation| running.caster.activate(&activation));
        }
    }

    #[doc(hidden)] // For targeting-hosting.
    pub fn on(stage: S) -> Self {
        Self(stage, PhantomData)
    }

    fn attempt(&self, activation: &Activation<Id>) -> Result<Attempt<Id>, ActivationError<Id>> {
        Attempt::new(self.0.registry(), self.0.world(), activation)
    }

    fn carry_out(&mut self, attempt: &Attempt<Id>) -> Result<(), ActivationError<Id>> {
        self.0.judge(attempt)?;
        let (entry, entity) = (&attempt.entry, attempt.source.id);
        for cost in entry.ability.costs.iter().filter(|cost| !attempt.paid && cost.amount > 0.0) {
            self.0.pay(&Charge { entity, attribute: &cost.attribute, amount: cost.amount });
        }
        if !attempt.cooldown_started {
            let registry = self.0.registry_mut();
            registry.cool_until(entity, entry, time::after(registry.now, entry.ability.cooldown));
        }
        self.0.apply(&Cast::new(
            &entry.name,
            Subject::Entity(entity),
            attempt.target.map(|target| target.id),
        ));
        Ok(())
    }
}

/// Gives the running request its result on being dropped, so that one that panics is not run again.
struct Running<'a, Id: EntityId, S: Stage<Id>> {
    caster: &'a mut Caster<Id, S>,
    outcome: Result<(), ActivationError<Id>>,
}

impl<Id: EntityId, S: Stage<Id>> Drop for Running<'_, Id, S> {
    fn drop(&mut self) {
        let outcome = core::mem::replace(&mut self.outcome, Ok(()));
        self.caster.0.with_queue(|queue| queue.finish(outcome));
    }
}

impl<Id: EntityId, S: Stage<Id>> AbilityService<Id> for Caster<Id, S> {
    fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>> {
        self.0.judge(&self.attempt(activation)?)
    }

    fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>> {
        self.carry_out(&self.attempt(activation)?)
    }

    fn activate_each(
        &mut self,
        activation: &Activation<Id>,
        targets: &[Id],
        payment: Payment,
    ) -> Vec<Result<(), ActivationError<Id>>> {
        let (mut activation, mut succeeded) = (activation.clone(), false);
        let on_target = |&target: &Id| {
            activation.target = Some(Subject::Entity(target));
            let paid = succeeded && payment == Payment::Once;
            self.carry_out(&Attempt {
                cooldown_started: succeeded,
                paid,
                ..self.attempt(&activation)?
            })?;
            succeeded = true;
            Ok(())
        };
        targets.iter().map(on_target).collect()
    }

    fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>> {
        let resolved = self.attempt(activation)?.resolved();
        self.0.with_queue(|queue| queue.push(resolved))
    }

    fn poll_result(&mut self) -> Option<ActivationResult<Id>> {
        self.0.with_queue(ActivationQueue::poll)
    }
}

impl<Id, S> fmt::Debug for Caster<Id, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caster").finish_non_exhaustive()
    }
}
