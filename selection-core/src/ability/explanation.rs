//! Why an ability picks whom it does.

use alloc::vec::Vec;
use core::fmt;

use thiserror::Error;

use super::error::ActivationError;

/// Whom an ability would pick, and why not the others. It prints as a line for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PickExplanation<Id> {
    /// The best candidate that passes every rule.
    pub picked: Option<Id>,
    /// The other candidates: first those that were ranked, best first, and then the rest by id.
    pub rejected: Vec<(Id, PickRejection<Id>)>,
}

impl<Id> PickExplanation<Id> {
    /// An explanation with no other candidate, for a mock to return.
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
    /// An activation on it would be refused.
    #[error("{0}")]
    Refused(ActivationError<Id>),
    /// It is the source's own target, and the pick has `skip_target`.
    #[error("it is the source's own target")]
    OwnTarget,
    /// It is of none of the pick's `kinds`.
    #[error("it is of another kind")]
    WrongKind,
    /// Damage would wake it.
    #[error("it is spared, as damage would wake it")]
    Spared,
    /// It lacks the attribute that the pick goes by.
    #[error("it lacks the attribute to rank it by")]
    NoAttribute,
    /// Another comes first. The game's checks and the line of sight were not asked about this one.
    #[error("it is outranked")]
    Outranked,
}

impl<Id> From<ActivationError<Id>> for PickRejection<Id> {
    fn from(error: ActivationError<Id>) -> Self {
        Self::Refused(error)
    }
}
