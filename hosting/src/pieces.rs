//! The services that a host is made of.

use selection_core::{EntityId, ability_parts::Book};
use targeting_core::{Attackers, Selections, TargetingError, Weapon};
use threat_core::ThreatTables;

use crate::{config::HostConfig, error::BuildError};

/// A piece that was not added is here all the same, empty, so that reading it needs no `Option`.
#[derive(Clone, Debug)]
pub(crate) struct Pieces<Id> {
    pub(crate) threat: ThreatTables<Id>,
    pub(crate) attackers: Attackers<Id>,
    pub(crate) selections: Selections<Id>,
    pub(crate) abilities: Option<Book<Id>>,
}

impl<Id: EntityId> Pieces<Id> {
    pub(crate) fn new(config: &HostConfig) -> Result<Self, BuildError<Id>> {
        Ok(Self {
            threat: ThreatTables::new(config.threat.clone().unwrap_or_default())
                .map_err(BuildError::Threat)?,
            attackers: Attackers::new(config.targeting.clone().unwrap_or_default())
                .map_err(BuildError::Targeting)?,
            selections: Selections::new(config.target_selection.clone().unwrap_or_default())
                .map_err(BuildError::TargetSelection)?,
            abilities: config
                .abilities
                .as_ref()
                .map(Book::new)
                .transpose()
                .map_err(BuildError::Abilities)?,
        })
    }
}

/// What the simulation must know of how its host was built.
#[derive(Clone, Debug)]
pub(crate) struct Fittings {
    pub(crate) targeting: bool,
    pub(crate) health: bool,
    pub(crate) selectors: Vec<String>,
    pub(crate) max_unread_events: u32,
}

impl Fittings {
    /// Whether the host has the seams that the weapon relies on.
    pub(crate) fn support<Id>(&self, weapon: &Weapon) -> Result<(), TargetingError<Id>> {
        match weapon.selector() {
            Some(key) if !self.selectors.iter().any(|known| known == key) => {
                Err(TargetingError::UnknownSelector(key.into()))
            }
            _ if weapon.expected_damage() > 0.0 && !self.health => {
                Err(TargetingError::NoHealthSeam)
            }
            _ => Ok(()),
        }
    }
}
