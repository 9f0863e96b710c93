//! A point that can be part of a type that is `Eq`.

use core::{
    fmt,
    hash::{Hash, Hasher},
};

use crate::space::Point;

/// A point in an event. It is compared bit for bit, so it implements `Eq` and even a NaN equals
/// itself.
#[derive(Clone, Copy, Eq)]
pub struct ExactPoint {
    pub(crate) bits: [u32; 3],
}

impl ExactPoint {
    /// Wraps a point.
    pub fn new(point: impl Into<Point>) -> Self {
        Self { bits: point.into().map(f32::to_bits) }
    }

    /// Returns the point's coordinates.
    pub fn get(self) -> Point {
        self.bits.map(f32::from_bits)
    }
}

/// An array would be hashed as bytes, whose order differs between platforms.
impl Hash for ExactPoint {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits.iter().for_each(|&bits| hasher.write_u32(bits));
    }
}

impl PartialEq for ExactPoint {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl fmt::Debug for ExactPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
