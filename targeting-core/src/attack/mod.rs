//! Auto-attack.

pub(crate) mod attacker;
pub(crate) mod attackers;
pub(crate) mod decision;
pub(crate) mod driver;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod explain;
pub(crate) mod locks;
pub(crate) mod options;
pub(crate) mod orders;
pub(crate) mod reservations;
pub(crate) mod saving;
pub(crate) mod schedule;
pub(crate) mod seams;
pub(crate) mod selector;
pub(crate) mod selectors;
pub(crate) mod snapshot;
