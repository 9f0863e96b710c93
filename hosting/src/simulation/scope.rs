//! The simulation with the game's seams, for an effect that asks them.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use selection_core::{
    AbilityEffect, Candidates, Cast, EntityId, Game, ProviderQuery, QueryError, World,
};

use super::{Simulation, providers::query_provider};
use crate::seams::Seams;

/// What a [scoped effect](crate::HostBuilder::scoped_effect) receives: the [`Simulation`], plus the queries that call
/// your hooks.
///
/// It dereferences to the simulation.
///
/// ```
/// use targeting_hosting::{ProviderAnswer, Query, prelude::*};
///
/// let host = Host::<u64>::builder()
///     .provider_fn("party", |_, _| ProviderAnswer::success("party", [1, 2]))
///     .scoped_effect_fn(|game, scope, cast| {
///         let Some(priest) = cast.source.entity() else { return };
///         let party = scope.query_provider(&Query::provider(priest, "party"), game).unwrap_or_default();
///         party.ids().for_each(|member| _ = scope.report_healing(priest, member, 50.0));
///     })
///     .build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EffectScope<'a, Id, G: Game = ()> {
    pub(crate) sim: &'a mut Simulation<Id>,
    pub(crate) seams: &'a Seams<Id, G>,
}

impl<Id: EntityId, G: Game> EffectScope<'_, Id, G> {
    /// Returns the candidates that a provider lists, like [`Host::query_provider`](crate::Host::query_provider).
    ///
    /// # Errors
    ///
    /// The same as for the host's method.
    pub fn query_provider(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        query_provider(self.sim, self.seams, query, game, |_| true)
    }

    /// Returns a view of the world that applies your hooks, like [`Host::world_with`](crate::Host::world_with).
    pub fn world_with<'a, 'w, 's>(
        &'a self,
        game: &'a G::State<'w, 's>,
    ) -> impl World<Id> + use<'a, 'w, 's, Id, G> {
        self.sim.state().view(self.seams, game)
    }
}

impl<Id, G: Game> Deref for EffectScope<'_, Id, G> {
    type Target = Simulation<Id>;

    fn deref(&self) -> &Self::Target {
        self.sim
    }
}

impl<Id, G: Game> DerefMut for EffectScope<'_, Id, G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.sim
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for EffectScope<'_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EffectScope").field(self.sim).finish()
    }
}

/// The game's effect, in whichever form it was given.
pub(crate) enum Effect<Id, G: Game> {
    Plain(Box<dyn AbilityEffect<Id, G, Simulation<Id>> + Send + Sync>),
    Scoped(Box<ScopedEffect<Id, G>>),
}

type ScopedEffect<Id, G> = dyn for<'a> AbilityEffect<Id, G, EffectScope<'a, Id, G>> + Send + Sync;

impl<Id, G: Game> Effect<Id, G> {
    pub(crate) fn apply(
        &mut self,
        game: &mut G::State<'_, '_>,
        mut scope: EffectScope<'_, Id, G>,
        cast: &Cast<'_, Id>,
    ) {
        match self {
            Self::Plain(effect) => effect.apply(game, scope.sim, cast),
            Self::Scoped(effect) => effect.apply(game, &mut scope, cast),
        }
    }
}
