//! The test of whether a body touches a box that is turned to a facing.

use crate::space::geometry::{Axis, Vector, dot, length};

/// How much of its distance a point may be outside, so that rounding in an `f32` facing cannot
/// exclude an edge.
const EDGE_TOLERANCE: f64 = 1e-6;

/// A box around the origin of the vectors that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrientedBox {
    /// Of unit length. The other two axes follow from it, and storing them would grow every region.
    forward: Vector,
    up: Axis,
    pub(crate) half_extents: [f32; 3],
}

impl OrientedBox {
    /// `None` if the facing is zero.
    pub(crate) fn new(facing: Vector, up: Axis, half_extents: [f32; 3]) -> Option<Self> {
        Some(Self { forward: unit(facing)?, up, half_extents })
    }

    /// Forward, to the side and upward, each of unit length. The second is always level.
    pub(crate) fn axes(&self) -> [Vector; 3] {
        let along = |axis: usize| [0, 1, 2].map(|other| f64::from(other == axis % 3));
        let up = self.up as usize;
        // Facing straight up or down, any level direction would do: it is the axis after the up axis.
        let side = unit(cross(along(up), self.forward)).unwrap_or_else(|| along(up + 1));
        [self.forward, side, cross(self.forward, side)]
    }

    /// The radius of a sphere that holds the box and its tolerance.
    pub(crate) fn radius(&self) -> f32 {
        let to_corner = length(self.half_extents.map(f64::from)) * (1.0 + 4.0 * EDGE_TOLERANCE);
        (to_corner as f32).next_up().min(f32::MAX)
    }

    /// Whether a sphere of radius `body` at `offset` from the centre, `distance` away, touches the box.
    #[inline(never)] // It would weigh down the exact test of every other shape.
    pub(crate) fn touches(&self, offset: Vector, distance: f64, body: f64) -> bool {
        let axes = self.axes();
        let gap = |axis: usize| {
            (dot(offset, axes[axis]).abs() - f64::from(self.half_extents[axis])).max(0.0)
        };
        length([gap(0), gap(1), gap(2)]) <= body + distance * EDGE_TOLERANCE
    }
}

fn unit(vector: Vector) -> Option<Vector> {
    let size = length(vector);
    (size > 0.0).then(|| vector.map(|component| component / size))
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
