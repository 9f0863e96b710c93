//! Errors that every service shares.

use targeting_support::{options::InvalidOption, storage::BadSnapshot};
use thiserror::Error;

/// The error for an option whose value is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[error("`{option}` must be {expected}, not {value}")]
#[non_exhaustive]
pub struct OptionError {
    /// The option's key in a config file.
    pub option: &'static str,
    /// The value that was given.
    pub value: f64,
    /// A description of the allowed values.
    pub expected: &'static str,
}

impl OptionError {
    /// Creates an error, for a mock to return.
    pub fn new(option: &'static str, value: f64, expected: &'static str) -> Self {
        Self { option, value, expected }
    }
}

/// The error for a snapshot that is damaged, or that does not fit the options it is loaded with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("bad snapshot: {fault}")]
#[non_exhaustive]
pub struct SnapshotError {
    /// A description of what is wrong.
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
