//! Provider queries on a host.

mod threat;

use std::{
    cell::RefCell,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use selection_core::{
    Candidates, EntityId, Game, ProviderQuery, QueryError, Subject, for_hosts::HostedQuery,
};

use self::threat::query_threat;
use super::Host;
use crate::config::PieceKind;

pub use self::threat::THREAT_PROVIDER;

/// Providers may ask each other, or themselves about others, this deep.
const MAX_DEPTH: usize = 32;

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Asks one of the game's providers, or the [one over the threat table](THREAT_PROVIDER).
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
        let (name, world) = (query.provider_name(), self.world_with(game));
        let has_stock =
            self.state().has(PieceKind::Threat) && !self.seams.providers.contains(THREAT_PROVIDER);
        if has_stock && name == THREAT_PROVIDER {
            return query_threat(self.threat(), query, &world, keep);
        }
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let host = std::ptr::from_ref(self).addr();
        let call = match query.subject().ok_or(QueryError::NeedsSource)? {
            Subject::Entity(id) => hasher.hash_one((host, name, id)),
            Subject::Actor(actor) => hasher.hash_one((host, actor, name)),
        };
        let _guard = CallGuard::begin(call).ok_or_else(|| QueryError::Reentrant(name.into()))?;
        self.seams.providers.run(query, &world, game, keep)
    }
}

thread_local! {
    /// A hash of the host, provider and source of each query that this thread is inside.
    static CALLS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// A provider can reach its host through the game's state, and would then recurse until the stack ends.
struct CallGuard;

impl CallGuard {
    fn begin(call: u64) -> Option<Self> {
        CALLS.with_borrow_mut(|calls| {
            (calls.len() < MAX_DEPTH && !calls.contains(&call)).then(|| {
                calls.push(call);
                Self
            })
        })
    }
}

impl Drop for CallGuard {
    fn drop(&mut self) {
        CALLS.with_borrow_mut(Vec::pop);
    }
}
