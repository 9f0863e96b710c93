//! The game under ggrs's sync test, which rolls back on every frame and compares checksums.

use anyhow::Result;
use ggrs::{Config, GgrsRequest, PredictDefault, SessionBuilder};

use crate::{army::TEAMS, commands::Command, game::Skirmish};

/// How many frames are played again after each one.
pub const CHECK_DISTANCE: usize = 7;
const WINDOW: usize = CHECK_DISTANCE + 1;

struct Session;

impl Config for Session {
    type Input = Command;
    type InputPredictor = PredictDefault;
    /// The states stay in a ring of our own, so that saving reuses their memory.
    type State = ();
    type Address = ();
}

/// Plays the script. A frame that comes out differently the second time is an error.
pub fn play(game: &mut Skirmish, frames: u32) -> Result<()> {
    let mut session = SessionBuilder::<Session>::new()
        .with_num_players(TEAMS.len())?
        .with_max_prediction_window(WINDOW)
        .with_check_distance(CHECK_DISTANCE)
        .start_synctest_session()?;
    let mut ring = vec![(game.host.checkpoint(), game.field.clone()); WINDOW];
    for frame in 0..frames {
        for (player, command) in game.script(frame).into_iter().enumerate() {
            session.add_local_input(player, command)?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let (checkpoint, field) = &mut ring[frame as usize % WINDOW];
                    game.host.checkpoint_into(checkpoint);
                    field.clone_from(&game.field);
                    cell.save(frame, None, Some(game.checksum()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    let (checkpoint, field) = &ring[frame as usize % WINDOW];
                    game.host.rewind(checkpoint)?;
                    game.field.clone_from(field);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    game.advance(inputs.into_iter().map(|(command, _)| command))?;
                }
            }
        }
    }
    Ok(())
}
