//! Leading a moving target.

use super::geometry::{
    GeometryError, Metric, Point, check_position, dot, is_in_bounds, narrow, sqrt, widen,
};

/// Returns the point to aim at so that a projectile hits a moving target.
///
/// The shot leaves `origin` at `speed`, and the target keeps a constant `velocity`. The result is
/// the first point at which they meet, or `None` if they never meet within the coordinate limits.
///
/// ```
/// use selection_core::intercept;
///
/// let aim = intercept([0.0, 0.0, 0.0], 40.0, [100.0, 0.0, 0.0], [-10.0, 0.0, 0.0])?;
/// assert_eq!(aim, Some([80.0, 0.0, 0.0]));
/// # Ok::<(), selection_core::GeometryError>(())
/// ```
///
/// # Errors
///
/// If a point is out of bounds, the speed is negative, or a number is not finite.
pub fn intercept(
    origin: impl Into<Point>,
    speed: f32,
    target: impl Into<Point>,
    velocity: impl Into<Point>,
) -> Result<Option<Point>, GeometryError> {
    let (origin, target, velocity) = (origin.into(), target.into(), velocity.into());
    check_position(origin)?;
    check_position(target)?;
    if let Some(bad) = velocity.into_iter().chain([speed]).find(|number| !number.is_finite()) {
        return Err(GeometryError::Speed(bad));
    }
    if speed < 0.0 {
        return Err(GeometryError::Speed(speed));
    }
    let (offset, velocity) = (Metric::default().offset(widen(origin), target), widen(velocity));
    let (gap_square, receding) = (dot(offset, offset), dot(offset, velocity));
    if gap_square == 0.0 {
        return Ok(Some(target));
    }
    // The time solves |offset + velocity × t| = speed × t. This form of the earlier root stays
    // exact when the two are equally fast, where the usual one divides by 0.
    let advantage = f64::from(speed) * f64::from(speed) - dot(velocity, velocity);
    let time = gap_square / (sqrt(receding * receding + advantage * gap_square) - receding);
    let meeting = narrow([0, 1, 2].map(|axis| f64::from(target[axis]) + velocity[axis] * time));
    Ok((time > 0.0 && is_in_bounds(meeting)).then_some(meeting))
}
