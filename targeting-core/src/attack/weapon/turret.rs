//! A turret's turning. It is worked out from the time that has passed, so the tick rate has no say.

use targeting_support::time::Time;

use super::{muzzle::wrapped, options::Weapon};

/// Degrees by which rounding may leave a turn short.
const TOLERANCE: f64 = 1e-6;

/// Angles are in degrees, anticlockwise from where the weapon rests, so a turret turns with its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turret {
    /// Where it pointed at `since`.
    pub(crate) angle: f64,
    pub(crate) since: Time,
    /// Where it is turning to.
    pub(crate) goal: f64,
}

/// How a weapon can turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traverse {
    per_nanosecond: f64,
    /// How far it can go to either side, unless it goes all the way round.
    limit: Option<f64>,
}

impl Traverse {
    #[inline]
    pub(crate) fn of(weapon: &Weapon) -> Option<Self> {
        let per_nanosecond = f64::from(weapon.turn_degrees_per_second?) / 1e9;
        let limit = (weapon.cone_degrees < 360.0).then(|| f64::from(weapon.cone_degrees) / 2.0);
        Some(Self { per_nanosecond, limit })
    }

    /// The shorter way that stays inside the cone.
    fn way(self, from: f64, to: f64) -> f64 {
        if self.limit.is_some() { to - from } else { wrapped(to - from) }
    }

    fn within_cone(self, angle: f64) -> f64 {
        self.limit.map_or(angle, |limit| angle.clamp(-limit, limit))
    }
}

impl Turret {
    pub(crate) fn at_rest(now: Time) -> Self {
        Self { angle: 0.0, since: now, goal: 0.0 }
    }

    pub(crate) fn angle_at(&self, now: Time, traverse: Traverse) -> f64 {
        let way = traverse.way(self.angle, self.goal);
        let reach = traverse.per_nanosecond * now.abs_diff(self.since) as f64;
        if way.abs() <= reach + TOLERANCE {
            self.goal
        } else {
            wrapped(self.angle + reach.copysign(way))
        }
    }

    /// Starts to turn to a new goal from now on.
    pub(crate) fn redirected(&self, goal: f64, now: Time, traverse: Traverse) -> Self {
        let (angle, goal) = (self.angle_at(now, traverse), traverse.within_cone(goal));
        let has_arrived = traverse.way(angle, goal).abs() <= TOLERANCE;
        Self { angle: if has_arrived { goal } else { angle }, since: now, goal }
    }

    /// Catches up with a target that it has been following, and that has moved on since the last scan.
    /// Turning to where the target was would leave it behind for ever.
    pub(crate) fn following(&self, bearing: f64, now: Time, traverse: Traverse) -> Self {
        Self { goal: traverse.within_cone(bearing), ..*self }.redirected(bearing, now, traverse)
    }

    /// Goes on from where it points now, at another rate or in another cone.
    pub(crate) fn with_traverse(&self, now: Time, old: Traverse, new: Traverse) -> Self {
        let angle = new.within_cone(self.angle_at(now, old));
        Self { angle, since: now, goal: new.within_cone(self.goal) }
    }

    /// When it points at its goal.
    pub(crate) fn arrival(&self, traverse: Traverse) -> Time {
        let way = traverse.way(self.angle, self.goal).abs();
        // Rounding to the nearest nanosecond keeps a turn of exactly two ticks from taking three.
        let nanos = || (libm::round(way / traverse.per_nanosecond) as Time).max(1);
        let time = if way == 0.0 { 0 } else { nanos() };
        self.since.saturating_add(time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turret_takes_the_short_way_unless_its_cone_is_in_the_way() {
        let after_a_second = |cone_degrees| {
            let weapon =
                Weapon::new().with_turn_degrees_per_second(10.0).with_cone_degrees(cone_degrees);
            let turret = Turret { angle: 160.0, since: 0, goal: -160.0 };
            turret.angle_at(1_000_000_000, Traverse::of(&weapon).unwrap()).round()
        };
        assert_eq!((after_a_second(360.0), after_a_second(340.0)), (170.0, 150.0));
    }
}
