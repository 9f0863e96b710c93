//! A block as rstar sees it.
//!
//! Changing the R-tree costs as much as a hundred moves or more. So rstar is given a loose box for each
//! block, and is told nothing while the block stays inside that. Searches go by the tight boxes.

use rstar::{AABB, Envelope, RStarInsertionStrategy, RTreeObject, RTreeParams, SelectionFunction};
use selection_core::Point;

use crate::bounds::Bounds;

/// The most children that a node has.
pub(super) const WIDTH: usize = 16;

/// The room that a block is given on each side, as a fraction of its longest.
const ROOM: f32 = 1.0 / 4.0;

/// A block whose room has become this many times its size is inserted again.
const TOO_ROOMY: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub(super) block: u32,
    pub(super) cover: Bounds,
    /// It holds the cover.
    room: Bounds,
}

impl Leaf {
    pub(super) fn new(block: u32, cover: Bounds) -> Self {
        Self { block, cover, room: cover.grown(cover.longest_side() * ROOM) }
    }

    pub(super) fn has_room_for(&self, cover: Bounds) -> bool {
        self.envelope().contains_envelope(&envelope(cover))
            && self.room.longest_side() <= cover.longest_side() * TOO_ROOMY
    }
}

impl RTreeObject for Leaf {
    type Envelope = AABB<Point>;

    fn envelope(&self) -> Self::Envelope {
        envelope(self.room)
    }
}

/// Finds a block's leaf by its present cover.
#[derive(Clone, Copy, Debug)]
pub(super) struct LeafOf {
    pub(super) block: u32,
    pub(super) cover: Bounds,
}

impl SelectionFunction<Leaf> for LeafOf {
    fn should_unpack_parent(&self, around: &AABB<Point>) -> bool {
        around.contains_envelope(&envelope(self.cover))
    }

    fn should_unpack_leaf(&self, leaf: &Leaf) -> bool {
        leaf.block == self.block
    }
}

/// The tree is built only by insertion: a bulk load would slice a flat world along its up axis.
#[derive(Clone, Debug)]
pub(super) struct Fanout;

impl RTreeParams for Fanout {
    const MIN_SIZE: usize = 6;
    const MAX_SIZE: usize = WIDTH;
    const REINSERTION_COUNT: usize = 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

fn envelope(bounds: Bounds) -> AABB<Point> {
    AABB::from_bounds(bounds.lower, bounds.upper)
}
