//! A bulk move in parts, which a host can run on several threads.

use alloc::vec::Vec;

use selection_core::{EntityId, Point};
use targeting_support::collections::Slot;

use super::{BLOCKS_AHEAD, BlockStore, block::Block};
use crate::simd::set_bits;

const BLOCKS_PER_BATCH: usize = 128;

/// Some blocks whose members are to be moved.
#[derive(Debug)]
pub struct MoveBatch<'a, 'b, Id> {
    blocks: &'a mut [&'b mut Block<Id>],
    positions: &'a [Point],
    /// Those that leave their fences.
    escaped: Vec<Slot>,
}

impl<Id: EntityId> MoveBatch<'_, '_, Id> {
    /// Moves the members that stay in their blocks.
    pub fn run(&mut self) {
        for nth in 0..self.blocks.len() {
            self.blocks.get(nth + BLOCKS_AHEAD).inspect(|later| later.prefetch_for_gather());
            let block = &mut self.blocks[nth];
            let outside = set_bits(block.gather(self.positions));
            self.escaped.extend(outside.map(|lane| block.member(lane).slot));
        }
    }
}

impl<Id: EntityId> BlockStore<Id> {
    /// As [`move_all`](Self::move_all). `run_each` must run every batch once, in any order.
    pub fn move_all_in_batches(
        &mut self,
        positions: &[Point],
        run_each: impl FnOnce(&mut [MoveBatch<'_, '_, Id>]),
    ) {
        let mut blocks: Vec<_> = self.blocks.iter_mut().map(|(_, block)| &mut **block).collect();
        let mut batches: Vec<_> = blocks
            .chunks_mut(BLOCKS_PER_BATCH)
            .map(|blocks| MoveBatch { blocks, positions, escaped: Vec::new() })
            .collect();
        run_each(&mut batches);
        let escaped: Vec<_> = batches.into_iter().flat_map(|batch| batch.escaped).collect();
        escaped.into_iter().for_each(|slot| self.move_one(slot, positions[slot as usize]));
    }
}
