//! Checks on options and snapshots.

use core::ops::RangeInclusive;

use crate::error::{OptionError, SnapshotError};

pub use crate::space::geometry::check_facing;

pub fn within(
    option: &'static str,
    value: impl Into<f64>,
    allowed: RangeInclusive<f64>,
    expected: &'static str,
) -> Result<(), OptionError> {
    let value = value.into();
    if allowed.contains(&value) { Ok(()) } else { Err(OptionError { option, value, expected }) }
}

pub fn not_negative(option: &'static str, value: impl Into<f64>) -> Result<(), OptionError> {
    within(option, value, 0.0..=f64::MAX, "finite and 0 or more")
}

pub fn at_least_one(option: &'static str, count: u32) -> Result<(), OptionError> {
    within(option, count, 1.0..=f64::MAX, "1 or more")
}

pub fn angle(option: &'static str, degrees: f32) -> Result<(), OptionError> {
    within(option, degrees, 0.0..=360.0, "from 0 to 360")
}

pub fn ensure(holds: bool, fault: &'static str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError { fault }) }
}
