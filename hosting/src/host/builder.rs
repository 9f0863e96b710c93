//! Putting a host together.

use std::{any::Any, fmt, sync::Arc, time::Duration};

use selection_core::{
    AbilityCheck, AbilityEffect, AbilityOptions, AbilityStore, AbilityTuning, Alliances, Cast,
    CheckCall, EntityId, EntityState, Game, LineOfSight, Pair, ProviderAnswer, ProviderCall,
    Relation, Side, SpatialIndex, TargetHostility, TargetProvider, TeamHostility, Tuning,
    Visibility, WeaponSlot, for_hosts::ActivationQueue,
};
use targeting_core::{
    AnswersCall, Attack, AttackAction, AttackCadence, EngagementOptions, FireGate, Interest,
    NoticeRadius, Prospect, Rank, Reload, TargetHealth, TargetOrders, TargetPolicy,
    TargetSelectionOptions, TargetSelector, TargetingError, TargetingOptions,
};
use threat_core::ThreatOptions;

use super::{Host, persist::next_serial, validation::validate};
use crate::{
    config::{HostConfig, PieceKind, WorldOptions},
    error::BuildError,
    seams::{DamageFn, Hint, Hinted, OrdersFn, Seams, StatLookup, Stats, WithDamage},
    simulation::{Actions, Effect, EffectScope, Simulation},
    world::{HostWorld, OwnSeams},
};

/// Adds the pieces that a game asks for, and takes its seams.
///
/// Each seam has a setter for a type that implements it. Most have one ending in `_fn` for a closure.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// struct Realm {
///     health: Vec<f64>,
/// }
///
/// let builder = Host::<usize, Plain<Realm>>::builder()
///     .threat(ThreatOptions::default().with_drive_targeting(true))
///     .targeting(TargetingOptions::default().with_range(30.0))
///     .hostility(TeamHostility)
///     .action_fn(|realm, sim, attack| {
///         realm.health[attack.target] -= 10.0;
///         if realm.health[attack.target] <= 0.0 {
///             sim.kill(attack.target);
///         }
///     });
/// builder.build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct HostBuilder<Id, G: Game = ()> {
    config: HostConfig,
    /// Whether target selection stays on, whatever a config's `enabled` says.
    keeps_selection: bool,
    /// Whether a hostility was given, which outranks a config's `sides`.
    keeps_hostility: bool,
    seams: Seams<Id, G>,
    actions: Actions<Id, G>,
    index: Option<Box<dyn SpatialIndex<Id> + Send + Sync>>,
    alliances: Option<Alliances>,
    hint: Option<Hint<Id, G>>,
    damage: Option<DamageFn<Id, G>>,
    interest: Option<Box<dyn Interest<Id, G> + Send + Sync>>,
    stats: Option<Box<dyn Stats<Id, G> + Send + Sync>>,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// A builder with no pieces: `Host::<u64>::builder()`, or `Host::<u64, Plain<MyGame>>::builder()`
    /// for seams that borrow a `MyGame`.
    pub fn builder() -> HostBuilder<Id, G> {
        HostBuilder {
            config: HostConfig::default(),
            keeps_selection: false,
            keeps_hostility: false,
            seams: Seams::new(),
            actions: Actions {
                attack: Box::new(()),
                effect: Effect::Plain(Box::new(())),
                store: None,
            },
            index: None,
            alliances: None,
            hint: None,
            damage: None,
            interest: None,
            stats: None,
        }
    }
}

/// Declares a seam's setter, and its twin, whose bound lets the compiler infer a closure's types.
macro_rules! setters {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($builder:ident $([$key:ident])?, $seam:ident: $trait:path) $body:block
        $(or $name_fn:ident($($closure:tt)*))?
    )*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($key: &str,)? $seam: impl $trait + Send + Sync + 'static) -> Self {
            let mut $builder = self;
            $body
            $builder
        }

        setters!(@twin $name [$($key)?] $seam $($name_fn $($closure)*)?);
    )*};
    (@twin $name:ident [$($key:ident)?] $seam:ident) => {};
    (@twin $name:ident [$($key:ident)?] $seam:ident $name_fn:ident $($closure:tt)*) => {
        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") for a closure.")]
        pub fn $name_fn(self, $($key: &str,)? $seam: impl Send + Sync + 'static + $($closure)*) -> Self {
            self.$name($($key,)? $seam)
        }
    };
}

impl<Id: EntityId, G: Game> HostBuilder<Id, G> {
    /// Takes each section that a config file has, in place of what was set before.
    ///
    /// Target selection stays on if it was added before, whatever the section's `enabled`.
    pub fn config(self, config: HostConfig) -> Self {
        let keeps_selection = self.config.has(PieceKind::Selection);
        Self { config: self.config.overlaid(config), keeps_selection, ..self }
    }

    /// Sets the options of the world.
    pub fn world(mut self, options: WorldOptions) -> Self {
        self.config.world = Some(options);
        self
    }

    /// Adds threat tables.
    pub fn threat(mut self, options: ThreatOptions) -> Self {
        self.config.threat = Some(options);
        self
    }

    /// Adds auto-attack.
    pub fn targeting(mut self, options: TargetingOptions) -> Self {
        self.config.targeting = Some(options);
        self
    }

    /// Adds the selected target, and turns it on.
    pub fn target_selection(mut self, options: TargetSelectionOptions) -> Self {
        self.config.target_selection = Some(options.with_enabled(true));
        self.keeps_selection = true;
        self
    }

    /// Adds abilities. Queries need no piece.
    pub fn abilities(mut self, options: AbilityOptions) -> Self {
        self.config.abilities = Some(options);
        self
    }

    /// Adds engagement, which needs threat. Threat drives a watcher's weapons, whatever `drive_targeting` says.
    pub fn engagement(mut self, options: EngagementOptions) -> Self {
        self.config.engagement = Some(options);
        self
    }

    /// Sets how many unread events from earlier ticks are kept.
    pub fn max_unread_events(mut self, count: u32) -> Self {
        self.config.max_unread_events = Some(count);
        self
    }

    /// Gives a hostility of your own the hint [`may_be_hostile`](TargetHostility::may_be_hostile), so
    /// that the index skips the sides that hold no enemy of the source. The stock rules need none.
    pub fn may_be_hostile_fn(
        self,
        hint: impl Fn(&G::State<'_, '_>, &EntityState<Id>, Side) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    /// [`orders`](Self::orders) for a closure, which names a target for one weapon of one attacker.
    pub fn orders_fn(
        self,
        orders: impl Fn(&G::State<'_, '_>, Id, WeaponSlot) -> Option<Id> + Send + Sync + 'static,
    ) -> Self {
        self.orders(OrdersFn(orders))
    }

    /// Sets what one shot of the pair's weapon is expected to do to its target, in place of each
    /// weapon's `expected_damage`. It needs the [`health`](Self::health) seam.
    pub fn expected_damage_fn(
        self,
        damage: impl Fn(&G::State<'_, '_>, &Pair<Id>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { damage: Some(Box::new(damage)), ..self }
    }

    setters! {
        /// Replaces the [`RstarIndex`](crate::RstarIndex) with another index, which must be empty.
        fn index(builder, index: SpatialIndex<Id>) { builder.index = Some(Box::new(index)); }

        /// Sets who is whose enemy, in place of the config's `sides`. With neither, whatever no player owns is
        /// hostile, and under `drive_targeting` so is whoever is in the attacker's threat table.
        fn hostility(builder, hostility: TargetHostility<Id, G>) {
            // The host keeps a stock rule by teams as state, which can change and is saved.
            let any: &dyn Any = &hostility;
            builder.alliances = any.downcast_ref().cloned().or_else(|| any.is::<TeamHostility>().then(Alliances::default));
            let is_stock = builder.alliances.is_some() || hostility.as_default_sides().is_some();
            builder.keeps_hostility = true;
            builder.seams.hostility = if is_stock { None } else { Some(Box::new(hostility)) };
        }
        or hostility_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> Relation)

        /// Sets who can see whom, for fog, stealth and phasing. Every piece obeys it as it does `hide`.
        fn visibility(builder, visibility: Visibility<Id, G>) { builder.seams.visibility = Some(Box::new(visibility)); }
        or visibility_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets what blocks sight, for weapons and abilities. Without it nothing does.
        fn line_of_sight(builder, sight: LineOfSight<Id, G>) { builder.seams.line_of_sight = Some(Box::new(sight)); }
        or line_of_sight_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets what shrinks a watcher's notice radius for one pair, such as levels and stealth.
        fn notice_radius(builder, seam: NoticeRadius<Id, G>) { builder.seams.notice_radius = Some(Box::new(seam)); }
        or notice_radius_fn(Fn(&G::State<'_, '_>, &Pair<Id>, f32) -> f32)

        /// Sets who answers a call for help, beside the caller's team. The pair's target is the caller.
        fn answers_call(builder, seam: AnswersCall<Id, G>) { builder.seams.answers_call = Some(Box::new(seam)); }
        or answers_call_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets what an attack does. Without it an attack is only an event.
        fn action(builder, action: AttackAction<Id, G, Simulation<Id>>) { builder.actions.attack = Box::new(action); }
        or action_fn(FnMut(&mut G::State<'_, '_>, &mut Simulation<Id>, &Attack<Id>))

        /// Sets each attacker's own cooldown.
        fn cadence(builder, cadence: AttackCadence<Id, G>) { builder.seams.own_cadence = Arc::new(cadence); }
        or cadence_fn(Fn(&G::State<'_, '_>, &Reload<Id>) -> Duration)

        /// Sets the stats that `cooldown_stat_id` reads.
        fn stats(builder, stats: Stats<Id, G>) { builder.stats = Some(Box::new(stats)); }
        or stats_fn(Fn(&G::State<'_, '_>, &StatLookup<Id>) -> Option<f64>)

        /// Sets the selector of weapons that name none. Without it they take the nearest.
        fn selector(builder, selector: TargetSelector<Id, G>) {
            (builder.seams.selector, builder.seams.has_own_selector) = (Box::new(selector), true);
        }
        or selector_fn(Fn(&G::State<'_, '_>, &Prospect<Id>) -> Option<Rank>)

        /// Adds a selector that weapons can name, beside `nearest`, `farthest` and `random`.
        fn named_selector(builder [key], selector: TargetSelector<Id, G>) { builder.seams.selectors.insert(key, selector); }
        or named_selector_fn(Fn(&G::State<'_, '_>, &Prospect<Id>) -> Option<Rank>)

        /// Sets the game's own attack orders, which yield only to a taunt or a fixation.
        fn orders(builder, orders: TargetOrders<Id, G>) { builder.seams.orders = Some(Box::new(orders)); }

        /// Sets what can keep a weapon from firing while it holds its target, such as ammunition.
        fn may_fire(builder, gate: FireGate<Id, G>) { builder.seams.gate = Some(Box::new(gate)); }
        or may_fire_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets the health that overkill prevention reads.
        fn health(builder, health: TargetHealth<Id, G>) { builder.seams.health = Some(Box::new(health)); }
        or health_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> f64)

        /// Sets whom a client may select and be told about, in place of the [`RadiusInterest`](crate::RadiusInterest).
        fn interest(builder, interest: Interest<Id, G>) { builder.interest = Some(Box::new(interest)); }
        or interest_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets the game's own rule on what may be selected.
        fn policy(builder, policy: TargetPolicy<Id, G>) { builder.seams.policy = Box::new(policy); }
        or policy_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Adds a provider that queries can name.
        fn provider(builder [name], provider: TargetProvider<Id, G>) { builder.seams.providers.insert(name, provider); }
        or provider_fn(Fn(&G::State<'_, '_>, &ProviderCall<'_, Id>) -> ProviderAnswer<Id>)

        /// Sets the game's own checks, which targeting policies name.
        fn check(builder, check: AbilityCheck<Id, G>) { builder.seams.check = Some(Box::new(check)); }
        or check_fn(Fn(&G::State<'_, '_>, &CheckCall<'_, Id>) -> bool)

        /// Sets what adjusts an ability's numbers for a source, as for haste and talents.
        fn tuning(builder, tuning: AbilityTuning<Id, G>) { builder.seams.tuning = Some(Box::new(tuning)); }
        or tuning_fn(Fn(&G::State<'_, '_>, &mut Tuning<'_, Id>))

        /// Replaces the built-in store of tags and attributes.
        fn store(builder, store: AbilityStore<Id, G>) { builder.actions.store = Some(Box::new(store)); }

        /// Sets what abilities do.
        fn effect(builder, effect: AbilityEffect<Id, G, Simulation<Id>>) { builder.actions.effect = Effect::Plain(Box::new(effect)); }
        or effect_fn(FnMut(&mut G::State<'_, '_>, &mut Simulation<Id>, &Cast<'_, Id>))
    }

    /// Like [`effect`](Self::effect), for one that queries providers or asks the game's own hostility.
    pub fn scoped_effect(
        mut self,
        effect: impl for<'a> AbilityEffect<Id, G, EffectScope<'a, Id, G>> + Send + Sync + 'static,
    ) -> Self {
        self.actions.effect = Effect::Scoped(Box::new(effect));
        self
    }

    /// [`scoped_effect`](Self::scoped_effect) for a closure, whose types it infers.
    pub fn scoped_effect_fn(
        self,
        effect: impl FnMut(&mut G::State<'_, '_>, &mut EffectScope<'_, Id, G>, &Cast<'_, Id>)
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.scoped_effect(effect)
    }

    /// The host. Default options never fail.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or needs a piece or a seam that was not added.
    pub fn build(self) -> Result<Host<Id, G>, BuildError<Id>> {
        let Self { config, mut seams, actions, index, interest, stats, hint, damage, .. } = self;
        seams.stats = stats.map(Arc::from);
        let (blank, capabilities) = validate(&config, &seams)?;
        if let Some(damage) = damage {
            let health =
                seams.health.take().ok_or(BuildError::Targeting(TargetingError::NoHealthSeam))?;
            seams.health = Some(Box::new(WithDamage { health, damage }));
        }
        if let Some(hint) = hint
            && let Some(hostility) = seams.hostility.take()
        {
            seams.hostility = Some(Box::new(Hinted { hostility, hint }));
        }

        if let Some(interest) = interest {
            (seams.interest, seams.has_own_interest) = (interest, true);
        }
        seams.configure(&config.world.clone().unwrap_or_default(), blank.attackers.options());
        let own_seams = OwnSeams {
            visibility: seams.visibility.is_some(),
            hostility: seams.hostility.is_some(),
        };
        let first_alliances =
            if self.keeps_hostility { self.alliances } else { config.alliances() };
        let world = HostWorld::new(&config, own_seams, first_alliances.clone(), index);
        let queue = ActivationQueue::new(&config.abilities.clone().unwrap_or_default());
        Ok(Host {
            sim: Simulation::new(world, blank.clone(), capabilities, queue),
            seams,
            actions,
            blank,
            config: Arc::new(config),
            first_alliances,
            keeps_selection: self.keeps_selection,
            keeps_hostility: self.keeps_hostility,
            serial: next_serial(),
        })
    }
}

impl<Id, G: Game> fmt::Debug for HostBuilder<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostBuilder").field("config", &self.config).finish_non_exhaustive()
    }
}
