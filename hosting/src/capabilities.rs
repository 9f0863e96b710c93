//! The one record of which pieces and seams a host was built with.

use selection_core::Game;
use targeting_core::{TargetingError, Weapon};

use crate::{config::HostConfig, error::RestoreError, seams::Seams};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Threat,
    Targeting,
    Selection,
    Abilities,
    Engagement,
}

impl Piece {
    pub(crate) const ALL: [Self; 5] =
        [Self::Threat, Self::Targeting, Self::Selection, Self::Abilities, Self::Engagement];

    /// The builder's method that adds it, which is also its section in a config file.
    pub(crate) fn method(self) -> &'static str {
        match self {
            Self::Threat => "threat",
            Self::Targeting => "targeting",
            Self::Selection => "target_selection",
            Self::Abilities => "abilities",
            Self::Engagement => "engagement",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Capabilities {
    /// By [`Piece`].
    pieces: [bool; 5],
    pub(crate) own_hostility: bool,
    health: bool,
    selectors: Vec<String>,
    pub(crate) max_unread_events: u32,
}

impl Capabilities {
    pub(crate) fn new<Id, G: Game>(config: &HostConfig, seams: &Seams<Id, G>) -> Self {
        Self {
            pieces: [
                config.threat.is_some(),
                config.targeting.is_some(),
                config.has_selection(),
                config.abilities.is_some(),
                config.engagement.is_some(),
            ],
            own_hostility: seams.hostility.is_some(),
            health: seams.health.is_some(),
            selectors: seams.selectors.keys().map(String::from).collect(),
            max_unread_events: config.event_cap(),
        }
    }

    #[inline]
    pub(crate) fn has(&self, piece: Piece) -> bool {
        self.pieces[piece as usize]
    }

    /// Refuses stored state for a piece that the host lacks.
    pub(crate) fn require<Id>(&self, piece: Piece) -> Result<(), RestoreError<Id>> {
        if self.has(piece) { Ok(()) } else { Err(RestoreError::MissingPiece(piece.method())) }
    }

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
