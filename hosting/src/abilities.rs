//! Ability activation on a host.

use std::time::Duration;

use selection_core::{
    AbilityId, AbilityRefusal, AbilityStore, Activation, ActivationError, ActivationResult, Cast,
    Caster, Charge, EntityId, Game, Ticket,
    ability_parts::{AbilityRegistry, ActivationQueue, Judge, Stage},
};

use crate::{
    capabilities::Piece, event::HostEvent, host::Host, simulation::Simulation, stats::StatLookup,
};

impl<Id: EntityId> Simulation<Id> {
    /// How long until the entity can use the ability again.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        self.pieces.abilities.cooldown_left(entity, ability)
    }

    /// Ends an ability's cooldown early, and says whether it was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.pieces.abilities.reset_cooldown(entity, ability)
    }

    /// Replaces what is left of an ability's cooldown. Zero clears it.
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

    /// How long until the entity's shared cooldown with this name is free.
    pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration {
        self.pieces.abilities.shared_cooldown_left(entity, name)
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

    /// What the source is casting, and how long that has left.
    pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)> {
        self.pieces.abilities.casting(source)
    }

    /// Makes the source's cast fail, and says whether it had one.
    pub fn interrupt(&mut self, source: Id) -> bool {
        self.change_abilities(|registry| registry.interrupt(source))
    }

    /// The name of the ability that an event is about.
    pub fn ability_name(&self, ability: AbilityId) -> Option<&str> {
        self.pieces.abilities.ability_name(ability)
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
        let resolved =
            self.abilities().ok_or(ActivationError::Disabled)?.resolve(&self.world, activation)?;
        self.inbox.queue.lock().push(resolved)
    }

    /// The oldest unread result of a queued activation. Reading it frees its slot in the queue.
    pub fn poll_result(&mut self) -> Option<ActivationResult<Id>> {
        self.inbox.queue.lock().poll()
    }

    /// For any change that may raise events. They are collected at once, so that the weapons' loop
    /// need not look for them.
    pub(crate) fn change_abilities<R>(
        &mut self,
        change: impl FnOnce(&mut AbilityRegistry<Id>) -> R,
    ) -> R {
        let result = change(&mut self.pieces.abilities);
        if !self.pieces.abilities.events_mut().is_empty() {
            self.gather_events();
            self.pieces.abilities.events_mut().pass_to(&mut self.events, HostEvent::Cast);
        }
        result
    }

    /// A cooldown for an id that is not in the world would pass to whoever took the id.
    fn registry_for(
        &mut self,
        entity: Id,
    ) -> Result<&mut AbilityRegistry<Id>, ActivationError<Id>> {
        self.abilities().ok_or(ActivationError::Disabled)?;
        self.entity(entity).ok_or(ActivationError::UnknownSource(entity))?;
        Ok(&mut self.pieces.abilities)
    }

    fn abilities(&self) -> Option<&AbilityRegistry<Id>> {
        self.capabilities.has(Piece::Abilities).then_some(&self.pieces.abilities)
    }
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The abilities, to activate: an [`AbilityService`](crate::AbilityService).
    pub fn abilities_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a mut G::State<'w, 's>,
    ) -> HostCaster<'a, 'w, 's, Id, G> {
        Caster::on(HostStage { host: self, game })
    }

    /// Names the first rule that the activation would fail. It changes nothing.
    ///
    /// # Errors
    ///
    /// The first rule that the activation fails.
    pub fn can_activate(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<(), ActivationError<Id>> {
        self.with_judge(game, |judge| judge.can_activate(activation))
    }

    /// The form of an activation's error that is safe to send to the source's client.
    ///
    /// Whatever else was wrong, a target that the source cannot see gives the same refusal as one
    /// that does not exist.
    pub fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
        game: &G::State<'_, '_>,
    ) -> AbilityRefusal {
        self.with_judge(game, |judge| judge.refusal_for_client(activation, error))
    }

    fn with_judge<R>(
        &self,
        game: &G::State<'_, '_>,
        ask: impl FnOnce(&Judge<'_, '_, '_, Id, G>) -> R,
    ) -> R {
        let Self { sim, seams, .. } = self;
        ask(&Judge {
            registry: sim.abilities(),
            world: &sim.world,
            referee: self.referee(),
            line_of_sight: seams.line_of_sight.as_deref().unwrap_or(&()),
            check: seams.check.as_deref().unwrap_or(&()),
            store: seams.store.as_deref().unwrap_or(sim),
            stats: Some(&|game, entity, stat| {
                seams.stats.as_ref()?.stat(game, &StatLookup::new(entity, stat))
            }),
            game,
        })
    }
}

/// The [`Caster`] that [`Host::abilities_mut`] gives.
pub type HostCaster<'a, 'w, 's, Id, G = ()> = Caster<Id, HostStage<'a, 'w, 's, Id, G>>;

/// A host and the game's state, as activations work on them.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct HostStage<'a, 'w, 's, Id, G: Game> {
    host: &'a mut Host<Id, G>,
    game: &'a mut G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Stage<Id> for HostStage<'_, '_, '_, Id, G> {
    type Game = G;

    fn with_judge<R>(&self, ask: impl FnOnce(&Judge<'_, '_, '_, Id, G>) -> R) -> R {
        self.host.with_judge(self.game, ask)
    }

    fn with_registry<R>(&mut self, work: impl FnOnce(&mut AbilityRegistry<Id>) -> R) -> R {
        self.host.sim.change_abilities(work)
    }

    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R {
        work(&mut self.host.sim.inbox.queue.lock())
    }

    fn pay(&mut self, charge: &Charge<'_, Id>) {
        match &mut self.host.seams.store {
            Some(store) => store.pay(self.game, charge),
            None => AbilityStore::<Id, G>::pay(&mut self.host.sim, self.game, charge),
        }
    }

    fn apply(&mut self, cast: &Cast<'_, Id>) {
        self.host.seams.effect.apply(self.game, &mut self.host.sim, cast);
    }
}
