//! Game time in whole nanoseconds.

use core::time::Duration;

use crate::{error::SnapshotError, internal::checks::ensure};

/// Signed, so that a moment can precede the start of the clock that it is imported into.
pub type Time = i64;

/// The clock stops here, after 146 years, so that a deadline that saturates never comes.
const END: Time = 1 << 62;

#[inline]
pub fn nanos(duration: Duration) -> Time {
    duration.as_nanos().try_into().unwrap_or(Time::MAX)
}

#[inline]
pub fn after(now: Time, duration: Duration) -> Time {
    now.saturating_add(nanos(duration))
}

pub fn advanced(now: Time, dt: Duration) -> Time {
    after(now, dt).min(END)
}

/// The cooldown that a stat gives, if it is a finite number of seconds above 0.
pub fn cooldown_from_stat(seconds: f64) -> Option<Duration> {
    (seconds.is_finite() && seconds > 0.0)
        .then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Nanoseconds until a deadline, or 0 if it has passed.
pub fn left(now: Time, deadline: Time) -> u64 {
    deadline.max(now).abs_diff(now)
}

pub fn load_clock(saved: u64) -> Result<Time, SnapshotError> {
    ensure(saved <= END as u64, "the clock is out of range").map(|()| saved as Time)
}
