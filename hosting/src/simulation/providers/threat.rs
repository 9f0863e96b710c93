//! The provider that aims an ability by the caster's threat table.

use std::cell::Cell;

use selection_core::{
    Candidates, EntityId, Metric, ProviderAnswer, ProviderCall, ProviderQuery, QueryError, World,
};
use threat_core::{ThreatEffect, ThreatService, ThreatTables};

/// The name of the built-in provider that lists the source's threat table, highest threat first.
///
/// Use it with [`Host::query_provider`](crate::Host::query_provider). It leaves out entities that are unavailable in
/// the table or that the source cannot see. If the query has a radius, it also leaves out those beyond it.
///
/// | Query parameter | Effect |
/// | --- | --- |
/// | `without_target` | With 1, the threat target is left out, for "anyone but the tank". |
/// | `skip` | Leaves out that many from the top of the final list. With 1, the list starts at the second highest. |
pub const THREAT_PROVIDER: &str = "threat";

pub(super) fn query_threat<Id: EntityId>(
    threat: &ThreatTables<Id>,
    query: &ProviderQuery<Id>,
    world: &dyn World<Id>,
    keep: impl Fn(Id) -> bool,
) -> Result<Candidates<Id>, QueryError<Id>> {
    let left_to_skip = Cell::new(0);
    let provider = |_: &(), call: &ProviderCall<'_, Id>| match Parameters::of(call) {
        Ok(Parameters { skip, without_target }) => {
            left_to_skip.set(skip);
            ProviderAnswer::success(THREAT_PROVIDER, sources(threat, call, without_target))
        }
        Err(fault) => ProviderAnswer::failure(THREAT_PROVIDER, fault),
    };
    // This is asked in order and after every other filter, so only those that would be listed count.
    let is_past_skip = || left_to_skip.replace(left_to_skip.get().saturating_sub(1)) == 0;
    query.run_with::<()>(world, &provider, &(), |id| keep(id) && is_past_skip())
}

struct Parameters {
    skip: usize,
    without_target: bool,
}

impl Parameters {
    fn of<Id: EntityId>(call: &ProviderCall<'_, Id>) -> Result<Self, String> {
        let mut parameters = Self { skip: 0, without_target: false };
        for (name, &value) in call.parameters {
            match name.as_str() {
                "skip" if value >= 0.0 && value.fract() == 0.0 => parameters.skip = value as usize,
                "skip" => {
                    return Err(format!("`skip` must be a whole number of 0 or more, not {value}"));
                }
                "without_target" if value == 0.0 || value == 1.0 => {
                    parameters.without_target = value == 1.0
                }
                "without_target" => {
                    return Err(format!("`without_target` must be 0 or 1, not {value}"));
                }
                _ => {
                    return Err(format!(
                        "it has no parameter `{name}`, only `skip` and `without_target`"
                    ));
                }
            }
        }
        Ok(parameters)
    }
}

fn sources<Id: EntityId>(
    threat: &ThreatTables<Id>,
    call: &ProviderCall<'_, Id>,
    without_target: bool,
) -> impl Iterator<Item = Id> {
    let ProviderCall { world, source: holder, origin, radius, planar, .. } = *call;
    let left_out = if without_target { threat.target(holder) } else { None };
    let metric = Metric::default().with_ignored_axis(planar.then(|| world.up_axis()));
    let is_within = move |id, radius| {
        world.entity(id).is_some_and(|state| metric.distance(origin, state.position, 0.0) <= radius)
    };
    threat.ranked(holder).into_iter().map(|line| line.source).filter(move |&id| {
        Some(id) != left_out
            && !threat.has_effect(holder, id, ThreatEffect::Unavailable)
            && !world.is_hidden(id, holder)
            && radius.is_none_or(|radius| is_within(id, radius))
    })
}
