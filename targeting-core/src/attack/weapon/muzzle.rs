//! Where a weapon sits on its body, and where it points.

use selection_core::{Axis, EntityState, Point, for_hosts::radians};

use super::options::Weapon;

type Vector = [f64; 3];

/// A weapon's place in the world, and the direction in which it rests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Muzzle {
    pub(crate) position: Point,
    pub(crate) rest: Point,
}

impl Muzzle {
    #[inline(always)]
    pub(crate) fn of<Id>(body: &EntityState<Id>, weapon: &Weapon, up: Axis) -> Self {
        if weapon.offset == [0.0; 3] && weapon.mount_degrees == 0.0 {
            return Self { position: body.position, rest: body.facing };
        }
        Self::mounted(body.position, body.facing, weapon, Plane::under(up))
    }

    fn mounted(position: Point, facing: Point, weapon: &Weapon, plane: Plane) -> Self {
        let facing = facing.map(f64::from);
        let (level, rise) = (plane.level_length(facing), facing[plane.up]);
        // A body that looks straight up, or nowhere, has no heading of its own.
        let heading = if level > 0.0 {
            plane.flatten(facing).map(|part| part / level)
        } else {
            plane.vector(1.0, 0.0, 0.0)
        };
        let pitch = libm::atan2(rise, level);
        let ahead = heading;
        let left = plane.turn(heading, 0.0, 1.0);
        let above = plane.vector(0.0, 0.0, 1.0);
        let [forward, sideways, upward] = weapon.offset.map(f64::from);
        let (sin, cos) = libm::sincos(pitch);
        let (out, lift) = (forward * cos - upward * sin, forward * sin + upward * cos);
        let place = |axis: usize| {
            f64::from(position[axis])
                + ahead[axis] * out
                + left[axis] * sideways
                + above[axis] * lift
        };

        let (sin, cos) = libm::sincos(radians(weapon.mount_degrees.into()));
        Self {
            position: [0, 1, 2].map(|axis| place(axis) as f32),
            rest: plane.turn(facing, cos, sin).map(|part| part as f32),
        }
    }

    /// The angle from rest to a point, anticlockwise about the up axis, from -180 to 180 degrees. `None`
    /// if the point is straight above or below.
    pub(crate) fn bearing_to(&self, point: Point, up: Axis) -> Option<f64> {
        let plane = Plane::under(up);
        let to = [0, 1, 2].map(|axis| f64::from(point[axis]) - f64::from(self.position[axis]));
        let angle =
            |vector: Vector| libm::atan2(vector[plane.second], vector[plane.first]) / radians(1.0);
        (plane.level_length(to) > 0.0).then(|| wrapped(angle(to) - angle(self.rest.map(f64::from))))
    }
}

/// The same direction, from -180 to 180 degrees.
pub(crate) fn wrapped(degrees: f64) -> f64 {
    libm::remainder(degrees, 360.0)
}

/// The level axes, in the order in which an anticlockwise turn about the up axis passes them.
#[derive(Clone, Copy)]
struct Plane {
    first: usize,
    second: usize,
    up: usize,
}

impl Plane {
    fn under(up: Axis) -> Self {
        let up = up as usize;
        Self { first: (up + 1) % 3, second: (up + 2) % 3, up }
    }

    fn vector(self, first: f64, second: f64, up: f64) -> Vector {
        let mut vector = [0.0; 3];
        (vector[self.first], vector[self.second], vector[self.up]) = (first, second, up);
        vector
    }

    fn flatten(self, vector: Vector) -> Vector {
        self.vector(vector[self.first], vector[self.second], 0.0)
    }

    fn level_length(self, vector: Vector) -> f64 {
        libm::hypot(vector[self.first], vector[self.second])
    }

    fn turn(self, vector: Vector, cos: f64, sin: f64) -> Vector {
        let (first, second) = (vector[self.first], vector[self.second]);
        self.vector(first * cos - second * sin, first * sin + second * cos, vector[self.up])
    }
}
