//! The cores that a host is made of.

use selection_core::{EntityId, for_hosts::AbilityRegistry};
use targeting_core::{Attackers, Engagement, Selections, for_hosts::journal_detail};
use targeting_support::lookups::WatcherLookup;
use threat_core::{
    ThreatTables,
    for_hosts::{Detail, HostedTables},
};

use crate::{bridges::PendingReviews, config::HostConfig, error::BuildError};

/// A piece that was not added has its core here all the same, empty, so that reading it needs no `Option`.
#[derive(Clone, Debug)]
pub(crate) struct Cores<Id> {
    pub(crate) threat: ThreatTables<Id>,
    pub(crate) pending: PendingReviews<Id>,
    pub(crate) attackers: Attackers<Id>,
    pub(crate) selections: Selections<Id>,
    pub(crate) engagement: Engagement<Id>,
    pub(crate) abilities: AbilityRegistry<Id>,
}

impl<Id: EntityId> Cores<Id> {
    /// Empty cores with a config's options.
    pub(crate) fn new(config: &HostConfig) -> Result<Self, BuildError<Id>> {
        let config = config.clone();
        let mut threat =
            ThreatTables::new(config.threat.unwrap_or_default()).map_err(BuildError::Threat)?;
        let has_engagement = config.engagement.is_some();
        let engagement = Engagement::new(config.engagement.unwrap_or_default())
            .map_err(BuildError::Engagement)?;
        if has_engagement {
            threat.journal_mut().detail = journal_detail(&engagement);
        }
        Ok(Self {
            threat,
            pending: PendingReviews::default(),
            engagement,
            attackers: Attackers::new(config.targeting.unwrap_or_default())
                .map_err(BuildError::Targeting)?,
            selections: Selections::new(config.target_selection.unwrap_or_default())
                .map_err(BuildError::TargetSelection)?,
            abilities: AbilityRegistry::new(&config.abilities.unwrap_or_default())
                .map_err(BuildError::Abilities)?,
        })
    }
}

/// The watchers, if the host has engagement. Only then do its tables keep a journal.
#[inline]
pub(crate) fn watchers_of<'a, Id: EntityId>(
    threat: &ThreatTables<Id>,
    engagement: &'a Engagement<Id>,
) -> Option<&'a dyn WatcherLookup<Id>> {
    (threat.journal().detail != Detail::Nothing).then_some(engagement)
}
