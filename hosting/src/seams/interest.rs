//! The default answer to who sees whom.

use selection_core::{Game, Metric, Pair};
use targeting_core::Interest;

use crate::config::WorldOptions;

/// The default [`Interest`] hook: a client may select and be told about everything within the world's
/// `interest_radius`.
///
/// Wrap it in a hook of your own to add rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RadiusInterest {
    radius: f32,
    metric: Metric,
}

impl RadiusInterest {
    /// Creates the hook that a host with these world options uses by default.
    pub fn new(world: &WorldOptions) -> Self {
        let metric = Metric::default().with_ignored_axis(world.planar().then_some(world.up_axis()));
        Self { radius: world.interest_radius(), metric }
    }
}

impl<Id, G: Game> Interest<Id, G> for RadiusInterest {
    fn can_see(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self.metric.distance(pair.source_state.position, pair.target_state.position, 0.0)
            <= self.radius
    }

    fn radius(&self) -> Option<f32> {
        Some(self.radius)
    }
}
