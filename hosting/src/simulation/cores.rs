//! The cores that a host is made of.

use selection_core::{Alliances, EntityId, for_hosts::AbilityRegistry};
use targeting_core::{Attackers, Engagement, Selections};
use threat_core::{ThreatTables, for_hosts::HostedTables};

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
    /// `None` unless hostility goes by teams.
    pub(crate) alliances: Option<Alliances>,
}

impl<Id: EntityId> Cores<Id> {
    /// Empty cores with a config's options.
    pub(crate) fn new(
        config: &HostConfig,
        alliances: Option<Alliances>,
    ) -> Result<Self, BuildError<Id>> {
        let config = config.clone();
        let mut threat =
            ThreatTables::new(config.threat.unwrap_or_default()).map_err(BuildError::Threat)?;
        if config.engagement.is_some() {
            threat.start_journal(Vec::new());
        }
        Ok(Self {
            threat,
            pending: PendingReviews::default(),
            engagement: Engagement::new(config.engagement.unwrap_or_default())
                .map_err(BuildError::Engagement)?,
            attackers: Attackers::new(config.targeting.unwrap_or_default())
                .map_err(BuildError::Targeting)?,
            selections: Selections::new(config.target_selection.unwrap_or_default())
                .map_err(BuildError::TargetSelection)?,
            abilities: AbilityRegistry::new(&config.abilities.unwrap_or_default())
                .map_err(BuildError::Abilities)?,
            alliances,
        })
    }
}
