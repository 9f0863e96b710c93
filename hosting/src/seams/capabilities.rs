//! Which pieces and seams a host was built with, for code that cannot see the seams.

use selection_core::Game;
use targeting_core::{TargetingError, Weapon};

use super::Seams;
use crate::{
    config::{HostConfig, PieceKind},
    error::RestoreError,
};

#[derive(Clone, Debug)]
pub(crate) struct Capabilities {
    /// By [`PieceKind`].
    pieces: [bool; PieceKind::ALL.len()],
    health: bool,
    selectors: Vec<String>,
    pub(crate) max_unread_events: u32,
}

impl Capabilities {
    pub(crate) fn new<Id, G: Game>(config: &HostConfig, seams: &Seams<Id, G>) -> Self {
        Self {
            pieces: PieceKind::ALL.map(|piece| config.has(piece)),
            health: seams.health.is_some(),
            selectors: seams.selectors.keys().map(String::from).collect(),
            max_unread_events: config.event_cap(),
        }
    }

    #[inline]
    pub(crate) fn has(&self, piece: PieceKind) -> bool {
        self.pieces[piece as usize]
    }

    /// Refuses stored state for a piece that the host lacks.
    pub(crate) fn require<Id>(&self, piece: PieceKind) -> Result<(), RestoreError<Id>> {
        if self.has(piece) { Ok(()) } else { Err(RestoreError::MissingPiece(piece.method())) }
    }

    /// Refuses a weapon that relies on a seam which the host lacks.
    pub(crate) fn check_weapon<Id>(&self, weapon: &Weapon) -> Result<(), TargetingError<Id>> {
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
