//! The server's half of the selected target.

pub(crate) mod clients;
mod copying;
pub(crate) mod cycle;
pub(crate) mod event;
pub(crate) mod options;
mod reconfiguring;
pub(crate) mod reveals;
pub(crate) mod rules;
pub(crate) mod seams;
pub(crate) mod selections;
pub(crate) mod serve;
pub(crate) mod session;
mod shrinking;
pub(crate) mod snapshot;
pub(crate) mod telling;
pub(crate) mod throttle;
