//! Game time in whole nanoseconds.

use core::time::Duration;

/// The duration of an effect that lasts until it is released.
pub const UNTIL_RELEASED: Duration = Duration::MAX;

/// Signed, so that a moment can precede the start of the clock that it is imported into.
pub(crate) type Time = i64;

pub(crate) const NEVER: Time = Time::MAX;

/// The clock stops here, after 146 years, so that it never reaches `NEVER`.
pub(crate) const END: Time = 1 << 62;

pub(crate) fn after(now: Time, duration: Duration) -> Time {
    now.saturating_add(duration.as_nanos().try_into().unwrap_or(NEVER))
}

/// What is left of a deadline, or `None` if it never comes.
pub(crate) fn remaining(now: Time, deadline: Time) -> Option<u64> {
    (deadline != NEVER).then(|| deadline.abs_diff(now))
}

pub(crate) fn deadline(now: Time, remaining: Option<u64>) -> Time {
    remaining.map_or(NEVER, |nanos| now.saturating_add_unsigned(nanos))
}
