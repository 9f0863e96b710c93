//! The simulation joined to the game's seams, and the calls that need both.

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
    builder::HostBuilder,
    persist::{Checkpoint, ForeignCheckpoint, checksum_of},
};

/// A game's combat targeting: a [`Simulation`], to which it dereferences, and the game's seams.
///
/// `G` names the state that the seams borrow: see [`Game`]. Calls that ask a seam take that state.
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
    /// The selections, to change and to serve to clients.
    pub fn selection_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        selection_session(&mut self.sim, &self.seams, game)
    }

    /// The actor's selection, if it still passes every rule. Use this at the moment of use.
    pub fn valid_target_of(&self, actor: Id, game: &G::State<'_, '_>) -> Option<Id> {
        let view = self.state().view(&self.seams, game);
        let seams = self.seams.for_selection(view.rules);
        self.selection().valid_target_of(actor, view.world, seams, game)
    }

    /// Asks one of the game's providers, or the [one over the threat table](crate::THREAT_PROVIDER).
    ///
    /// # Errors
    ///
    /// If the provider is unknown, fails, is bound to another world or is asked from inside itself, or
    /// the query has an unknown source or a bad number.
    pub fn query_provider(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        self.query_provider_filtered(query, game, |_| true)
    }

    /// Like [`query_provider`](Self::query_provider), and keeps only those that `keep` accepts.
    ///
    /// # Errors
    ///
    /// As [`query_provider`](Self::query_provider).
    pub fn query_provider_filtered(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
        keep: impl Fn(Id) -> bool,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        query_provider(&self.sim, &self.seams, query, game, keep)
    }

    /// The abilities, to activate: an [`AbilityService`](crate::AbilityService).
    pub fn abilities_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a mut G::State<'w, 's>,
    ) -> HostCaster<'a, 'w, 's, Id, G> {
        let Self { sim, seams, actions, .. } = self;
        caster_on(HostStage { sim, seams, actions, game })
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
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.can_activate(activation)
        })
    }

    /// Whom the ability would pick, as for a soft-lock marker. It changes nothing, and asks nothing about the
    /// source's own casts, cooldowns or costs.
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

    /// Whom the ability would [pick](Self::pick), and why each other candidate lost.
    ///
    /// # Errors
    ///
    /// If the ability or the source is unknown, the source is dead, its provider fails, or it is never aimed.
    pub fn explain_pick(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<PickExplanation<Id>, ActivationError<Id>> {
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.explain_pick(activation)
        })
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
        with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
            judge.refusal_for_client(activation, error)
        })
    }

    /// The world, in which whatever the visibility seam rules out is hidden too. Run a query that is
    /// [`without_hidden`](crate::Query::without_hidden) or `with_relation` on this: `query.run(&host.world_with(&game))`.
    pub fn world_with<'a, 'w, 's>(
        &'a self,
        game: &'a G::State<'w, 's>,
    ) -> impl World<Id> + use<'a, 'w, 's, Id, G> {
        self.state().view(&self.seams, game)
    }

    /// How the source regards the target, under any hostility, the game's own included. `None` if either is
    /// not in the world.
    pub fn relation_with(
        &self,
        source: Id,
        target: Id,
        game: &G::State<'_, '_>,
    ) -> Option<Relation> {
        let view = self.state().view(&self.seams, game);
        Some(view.relation(&view.find(source)?, &view.find(target)?))
    }

    /// Makes a call of the game's, and then asks its own hostility about whatever that has left open.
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
