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
use super::Simulation;
use crate::{config::PieceKind, seams::Seams};

pub use self::threat::THREAT_PROVIDER;

/// Providers may ask each other, or themselves about others, this deep.
const MAX_DEPTH: usize = 32;

/// Asks one of the game's providers, or the one over the threat table.
pub(crate) fn query_provider<Id: EntityId, G: Game>(
    sim: &Simulation<Id>,
    seams: &Seams<Id, G>,
    query: &ProviderQuery<Id>,
    game: &G::State<'_, '_>,
    keep: impl Fn(Id) -> bool,
) -> Result<Candidates<Id>, QueryError<Id>> {
    let (name, state) = (query.provider_name(), sim.state());
    let world = state.view(seams, game);
    let has_stock = state.has(PieceKind::Threat) && !seams.providers.contains(THREAT_PROVIDER);
    if has_stock && name == THREAT_PROVIDER {
        return query_threat(&state.cores.threat, query, &world, keep);
    }
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let host = std::ptr::from_ref(sim).addr();
    let call = match query.subject().ok_or(QueryError::NeedsSource)? {
        Subject::Entity(id) => hasher.hash_one((host, name, id)),
        Subject::Actor(actor) => hasher.hash_one((host, actor, name)),
    };
    let _guard = CallGuard::begin(call).ok_or_else(|| QueryError::Reentrant(name.into()))?;
    seams.providers.run(query, &world, game, keep)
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
