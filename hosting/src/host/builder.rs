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

/// Builds a [`Host`]: choose its pieces, such as threat and auto-attack, and give it your hooks.
///
/// A hook is a closure or trait object through which the host asks your game a question, or tells it to act. Each hook
/// has a method that takes a type implementing the hook's trait. Most also have a method ending in `_fn`, which takes a
/// closure and infers its argument types. The closure's arguments are described on the method without `_fn`.
///
/// Every hook's first argument, `game`, is the state that you pass to [`Host::tick`] and to other calls. A hook that
/// only answers a question must answer from its arguments alone, because the host does not promise how often or in what
/// order it calls the hook. Many hooks receive a [`Pair`], which holds the ids and states of a `source` and a `target`.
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
    /// Whether a hostility hook was given, which overrides a config's `sides`.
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
    /// Starts to build a host. The builder has no pieces until you add them, or give it a config.
    ///
    /// Write `Host::<u64>::builder()`, where `u64` is your entity id. If your hooks need your game's state, write
    /// `Host::<u64, Plain<MyGame>>::builder()`, and they receive a reference to a `MyGame`.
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

/// Declares a hook's setter and its `_fn` form, whose bound lets the compiler infer a closure's types.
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
        #[doc = concat!("Sets the hook from a closure, whose types are inferred. [`", stringify!($name), "`](Self::", stringify!($name), ") describes it.")]
        pub fn $name_fn(self, $($key: &str,)? $seam: impl Send + Sync + 'static + $($closure)*) -> Self {
            self.$name($($key,)? $seam)
        }
    };
}

impl<Id: EntityId, G: Game> HostBuilder<Id, G> {
    /// Applies a config, such as the preset [`HostConfig::mmo`] or a file that you have loaded.
    ///
    /// Each section that `config` has replaces the whole section that was set before, and the other sections stay. If
    /// target selection was already added, it stays on, whatever the new section's `enabled` says.
    pub fn config(self, config: HostConfig) -> Self {
        let keeps_selection = self.config.has(PieceKind::Selection);
        Self { config: self.config.overlaid(config), keeps_selection, ..self }
    }

    /// Sets the world's options, such as the up axis and whether distances ignore height.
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

    /// Adds target selection (tab targeting). It sets the options' `enabled` for you.
    pub fn target_selection(mut self, options: TargetSelectionOptions) -> Self {
        self.config.target_selection = Some(options.with_enabled(true));
        self.keeps_selection = true;
        self
    }

    /// Adds abilities: casts, cooldowns and costs. AoE queries work without this piece.
    pub fn abilities(mut self, options: AbilityOptions) -> Self {
        self.config.abilities = Some(options);
        self
    }

    /// Adds engagement: aggro, social aggro, leashes, combat state and kill credit. It needs [`threat`](Self::threat)
    /// too.
    ///
    /// A mob with an aggro profile, which the API calls a watcher, attacks by its threat table even if the threat
    /// option `drive_targeting` is off.
    pub fn engagement(mut self, options: EngagementOptions) -> Self {
        self.config.engagement = Some(options);
        self
    }

    /// Sets how many unread events from earlier ticks are kept. The default is 65,536.
    ///
    /// The events of the last tick are always kept. A `HostEvent::Lost` takes the place of any that are discarded.
    pub fn max_unread_events(mut self, count: u32) -> Self {
        self.config.max_unread_events = Some(count);
        self
    }

    /// Speeds up target searches with your own [`hostility`](Self::hostility) hook, by skipping groups that hold no
    /// enemy.
    ///
    /// The closure is `|game, source, side| -> bool`. A [`Side`] is a group of entities that have the same `team` and
    /// `player_owned`. Return `false` only if nobody on that side can be an enemy of `source`, and the spatial index
    /// skips them all. When in doubt, return `true`.
    ///
    /// This sets the hook's [`may_be_hostile`](TargetHostility::may_be_hostile). The built-in hostility rules do not
    /// need it, and ignore it.
    pub fn may_be_hostile_fn(
        self,
        hint: impl Fn(&G::State<'_, '_>, &EntityState<Id>, Side) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    /// Like [`orders`](Self::orders), but takes a closure: `|game, attacker, slot| -> Option<Id>`.
    ///
    /// Return the entity that the attacker's weapon in that slot should attack, or `None` if it has no order.
    pub fn orders_fn(
        self,
        orders: impl Fn(&G::State<'_, '_>, Id, WeaponSlot) -> Option<Id> + Send + Sync + 'static,
    ) -> Self {
        self.orders(OrdersFn(orders))
    }

    /// Sets how much damage overkill prevention expects from each shot, so that armour can count.
    ///
    /// The closure is `|game, pair| -> f64`. Return the damage of one shot from `pair.source`'s weapon in slot
    /// `pair.weapon` on `pair.target`. It replaces each weapon's `expected_damage`, and a value that is not above 0
    /// reserves nothing. The build fails unless you also set [`health`](Self::health).
    pub fn expected_damage_fn(
        self,
        damage: impl Fn(&G::State<'_, '_>, &Pair<Id>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { damage: Some(Box::new(damage)), ..self }
    }

    setters! {
        /// Replaces the built-in spatial index, [`RstarIndex`](crate::RstarIndex), with your own. It must be empty.
        fn index(builder, index: SpatialIndex<Id>) { builder.index = Some(Box::new(index)); }

        /// Sets the faction rules: who is whose enemy. This overrides the config's `sides` section.
        ///
        /// Pass [`TeamHostility`] to make different teams enemies, [`Alliances`] to set a relation for each pair of
        /// teams, or a hook of your own. As a closure it is `|game, pair| -> Relation`, and returns how `pair.source`
        /// regards `pair.target`. When your hook's answers change, call [`Simulation::report_diplomacy`].
        ///
        /// If you set neither this nor `sides`, these rules apply:
        ///
        /// - Every entity that is not a player or owned by one is hostile to everyone. So armed NPCs attack each other,
        ///   and leave players alone.
        /// - With `drive_targeting` or engagement, whoever is in an attacker's threat table is hostile to that attacker
        ///   too.
        /// - A mob with an aggro profile knows two sides instead: players with what they own, and everyone else.
        fn hostility(builder, hostility: TargetHostility<Id, G>) {
            // The host keeps the built-in team rules as state, which can change and is saved.
            let any: &dyn Any = &hostility;
            builder.alliances = any.downcast_ref().cloned().or_else(|| any.is::<TeamHostility>().then(Alliances::default));
            let is_stock = builder.alliances.is_some() || hostility.as_default_sides().is_some();
            builder.keeps_hostility = true;
            builder.seams.hostility = if is_stock { None } else { Some(Box::new(hostility)) };
        }
        or hostility_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> Relation)

        /// Sets who can see whom, for fog of war, stealth and phasing.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return whether `pair.source` can see `pair.target` now. Every
        /// piece treats an unseen target as if you had called [`Simulation::hide`]: the source cannot attack it, cast
        /// at it or select it. The hook is called only for two different entities in one zone.
        ///
        /// Without this hook, an entity is visible unless you hide it. For walls, use
        /// [`line_of_sight`](Self::line_of_sight).
        fn visibility(builder, visibility: Visibility<Id, G>) { builder.seams.visibility = Some(Box::new(visibility)); }
        or visibility_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets your line of sight test, which is usually a raycast. Without it, nothing is ever in the way.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return `true` if nothing stands between `pair.source` and
        /// `pair.target`. For an ability that is aimed at a point, the target is the caster itself, with that point as
        /// its position.
        ///
        /// It applies to aggro, to calls for help, and to weapons and ability policies whose key `line_of_sight` is on.
        /// By default that key is on for weapons and off for policies. A blocked target is still seen, and keeps its
        /// threat.
        fn line_of_sight(builder, sight: LineOfSight<Id, G>) { builder.seams.line_of_sight = Some(Box::new(sight)); }
        or line_of_sight_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets a hook that shrinks a mob's aggro radius for one target, such as for a level difference or stealth.
        ///
        /// As a closure it is `|game, pair, radius| -> f32`, where `radius` is the `notice_radius` of the mob's
        /// profile. Return how near `pair.target` must be for the mob, `pair.source`, to aggro. A value above `radius`
        /// counts as `radius`, and NaN means never.
        fn notice_radius(builder, seam: NoticeRadius<Id, G>) { builder.seams.notice_radius = Some(Box::new(seam)); }
        or notice_radius_fn(Fn(&G::State<'_, '_>, &Pair<Id>, f32) -> f32)

        /// Extends social aggro to mobs outside the caller's team. Without it, only that team answers a call for help.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return whether the idle mob `pair.source` comes to help
        /// `pair.target`, which is the mob that called.
        fn answers_call(builder, seam: AnswersCall<Id, G>) { builder.seams.answers_call = Some(Box::new(seam)); }
        or answers_call_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets what an auto-attack does, such as dealing damage or launching a projectile.
        ///
        /// As a closure it is `|game, sim, attack|`, and the tick calls it once for each [`Attack`]. That has the
        /// `attacker`, its `weapon` slot and the `target`. Change your own state through `game`, and tell the host
        /// through `sim`, as with [`Simulation::report_damage`] and [`Simulation::kill`]. An attack adds no threat
        /// unless you report it. To trigger an ability, call [`Simulation::queue_activation`].
        ///
        /// Without this hook, an attack only emits the event `AttackEvent::Attacked`.
        fn action(builder, action: AttackAction<Id, G, Simulation<Id>>) { builder.actions.attack = Box::new(action); }
        or action_fn(FnMut(&mut G::State<'_, '_>, &mut Simulation<Id>, &Attack<Id>))

        /// Sets a hook that adjusts the swing timer of each attack, such as for haste.
        ///
        /// As a closure it is `|game, reload| -> Duration`. Return the cooldown that starts with this attack. The
        /// [`Reload`] has the `attacker`, its `weapon` slot, and the `cooldown` that would apply without this hook.
        fn cadence(builder, cadence: AttackCadence<Id, G>) { builder.seams.own_cadence = Arc::new(cadence); }
        or cadence_fn(Fn(&G::State<'_, '_>, &Reload<Id>) -> Duration)

        /// Sets how the host reads your numbered stats. It is required if auto-attack or an ability has a
        /// `cooldown_stat_id`.
        ///
        /// As a closure it is `|game, lookup| -> Option<f64>`. Return the stat `lookup.stat` of `lookup.entity`, which
        /// is a cooldown in seconds. If you return `None`, or a value that is not positive and finite,
        /// `cooldown_seconds` applies.
        fn stats(builder, stats: Stats<Id, G>) { builder.stats = Some(Box::new(stats)); }
        or stats_fn(Fn(&G::State<'_, '_>, &StatLookup<Id>) -> Option<f64>)

        /// Sets how weapons rank possible targets, unless they name a selector. Without it, they attack the nearest.
        ///
        /// As a closure it is `|game, prospect| -> Option<Rank>`, and each [`Prospect`] is an entity that the weapon
        /// could attack. Return a [`Rank`], such as `Rank::lowest(health)`, or `None` to leave that entity alone. The
        /// best rank wins, then the nearest, and then the lowest id. Taunts, orders, the selected target and threat
        /// come before the selector, where they drive the weapon.
        fn selector(builder, selector: TargetSelector<Id, G>) {
            builder.seams.selector = Some(Box::new(selector));
        }
        or selector_fn(Fn(&G::State<'_, '_>, &Prospect<Id>) -> Option<Rank>)

        /// Adds a selector under the name `key`, for weapons whose `selector` option has that name.
        ///
        /// It works like [`selector`](Self::selector): as a closure it is `|game, prospect| -> Option<Rank>`. The
        /// selectors `nearest`, `farthest` and `random` are built in.
        fn named_selector(builder [key], selector: TargetSelector<Id, G>) { builder.seams.selectors.insert(key, selector); }
        or named_selector_fn(Fn(&G::State<'_, '_>, &Prospect<Id>) -> Option<Rank>)

        /// Sets a hook that supplies attack orders, for a game that keeps them in its own state.
        ///
        /// A weapon tries these targets after a taunt, a fixation and an order from `give_order`, and before the
        /// selected target, threat and its selector. The host checks each target, so you may offer one that cannot be
        /// attacked. For a closure, use [`orders_fn`](Self::orders_fn).
        fn orders(builder, orders: TargetOrders<Id, G>) { builder.seams.orders = Some(Box::new(orders)); }

        /// Sets a hook that can stop a weapon from firing, such as for ammunition or heat.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return whether `pair.source` may fire its weapon in slot
        /// `pair.weapon` at `pair.target` now. It is called before each volley, for the volley's first target.
        ///
        /// A weapon that may not fire keeps its target, and the host calls the hook again after `rescan_seconds`. Call
        /// [`wake`](crate::TargetingEditor::wake) to have it called in the next tick.
        fn may_fire(builder, gate: FireGate<Id, G>) { builder.seams.gate = Some(Box::new(gate)); }
        or may_fire_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Sets how overkill prevention reads health. It is required if any weapon has an `expected_damage`.
        ///
        /// As a closure it is `|game, pair| -> f64`. Return how much damage would kill `pair.target`. Weapons skip a
        /// target once the shots on their way to it are expected to deal that much.
        fn health(builder, health: TargetHealth<Id, G>) { builder.seams.health = Some(Box::new(health)); }
        or health_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> f64)

        /// Sets the area of interest: which entities a client may select and be told about.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return whether `pair.target` is in view of `pair.source`. It is
        /// called only for a visible target in the same zone, and affects only target selection. The default is
        /// [`RadiusInterest`](crate::RadiusInterest), which uses the world's `interest_radius`.
        fn interest(builder, interest: Interest<Id, G>) { builder.interest = Some(Box::new(interest)); }
        or interest_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Adds your own rule to target selection, on top of the built-in checks.
        ///
        /// As a closure it is `|game, pair| -> bool`. Return whether `pair.source` may have `pair.target` selected.
        fn policy(builder, policy: TargetPolicy<Id, G>) { builder.seams.policy = Box::new(policy); }
        or policy_fn(Fn(&G::State<'_, '_>, &Pair<Id>) -> bool)

        /// Adds a provider: a named list of candidates that your game supplies, such as the members of a party.
        ///
        /// As a closure it is `|game, call| -> ProviderAnswer<Id>`. Return `ProviderAnswer::success(name, ids)` with
        /// the candidates for `call.source`, best first. The host removes repeats, and ids that are dead, despawned or
        /// in another zone. Use the provider through [`Host::query_provider`], or name it in an ability's `pick`.
        fn provider(builder [name], provider: TargetProvider<Id, G>) { builder.seams.providers.insert(name, provider); }
        or provider_fn(Fn(&G::State<'_, '_>, &ProviderCall<'_, Id>) -> ProviderAnswer<Id>)

        /// Sets your own conditions for abilities. It is required if an ability's policy lists any `checks`.
        ///
        /// As a closure it is `|game, call| -> bool`. Return whether the activation passes the check named
        /// `call.check`. The [`CheckCall`] also has the `ability`, the `source` and the `target`.
        fn check(builder, check: AbilityCheck<Id, G>) { builder.seams.check = Some(Box::new(check)); }
        or check_fn(Fn(&G::State<'_, '_>, &CheckCall<'_, Id>) -> bool)

        /// Sets a hook that adjusts an ability's numbers for one caster, such as for haste, ranks and talents.
        ///
        /// As a closure it is `|game, tuning|`. Read `tuning.ability` and `tuning.source`, and change the cast time,
        /// channel time, cooldown, range or costs in the [`Tuning`]. It is called each time that an activation is
        /// checked.
        fn tuning(builder, tuning: AbilityTuning<Id, G>) { builder.seams.tuning = Some(Box::new(tuning)); }
        or tuning_fn(Fn(&G::State<'_, '_>, &mut Tuning<'_, Id>))

        /// Makes abilities read tags and attributes, such as mana, from your own storage, and pay their costs there.
        ///
        /// Abilities then ignore the built-in store, which [`Simulation::add_tag`] and [`Simulation::set_attribute`]
        /// write to.
        fn store(builder, store: AbilityStore<Id, G>) { builder.actions.store = Some(Box::new(store)); }

        /// Sets what abilities do, such as dealing damage or healing. Without it, they have no effect.
        ///
        /// As a closure it is `|game, sim, cast|`. It is called when an ability has passed its checks and been paid
        /// for, and at each tick of a channel. The [`Cast`] has the `ability`'s name, the `source` and the `target`.
        /// Change your own state through `game`, and tell the host through `sim`, as with
        /// [`Simulation::report_damage`]. To trigger another ability, call [`Simulation::queue_activation`].
        fn effect(builder, effect: AbilityEffect<Id, G, Simulation<Id>>) { builder.actions.effect = Effect::Plain(Box::new(effect)); }
        or effect_fn(FnMut(&mut G::State<'_, '_>, &mut Simulation<Id>, &Cast<'_, Id>))
    }

    /// Like [`effect`](Self::effect), for an effect that queries a provider or needs your hostility or visibility hook.
    ///
    /// The effect receives an [`EffectScope`] in place of the simulation. As a closure it is `|game, scope, cast|`. A
    /// host has one effect, so this replaces any that `effect` has set.
    pub fn scoped_effect(
        mut self,
        effect: impl for<'a> AbilityEffect<Id, G, EffectScope<'a, Id, G>> + Send + Sync + 'static,
    ) -> Self {
        self.actions.effect = Effect::Scoped(Box::new(effect));
        self
    }

    /// Like [`scoped_effect`](Self::scoped_effect), but takes a closure and infers its argument types.
    pub fn scoped_effect_fn(
        self,
        effect: impl FnMut(&mut G::State<'_, '_>, &mut EffectScope<'_, Id, G>, &Cast<'_, Id>)
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.scoped_effect(effect)
    }

    /// Checks the options and builds the host. Default options never fail.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or needs a piece or a hook that was not added.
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
