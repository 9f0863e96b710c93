//! Engagement: when fights start and end.

mod check_queue;
mod checks;
mod combat;
pub(crate) mod editor;
pub(crate) mod error;
pub(crate) mod event;
mod fights;
mod noticing;
pub(crate) mod options;
mod packs;
mod reconfiguring;
mod record;
mod saving;
pub(crate) mod seams;
pub(crate) mod service;
pub(crate) mod snapshot;
pub(crate) mod state;
