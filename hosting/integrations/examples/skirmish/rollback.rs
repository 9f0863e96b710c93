//! The game under ggrs: saving and loading frames, and the sync test, which rolls back on every frame.

use anyhow::{Result, ensure};
use ggrs::{Config, GgrsRequest, PredictDefault, SessionBuilder};
use targeting_hosting::Checkpoint;

use crate::{army::TEAMS, commands::Command, field::Field, game::Skirmish};

/// How many frames a peer may play ahead of the inputs that it has.
pub const PREDICTION_WINDOW: usize = 8;
/// How many frames the sync test plays again after each one.
pub const CHECK_DISTANCE: usize = PREDICTION_WINDOW - 1;

pub struct Session;

impl Config for Session {
    type Input = Command;
    type InputPredictor = PredictDefault;
    /// The states stay in a ring of our own, so that saving reuses their memory.
    type State = ();
    /// The number of a peer. A real game has a `SocketAddr` here.
    type Address = usize;
}

/// The frames that ggrs may go back to.
pub struct SavedFrames(Vec<SavedFrame>);

#[derive(Clone)]
struct SavedFrame {
    frame: ggrs::Frame,
    host: Checkpoint<u64>,
    field: Field,
}

impl SavedFrames {
    pub fn new(game: &Skirmish) -> Self {
        let start =
            SavedFrame { frame: 0, host: game.host.checkpoint(), field: game.field.clone() };
        // ggrs saves the present frame as well as a whole window before it.
        Self(vec![start; PREDICTION_WINDOW + 1])
    }

    /// Does what ggrs asks, in a session of any kind.
    pub fn serve(&mut self, game: &mut Skirmish, request: GgrsRequest<Session>) -> Result<()> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let saved = self.slot_of(frame);
                saved.frame = frame;
                game.host.checkpoint_into(&mut saved.host);
                saved.field.clone_from(&game.field);
                cell.save(frame, None, Some(game.checksum()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                let saved = self.slot_of(frame);
                ensure!(saved.frame == frame, "frame {frame} was overwritten by {}", saved.frame);
                game.host.rewind(&saved.host)?;
                game.field.clone_from(&saved.field);
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                game.advance(inputs.into_iter().map(|(command, _)| command))?;
            }
        }
        Ok(())
    }

    fn slot_of(&mut self, frame: ggrs::Frame) -> &mut SavedFrame {
        let slot = frame as usize % self.0.len();
        &mut self.0[slot]
    }
}

pub fn session_builder() -> Result<SessionBuilder<Session>> {
    let builder = SessionBuilder::new().with_num_players(TEAMS.len())?;
    Ok(builder.with_max_prediction_window(PREDICTION_WINDOW))
}

/// Plays the script. A frame that comes out differently the second time is an error.
pub fn play(game: &mut Skirmish, frames: u32) -> Result<()> {
    let mut session =
        session_builder()?.with_check_distance(CHECK_DISTANCE).start_synctest_session()?;
    let mut saved = SavedFrames::new(game);
    for frame in 0..frames {
        for (player, command) in game.script(frame).into_iter().enumerate() {
            session.add_local_input(player, command)?;
        }
        for request in session.advance_frame()? {
            saved.serve(game, request)?;
        }
    }
    Ok(())
}
