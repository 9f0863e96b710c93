//! Ability activation on a host.

use std::time::Duration;

use selection_core::{
    AbilityStore, Activation, ActivationError, ActivationResult, Cast, Caster, Charge, EntityId,
    Game, Ticket, World,
    ability_parts::{AbilityRegistry, ActivationQueue, Attempt, Judge, Stage},
};

use crate::{capabilities::Piece, host::Host, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    /// How long until the entity can use the ability again.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        self.pieces.abilities.cooldown_left(entity, ability)
    }

    /// Ends an ability's cooldown early, and says whether it was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.pieces.abilities.reset_cooldown(entity, ability)
    }

    /// Queues an activation for the next tick, which judges it. Its ability and entities must exist
    /// now. This is how an attack or an effect triggers an ability.
    pub fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>> {
        let resolved = self.attempt(activation)?.resolved();
        self.inbox.queue.lock().push(resolved)
    }

    /// The oldest unread result of a queued activation. Reading it frees its slot in the queue.
    pub fn poll_result(&mut self) -> Option<ActivationResult<Id>> {
        self.inbox.queue.lock().poll()
    }

    fn attempt(&self, activation: &Activation<Id>) -> Result<Attempt<Id>, ActivationError<Id>> {
        Attempt::new(self.abilities(), &self.world, activation)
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
    pub fn can_activate(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<(), ActivationError<Id>> {
        self.judge(&self.sim.attempt(activation)?, game)
    }

    fn judge(
        &self,
        attempt: &Attempt<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<(), ActivationError<Id>> {
        let Self { sim, seams, .. } = self;
        let judge = Judge::<Id, G> {
            registry: &sim.pieces.abilities,
            world: &sim.world,
            referee: self.referee(),
            line_of_sight: seams.line_of_sight.as_deref().unwrap_or(&()),
            check: seams.check.as_deref().unwrap_or(&()),
            store: seams.store.as_deref().unwrap_or(sim),
            game,
        };
        judge.judge(attempt)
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
    fn world(&self) -> &dyn World<Id> {
        &self.host.sim.world
    }

    fn registry(&self) -> Option<&AbilityRegistry<Id>> {
        self.host.sim.abilities()
    }

    fn registry_mut(&mut self) -> &mut AbilityRegistry<Id> {
        &mut self.host.sim.pieces.abilities
    }

    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R {
        work(&mut self.host.sim.inbox.queue.lock())
    }

    fn judge(&self, attempt: &Attempt<Id>) -> Result<(), ActivationError<Id>> {
        self.host.judge(attempt, self.game)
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
