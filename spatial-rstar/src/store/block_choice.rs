//! Choosing the block for a newcomer.

use selection_core::Point;

use super::block::Blocks;
use crate::{
    simd::{Sphere, square_bound},
    tree::{BlockVisitor, Tree},
};

/// How many blocks are compared. Thousands can hold one point, where entities stack.
const MAX_OFFERS: usize = 4;

/// The smallest block whose fence holds the point, or else the nearest.
pub(super) fn choose_block<Id>(tree: &Tree, blocks: &Blocks<Id>, point: Point) -> Option<usize> {
    let probe = Sphere::new(point, None);
    // Some fence nearly always holds it, and those are the quickest to find.
    let mut search = BlockChoice { blocks, point, best: None, score: (0.0, f32::MAX), offers: 0 };
    tree.walk(&probe, &mut search);
    if search.best.is_none() {
        (search.score.0, search.offers) = (f32::MAX, 0);
        tree.walk_nearest(&probe, &mut search);
    }
    search.best
}

struct BlockChoice<'a, Id> {
    blocks: &'a Blocks<Id>,
    point: Point,
    best: Option<usize>,
    /// The best one's distance and size. Less is better.
    score: (f32, f32),
    offers: usize,
}

impl<Id> BlockVisitor for BlockChoice<'_, Id> {
    fn bound(&self) -> f32 {
        if self.offers < MAX_OFFERS { square_bound(self.score.0) } else { -1.0 }
    }

    fn visit(&mut self, block: usize) {
        let fence = self.blocks[block].fence;
        let score = (fence.gap_to(self.point), fence.longest_side());
        if score < self.score {
            (self.best, self.score) = (Some(block), score);
        }
        self.offers += 1;
    }
}
