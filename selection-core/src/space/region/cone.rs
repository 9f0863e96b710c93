//! The test of whether a body touches a cone.

use crate::space::geometry::{Vector, dot, length, radians, sqrt};

/// Radians by which a cone is widened, so that rounding in an `f32` facing cannot exclude its edge.
const EDGE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    /// Of unit length, or zero.
    pub(crate) axis: Vector,
    /// The cosine of half the angle.
    pub(crate) cos: f64,
}

impl Cone {
    /// `None` for a cone that covers every direction.
    #[inline]
    pub(crate) fn new(facing: Vector, degrees: f32) -> Option<Self> {
        (degrees < 360.0).then(|| Self::narrow(facing, degrees))
    }

    #[inline(never)] // Most weapons have no cone, and their search stays small without this.
    fn narrow(facing: Vector, degrees: f32) -> Self {
        let size = length(facing);
        let axis = if size > 0.0 {
            [facing[0] / size, facing[1] / size, facing[2] / size]
        } else {
            facing
        };
        let half = radians(degrees.into()) / 2.0 + EDGE_TOLERANCE;
        Self { axis, cos: libm::cos(half.min(core::f64::consts::PI)) }
    }

    /// Whether a sphere of radius `body` at `offset` from the apex, `distance` away, touches the cone.
    #[inline]
    pub(crate) fn touches(&self, offset: Vector, distance: f64, body: f64) -> bool {
        if distance <= body {
            return true;
        }
        let along = dot(offset, self.axis);
        self.axis != [0.0; 3]
            && (along >= distance * self.cos || (body > 0.0 && self.grazes(along, distance, body)))
    }

    /// Whether a sphere whose centre is outside reaches the nearest ray on the cone's surface.
    fn grazes(&self, along: f64, distance: f64, body: f64) -> bool {
        let across = sqrt((distance * distance - along * along).max(0.0));
        let sin = sqrt(1.0 - self.cos * self.cos);
        let ahead_on_ray = along * self.cos + across * sin >= 0.0;
        ahead_on_ray && across * self.cos - along * sin <= body
    }
}
