//! The one place that builds a host's rules for sides and sight.

use crate::seams::Seams;
use selection_core::{
    Alliances, DefaultSides, EntityId, Game,
    for_hosts::{Hostility, SideRules},
};
use targeting_support::lookups::WatcherLookup;
use threat_core::{ThreatTables, for_hosts::HostedTables};

/// Whether any entity's table can drive its weapons: by option, or because the host has engagement.
#[inline]
pub(crate) fn threat_may_drive<Id: EntityId>(threat: &ThreatTables<Id>) -> bool {
    threat.options().drive_targeting() || threat.has_journal()
}

/// The cores that have a say in who is whose enemy.
#[derive(Clone, Copy)]
pub(crate) struct SideInputs<'a, Id> {
    alliances: Option<&'a Alliances>,
    default: DefaultSides<'a, Id>,
}

impl<'a, Id: EntityId> SideInputs<'a, Id> {
    #[inline]
    pub(crate) fn new(
        alliances: Option<&'a Alliances>,
        threat: &'a ThreatTables<Id>,
        watchers: &'a dyn WatcherLookup<Id>,
    ) -> Self {
        let sides = DefaultSides::new().with_watchers(watchers);
        Self {
            alliances,
            default: if threat_may_drive(threat) { sides.with_threat(threat) } else { sides },
        }
    }

    /// The hostility alone: being in a threat table makes nobody an enemy.
    pub(crate) fn hostility_only(alliances: Option<&'a Alliances>) -> Self {
        Self { alliances, default: DefaultSides::new() }
    }

    /// The rules as far as they need none of the game's seams.
    #[inline]
    pub(crate) fn stock_rules<G: Game>(
        self,
        excludes_non_combatants: bool,
    ) -> SideRules<'a, Id, G> {
        let hostility = self.alliances.map_or(Hostility::Players(self.default), Hostility::Teams);
        SideRules { hostility, visibility: None, excludes_non_combatants }
    }

    #[inline]
    pub(crate) fn rules<G: Game>(self, seams: &'a Seams<Id, G>) -> SideRules<'a, Id, G> {
        let stock = self.stock_rules(seams.exclude_non_combatants);
        let own = seams.hostility.as_ref().map(|seam| Hostility::Custom(&**seam));
        let visibility = seams.visibility.as_ref().map(|seam| &**seam as _);
        SideRules { hostility: own.unwrap_or(stock.hostility), visibility, ..stock }
    }
}
