//! One search's way down the trees and through their blocks.

use hashbrown::HashMap;
use rstar::{ParentNode, RTreeNode, RTreeObject};
use selection_core::{EntityId, Found, Search, SearchVisitor};
use slab::Slab;
use wide::f32x4;

use crate::{
    block::{Block, CAPACITY},
    group::{Class, Leaf, MAX_CHILDREN},
    probe::{Probe, square_bound},
};

/// The low bits of a square that are given up to hold an index, so that one minimum finds both.
/// Clearing them rounds down, and `square_bound` has the slack for setting them.
const INDEX_BITS: u32 = CAPACITY as u32 - 1;

pub(crate) struct Walk<'a, Id> {
    pub(crate) blocks: &'a Slab<Block<Id>>,
    pub(crate) search: &'a Search,
    pub(crate) visitor: &'a mut dyn SearchVisitor<Id>,
    /// Each entity's class, while in a group of mixed classes.
    pub(crate) classes: Option<&'a HashMap<Id, Class>>,
    /// Nothing with a greater squared distance is wanted.
    pub(crate) bound: f32,
}

impl<Id: EntityId> Walk<'_, Id> {
    /// Visits everything in a sphere or cone, in any order.
    pub(crate) fn all(&mut self, probe: &Probe, node: &ParentNode<Leaf>) {
        for child in node.children() {
            if square_to(probe, child) <= self.bound {
                match child {
                    RTreeNode::Parent(parent) => self.all(probe, parent),
                    RTreeNode::Leaf(leaf) => self.all_in(probe, &self.blocks[leaf.block as usize]),
                }
            }
        }
    }

    /// Visits a sphere or cone nearest first, so that the bound shrinks early.
    pub(crate) fn nearest(&mut self, probe: &Probe, node: &ParentNode<Leaf>) {
        for children in node.children().chunks(MAX_CHILDREN) {
            let mut keys = [f32::MAX; MAX_CHILDREN];
            for (at, (key, child)) in keys.iter_mut().zip(children).enumerate() {
                *key = f32::from_bits(square_to(probe, child).to_bits() & !INDEX_BITS | at as u32);
            }
            while let Some(at) = self.take_nearest(&mut keys) {
                match &children[at] {
                    RTreeNode::Parent(parent) => self.nearest(probe, parent),
                    RTreeNode::Leaf(leaf) => {
                        self.nearest_in(probe, &self.blocks[leaf.block as usize])
                    }
                }
            }
        }
    }

    /// Visits any region, testing each box against the region itself.
    pub(crate) fn exactly(&mut self, node: &ParentNode<Leaf>) {
        for child in node.children() {
            let bounds = child.envelope();
            if !self.search.region.may_touch(bounds.lower(), bounds.upper()) {
                continue;
            }
            match child {
                RTreeNode::Parent(parent) => self.exactly(parent),
                RTreeNode::Leaf(leaf) => {
                    let block = &self.blocks[leaf.block as usize];
                    (0..block.len()).for_each(|lane| self.offer(block, lane));
                }
            }
        }
    }

    fn all_in(&mut self, probe: &Probe, block: &Block<Id>) {
        let mut lanes = 0_u64;
        for quad in block.quads().iter().rev() {
            lanes = lanes << 4
                | u64::from(probe.squares(quad).simd_le(f32x4::splat(self.bound)).to_bitmask());
        }
        while lanes != 0 {
            self.offer(block, lanes.trailing_zeros() as usize);
            lanes &= lanes - 1;
        }
    }

    fn nearest_in(&mut self, probe: &Probe, block: &Block<Id>) {
        let mut keys = [f32::MAX; CAPACITY];
        let kept_bits = f32x4::splat(f32::from_bits(!INDEX_BITS));
        for ((keys, quad), lanes) in
            keys.as_chunks_mut().0.iter_mut().zip(block.quads()).zip(&LANES)
        {
            *keys = (probe.squares(quad) & kept_bits | f32x4::from_array(*lanes)).to_array();
        }
        while let Some(lane) = self.take_nearest(&mut keys) {
            self.offer(block, lane);
        }
    }

    /// The index in the least key, which is then struck out, unless it is beyond the bound.
    #[inline(always)]
    fn take_nearest<const N: usize>(&self, keys: &mut [f32; N]) -> Option<usize> {
        let fours = keys.as_chunks().0.iter().map(|&four| f32x4::from_array(four));
        let least = fours
            .reduce(f32x4::fast_min)?
            .to_array()
            .into_iter()
            .reduce(|a, b| if a < b { a } else { b })?;
        let at = least.to_bits() as usize % N;
        keys[at] = f32::MAX;
        (least <= self.bound).then_some(at)
    }

    #[inline]
    fn offer(&mut self, block: &Block<Id>, lane: usize) {
        let member = block.member(lane);
        if self.classes.is_some_and(|classes| !classes[&member.id].passes(&self.search.filter)) {
            return;
        }
        if let Ok(measure) = self.search.region.measure(member.position, member.body_radius) {
            let wanted =
                self.visitor.visit(Found::new(member.id, measure.distance, measure.miss_distance));
            self.bound = self.bound.min(square_bound(wanted));
        }
    }
}

#[inline(always)]
fn square_to(probe: &Probe, node: &RTreeNode<Leaf>) -> f32 {
    let bounds = node.envelope();
    probe.square_to_box(bounds.lower(), bounds.upper())
}

/// Each lane's number, as the bits of a float.
const LANES: [[f32; 4]; CAPACITY / 4] = {
    let mut lanes = [[0.0; 4]; CAPACITY / 4];
    let mut lane = 0;
    while lane < CAPACITY {
        lanes[lane / 4][lane % 4] = f32::from_bits(lane as u32);
        lane += 1;
    }
    lanes
};
