//! The one place that joins a host's rules for sides and sight to the game's seams and to the other cores.

use selection_core::{
    DefaultSides, EntityId, Game,
    for_hosts::{Hostility, SideRules},
};
use targeting_support::lookups::WatcherLookup;
use threat_core::ThreatTables;

use crate::{seams::Seams, world::HostWorld};

/// Whether any entity's table can drive its weapons: by option, or because the host has engagement.
#[inline]
pub(crate) fn threat_may_drive<Id: EntityId>(
    threat: &ThreatTables<Id>,
    watchers: Option<&dyn WatcherLookup<Id>>,
) -> bool {
    watchers.is_some() || threat.options().drive_targeting()
}

/// The say that threat and engagement have in who is whose enemy.
#[inline]
pub(crate) fn fights_of<'a, Id: EntityId>(
    threat: &'a ThreatTables<Id>,
    watchers: Option<&'a dyn WatcherLookup<Id>>,
) -> DefaultSides<'a, Id> {
    let sides = watchers
        .map_or(DefaultSides::new(), |watchers| DefaultSides::new().with_watchers(watchers));
    if threat_may_drive(threat, watchers) { sides.with_threat(threat) } else { sides }
}

#[inline]
pub(crate) fn side_rules<'a, Id: EntityId, G: Game>(
    world: &'a HostWorld<Id>,
    fights: DefaultSides<'a, Id>,
    seams: &'a Seams<Id, G>,
) -> SideRules<'a, Id, G> {
    let stock = world.stock_rules(fights, seams.exclude_non_combatants);
    let own = seams.hostility.as_ref().map(|seam| Hostility::Custom(&**seam));
    let visibility = seams.visibility.as_ref().map(|seam| &**seam as _);
    SideRules { hostility: own.unwrap_or(stock.hostility), visibility, ..stock }
}
