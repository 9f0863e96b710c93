//! Points, their limits, and how distances are measured.
//!
//! Measures are worked out in `f64` and rounded once, so that equal distances come out equal.

use getset::{CopyGetters, WithSetters};
use targeting_support::plain_values;
use thiserror::Error;

/// A position or a direction. Vectors of glam, nalgebra and mint convert into it.
pub type Point = [f32; 3];

/// Converts a 2D position or facing, such as `[f32; 2]` or glam's `Vec2`, for a world whose up axis
/// is z.
///
/// ```
/// use selection_core::{EntityState, xy};
///
/// let mob = EntityState::<u64>::npc(xy([3.0, 4.0])).with_facing(xy([0.0, 1.0]));
/// assert_eq!(mob.position, [3.0, 4.0, 0.0]);
/// ```
#[inline]
pub fn xy(flat: impl Into<[f32; 2]>) -> Point {
    let [x, y] = flat.into();
    [x, y, 0.0]
}

/// Like [`xy`], for a world whose up axis is y.
#[inline]
pub fn xz(flat: impl Into<[f32; 2]>) -> Point {
    let [x, z] = flat.into();
    [x, 0.0, z]
}

/// The limit on coordinates: each must be from `-MAX_COORDINATE` to `MAX_COORDINATE`.
pub const MAX_COORDINATE: f32 = 1e9;

/// A coordinate axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Axis {
    /// The first coordinate.
    #[cfg_attr(feature = "serde", serde(alias = "X"))]
    X,
    /// The second coordinate.
    #[cfg_attr(feature = "serde", serde(alias = "Y"))]
    Y,
    /// The third coordinate.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Z"))]
    Z,
}

/// Why a position, a facing, a size or a speed is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A coordinate is NaN, or beyond [`MAX_COORDINATE`].
    #[error("a coordinate must be from -1e9 to 1e9, not {0}")]
    Coordinate(f32),
    /// A component of a facing is NaN or infinite.
    #[error("a facing must be finite, not {0}")]
    Facing(f32),
    /// A radius is NaN, infinite or negative.
    #[error("a radius must be finite and 0 or more, not {0}")]
    Radius(f32),
    /// A ring's inner radius is above its outer one.
    #[error("an inner radius must not be above the outer one, as {0} is")]
    InnerRadius(f32),
    /// A cone's angle is not from 0 to 360.
    #[error("a cone's angle must be from 0 to 360 degrees, not {0}")]
    Angle(f32),
    /// A speed is negative, or a speed or a component of a velocity is NaN or infinite.
    #[error("a speed must be 0 or more, and it and a velocity finite, not {0}")]
    Speed(f32),
    /// A box's half extent is NaN, infinite or negative.
    #[error("a box's half extent must be finite and 0 or more, not {0}")]
    Extent(f32),
    /// A box's facing is zero, or lies along the axis that is ignored.
    #[error("a box's facing must have a direction")]
    NoDirection,
}

/// How distance is measured. The default is 3D, from centre to centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, CopyGetters, WithSetters)]
#[getset(get_copy = "pub", set_with = "pub")]
pub struct Metric {
    /// The axis to ignore for range, cone and order, which makes them 2D. `None` measures in 3D.
    ignored_axis: Option<Axis>,
    /// Whether range, cone and order are measured to the edge of the target's body.
    count_body_radius: bool,
}

impl Metric {
    /// Returns the distance from the point `from` to an entity at `to`.
    ///
    /// `body_radius` is subtracted only if the metric counts body radius. The result is never
    /// negative.
    #[inline]
    pub fn distance(self, from: Point, to: Point, body_radius: f32) -> f32 {
        self.to_edge(length(self.offset(widen(from), to)), body_radius)
    }

    /// The cosine of the angle between a facing and the way to a point. `None` at distance 0, or with no facing.
    pub(crate) fn cosine(self, from: Point, facing: Point, to: Point) -> Option<f64> {
        let (way, facing) = (self.offset(widen(from), to), self.offset([0.0; 3], facing));
        let lengths = length(way) * length(facing);
        (lengths > 0.0).then(|| dot(way, facing) / lengths)
    }

    #[inline(always)]
    pub(crate) fn offset(self, from: Vector, to: Point) -> Vector {
        let along = |axis: Axis| f64::from(to[axis as usize]) - from[axis as usize];
        let [x, y, z] = [along(Axis::X), along(Axis::Y), along(Axis::Z)];
        match self.ignored_axis {
            None => [x, y, z],
            Some(Axis::X) => [0.0, y, z],
            Some(Axis::Y) => [x, 0.0, z],
            Some(Axis::Z) => [x, y, 0.0],
        }
    }

    #[inline]
    pub(crate) fn body(self, body_radius: f32) -> f64 {
        if self.count_body_radius { body_radius.into() } else { 0.0 }
    }

    #[inline]
    pub(crate) fn to_edge(self, to_centre: f64, body_radius: f32) -> f32 {
        let distance = to_centre - self.body(body_radius);
        // Not `max`, which would turn a NaN into a hit.
        if distance < 0.0 { 0.0 } else { distance as f32 }
    }
}

pub(crate) type Vector = [f64; 3];

#[inline]
pub(crate) fn widen([x, y, z]: Point) -> Vector {
    [x.into(), y.into(), z.into()]
}

#[inline]
pub(crate) fn narrow([x, y, z]: Vector) -> Point {
    [x as f32, y as f32, z as f32]
}

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn length(vector: Vector) -> f64 {
    sqrt(dot(vector, vector))
}

/// One multiplication, which rounds alike everywhere. The standard library promises no precision.
#[inline]
pub fn radians(degrees: f64) -> f64 {
    degrees * (core::f64::consts::PI / 180.0)
}

/// Both versions round correctly, and so give the same bits.
#[inline]
pub(crate) fn sqrt(square: f64) -> f64 {
    #[cfg(feature = "std")]
    return square.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(square)
}

/// Returns an error for the first coordinate that is out of range.
#[inline]
pub fn check_position(position: Point) -> Result<(), GeometryError> {
    if is_in_bounds(position) {
        return Ok(());
    }
    let broken = position.into_iter().find(|&coordinate| !is_in_bounds([coordinate; 3]));
    broken.map_or(Ok(()), |coordinate| Err(GeometryError::Coordinate(coordinate)))
}

#[inline]
pub(crate) fn is_in_bounds([x, y, z]: Point) -> bool {
    // Without their signs, floats order as their bits do, and NaN is above them all.
    let size = |coordinate: f32| coordinate.to_bits() << 1;
    size(x).max(size(y)).max(size(z)) <= size(MAX_COORDINATE)
}

/// Returns an error for the first component that is not finite.
#[inline]
pub fn check_facing(facing: Point) -> Result<(), GeometryError> {
    if facing[0].is_finite() & facing[1].is_finite() & facing[2].is_finite() {
        return Ok(());
    }
    let broken = facing.into_iter().find(|component| !component.is_finite());
    broken.map_or(Ok(()), |component| Err(GeometryError::Facing(component)))
}

#[inline]
pub(crate) fn check_length(radius: f32) -> Result<(), GeometryError> {
    if (0.0..=f32::MAX).contains(&radius) { Ok(()) } else { Err(GeometryError::Radius(radius)) }
}

plain_values!(Axis = Shape::Words(&["x", "y", "z"]));

/// The rounding error to allow for when a game, using `f32`, places or measures an entity at
/// `distance` from `point`.
pub fn rounding_slack(point: Point, distance: f32) -> f32 {
    let largest = point.into_iter().fold(0.0, |most: f32, part| most.max(part.abs()));
    2.0 * f32::EPSILON * largest + 4.0 * f32::EPSILON * distance
}
