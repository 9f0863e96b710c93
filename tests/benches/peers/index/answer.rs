//! Answers in a form that contenders can be compared by.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::crowd::{Crowd, Question, Unit, dot, offset};

/// How many an area query keeps.
pub const KEPT: usize = 32;

/// The cosine of half the cone's angle.
pub const CONE_COS: f32 = FRAC_1_SQRT_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    matches: usize,
    /// The ids in order, folded into one number.
    ids: u64,
}

impl Answer {
    pub fn list(matches: usize, ids: impl Iterator<Item = u64>) -> Self {
        Self {
            matches,
            ids: ids.fold(0, |folded: u64, id| folded.wrapping_mul(31).wrapping_add(id)),
        }
    }

    pub fn one(id: Option<u64>) -> Self {
        Self::list(id.iter().len(), id.into_iter())
    }
}

/// Whether rounding or a tie may fairly decide the answer: peers measure in `f32`, and break ties
/// in their own ways.
pub fn is_borderline(crowd: &Crowd, asker: &Unit) -> bool {
    let (range, question) = (crowd.workload.range, crowd.workload.question);
    let same = |a: f32, b: f32| (a - b).abs() <= 1e-5 * a.max(b);
    let mut distances = Vec::new();
    for unit in crowd.units().iter().filter(|unit| unit.team != asker.team) {
        let to = offset(asker.position, unit.position);
        let (distance, along) = (dot(to, to).sqrt(), dot(to, asker.heading));
        let in_cone = question != Question::Cone || along >= distance * CONE_COS;
        let on_cone = question == Question::Cone && same(along, distance * CONE_COS);
        if same(distance, range) || (distance < range && on_cone) {
            return true;
        }
        distances.extend((distance < range && in_cone).then_some(distance));
    }
    distances.sort_by(f32::total_cmp);
    let deciding = if question == Question::Area { KEPT } else { 1 };
    distances.windows(2).take(deciding).any(|pair| same(pair[0], pair[1]))
}
