//! The host's tick, as a system.

use std::{mem, time::Duration};

use bevy_ecs::{
    prelude::*,
    system::{StaticSystemParam, SystemParam, SystemParamValidationError},
};
use bevy_time::{Fixed, Time};
use targeting_hosting::TickReport;

use super::access::CombatMut;
use crate::bevy_0_20::error::SyncError;

/// The resource that holds the report of the host's last tick: the work done, and any backlog.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CombatReport(pub TickReport);

/// Where the length of a tick comes from.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    FixedTimestep,
    /// The `Time` of the schedule that the game has chosen.
    Delta,
}

#[derive(SystemParam)]
pub(crate) struct Clocks<'w> {
    choice: Res<'w, Clock>,
    fixed: Res<'w, Time<Fixed>>,
    time: Option<Res<'w, Time>>,
}

impl Clocks<'_> {
    /// `None` while time stands still.
    fn dt(&self) -> Option<Duration> {
        match *self.choice {
            // Not `delta`, which is zero when a game or a test runs `FixedUpdate` by hand.
            Clock::FixedTimestep => Some(self.fixed.timestep()),
            Clock::Delta => Some(self.time.as_ref()?.delta()).filter(|dt| !dt.is_zero()),
        }
    }
}

pub(crate) fn tick<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    clocks: Clocks,
    game: Result<StaticSystemParam<P>, SystemParamValidationError>,
    mut report: ResMut<CombatReport>,
    mut was_held_up: Local<bool>,
    mut errors: MessageWriter<SyncError>,
) -> Result {
    match game {
        Ok(mut game) => {
            *was_held_up = false;
            if let Some(dt) = clocks.dt() {
                report.set_if_neq(CombatReport(combat.host().tick(dt, &mut game)));
            }
        }
        // Bevy would skip this system with no word.
        Err(error) if error.skipped => {
            if !mem::replace(&mut *was_held_up, true) {
                let cause =
                    format!("`{}{}`: {}", std::any::type_name::<P>(), error.field, error.message);
                SyncError::Seams { cause }.report(&mut errors);
            }
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
