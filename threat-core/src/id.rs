//! The bounds on a game's ids.

use core::{fmt::Debug, hash::Hash};

/// Your own entity id type. Every type that meets the bounds implements it, with no conversion.
pub trait EntityId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}

impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> EntityId for T {}
