//! The shapes that searches cover, with the one exact test that every index shares.

mod cone;
mod oriented_box;
mod segment;

use self::{cone::Cone, oriented_box::OrientedBox, segment::Segment};
use super::geometry::{
    Axis, GeometryError, Metric, Point, Vector, check_facing, check_length, check_position, length,
    narrow, widen,
};

/// The shape that a search covers: a sphere, ring, cone, box or trace.
///
/// The constructors validate its numbers. An entity exactly on an edge is inside.
///
/// ```
/// use selection_core::{Metric, Miss, Region};
///
/// let ahead = Region::cone([0.0; 3], 10.0, [1.0, 0.0, 0.0], 90.0, Metric::default())?;
/// assert_eq!(ahead.measure([4.0, 3.0, 0.0], 0.0).map(|measure| measure.distance), Ok(5.0));
/// assert_eq!(ahead.measure([-4.0, 3.0, 0.0], 0.0), Err(Miss::OutsideCone));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    origin: Vector,
    radius: f32,
    inner_radius: f32,
    metric: Metric,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Sphere,
    Cone(Cone),
    Trace(Segment),
    Box(OrientedBox),
}

/// An entity's distances within a [`Region`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The distance from the region's origin, or along a trace from its start.
    pub distance: f32,
    /// The distance from a trace's centre line. It is 0 for other shapes.
    pub miss_distance: f32,
}

/// Why an entity is outside a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Miss {
    /// The entity is beyond the radius, or outside a box.
    TooFar,
    /// The entity is nearer than the inner radius.
    TooClose,
    /// The entity is in range, but outside the cone's angle.
    OutsideCone,
}

impl Region {
    /// Creates a sphere: everything within `radius` of `origin`.
    ///
    /// # Errors
    ///
    /// If a number is NaN, infinite or out of range.
    #[inline]
    pub fn sphere(
        origin: impl Into<Point>,
        radius: f32,
        metric: Metric,
    ) -> Result<Self, GeometryError> {
        let origin = origin.into();
        check_position(origin)?;
        check_length(radius)?;
        Ok(Self { origin: widen(origin), radius, inner_radius: 0.0, metric, form: Form::Sphere })
    }

    /// Creates a cone around `facing` that reaches `radius` from `origin`. `degrees` is its full
    /// angle.
    ///
    /// An entity at distance 0 is always inside. With a zero facing nothing else is inside, unless
    /// the angle is 360.
    ///
    /// # Errors
    ///
    /// If a number is NaN, infinite or out of range. The angle must be from 0 to 360.
    #[inline(always)]
    pub fn cone(
        origin: impl Into<Point>,
        radius: f32,
        facing: impl Into<Point>,
        degrees: f32,
        metric: Metric,
    ) -> Result<Self, GeometryError> {
        let (sphere, facing) = (Self::sphere(origin, radius, metric)?, facing.into());
        check_facing(facing)?;
        if !(0.0..=360.0).contains(&degrees) {
            return Err(GeometryError::Angle(degrees));
        }
        let cone = Cone::new(metric.offset([0.0; 3], facing), degrees);
        Ok(Self { form: cone.map_or(Form::Sphere, Form::Cone), ..sphere })
    }

    /// Creates a trace: everything within `radius` of the line from `start` to `end`.
    ///
    /// # Errors
    ///
    /// If a number is NaN, infinite or out of range.
    pub fn trace(
        start: impl Into<Point>,
        end: impl Into<Point>,
        radius: f32,
        metric: Metric,
    ) -> Result<Self, GeometryError> {
        let (sphere, end) = (Self::sphere(start, radius, metric)?, end.into());
        check_position(end)?;
        let span = metric.offset(sphere.origin, end);
        Ok(Self { form: Form::Trace(Segment { span }), ..sphere })
    }

    /// Creates a rotated box around `centre`. Distances are measured from the centre.
    ///
    /// `half_extents` gives the box's reach along `facing`, to each side, and up and down. The box
    /// pitches with the facing, and never rolls.
    ///
    /// If the metric ignores an axis, that axis replaces `up`, and the box's height is unlimited.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or the facing has no direction.
    pub fn oriented_box(
        centre: impl Into<Point>,
        facing: impl Into<Point>,
        half_extents: [f32; 3],
        up: Axis,
        metric: Metric,
    ) -> Result<Self, GeometryError> {
        let (facing, mut half_extents) = (facing.into(), half_extents);
        check_facing(facing)?;
        for half in half_extents {
            check_length(half).map_err(|_| GeometryError::Extent(half))?;
        }
        if metric.ignored_axis().is_some() {
            // The height then rules nobody out, and must not widen the bounding sphere.
            half_extents[2] = 0.0;
        }
        let up = metric.ignored_axis().unwrap_or(up);
        let shape = OrientedBox::new(metric.offset([0.0; 3], facing), up, half_extents)
            .ok_or(GeometryError::NoDirection)?;
        // Like a cone, it is a part of a sphere, so an index that knows nothing of boxes finds it all.
        Ok(Self { form: Form::Box(shape), ..Self::sphere(centre, shape.radius(), metric)? })
    }

    /// Leaves out everything nearer than `inner_radius` to the origin, or to a trace's centre line.
    ///
    /// This turns a sphere into a ring.
    ///
    /// # Errors
    ///
    /// If `inner_radius` is negative, not finite, or above the region's radius.
    #[inline]
    pub fn with_inner_radius(self, inner_radius: f32) -> Result<Self, GeometryError> {
        check_length(inner_radius)?;
        if inner_radius > self.radius {
            return Err(GeometryError::InnerRadius(inner_radius));
        }
        Ok(Self { inner_radius, ..self })
    }

    /// Tests exactly whether an entity is in the region, and returns its distances if it is.
    ///
    /// # Errors
    ///
    /// A [`Miss`] that says why the entity is outside.
    #[inline(always)]
    pub fn measure(&self, position: Point, body_radius: f32) -> Result<Measure, Miss> {
        let offset = self.metric.offset(self.origin, position);
        if let Form::Trace(segment) = &self.form {
            let (mut progress, off_line) = segment.project(offset);
            let miss_distance = self.in_range(off_line, body_radius)?;
            if self.metric.count_body_radius() {
                progress =
                    segment.first_touch(offset, f64::from(self.radius) + f64::from(body_radius));
            }
            return Ok(Measure { distance: progress as f32, miss_distance });
        }
        let to_centre = length(offset);
        let distance = self.in_range(to_centre, body_radius)?;
        match &self.form {
            Form::Cone(cone) if !cone.touches(offset, to_centre, self.metric.body(body_radius)) => {
                Err(Miss::OutsideCone)
            }
            Form::Box(shape)
                if !shape.touches(offset, to_centre, self.metric.body(body_radius)) =>
            {
                Err(Miss::TooFar)
            }
            _ => Ok(Measure { distance, miss_distance: 0.0 }),
        }
    }

    /// Whether the region may overlap the axis-aligned box from `lower` to `upper`, for culling in
    /// an index.
    ///
    /// It returns `false` only if no entity whose body lies within the box can be in the region.
    pub fn may_touch(&self, lower: Point, upper: Point) -> bool {
        let lower = self.metric.offset(self.origin, lower);
        let upper = self.metric.offset(self.origin, upper);
        // The exact test rounds to `f32` before it compares.
        let reach = f64::from(self.radius.next_up());
        match &self.form {
            Form::Trace(segment) => segment.passes(lower, upper, reach),
            _ => length([0, 1, 2].map(|axis| lower[axis].max(-upper[axis]).max(0.0))) <= reach,
        }
    }

    /// The centre and radius of a sphere that bounds the region, for an index. `None` for a trace.
    #[inline]
    pub fn as_sphere(&self) -> Option<(Point, f32)> {
        (!matches!(self.form, Form::Trace(_))).then_some((narrow(self.origin), self.radius))
    }

    /// A cone's axis and the cosine of half its angle, for an index.
    ///
    /// The axis has unit length, or is zero. Returns `None` for other shapes, and for a cone of 360
    /// degrees.
    #[inline]
    pub fn as_cone(&self) -> Option<(Point, f32)> {
        match self.form {
            Form::Cone(cone) => Some((narrow(cone.axis), cone.cos as f32)),
            _ => None,
        }
    }

    /// How the region measures distance.
    #[inline]
    pub fn metric(&self) -> Metric {
        self.metric
    }

    #[inline]
    fn in_range(&self, to_centre: f64, body_radius: f32) -> Result<f32, Miss> {
        match self.metric.to_edge(to_centre, body_radius) {
            distance if distance < self.inner_radius => Err(Miss::TooClose),
            distance if distance <= self.radius => Ok(distance),
            _ => Err(Miss::TooFar),
        }
    }

    /// A box's three unit axes, each with the half extent along it, for an index. `None` for other
    /// shapes.
    #[inline]
    pub fn as_box(&self) -> Option<[(Point, f32); 3]> {
        let Form::Box(shape) = &self.form else { return None };
        let axes = shape.axes();
        Some([0, 1, 2].map(|axis| (narrow(axes[axis]), shape.half_extents[axis])))
    }
}

/// The same region, if it is a whole sphere that measures to centres. What it lacks is spelt out, so
/// that the compiler leaves that out of a loop over [`Region::measure`].
#[inline(always)]
pub fn as_plain_sphere(region: &Region) -> Option<Region> {
    let metric = region.metric.with_count_body_radius(false);
    let is_plain = matches!(region.form, Form::Sphere)
        && region.inner_radius == 0.0
        && region.metric == metric;
    is_plain.then_some(Region { form: Form::Sphere, inner_radius: 0.0, metric, ..*region })
}
