//! The quick tests, in `f32` and four at a time. They may let too much through, but never too
//! little: the region's exact test has the last word.

use selection_core::{Axis, Point, Region};
use wide::f32x4;

use super::lanes::{NOWHERE, Quad};

/// Far more than rounding in `f32` can add to a squared distance.
const SLACK: f32 = 1.0 + 1e-4;

/// Above the square of any real distance, and below that of an unused lane.
const MAX_SQUARE: f32 = 1e30;

/// Covers squares so small that they lose precision.
const MIN_SQUARE: f32 = 1e-30;

/// The bound on quick squared distances that lets through everything within `distance`.
#[inline]
pub(crate) fn square_bound(distance: f32) -> f32 {
    let square = distance * distance * SLACK + MIN_SQUARE;
    if square < MAX_SQUARE { square } else { MAX_SQUARE }
}

/// Measures squared distances, and gives a huge one for whatever is surely outside the region.
pub(crate) trait Probe {
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4;

    fn to_entities(&self, positions: &Quad, max_body_radius: f32) -> f32x4;
}

/// Measures to centres.
pub(crate) struct Sphere {
    origin: [f32x4; 3],
    /// No bits for an ignored axis, and otherwise all.
    counted: [f32x4; 3],
}

impl Sphere {
    #[inline]
    pub(crate) fn new(origin: Point, ignored: Option<Axis>) -> Self {
        let counted =
            |axis| f32x4::splat(f32::from_bits(if ignored == Some(axis) { 0 } else { !0 }));
        Self {
            origin: spread(origin),
            counted: [counted(Axis::X), counted(Axis::Y), counted(Axis::Z)],
        }
    }

    #[inline(always)]
    fn offsets(&self, points: &Quad) -> [f32x4; 3] {
        let along = |axis: usize| {
            (f32x4::from_array(points[axis]) - self.origin[axis]) & self.counted[axis]
        };
        [along(0), along(1), along(2)]
    }
}

impl Probe for Sphere {
    #[inline(always)]
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4 {
        let gap = |axis: usize| {
            let origin = self.origin[axis];
            let nearest = origin.fast_max(lower[axis].into()).fast_min(upper[axis].into());
            (nearest - origin) & self.counted[axis]
        };
        let gaps = [gap(0), gap(1), gap(2)];
        dot(gaps, gaps)
    }

    #[inline(always)]
    fn to_entities(&self, positions: &Quad, _: f32) -> f32x4 {
        let offsets = self.offsets(positions);
        dot(offsets, offsets)
    }
}

/// Measures as if each body were the block's largest. A body can reach into a cone or a box from any
/// side, so that is left to the exact test.
pub(crate) struct Bodies(pub(crate) Sphere);

impl Probe for Bodies {
    #[inline(always)]
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4 {
        self.0.to_boxes(lower, upper)
    }

    #[inline(always)]
    fn to_entities(&self, positions: &Quad, max_body_radius: f32) -> f32x4 {
        let to_centre = self.0.to_entities(positions, max_body_radius).sqrt();
        // A larger body covers the whole world just the same, and would reach the unused lanes too.
        let to_edge = (to_centre / SLACK - max_body_radius.min(1e12)).fast_max(f32x4::ZERO);
        to_edge * to_edge
    }
}

/// Measures to the centres that are in a cone.
pub(crate) struct Cone {
    sphere: Sphere,
    axis: [f32x4; 3],
    /// The cosine of a slightly wider angle, squared with its sign kept.
    cos_square: f32,
}

impl Cone {
    #[inline]
    pub(crate) fn new(sphere: Sphere, (axis, cos): (Point, f32)) -> Self {
        let cos = cos - 1e-4;
        Self { sphere, axis: spread(axis), cos_square: cos * cos.abs() }
    }

    #[inline(always)]
    fn unless_outside(&self, along: f32x4, squares: f32x4) -> f32x4 {
        let outside = (along * along.abs()).simd_lt(squares * self.cos_square)
            & squares.simd_gt(f32x4::splat(MIN_SQUARE));
        squares + (outside & f32x4::splat(2.0 * MAX_SQUARE))
    }
}

impl Probe for Cone {
    #[inline(always)]
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4 {
        let squares = self.sphere.to_boxes(lower, upper);
        if self.cos_square < 0.0 {
            return squares;
        }
        // No point in a box is farther along the axis than its leading corner.
        let (lower, upper) = (self.sphere.offsets(lower), self.sphere.offsets(upper));
        let lead =
            |axis: usize| (lower[axis] * self.axis[axis]).fast_max(upper[axis] * self.axis[axis]);
        self.unless_outside(lead(0) + lead(1) + lead(2), squares)
    }

    #[inline(always)]
    fn to_entities(&self, positions: &Quad, _: f32) -> f32x4 {
        let offsets = self.sphere.offsets(positions);
        self.unless_outside(dot(offsets, self.axis), dot(offsets, offsets))
    }
}

/// Measures to the centres that are in an oriented box.
pub(crate) struct OrientedBox {
    sphere: Sphere,
    /// Each of the box's axes, with a little more than its half extent.
    slabs: [([f32x4; 3], f32x4); 3],
}

impl OrientedBox {
    pub(crate) fn new(sphere: Sphere, axes: [(Point, f32); 3], radius: f32) -> Self {
        // Rounding grows with the distance from the centre, even across a thin box.
        let margin = radius * (SLACK - 1.0) + MIN_SQUARE;
        Self { sphere, slabs: axes.map(|(axis, half)| (spread(axis), f32x4::splat(half + margin))) }
    }

    /// Huge wherever all that is between two offsets lies beyond one face of the box, and otherwise 0.
    #[inline(always)]
    fn penalty(&self, lower: [f32x4; 3], upper: [f32x4; 3]) -> f32x4 {
        let mut outside = f32x4::ZERO;
        for &(direction, half) in &self.slabs {
            let [mut least, mut most] = [f32x4::ZERO; 2];
            for axis in 0..3 {
                let (low, high) = (lower[axis] * direction[axis], upper[axis] * direction[axis]);
                (least, most) = (least + low.fast_min(high), most + low.fast_max(high));
            }
            outside = outside | least.simd_gt(half) | most.simd_lt(-half);
        }
        outside & f32x4::splat(2.0 * MAX_SQUARE)
    }
}

impl Probe for OrientedBox {
    #[inline(always)]
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4 {
        self.sphere.to_boxes(lower, upper)
            + self.penalty(self.sphere.offsets(lower), self.sphere.offsets(upper))
    }

    #[inline(always)]
    fn to_entities(&self, positions: &Quad, _: f32) -> f32x4 {
        let offsets = self.sphere.offsets(positions);
        dot(offsets, offsets) + self.penalty(offsets, offsets)
    }
}

/// Tests each box against the region itself, and lets every entity in it through. It is for traces.
pub(crate) struct Exact<'a>(pub(crate) &'a Region);

impl Probe for Exact<'_> {
    fn to_boxes(&self, lower: &Quad, upper: &Quad) -> f32x4 {
        let corner = |quad: &Quad, lane: usize| quad.map(|coordinates| coordinates[lane]);
        let touches = |lane| {
            lower[0][lane] != NOWHERE && self.0.may_touch(corner(lower, lane), corner(upper, lane))
        };
        f32x4::from_array(
            [0, 1, 2, 3].map(|lane| if touches(lane) { 0.0 } else { 2.0 * MAX_SQUARE }),
        )
    }

    fn to_entities(&self, positions: &Quad, _: f32) -> f32x4 {
        f32x4::from_array(positions[0]).simd_eq(f32x4::splat(NOWHERE))
            & f32x4::splat(2.0 * MAX_SQUARE)
    }
}

/// `array::map` is avoided in hot code, as it is often not inlined.
#[inline(always)]
fn spread([x, y, z]: Point) -> [f32x4; 3] {
    [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z)]
}

#[inline(always)]
fn dot(a: [f32x4; 3], b: [f32x4; 3]) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
