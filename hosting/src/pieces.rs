//! The services that a host is made of.

use selection_core::{Alliances, EntityId, ability_parts::AbilityRegistry};
use targeting_core::{Attackers, Engagement, Selections};
use threat_core::ThreatTables;

use crate::{bridges::hostility::Threat, config::HostConfig, error::BuildError};

/// A piece that was not added is here all the same, empty, so that reading it needs no `Option`.
#[derive(Clone, Debug)]
pub(crate) struct Pieces<Id> {
    pub(crate) threat: Threat<Id>,
    /// `None` unless hostility goes by teams.
    pub(crate) alliances: Option<Alliances>,
    pub(crate) engagement: Engagement<Id>,
    pub(crate) attackers: Attackers<Id>,
    pub(crate) selections: Selections<Id>,
    pub(crate) abilities: AbilityRegistry<Id>,
}

impl<Id: EntityId> Pieces<Id> {
    pub(crate) fn new(
        config: &HostConfig,
        alliances: Option<Alliances>,
    ) -> Result<Self, BuildError<Id>> {
        let mut threat = ThreatTables::new(config.threat.clone().unwrap_or_default())
            .map_err(BuildError::Threat)?;
        if config.engagement.is_some() {
            threat.keep_journal(Vec::new());
        }
        Ok(Self {
            threat: Threat(threat),
            alliances,
            engagement: Engagement::new(config.engagement.clone().unwrap_or_default())
                .map_err(BuildError::Engagement)?,
            attackers: Attackers::new(config.targeting.clone().unwrap_or_default())
                .map_err(BuildError::Targeting)?,
            selections: Selections::new(config.target_selection.clone().unwrap_or_default())
                .map_err(BuildError::TargetSelection)?,
            abilities: AbilityRegistry::new(&config.abilities.clone().unwrap_or_default())
                .map_err(BuildError::Abilities)?,
        })
    }
}
