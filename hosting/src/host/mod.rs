//! The simulation together with the game's hooks, and the calls that need both.

mod approach;
mod builder;
mod explain;
mod persist;
mod reconfigure;
mod tick;
mod validation;

use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use selection_core::{
    AbilityRefusal, Activation, ActivationError, Alliances, Candidates, EntityId, Game,
    PickExplanation, ProviderQuery, QueryError, Relation, World, for_hosts::caster_on,
};
use targeting_core::SelectionSession;

use crate::{
    config::HostConfig,
    pieces::{HostCaster, HostStage, review_sides, selection_session, with_judge},
    seams::Seams,
    simulation::{Actions, Cores, Simulation, query_provider},
};

pub use self::{
    approach::Destination,
    builder::HostBuilder,
    persist::{Checkpoint, ForeignCheckpoint, checksum_of},
};

/// The combat state of your server, together with your hooks. Create one with [`Host::builder`].
///
/// Report what happens in your game, call [`tick`](Self::tick), and then read the events with
/// [`Simulation::poll_event`]. A host dereferences to its [`Simulation`], which has the everyday calls such as `spawn`,
/// `set_positions`, `report_damage` and `kill`.
///
/// `Id` is your own entity id. `G` names the game state that your hooks receive: `Plain<MyGame>` for a type of yours,
/// or `()` for none (see [`Game`]). Each call that may run a hook takes that state as its argument `game`.
///
/// ```
/// use std::time::Duration;
/// use targeting_hosting::prelude::*;
///
/// let mut host = Host::<u64>::builder().targeting(TargetingOptions::default()).build()?;
/// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
/// host.spawn(2, EntityState::npc([1.0, 0.0, 0.0]))?;
/// host.targeting_mut().attach(1)?;
///
/// host.tick(Duration::from_millis(33), &mut ());
/// while let Some(event) = host.poll_event() {
///     println!("{event:?}");
/// }
/// assert_eq!(host.targeting().targets(1, WeaponSlot::PRIMARY), [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Host<Id, G: Game = ()> {
    sim: Simulation<Id>,
    seams: Seams<Id, G>,
    actions: Actions<Id, G>,
    /// Its options, as they were given. Its checkpoints share them.
    config: Arc<HostConfig>,
    /// Empty cores with those options, for stored data to be tried on.
    blank: Cores<Id>,
    /// The alliances of its builder or its config, if its hostility goes by teams.
    first_alliances: Option<Alliances>,
    /// Whether the builder was given a hostility, so that a config's `sides` has no say.
    keeps_hostility: bool,
    /// Whether the builder turned target selection on, so that a config's `enabled` has no say.
    keeps_selection: bool,
    /// Tells its checkpoints from another host's.
    serial: u64,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Returns a handle that changes selected targets (tab targeting), connects clients and serves their requests.
    pub fn selection_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        selection_session(&mut self.sim, &self.seams, game)
    }

    /// Returns the target that `actor` has selected, or `None` if it has none or the selection is no longer valid.
    ///
    /// Call this at the moment that you use the target. It checks every rule again, whereas
    /// `selection().last_target_of` can return a target that has since gone out of range or out of view.
    pub fn valid_target_of(&self, actor: Id, game: &G::State<'_, '_>) -> Option<Id> {
        let view = self.state().view(&self.seams, game);
        let seams = self.seams.for_selection(view.rules);
        self.selection().valid_target_of(actor, view.world, seams, game)
    }

    /// Returns the candidates that a provider lists, such as the members of a party.
    ///
    /// The query names either a provider that you gave to [`HostBuilder::provider`], or the built-in
    /// [`THREAT_PROVIDER`](crate::THREAT_PROVIDER), which lists the source's threat table.
    ///
    /// # Errors
    ///
    /// If the provider is unknown, reports a failure, is bound to another world or is queried from inside itself. Also
    /// if the query's source is unknown, or one of its numbers is invalid.
    pub fn query_provider(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        self.query_provider_filtered(query, game, |_| true)
    }

    /// Like [`query_provider`](Self::query_provider), but keeps only the candidates for which `keep` returns `true`.
    ///
    /// # Errors
    ///
    /// The same as for [`query_provider`](Self::query_provider).
    pub fn query_provider_filtered(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        query_provider(&self.sim, &self.seams, query, game, keep)
    }

    /// Returns a handle that activates abilities. Its calls are those of [`AbilityService`](crate::AbilityService).
    ///
    /// For example: `host.abilities_mut(&mut game).activate(&Activation::new("fireball", mage).on(wolf))`.
    pub fn abilities_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a mut G::State<'w, 's>,
    ) -> HostCaster<'a, 'w, 's, Id, G> {
        let Self { sim, seams, actions, .. } = self;
        caster_on(HostStage { sim, seams, actions, game })
    }

    /// Checks whether an ability could be activated now, without activating it or changing anything.
    ///
    /// # Errors
    ///
    /// The first check that the activation fails, such as its cooldown, range or cost.
    pub fn can_activate(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<(), ActivationError<Id>> {
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.can_activate(activation)
        })
    }

    /// Returns the target that an ability's `pick` would choose, such as for a soft-lock marker.
    ///
    /// It changes nothing. It ignores the caster's cooldowns and costs, and any cast that is under way.
    ///
    /// # Errors
    ///
    /// If the ability or the source is unknown, the source is dead, or there is nobody to pick.
    pub fn pick(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<Id, ActivationError<Id>> {
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| judge.pick(activation))
    }

    /// Explains which target an ability would [pick](Self::pick), and why each other candidate was rejected.
    ///
    /// # Errors
    ///
    /// If the ability or the source is unknown, the source is dead, the pick's provider fails, or the ability is never
    /// aimed.
    pub fn explain_pick(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<PickExplanation<Id>, ActivationError<Id>> {
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.explain_pick(activation)
        })
    }

    /// Turns an activation's error into a refusal that is safe to send to the caster's client.
    ///
    /// An [`ActivationError`] can reveal where a target is, or that a hidden one exists. The refusal holds no id or
    /// distance. A target that the caster cannot see gets the same refusal as one that does not exist, whatever else
    /// was wrong.
    pub fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
        game: &G::State<'_, '_>,
    ) -> AbilityRefusal {
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.refusal_for_client(activation, error)
        })
    }

    /// Returns a view of the world that applies your visibility and hostility hooks, for running queries.
    ///
    /// `host.query(..)` has no game state, so it cannot call those hooks. If you have them, run a query that uses
    /// [`without_hidden`](crate::Query::without_hidden) or `with_relation` on this view:
    /// `query.run(&host.world_with(&game))`.
    pub fn world_with<'a, 'w, 's>(
        &'a self,
        game: &'a G::State<'w, 's>,
    ) -> impl World<Id> + use<'a, 'w, 's, Id, G> {
        self.state().view(&self.seams, game)
    }

    /// Returns whether `source` regards `target` as friendly, neutral or hostile, or `None` if either is not in the
    /// world.
    ///
    /// Unlike [`Simulation::relation`], it also works with your own hostility hook.
    pub fn relation_with(
        &self,
        source: Id,
        target: Id,
        game: &G::State<'_, '_>,
    ) -> Option<Relation> {
        let view = self.state().view(&self.seams, game);
        Some(view.relation(&view.find(source)?, &view.find(target)?))
    }

    /// Runs one of the game's calls, and then asks the hostility hook about any pairs that the call left undecided.
    pub(crate) fn with_review<R>(
        &mut self,
        game: &G::State<'_, '_>,
        call: impl FnOnce(&mut Simulation<Id>) -> R,
    ) -> R {
        let result = self.sim.before_review(call);
        review_sides(&mut self.sim, &self.seams, game);
        result
    }
}

impl<Id, G: Game> Deref for Host<Id, G> {
    type Target = Simulation<Id>;

    fn deref(&self) -> &Self::Target {
        &self.sim
    }
}

impl<Id, G: Game> DerefMut for Host<Id, G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.sim
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for Host<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Host").field(&self.sim).finish()
    }
}
