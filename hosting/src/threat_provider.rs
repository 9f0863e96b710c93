//! The provider that aims an ability by the caster's threat table.

use selection_core::{EntityId, Metric, ProviderAnswer, ProviderCall};
use threat_core::{ThreatEffect, ThreatService, ThreatTables};

/// The name of the provider that lists the source's threat table, highest first.
///
/// It leaves out unavailable sources, and those beyond the query's radius if it has one. The parameter
/// `skip` then leaves out that many from the top: 1 aims at the second highest.
pub const THREAT_PROVIDER: &str = "threat";

pub(crate) fn provide<Id: EntityId>(
    threat: &ThreatTables<Id>,
    call: &ProviderCall<'_, Id>,
) -> ProviderAnswer<Id> {
    if let Some(unknown) = call.parameters.keys().find(|&name| name != "skip") {
        return ProviderAnswer::failure(
            THREAT_PROVIDER,
            format!("it has no parameter `{unknown}`, only `skip`"),
        );
    }
    let skip = call.parameters.get("skip").copied().unwrap_or(0.0);
    if skip < 0.0 || skip.fract() != 0.0 {
        return ProviderAnswer::failure(
            THREAT_PROVIDER,
            format!("`skip` must be a whole number of 0 or more, not {skip}"),
        );
    }
    let metric = Metric::default().with_ignored_axis(call.planar.then(|| call.world.up_axis()));
    let in_radius = |id, radius| {
        call.world
            .entity(id)
            .is_some_and(|state| metric.distance(call.origin, state.position, 0.0) <= radius)
    };
    let sources = (threat.ranked(call.source).into_iter().map(|line| line.source))
        .filter(|&id| !threat.has_effect(call.source, id, ThreatEffect::Unavailable))
        .filter(|&id| call.radius.is_none_or(|radius| in_radius(id, radius)));
    ProviderAnswer::success(THREAT_PROVIDER, sources.skip(skip as usize))
}
