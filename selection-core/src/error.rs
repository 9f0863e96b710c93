//! Errors that every service shares.

use targeting_support::{options::InvalidOption, storage::BadSnapshot};
use thiserror::Error;

/// An option with a value that it cannot have.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[error("`{option}` must be {expected}, not {value}")]
#[non_exhaustive]
pub struct OptionError {
    /// The option's key in a config file.
    pub option: &'static str,
    /// The value that was given.
    pub value: f64,
    /// What is allowed, in words.
    pub expected: &'static str,
}

impl OptionError {
    /// An error for a mock to return.
    pub fn new(option: &'static str, value: f64, expected: &'static str) -> Self {
        Self { option, value, expected }
    }
}

/// A snapshot that is damaged, or does not fit what it is loaded into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("bad snapshot: {fault}")]
#[non_exhaustive]
pub struct SnapshotError {
    /// What is wrong, in words.
    pub fault: &'static str,
}

#[doc(hidden)]
impl From<InvalidOption> for OptionError {
    fn from(InvalidOption { option, value, expected }: InvalidOption) -> Self {
        Self { option, value, expected }
    }
}

#[doc(hidden)]
impl From<BadSnapshot> for SnapshotError {
    fn from(BadSnapshot(fault): BadSnapshot) -> Self {
        Self { fault }
    }
}
