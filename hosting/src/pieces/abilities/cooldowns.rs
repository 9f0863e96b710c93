//! The calls on abilities that need none of the game's seams: cooldowns, running casts and the queue.

use std::time::Duration;

use delegate::delegate;
use selection_core::{
    AbilityId, Activation, ActivationError, ActivationResult, Cast, Charges, EntityId, Ticket,
    for_hosts::AbilityRegistry,
};

use crate::{
    config::PieceKind,
    simulation::{Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Ends an ability's cooldown now, and restores all of its charges. Returns `true` if the cooldown was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.lend_without_journal().cores.abilities.reset_cooldown(entity, ability)
    }

    /// Puts an ability on cooldown for the time `left`, whatever was left before. Zero clears the cooldown.
    ///
    /// An ability with charges loses them all, and gets the first back after `left`. Zero restores them all.
    ///
    /// # Errors
    ///
    /// If the host has no abilities, the entity is not in the world, or no ability has the name.
    pub fn set_cooldown(
        &mut self,
        entity: Id,
        ability: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>> {
        self.registry_for(entity)?.set_cooldown(entity, ability, left)
    }

    /// Sets the time left on the entity's shared cooldown with this name, such as the global cooldown. Zero clears it.
    ///
    /// # Errors
    ///
    /// If the host has no abilities, the entity is not in the world, or no ability has a shared
    /// cooldown with the name.
    pub fn set_shared_cooldown(
        &mut self,
        entity: Id,
        name: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>> {
        self.registry_for(entity)?.set_shared_cooldown(entity, name, left)
    }

    /// Interrupts the cast or channel of `source`, which emits `CastEvent::Failed`. Returns `true` if it was casting.
    pub fn interrupt(&mut self, source: Id) -> bool {
        self.lend_without_journal().edit_abilities(|registry| registry.interrupt(source))
    }

    /// Sets the time left on the cast or channel of `source`, as for pushback. Returns `false` if it is not casting.
    ///
    /// It emits `CastEvent::Moved`. A channel keeps all of its ticks.
    #[doc(alias("pushback"))]
    pub fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool {
        self.lend_without_journal()
            .edit_abilities(|registry| registry.set_cast_time_left(source, left))
    }

    /// Queues an ability to be activated in the next tick. This is how an attack action or an effect triggers an
    /// ability.
    ///
    /// The ability and the entities must exist now, and every other check happens in that tick. The result comes from
    /// [`poll_result`](Self::poll_result), with the ticket that this call returns. Always read the results, because an
    /// unread one keeps its place in the queue.
    ///
    /// # Errors
    ///
    /// If the host has no abilities, the ability or an entity is unknown, or the queue is full.
    pub fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>> {
        let registry = registry_if_added(self.state()).ok_or(ActivationError::Disabled)?;
        let resolved = registry.resolve(self.world(), activation)?;
        self.state().inbox.queue.lock().push(resolved)
    }

    /// Removes and returns the oldest unread result of a queued activation, which frees its place in the queue.
    pub fn poll_result(&mut self) -> Option<ActivationResult<Id>> {
        self.state().inbox.queue.lock().poll()
    }

    /// A cooldown for an id that is not in the world would pass to whoever took the id.
    fn registry_for(
        &mut self,
        entity: Id,
    ) -> Result<&mut AbilityRegistry<Id>, ActivationError<Id>> {
        registry_if_added(self.state()).ok_or(ActivationError::Disabled)?;
        self.world().entity(entity).ok_or(ActivationError::UnknownSource(entity))?;
        Ok(&mut self.lend_without_journal().cores.abilities)
    }

    delegate! {
        to self.state().cores.abilities {
            /// Returns the time left on the ability's own cooldown. It is zero if the entity has a charge, or the name
            /// is unknown.
            pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

            /// Returns the time left on a shared cooldown, such as the global cooldown. It is zero if the name is
            /// unknown.
            pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

            /// Returns how many uses of the ability the entity has stored, or `None` if no ability has the name.
            pub fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            /// Returns the cast or channel of `source` and the time that it has left, or `None` if `source` is not
            /// casting.
            pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

            /// Returns the name of the ability with this id, which you get from a `CastEvent`.
            pub fn ability_name(&self, ability: AbilityId) -> Option<&str>;
        }
    }
}

pub(super) fn registry_if_added<Id: EntityId>(state: &State<Id>) -> Option<&AbilityRegistry<Id>> {
    state.has(PieceKind::Abilities).then_some(&state.cores.abilities)
}
