//! A bulk move in parts, which a host can run on several threads.

use alloc::vec::Vec;

use selection_core::{EntityId, Point, internal::slots::Slot};

use crate::{
    block::Block,
    lanes::set_bits,
    store::{BLOCKS_AHEAD, BlockStore},
};

const BLOCKS_PER_SWEEP: usize = 128;

/// Some blocks whose members are to be moved.
#[derive(Debug)]
pub struct Sweep<'a, 'b, Id> {
    blocks: &'a mut [&'b mut Block<Id>],
    positions: &'a [Point],
    /// Those that leave their fences.
    strays: Vec<Slot>,
}

impl<Id: EntityId> Sweep<'_, '_, Id> {
    /// Moves the members that stay in their blocks.
    pub fn run(&mut self) {
        for nth in 0..self.blocks.len() {
            self.blocks.get(nth + BLOCKS_AHEAD).inspect(|later| later.prefetch_for_gather());
            let block = &mut self.blocks[nth];
            let outside = set_bits(block.gather(self.positions));
            self.strays.extend(outside.map(|lane| block.member(lane).slot));
        }
    }
}

impl<Id: EntityId> BlockStore<Id> {
    /// As [`move_all`](Self::move_all). `run_each` must run every sweep once, in any order.
    pub fn move_all_in_sweeps(
        &mut self,
        positions: &[Point],
        run_each: impl FnOnce(&mut [Sweep<'_, '_, Id>]),
    ) {
        let mut blocks: Vec<_> = self.blocks.iter_mut().map(|(_, block)| &mut **block).collect();
        let mut sweeps: Vec<_> = blocks
            .chunks_mut(BLOCKS_PER_SWEEP)
            .map(|blocks| Sweep { blocks, positions, strays: Vec::new() })
            .collect();
        run_each(&mut sweeps);
        let strays: Vec<_> = sweeps.into_iter().flat_map(|sweep| sweep.strays).collect();
        strays.into_iter().for_each(|slot| self.move_one(slot, positions[slot as usize]));
    }
}
