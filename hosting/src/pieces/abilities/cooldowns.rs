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
    /// Ends an ability's cooldown early, which brings back every charge, and says whether it was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.lend_without_journal().cores.abilities.reset_cooldown(entity, ability)
    }

    /// Sets how long until an ability has a charge again. Zero gives it all of them.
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

    /// Replaces what is left of a shared cooldown. Zero clears it.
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

    /// Makes the source's cast fail, and says whether it had one.
    pub fn interrupt(&mut self, source: Id) -> bool {
        self.lend_without_journal().edit_abilities(|registry| registry.interrupt(source))
    }

    /// Moves the end of the source's cast or channel, as for pushback, and says whether it has one. A channel keeps
    /// all of its ticks.
    #[doc(alias("pushback"))]
    pub fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool {
        self.lend_without_journal()
            .edit_abilities(|registry| registry.set_cast_time_left(source, left))
    }

    /// Queues an activation for the next tick, which judges it. Its ability and entities must exist
    /// now. This is how an attack or an effect triggers an ability.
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

    /// The oldest unread result of a queued activation. Reading it frees its slot in the queue.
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
            /// How long until the entity can use the ability again.
            pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

            /// How long until the entity's shared cooldown with this name is free.
            pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

            /// How many uses of the ability the entity has stored. `None` if no ability has the name.
            pub fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            /// What the source is casting, and how long that has left.
            pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

            /// The name of the ability that an event is about.
            pub fn ability_name(&self, ability: AbilityId) -> Option<&str>;
        }
    }
}

pub(super) fn registry_if_added<Id: EntityId>(state: &State<Id>) -> Option<&AbilityRegistry<Id>> {
    state.has(PieceKind::Abilities).then_some(&state.cores.abilities)
}
