//! A point that can be part of a type that is `Eq`.

use core::fmt;

use crate::space::geometry::Point;

/// It compares by its bits, so even a NaN equals itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ExactPoint {
    pub(crate) bits: [u32; 3],
}

impl ExactPoint {
    pub(crate) fn new(point: impl Into<Point>) -> Self {
        Self { bits: point.into().map(f32::to_bits) }
    }

    pub(crate) fn get(self) -> Point {
        self.bits.map(f32::from_bits)
    }
}

impl fmt::Debug for ExactPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
