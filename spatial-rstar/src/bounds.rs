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

    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Self {
        points.fold(Self { lower: [LIMIT; 3], upper: [-LIMIT; 3] }, |bounds, point| Self {
            lower: [0, 1, 2].map(|axis| bounds.lower[axis].min(point[axis])),
            upper: [0, 1, 2].map(|axis| bounds.upper[axis].max(point[axis])),
        })
    }

    /// Rounds outward, so that no margin is lost far from the origin.
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            lower: self.lower.map(|it| (it - margin).next_down().max(-LIMIT)),
            upper: self.upper.map(|it| (it + margin).next_up().min(LIMIT)),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, point: Point) -> bool {
        let within =
            |axis: usize| (self.lower[axis] <= point[axis]) & (point[axis] <= self.upper[axis]);
        within(0) & within(1) & within(2)
    }

    pub(crate) fn longest_axis(&self) -> usize {
        let longer = |a, b| if self.side(b) > self.side(a) { b } else { a };
        longer(longer(0, 1), 2)
    }

    pub(crate) fn longest_side(&self) -> f32 {
        self.side(self.longest_axis())
    }

    fn side(&self, axis: usize) -> f32 {
        self.upper[axis] - self.lower[axis]
    }
}
