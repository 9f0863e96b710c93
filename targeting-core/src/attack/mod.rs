//! Auto-attack.

pub(crate) mod aim;
pub(crate) mod approach;
pub(crate) mod attackers;
pub(crate) mod battlefield;
pub(crate) mod choosing;
pub(crate) mod commands;
pub(crate) mod copying;
pub(crate) mod decision;
pub(crate) mod driver;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod explain;
pub(crate) mod explained_threat;
pub(crate) mod foresight;
pub(crate) mod lanes;
pub(crate) mod loadout;
pub(crate) mod locks;
pub(crate) mod mounting;
pub(crate) mod naming;
pub(crate) mod options;
pub(crate) mod orders;
pub(crate) mod plan;
pub(crate) mod rank;
mod reconfiguring;
pub(crate) mod reservations;
mod ruling_option;
pub(crate) mod saving;
pub(crate) mod schedule;
pub(crate) mod seams;
pub(crate) mod service;
pub(crate) mod sets;
pub(crate) mod snapshot;
#[cfg(feature = "serde")]
mod snapshot_v1;
pub(crate) mod stock_selectors;
pub(crate) mod turn;
pub(crate) mod turret;
