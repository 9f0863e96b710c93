//! Exponential decay. It uses `libm`, whose results are the same on every platform.

use targeting_support::time::{NEVER, Time};

use super::entries::{Entry, EntryFlags};
use crate::options::ThreatOptions;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Decay {
    /// The logarithm of what is kept per nanosecond: 0 for no decay, and -∞ for total decay.
    log_kept: f64,
    forget_below: f64,
}

impl Decay {
    pub(crate) fn new(options: &ThreatOptions) -> Self {
        Self {
            log_kept: libm::log1p(-options.decay_per_second()) / 1e9,
            forget_below: options.forget_below(),
        }
    }

    /// The fraction of a value at `stamp` that is left at `now`.
    #[inline]
    pub(crate) fn kept(&self, stamp: Time, now: Time) -> f64 {
        if stamp == now || self.log_kept == 0.0 {
            return 1.0;
        }
        libm::exp(now.abs_diff(stamp) as f64 * self.log_kept)
    }

    /// Whether an entry whose value is up to date is still in its table.
    #[inline]
    pub(crate) fn keeps<Id>(&self, entry: Entry<Id>) -> bool {
        !self.forgets(entry.value) || entry.flags.intersects(EntryFlags::KEPT)
    }

    /// Whether a value is too low to keep an entry by itself.
    #[inline]
    pub(crate) fn forgets(&self, value: f64) -> bool {
        value <= self.forget_below
    }

    /// A moment before which `value` is surely not forgotten. It errs early, so that rounding can
    /// cost an extra check but never change a result.
    pub(crate) fn lasts_until(&self, value: f64, stamp: Time) -> Time {
        if self.forgets(value) {
            return stamp;
        }
        if self.log_kept == 0.0 || value == f64::INFINITY {
            return NEVER;
        }
        // Both limits keep clear of subnormal numbers, where rounding is coarse.
        let floor = self.forget_below.max(1e-300) * (1.0 + 1e-6);
        let fall = libm::log(floor / value).clamp(-700.0, 0.0);
        stamp.saturating_add((fall / self.log_kept) as Time)
    }
}
