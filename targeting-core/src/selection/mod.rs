//! The server's half of the selected target.
//!
//! `targets` is the state that is saved, and `clients` is what each connection has been told, which is
//! not. `selections` joins the two, and its `session` has whatever needs the world or a hook.

mod clients;
mod event;
mod options;
mod seams;
mod selections;
mod targets;

pub use self::{
    event::{SelectError, SelectionEvent, SelectionReason},
    options::TargetSelectionOptions,
    seams::{Interest, SelectionSeams, TargetPolicy},
    selections::{SelectionSession, SelectionSnapshot, Selections, TargetSelectionService},
};
