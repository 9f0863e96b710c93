//! The explanation of an ability's choice of target.

use alloc::vec::Vec;
use core::fmt;

use thiserror::Error;

use super::error::ActivationError;

/// The target that an ability would pick, and why each other candidate lost.
///
/// Its `Display` prints one line for each candidate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PickExplanation<Id> {
    /// The best candidate that passes every rule, or `None` if no candidate does.
    pub picked: Option<Id>,
    /// The other candidates, with their reasons. Those that were ranked come first, best first, and
    /// the rest follow in id order.
    pub rejected: Vec<(Id, PickRejection<Id>)>,
}

impl<Id> PickExplanation<Id> {
    /// Creates an explanation with no rejected candidates, for a mock to return.
    pub fn new(picked: Option<Id>) -> Self {
        Self { picked, rejected: Vec::new() }
    }
}

impl<Id: fmt::Debug> fmt::Display for PickExplanation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.picked {
            Some(picked) => write!(f, "picks {picked:?}")?,
            None => write!(f, "picks nobody")?,
        }
        self.rejected.iter().try_for_each(|(id, why)| write!(f, "\n  not {id:?}: {why}"))
    }
}

/// Why an ability does not pick a candidate.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum PickRejection<Id> {
    /// An activation on the candidate would fail with this error.
    #[error("{0}")]
    Refused(ActivationError<Id>),
    /// The candidate is the caster's current target, and the pick has `skip_target`.
    #[error("it is the source's own target")]
    OwnTarget,
    /// The candidate's kind is not in the pick's `kinds`.
    #[error("it is of another kind")]
    WrongKind,
    /// The candidate has the status `SPARED`: damage would break its crowd control.
    #[error("it is spared, as damage would wake it")]
    Spared,
    /// The candidate lacks the attribute that the pick ranks by.
    #[error("it lacks the attribute to rank it by")]
    NoAttribute,
    /// A better candidate was picked. Your checks and line of sight were not called for this one.
    #[error("it is outranked")]
    Outranked,
}

impl<Id> From<ActivationError<Id>> for PickRejection<Id> {
    fn from(error: ActivationError<Id>) -> Self {
        Self::Refused(error)
    }
}
