//! The options of the built-in world.

use selection_core::{Axis, WorldId};
use targeting_support::options::Limits;

targeting_support::options! {
    /// The options of the built-in world. In a config file this is the section `world`.
    #[must_use]
    pub struct WorldOptions {
        /// The axis that planar measures ignore.
        up_axis: Axis = Axis::default();
        /// Whether weapons, selection, interest, melee and ability ranges ignore the up axis.
        planar: bool = false;
        /// Whether `planar` applies to queries too.
        planar_queries: bool = false;
        /// How far an entity sees, unless the game has its own `Interest`.
        interest_radius: f32 = 100.0, limits(Limits::NOT_NEGATIVE);
        /// Which world this is, for providers that are bound to one.
        id: WorldId = WorldId::default();
    }
}
