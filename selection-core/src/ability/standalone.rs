//! Abilities for a game that has its own world and no host.

use core::{fmt, time::Duration};

use super::{
    activation::ActivationError,
    caster::{Caster, Stage},
    judge::{Attempt, Judge},
    options::{AbilityOptionError, AbilityOptions},
    queue::ActivationQueue,
    registry::AbilityRegistry,
    seams::{AbilityCheck, AbilityEffect, AbilityStore, Cast, Charge},
    snapshot::AbilitySnapshot,
};
use crate::{
    entity::EntityState, error::SnapshotError, game::Game, id::EntityId, internal::Referee,
    sight::LineOfSight, world::World,
};

/// The game's abilities, with every entity's cooldowns and the activation queue.
///
/// Each tick, call [`advance`](Self::advance), and then [`Caster::run_queued`] if you queue.
#[derive(Clone, Debug)]
pub struct Abilities<Id> {
    registry: AbilityRegistry<Id>,
    queue: ActivationQueue<Id>,
}

impl<Id: EntityId> Abilities<Id> {
    /// The abilities in `options`, or the first fault in them.
    pub fn new(options: AbilityOptions) -> Result<Self, AbilityOptionError> {
        Ok(Self {
            registry: AbilityRegistry::new(&options)?,
            queue: ActivationQueue::new(&options),
        })
    }

    /// Joins the abilities to what they need, for as long as you activate.
    pub fn caster<'a, 'w, 's, G: Game, W: World<Id>>(
        &'a mut self,
        world: &'a mut W,
        seams: AbilitySeams<'a, Id, G, W>,
        game: &'a mut G::State<'w, 's>,
    ) -> WorldCaster<'a, 'w, 's, Id, G, W> {
        Caster::on(Borrowed { abilities: self, world, seams, game })
    }

    /// Lets `dt` pass for every cooldown.
    pub fn advance(&mut self, dt: Duration) {
        self.registry.advance(dt);
    }

    /// How long until the entity can use the ability again.
    pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration {
        self.registry.cooldown_left(entity, ability)
    }

    /// Ends a cooldown early, and says whether it was running.
    pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool {
        self.registry.reset_cooldown(entity, ability)
    }

    /// Forgets a despawned entity's cooldowns. Queued activations that name it will be refused.
    pub fn remove(&mut self, entity: Id) {
        self.registry.remove(entity);
        self.queue.remove(entity);
    }

    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> AbilitySnapshot<Id> {
        self.registry.snapshot(&self.queue)
    }

    /// Replaces the whole state, clock included. An error changes nothing.
    pub fn restore(&mut self, snapshot: &AbilitySnapshot<Id>) -> Result<(), SnapshotError> {
        (self.registry, self.queue) = self.registry.restored(&self.queue, snapshot)?;
        Ok(())
    }
}

/// The seams that a [`Caster`] borrows. `W` is the world that effects may change.
#[must_use]
pub struct AbilitySeams<'a, Id, G: Game = (), W = alloc::collections::BTreeMap<Id, EntityState<Id>>>
{
    referee: Referee<'a, Id, G>,
    line_of_sight: &'a dyn LineOfSight<Id, G>,
    check: &'a dyn AbilityCheck<Id, G>,
    store: Option<&'a mut dyn AbilityStore<Id, G>>,
    effect: Option<&'a mut dyn AbilityEffect<Id, G, W>>,
}

impl<'a, Id, G: Game, W> AbilitySeams<'a, Id, G, W> {
    /// [`PlayerHostility`](crate::PlayerHostility), and no walls, checks, tags, attributes or effects.
    pub fn new() -> Self {
        Self {
            referee: Referee::DEFAULT,
            line_of_sight: &(),
            check: &(),
            store: None,
            effect: None,
        }
    }

    crate::referee_setters!('a);

    /// Sets what blocks sight.
    pub fn with_line_of_sight(self, line_of_sight: &'a dyn LineOfSight<Id, G>) -> Self {
        Self { line_of_sight, ..self }
    }

    /// Sets the game's own checks.
    pub fn with_check(self, check: &'a dyn AbilityCheck<Id, G>) -> Self {
        Self { check, ..self }
    }

    /// Sets where tags and attributes live.
    pub fn with_store(self, store: &'a mut dyn AbilityStore<Id, G>) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Sets what abilities do.
    pub fn with_effect(self, effect: &'a mut dyn AbilityEffect<Id, G, W>) -> Self {
        Self { effect: Some(effect), ..self }
    }
}

impl<Id, G: Game, W> Default for AbilitySeams<'_, Id, G, W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game, W> fmt::Debug for AbilitySeams<'_, Id, G, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AbilitySeams").finish_non_exhaustive()
    }
}

/// The [`Caster`] that [`Abilities::caster`] gives.
pub type WorldCaster<'a, 'w, 's, Id, G, W> = Caster<Id, Borrowed<'a, 'w, 's, Id, G, W>>;

/// The stage of a game with no host.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Borrowed<'a, 'w, 's, Id, G: Game, W> {
    abilities: &'a mut Abilities<Id>,
    world: &'a mut W,
    seams: AbilitySeams<'a, Id, G, W>,
    game: &'a mut G::State<'w, 's>,
}

impl<Id: EntityId, G: Game, W: World<Id>> Stage<Id> for Borrowed<'_, '_, '_, Id, G, W> {
    fn world(&self) -> &dyn World<Id> {
        self.world
    }

    fn registry(&self) -> Option<&AbilityRegistry<Id>> {
        Some(&self.abilities.registry)
    }

    fn registry_mut(&mut self) -> &mut AbilityRegistry<Id> {
        &mut self.abilities.registry
    }

    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R {
        work(&mut self.abilities.queue)
    }

    fn judge(&self, attempt: &Attempt<Id>) -> Result<(), ActivationError<Id>> {
        let AbilitySeams { referee, line_of_sight, check, .. } = self.seams;
        let store = self.seams.store.as_deref().unwrap_or(&());
        Judge {
            registry: &self.abilities.registry,
            world: self.world,
            referee,
            line_of_sight,
            check,
            store,
            game: self.game,
        }
        .judge(attempt)
    }

    fn pay(&mut self, charge: &Charge<'_, Id>) {
        if let Some(store) = &mut self.seams.store {
            store.pay(self.game, charge);
        }
    }

    fn apply(&mut self, cast: &Cast<'_, Id>) {
        if let Some(effect) = &mut self.seams.effect {
            effect.apply(self.game, self.world, cast);
        }
    }
}
