//! Axis-aligned boxes.

use selection_core::{MAX_COORDINATE, Point};

/// Boxes stop here, so that rstar's volumes stay finite. No search starts from farther out.
const LIMIT: f32 = 2.0 * MAX_COORDINATE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) lower: Point,
    pub(crate) upper: Point,
}

impl Bounds {
    pub(crate) const EVERYWHERE: Self = Self { lower: [-LIMIT; 3], upper: [LIMIT; 3] };

    /// Joined to any box, it gives that box.
    pub(crate) const NOTHING: Self = Self { lower: [LIMIT; 3], upper: [-LIMIT; 3] };

    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Self {
        points
            .fold(Self::NOTHING, |bounds, point| bounds.joined(Self { lower: point, upper: point }))
    }

    #[inline]
    pub(crate) fn joined(mut self, other: Self) -> Self {
        // No edge is NaN, which `f32::min` would spend time on.
        for axis in 0..3 {
            let (lower, upper) = (other.lower[axis], other.upper[axis]);
            self.lower[axis] = if lower < self.lower[axis] { lower } else { self.lower[axis] };
            self.upper[axis] = if upper > self.upper[axis] { upper } else { self.upper[axis] };
        }
        self
    }

    /// Rounds outward, so that no margin is lost far from the origin.
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            lower: self.lower.map(|edge| (edge - margin).next_down().max(-LIMIT)),
            upper: self.upper.map(|edge| (edge + margin).next_up().min(LIMIT)),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, point: Point) -> bool {
        let within =
            |axis: usize| (self.lower[axis] <= point[axis]) & (point[axis] <= self.upper[axis]);
        within(0) & within(1) & within(2)
    }

    /// How far outside the point is, on the axis where that is most.
    #[inline]
    pub(crate) fn gap_to(&self, point: Point) -> f32 {
        let gap =
            |axis: usize| (self.lower[axis] - point[axis]).max(point[axis] - self.upper[axis]);
        gap(0).max(gap(1)).max(gap(2)).max(0.0)
    }

    #[inline]
    pub(crate) fn longest_axis(&self) -> usize {
        let longer = |a, b| if self.side(b) > self.side(a) { b } else { a };
        longer(longer(0, 1), 2)
    }

    #[inline]
    pub(crate) fn longest_side(&self) -> f32 {
        self.side(self.longest_axis())
    }

    #[inline]
    fn side(&self, axis: usize) -> f32 {
        self.upper[axis] - self.lower[axis]
    }
}
