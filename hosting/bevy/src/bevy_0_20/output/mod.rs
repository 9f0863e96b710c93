//! The components that the plugin keeps true. Each is written at the end of a step, and only if its value has changed.

mod approach;
mod state;
mod turret;

pub use self::{
    approach::CurrentApproach,
    state::{CombatState, CurrentTargets},
    turret::TurretAim,
};
pub(super) use self::{approach::write_approaches, state::write_states, turret::turn_turrets};
