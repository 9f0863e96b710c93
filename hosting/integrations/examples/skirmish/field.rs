//! The game's own state, which the host's seams borrow.

use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use targeting_hosting::{Point, Team};

use crate::{army::Class, fog::Fog, shells::Shell, tally::Tally};

pub const FRAME: Duration = Duration::from_nanos(33_333_334);

#[derive(Clone, Default, Hash)]
pub struct Field {
    pub units: BTreeMap<u64, Unit>,
    pub shells: Vec<Shell>,
    pub fog: Fog,
    /// No id is used twice, so a shell cannot be taken for a unit that it has outlived.
    pub last_id: u64,
    pub tally: Tally,
    pub now: Duration,
}

#[derive(Clone, Hash)]
pub struct Unit {
    pub class: Class,
    pub team: Team,
    pub health: i32,
    pub position: Vector,
    pub velocity: Vector,
    /// Where its attack-move ends.
    pub goal: Option<Vector>,
}

/// A point or a velocity on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector(pub f32, pub f32);

impl Vector {
    pub fn distance(self, other: Self) -> f32 {
        // `hypot` differs between platforms, and a square root does not.
        let (x, y) = (other.0 - self.0, other.1 - self.1);
        (x * x + y * y).sqrt()
    }

    /// The velocity that heads for a point. A negative speed backs away from it.
    pub fn towards(self, other: Self, speed: f32) -> Self {
        let scale = speed / self.distance(other).max(1e-3);
        Self((other.0 - self.0) * scale, (other.1 - self.1) * scale)
    }

    pub fn after_a_frame(self, velocity: Self) -> Self {
        let seconds = FRAME.as_secs_f32();
        Self(self.0 + velocity.0 * seconds, self.1 + velocity.1 * seconds)
    }
}

impl Hash for Vector {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.to_bits(), self.1.to_bits()).hash(state);
    }
}

impl From<Vector> for Point {
    fn from(Vector(x, y): Vector) -> Self {
        [x, y, 0.0]
    }
}

impl From<Point> for Vector {
    fn from([x, y, _]: Point) -> Self {
        Self(x, y)
    }
}
