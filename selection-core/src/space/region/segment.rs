//! Measures against the centre line of a trace.

use crate::space::geometry::{Vector, dot, length};

/// A segment from the origin of the vectors that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub(crate) span: Vector,
}

impl Segment {
    /// How far along the segment its nearest point to `point` is, and how far from `point`.
    #[inline]
    pub(crate) fn project(&self, point: Vector) -> (f64, f64) {
        let (along, square) = (dot(point, self.span), dot(self.span, self.span));
        if along <= 0.0 {
            return (0.0, length(point));
        }
        let size = length(self.span);
        if along >= square {
            return (size, length([0, 1, 2].map(|axis| point[axis] - self.span[axis])));
        }
        (along / size, self.off_line(point, size))
    }

    /// How far along the segment it first comes within `reach` of a point that it passes that near.
    pub(crate) fn first_touch(&self, point: Vector, reach: f64) -> f64 {
        let size = length(self.span);
        if size == 0.0 {
            return 0.0;
        }
        let (along, off_line) = (dot(point, self.span) / size, self.off_line(point, size));
        (along - libm::sqrt((reach * reach - off_line * off_line).max(0.0))).clamp(0.0, size)
    }

    fn off_line(&self, point: Vector, size: f64) -> f64 {
        // The cross product is exactly 0 for a point on the line, which a subtraction is not.
        let cross = |a: usize, b: usize| point[a] * self.span[b] - point[b] * self.span[a];
        length([cross(1, 2), cross(2, 0), cross(0, 1)]) / size
    }

    /// Whether the segment passes within `reach` of a box, on every axis at once.
    pub(crate) fn passes(&self, lower: Vector, upper: Vector, reach: f64) -> bool {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..3 {
            let (low, high, span) = (lower[axis] - reach, upper[axis] + reach, self.span[axis]);
            if span != 0.0 {
                enter = enter.max((low / span).min(high / span));
                leave = leave.min((low / span).max(high / span));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        enter <= leave + 1e-12
    }
}
