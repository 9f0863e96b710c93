//! The quick tests, in `f32` and four at a time. They may let too much through, but never too
//! little: the region's exact test has the last word.

use selection_core::{Point, Region};
use wide::f32x4;

use crate::block::Quad;

/// Far more than rounding in `f32` can add to a squared distance.
const SLACK: f32 = 1.0 + 1e-4;

/// Above the square of any real distance, and below that of an unused lane.
const MAX_SQUARE: f32 = 1e30;

/// Covers squares so small that they lose precision.
const MIN_SQUARE: f32 = 1e-30;

/// The bound on quick squared distances that lets through everything within `distance`.
#[inline]
pub(crate) fn square_bound(distance: f32) -> f32 {
    (distance * distance * SLACK + MIN_SQUARE).min(MAX_SQUARE)
}

/// A sphere or cone, with each number spread over four lanes.
pub(crate) struct Probe {
    origin: Point,
    /// 0 for an ignored axis, and otherwise 1.
    weights: Point,
    bodies: bool,
    cone: Option<(Point, f32)>,
}

impl Probe {
    #[inline]
    pub(crate) fn new(region: &Region, origin: Point) -> Self {
        let metric = region.metric();
        let ignored = metric.ignored_axis().map(|axis| axis as usize);
        let bodies = metric.count_body_radius();
        // A body can reach into a cone from any side, so only the exact test can tell.
        let cone = region.as_cone().filter(|_| !bodies).map(|(axis, cos)| (axis, cos - 1e-4));
        Self {
            origin,
            weights: [0, 1, 2].map(|axis| if ignored == Some(axis) { 0.0 } else { 1.0 }),
            bodies,
            cone,
        }
    }

    #[inline]
    pub(crate) fn square_to_box(&self, lower: Point, upper: Point) -> f32 {
        let gap = |axis: usize| {
            let origin = self.origin[axis];
            let nearest = if origin < lower[axis] { lower[axis] } else { origin };
            let nearest = if nearest > upper[axis] { upper[axis] } else { nearest };
            (nearest - origin) * self.weights[axis]
        };
        gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)
    }

    /// The squared distance to each of four entities, or a huge one if it is outside the cone.
    #[inline(always)]
    pub(crate) fn squares(&self, quad: &Quad) -> f32x4 {
        let offset = |axis: usize| {
            (f32x4::from_array(quad.coordinates[axis]) - self.origin[axis]) * self.weights[axis]
        };
        let (x, y, z) = (offset(0), offset(1), offset(2));
        let squares = x * x + y * y + z * z;
        if self.bodies {
            let to_edge =
                (squares.sqrt() / SLACK - f32x4::from_array(quad.body_radii)).fast_max(f32x4::ZERO);
            return to_edge * to_edge;
        }
        let Some((axis, cos)) = self.cone else { return squares };
        let along = x * axis[0] + y * axis[1] + z * axis[2];
        let outside =
            along.simd_lt(squares.sqrt() * cos) & squares.simd_gt(f32x4::splat(MIN_SQUARE));
        squares + (outside & f32x4::splat(2.0 * MAX_SQUARE))
    }
}
