//! The bounds on a game's ids.

use core::{fmt::Debug, hash::Hash};

/// The game's own id type. Anything that meets the bounds is one, with no conversion.
pub trait EntityId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}

impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> EntityId for T {}
