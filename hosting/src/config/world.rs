//! The options of the built-in world.

use selection_core::{Axis, WorldId};
use targeting_support::options::Limits;

targeting_support::options! {
    /// The options of the built-in world. In a config file this is the section `world`.
    #[must_use]
    pub struct WorldOptions {
        /// The axis that points up. With `planar`, distances ignore it.
        up_axis: Axis = Axis::default();
        /// Whether weapons, target selection, `interest_radius`, melee range and ability ranges ignore the up axis.
        planar: bool = false;
        /// Whether `planar` applies to queries too.
        planar_queries: bool = false;
        /// The distance within which a client may select and be told about entities. An `interest` hook replaces it.
        interest_radius: f32 = 100.0, limits(Limits::NOT_NEGATIVE);
        /// This world's id. A provider that is bound to another world's id cannot be queried here.
        id: WorldId = WorldId::default();
    }
}
