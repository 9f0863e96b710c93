//! Game time in whole nanoseconds.

use core::time::Duration;

use crate::storage::{BadSnapshot, ensure};

/// Signed, so that a moment can precede the start of the clock that it is imported into.
pub type Time = i64;

/// The deadline that never comes. Sums saturate here.
pub const NEVER: Time = Time::MAX;

/// The clock stops here, after 146 years, so that it never reaches [`NEVER`].
const END: Time = 1 << 62;

/// A duration in nanoseconds.
#[inline]
pub fn nanos(duration: Duration) -> Time {
    duration.as_nanos().try_into().unwrap_or(NEVER)
}

/// The deadline that is `duration` from now.
#[inline]
pub fn after(now: Time, duration: Duration) -> Time {
    now.saturating_add(nanos(duration))
}

/// The clock after a tick of `dt`.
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

/// The time until a deadline, or zero if it has passed.
pub fn until(now: Time, deadline: Time) -> Duration {
    Duration::from_nanos(left(now, deadline))
}

/// Checks a clock that was read from a snapshot.
pub fn load_clock(saved: u64) -> Result<Time, BadSnapshot> {
    ensure(saved <= END as u64, "the clock is out of range").map(|()| saved as Time)
}

/// Nanoseconds until a deadline that has not passed, or `None` if it never comes.
pub fn remaining(now: Time, deadline: Time) -> Option<u64> {
    (deadline != NEVER).then(|| deadline.abs_diff(now))
}

/// The reverse of [`remaining`].
pub fn deadline(now: Time, remaining: Option<u64>) -> Time {
    remaining.map_or(NEVER, |nanos| now.saturating_add_unsigned(nanos))
}
