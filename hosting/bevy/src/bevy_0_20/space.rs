//! How the game's vectors become the host's points.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec2, Vec3};
use targeting_hosting::Point;

/// How the game's transforms are read.
#[derive(Resource, Clone, Copy, Debug)]
pub(super) struct Space {
    /// Whether z is only the order of drawing.
    pub(super) is_2d: bool,
    /// Where an entity with no rotation looks.
    pub(super) forward: Dir3,
}

impl Space {
    pub(super) fn point(self, coordinates: impl Into<Coordinates>) -> Point {
        match coordinates.into().0 {
            Vector::Ground(Vec2 { x, y }) if self.is_2d => [x, y, 0.0],
            Vector::Ground(Vec2 { x, y }) => [x, 0.0, y],
            Vector::Space(vector) if self.is_2d => [vector.x, vector.y, 0.0],
            Vector::Space(vector) => vector.to_array(),
        }
    }
}

/// A position or a direction for a [`CombatView`](super::CombatView). Pass a `Vec2` or a `Vec3`.
///
/// A `Vec2` is on the ground: x and y in 2D, or x and z in 3D. A `Vec3` is as in a `Transform`, and its z is
/// ignored in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates(Vector);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Vector {
    Ground(Vec2),
    Space(Vec3),
}

impl From<Vec2> for Coordinates {
    fn from(vector: Vec2) -> Self {
        Self(Vector::Ground(vector))
    }
}

impl From<Vec3> for Coordinates {
    fn from(vector: Vec3) -> Self {
        Self(Vector::Space(vector))
    }
}
