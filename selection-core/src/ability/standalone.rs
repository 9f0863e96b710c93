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

/// Abilities without a host: the definitions, every entity's cooldowns and cast, and the activation
/// queue.
///
/// Call [`advance`](Self::advance) in each tick. Then call [`Caster::run_queued`] if you queue
/// activations, or if any ability has a cast time or a channel.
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
    /// Creates the abilities that `options` defines.
    ///
    /// # Errors
    ///
    /// For the first ability or policy that has a number out of range, or that names an undefined
    /// policy.
    pub fn new(options: AbilityOptions) -> Result<Self, AbilityOptionError> {
        Ok(Self {
            registry: AbilityRegistry::new(&options)?,
            queue: ActivationQueue::new(&options),
        })
    }

    /// Returns a [`Caster`], which borrows your world, hooks and game state so that you can use
    /// abilities.
    pub fn caster<'a, 'w, 's, G: Game, W: World<Id>>(
        &'a mut self,
        world: &'a mut W,
        seams: AbilitySeams<'a, Id, G, W>,
        game: &'a mut G::State<'w, 's>,
    ) -> WorldCaster<'a, 'w, 's, Id, G, W> {
        Caster::on(Borrowed { abilities: self, world, seams, game })
    }

    /// Advances every cooldown and cast by `dt`. Casts that are then due finish in
    /// [`Caster::run_queued`].
    pub fn advance(&mut self, dt: Duration) {
        self.registry.advance(dt);
        let keep = self.registry.catalogue().max_unread_events;
        self.registry.events_mut().trim(keep);
    }

    /// Takes the oldest unread event, or returns `None` if there is none.
    pub fn poll_event(&mut self) -> Option<CastEvent<Id>> {
        self.registry.events_mut().poll(|count| CastEvent::Lost { count })
    }

    /// Removes a despawned entity's cooldowns. Call it when the entity despawns.
    ///
    /// Casts by the entity and on it fail, and so will queued activations that name it.
    pub fn remove(&mut self, entity: Id) {
        self.registry.remove(entity);
        self.queue.remove(entity);
    }

    /// Replaces the options while the game runs.
    ///
    /// Cooldowns and casts keep the time that they have left. The cooldowns of a removed ability
    /// are dropped.
    ///
    /// # Errors
    ///
    /// If the options are invalid, remove an ability that is being cast, or make the queue too
    /// small for what it holds. Nothing changes then.
    pub fn reconfigure(&mut self, options: AbilityOptions) -> Result<(), AbilityOptionError> {
        let blank = Self::new(options)?;
        if let Some((name, _)) = self.registry.cast_missing_from(&blank.registry) {
            return Err(AbilityOptionError::InUse(name.into()));
        }
        self.queue.reconfigure(&blank.queue).map_err(AbilityOptionError::QueueTooLong)?;
        self.registry.reconfigure(&blank.registry);
        Ok(())
    }

    /// Copies the options and the state from `source`, and discards unread events.
    ///
    /// For rollback, keep a clone. Copy into the clone to save, and from the clone to rewind.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        self.registry.copy_state_from(&source.registry);
        self.queue.clone_from(&source.queue);
    }

    /// Returns a fast hash of everything that a snapshot holds, to detect a desync.
    ///
    /// Compare checksums only between peers that run the same release.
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

    /// Saves the whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> AbilitySnapshot<Id> {
        self.registry.snapshot(&self.queue)
    }

    /// Replaces the whole state with a snapshot, clock included, and discards unread events.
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
            /// The time until the entity can use the ability again. It is zero if the entity has a
            /// charge, or no ability has the name.
            pub fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

            /// The entity's charges of the ability, or `None` if no ability has the name.
            pub fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            /// Sets the time left on a cast or channel, as for pushback. A channel keeps all its
            /// ticks.
            ///
            /// Returns `false` if the source is not casting.
            pub fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
            /// Whether the source is casting an ability that has `stops_weapons`. Call it from your
            /// weapons' `may_fire` hook.
            pub fn stops_weapons(&self, source: Id) -> bool;
            /// Ends a cooldown early and restores every charge. Returns whether the cooldown was
            /// running.
            pub fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;

            /// Removes all the ability's charges, and sets the time until the first comes back.
            /// Zero restores all the charges.
            ///
            /// # Errors
            ///
            /// If no ability has the name.
            pub fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;

            /// The time left on the entity's shared cooldown, such as the global cooldown. It is
            /// zero if that is not running, or the name is unknown.
            pub fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

            /// Sets the time left on a shared cooldown. Zero clears it.
            ///
            /// # Errors
            ///
            /// If no ability has a shared cooldown with the name.
            pub fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;

            /// The source's running cast or channel and its time left, or `None` if the source is
            /// not casting.
            pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

            /// Interrupts the source's cast or channel. Returns `false` if the source is not
            /// casting.
            pub fn interrupt(&mut self, source: Id) -> bool;

            /// Returns the name for an event's [`AbilityId`], or `None` if no ability has that id.
            pub fn ability_name(&self, ability: AbilityId) -> Option<&str>;

            /// Fails the casts by an entity and on it. Call it when the entity dies. Its cooldowns
            /// are kept.
            pub fn kill(&mut self, entity: Id);
        }
    }
}

/// The set of hooks that a [`Caster`] borrows. The API calls a set of hooks *seams*.
///
/// `W` is the type of your world, which effects may change.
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
    /// Creates the default hooks: [`PlayerHostility`](crate::PlayerHostility), a line of sight that
    /// is always clear, and no checks, tags, attributes or effects.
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

    /// Sets the line of sight hook.
    pub fn with_line_of_sight(self, line_of_sight: &'a dyn LineOfSight<Id, G>) -> Self {
        Self { line_of_sight, ..self }
    }

    /// Sets the hook that runs your own named checks.
    pub fn with_check(self, check: &'a dyn AbilityCheck<Id, G>) -> Self {
        Self { check, ..self }
    }

    /// Sets the hook that reads tags and attributes, and pays costs.
    pub fn with_store(self, store: &'a mut dyn AbilityStore<Id, G>) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Sets the hook that `cooldown_stat_id` reads: `&|game, entity, stat| -> Option<f64>`. Without
    /// it, every stat is missing.
    pub fn with_stats(self, stats: &'a StatReader<'a, Id, G>) -> Self {
        Self { stats: Some(stats), ..self }
    }

    /// Sets the hook that adjusts an ability's numbers, as for haste and talents.
    pub fn with_tuning(self, tuning: &'a dyn AbilityTuning<Id, G>) -> Self {
        Self { tuning: Some(tuning), ..self }
    }

    /// Sets the hook that gives a pick the caster's current target and threat table.
    pub fn with_pick_sources(self, pick_sources: &'a dyn PickSources<Id, G>) -> Self {
        Self { pick_sources, ..self }
    }

    /// Sets the providers that a pick can name.
    pub fn with_providers(self, providers: &'a Providers<Id, G>) -> Self {
        Self { providers: Some(providers), ..self }
    }

    /// Returns a view of `world` that applies these hooks' hostility and visibility.
    ///
    /// Run a query on this view if the query uses [`with_relation`](crate::Query::with_relation).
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

    /// Sets the hook that applies the abilities' effects.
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

/// The [`Caster`] that [`Abilities::caster`] returns.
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
