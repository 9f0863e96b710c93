//! Abilities for a game that has its own world and no host.

use core::{fmt, hash::Hasher, panic::UnwindSafe, time::Duration};

use delegate::delegate;
use targeting_support::Checksum;

use super::{
    caster::{Caster, Stage},
    definition::{AbilityId, AbilityOptionError, AbilityOptions},
    error::ActivationError,
    event::CastEvent,
    format::AbilitySnapshot,
    judge::Judge,
    queue::ActivationQueue,
    registry::{AbilityRegistry, Charges},
    seams::{AbilityCheck, AbilityEffect, AbilityStore, Cast, Charge, PickSources, StatReader},
    tuning::AbilityTuning,
};
use crate::{
    error::SnapshotError,
    game::Game,
    id::EntityId,
    query::Providers,
    sides::{FightView, LineOfSight, SideRules},
    world::{EntityState, World},
};

/// The game's abilities, with every entity's cooldowns and cast, and the activation queue.
///
/// Each tick, call [`advance`](Self::advance), and then [`Caster::run_queued`] if you queue or any
/// ability has a cast time.
///
/// ```
/// use std::{collections::BTreeMap, time::Duration};
/// use selection_core::*;
///
/// let shout = Ability::new().with_cooldown(Duration::from_secs(10));
/// let mut abilities = Abilities::new(AbilityOptions::default().with_ability("shout", shout))?;
/// let mut world = BTreeMap::from([(1_u64, EntityState::player([0.0; 3]))]);
///
/// abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut ()).activate(&Activation::new("shout", 1))?;
/// abilities.advance(Duration::from_secs(4));
/// assert_eq!(abilities.cooldown_left(1, "shout"), Duration::from_secs(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Abilities<Id> {
    registry: AbilityRegistry<Id>,
    queue: ActivationQueue<Id>,
}

// It owns its ids. Left to the compiler, the B-trees inside would ask more of them than this.
impl<Id> UnwindSafe for Abilities<Id> where Id: UnwindSafe {}

impl<Id: EntityId> Abilities<Id> {
    /// The abilities in `options`.
    ///
    /// # Errors
    ///
    /// The first ability or policy that is out of range, or names what is not defined.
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

    /// Lets `dt` pass for every cooldown and cast.
    pub fn advance(&mut self, dt: Duration) {
        self.registry.advance(dt);
        let keep = self.registry.catalogue().max_unread_events;
        self.registry.events_mut().trim(keep);
    }

    /// The oldest unread event.
    pub fn poll_event(&mut self) -> Option<CastEvent<Id>> {
        self.registry.events_mut().poll(|count| CastEvent::Lost { count })
    }

    /// Forgets a despawned entity's cooldowns. Casts by it and on it fail, and queued activations
    /// that name it will be refused.
    pub fn remove(&mut self, entity: Id) {
        self.registry.remove(entity);
        self.queue.remove(entity);
    }

    /// Takes new options while running. Cooldowns and casts go on with the time that they have left, and the
    /// cooldowns of an ability that is gone are forgotten.
    ///
    /// # Errors
    ///
    /// If the options are bad, lack an ability that is being cast, or have too small a queue. Nothing changes then.
    pub fn reconfigure(&mut self, options: AbilityOptions) -> Result<(), AbilityOptionError> {
        let blank = Self::new(options)?;
        if let Some((name, _)) = self.registry.cast_missing_from(&blank.registry) {
            return Err(AbilityOptionError::InUse(name.into()));
        }
        self.queue.reconfigure(&blank.queue).map_err(AbilityOptionError::QueueTooLong)?;
        self.registry.reconfigure(&blank.registry);
        Ok(())
    }

    /// Takes the options and the state of other abilities, and discards unread events. For rollback, keep a
    /// clone and copy to it and from it.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        self.registry.copy_state_from(&source.registry);
        self.queue.clone_from(&source.queue);
    }

    /// A quick hash of all that a snapshot holds, for desync checks between peers on one release.
    pub fn checksum(&self) -> u64 {
        let mut sum = Checksum::default();
        self.registry.hash_state(&mut sum);
        self.queue.hash_state(&mut sum);
        sum.finish()
    }

    /// Frees unused memory, as after a large fight. It changes no result.
    pub fn shrink_to_fit(&mut self) {
        self.registry.shrink_to_fit();
        self.queue.shrink_to_fit();
    }

    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> AbilitySnapshot<Id> {
        self.registry.snapshot(&self.queue)
    }

    /// Replaces the whole state, clock included, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &AbilitySnapshot<Id>) -> Result<(), SnapshotError> {
        (self.registry, self.queue) = self.registry.restored(&self.queue, snapshot)?;
        Ok(())
    }

    delegate! {
        to self.registry {
            /// How long until the entity can use the ability again.
            pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

            /// How many uses of the ability the entity has stored. `None` if no ability has the name.
            pub fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            /// Moves the end of the source's cast or channel, as for pushback, and says whether it has one. A channel
            /// keeps all of its ticks.
            pub fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
            /// Whether the source is in a cast that has `stops_weapons`, for the weapons' `may_fire` to ask.
            pub fn stops_weapons(&self, source: Id) -> bool;
            /// Ends a cooldown early, which brings back every charge, and says whether it was running.
            pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;

            /// Sets how long until an ability has a charge again. Zero gives it all of them.
            ///
            /// # Errors
            ///
            /// If no ability has the name.
            pub fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;

            /// How long until the entity's shared cooldown with this name is free.
            pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

            /// Replaces what is left of a shared cooldown. Zero clears it.
            ///
            /// # Errors
            ///
            /// If no ability has a shared cooldown with the name.
            pub fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;

            /// What the source is casting, and how long that has left.
            pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

            /// Makes the source's cast fail, and says whether it had one.
            pub fn interrupt(&mut self, source: Id) -> bool;

            /// The name of the ability that an event is about.
            pub fn ability_name(&self, ability: AbilityId) -> Option<&str>;

            /// Makes the casts by and on an entity fail, as it has died. It keeps its cooldowns.
            pub fn kill(&mut self, entity: Id);
        }
    }
}

/// The seams that a [`Caster`] borrows. `W` is the world that effects may change.
#[must_use]
pub struct AbilitySeams<'a, Id, G: Game = (), W = alloc::collections::BTreeMap<Id, EntityState<Id>>>
{
    rules: SideRules<'a, Id, G>,
    line_of_sight: &'a dyn LineOfSight<Id, G>,
    check: &'a dyn AbilityCheck<Id, G>,
    stats: Option<&'a StatReader<'a, Id, G>>,
    tuning: Option<&'a dyn AbilityTuning<Id, G>>,
    pick_sources: &'a dyn PickSources<Id, G>,
    providers: Option<&'a Providers<Id, G>>,
    store: Option<&'a mut dyn AbilityStore<Id, G>>,
    effect: Option<&'a mut dyn AbilityEffect<Id, G, W>>,
}

impl<'a, Id, G: Game, W> AbilitySeams<'a, Id, G, W> {
    /// [`PlayerHostility`](crate::PlayerHostility), and no walls, checks, tags, attributes or effects.
    pub fn new() -> Self {
        Self {
            rules: SideRules::DEFAULT,
            line_of_sight: &(),
            check: &(),
            stats: None,
            tuning: None,
            pick_sources: &(),
            providers: None,
            store: None,
            effect: None,
        }
    }

    crate::side_rule_setters!('a);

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

    /// Sets the stats that `cooldown_stat_id` reads: `&|game, entity, stat| -> Option<f64>`. Without
    /// them every stat is missing.
    pub fn with_stats(self, stats: &'a StatReader<'a, Id, G>) -> Self {
        Self { stats: Some(stats), ..self }
    }

    /// Sets what adjusts an ability's numbers.
    pub fn with_tuning(self, tuning: &'a dyn AbilityTuning<Id, G>) -> Self {
        Self { tuning: Some(tuning), ..self }
    }

    /// Sets where a pick finds each source's target and threat table.
    pub fn with_pick_sources(self, pick_sources: &'a dyn PickSources<Id, G>) -> Self {
        Self { pick_sources, ..self }
    }

    /// Sets the providers that a pick can name.
    pub fn with_providers(self, providers: &'a Providers<Id, G>) -> Self {
        Self { providers: Some(providers), ..self }
    }

    /// The world under these seams' hostility and visibility. Run a query that is
    /// [`with_relation`](crate::Query::with_relation) on this.
    pub fn world_with<'w, 's>(
        &self,
        world: &'a W,
        game: &'a G::State<'w, 's>,
    ) -> impl World<Id> + use<'a, 'w, 's, Id, G, W>
    where
        Id: EntityId,
        W: World<Id>,
    {
        FightView { world, rules: self.rules, game }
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

impl<Id, G: Game, W> WorldCaster<'_, '_, '_, Id, G, W> {
    pub(crate) fn abilities(&self) -> &Abilities<Id> {
        self.0.abilities
    }

    pub(crate) fn abilities_mut(&mut self) -> &mut Abilities<Id> {
        self.0.abilities
    }
}

/// The [`Stage`] of a game with no host.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Borrowed<'a, 'w, 's, Id, G: Game, W> {
    abilities: &'a mut Abilities<Id>,
    world: &'a mut W,
    seams: AbilitySeams<'a, Id, G, W>,
    game: &'a mut G::State<'w, 's>,
}

impl<Id: EntityId, G: Game, W: World<Id>> Stage<Id> for Borrowed<'_, '_, '_, Id, G, W> {
    type Game = G;

    fn with_judge<R>(&self, ask: impl FnOnce(&Judge<'_, '_, '_, Id, G>) -> R) -> R {
        let AbilitySeams {
            rules,
            line_of_sight,
            check,
            stats,
            tuning,
            pick_sources,
            providers,
            ..
        } = self.seams;
        ask(&Judge {
            registry: Some(&self.abilities.registry),
            view: FightView { world: self.world, rules, game: self.game },
            line_of_sight,
            check,
            store: self.seams.store.as_deref().unwrap_or(&()),
            stats,
            tuning,
            pick_sources,
            providers,
        })
    }

    fn with_registry<R>(&mut self, work: impl FnOnce(&mut AbilityRegistry<Id>) -> R) -> R {
        work(&mut self.abilities.registry)
    }

    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R {
        work(&mut self.abilities.queue)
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
