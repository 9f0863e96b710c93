//! The one place that builds a host's rules for sides and sight.

use selection_core::{
    Alliances, EntityId, Game,
    for_hosts::{Hostility, SideRules},
};
use targeting_core::Engagement;

use super::threat::HostThreat;
use crate::seams::Seams;

/// The cores that have a say in who is whose enemy. A core that is being changed cannot be read too, and
/// is `None`.
#[derive(Clone, Copy)]
pub(crate) struct SideInputs<'a, Id> {
    pub(crate) alliances: Option<&'a Alliances>,
    pub(crate) threat: Option<&'a HostThreat<Id>>,
    pub(crate) engagement: Option<&'a Engagement<Id>>,
}

impl<'a, Id: EntityId> SideInputs<'a, Id> {
    /// The hostility alone: being in a threat table makes nobody an enemy.
    pub(crate) fn hostility_only(alliances: Option<&'a Alliances>) -> Self {
        Self { alliances, threat: None, engagement: None }
    }

    /// The rules as far as they need none of the game's seams.
    #[inline]
    pub(crate) fn stock_rules<G: Game>(
        self,
        excludes_non_combatants: bool,
    ) -> SideRules<'a, Id, G> {
        let threat =
            self.threat.filter(|threat| threat.may_drive_weapons()).map(|threat| threat as _);
        SideRules {
            hostility: self.alliances.map_or(Hostility::Players(threat), Hostility::Teams),
            watchers: self.engagement.map(|engagement| engagement as _),
            visibility: None,
            excludes_non_combatants,
        }
    }

    #[inline]
    pub(crate) fn rules<G: Game>(self, seams: &'a Seams<Id, G>) -> SideRules<'a, Id, G> {
        let stock = self.stock_rules(seams.exclude_non_combatants);
        let own = seams.hostility.as_ref().map(|seam| Hostility::Custom(&**seam));
        let visibility = seams.visibility.as_ref().map(|seam| &**seam as _);
        SideRules { hostility: own.unwrap_or(stock.hostility), visibility, ..stock }
    }
}
