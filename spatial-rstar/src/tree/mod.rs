//! An R-tree of blocks. rstar decides its shape, and searches walk a copy that is packed for vector
//! instructions.
//!
//! The copy is never wrong. A block that leaves is blanked in it, and one that changes widens the boxes
//! above it. One that arrives goes on a short list that every search looks at, until the next packing.

mod leaf;

use alloc::vec::Vec;

use rstar::{ParentNode, RTree, RTreeNode};
use wide::f32x4;

use self::leaf::{Fanout, Leaf, LeafOf, WIDTH};
use crate::{
    bounds::Bounds,
    simd::{
        Lanes, NOWHERE, Probe, Quad, Sphere, lane_of, lanes_within, least_above, least_two,
        sort_keys,
    },
};

/// Marks a child that is a block, and not another node.
const BLOCK: u32 = 1 << 31;

const BLANK: Bounds = Bounds { lower: [NOWHERE; 3], upper: [NOWHERE; 3] };

/// What a walk does at each block that it reaches.
pub(crate) trait BlockVisitor {
    /// The squared distance beyond which nothing is wanted. It never grows.
    fn bound(&self) -> f32;

    fn visit(&mut self, block: usize);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    shape: RTree<Leaf, Fanout>,
    /// The packed tree with its root last, and after it the nodes that list the late blocks.
    nodes: Vec<Node>,
    root: usize,
    late: usize,
    /// The only block, if there is just one. A search goes straight to it.
    lone: Option<usize>,
}

impl Tree {
    pub(crate) fn len(&self) -> usize {
        self.shape.size()
    }

    pub(crate) fn insert(&mut self, block: usize, cover: Bounds) {
        let block = block as u32;
        self.shape.insert(Leaf::new(block, cover));
        // The list may grow with the tree, so that loading a world is not quadratic.
        if self.late >= self.len() / WIDTH {
            return self.pack();
        }
        if self.late.is_multiple_of(WIDTH) {
            self.nodes.push(Node::EMPTY);
        }
        self.nodes[self.root + 1 + self.late / WIDTH].set(self.late % WIDTH, cover, block | BLOCK);
        self.late += 1;
    }

    pub(crate) fn remove(&mut self, block: usize, cover: Bounds) {
        let leaf = LeafOf { block: block as u32, cover };
        self.shape.remove_with_selection_function(leaf);
        if self.len() > 1 { self.rewrite(leaf, None) } else { self.pack() }
    }

    pub(crate) fn change_cover(&mut self, block: usize, old: Bounds, new: Bounds) {
        let wanted = LeafOf { block: block as u32, cover: old };
        let leaf = self.shape.locate_with_selection_function_mut(wanted).next();
        if let Some(leaf) = leaf.filter(|leaf| leaf.has_room_for(new)) {
            leaf.cover = new;
            self.rewrite(wanted, Some(new));
        } else {
            self.remove(block, old);
            self.insert(block, new);
        }
    }

    /// Packs the tree again if any block is late.
    pub(crate) fn tidy(&mut self) {
        if self.late > 0 {
            self.pack();
        }
    }

    /// Visits the blocks within the visitor's bound, in any order.
    #[inline]
    pub(crate) fn walk(&self, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        match self.lone {
            Some(block) => visitor.visit(block),
            None => {
                (self.root..self.nodes.len()).for_each(|top| self.walk_from(top, probe, visitor))
            }
        }
    }

    /// Visits them nearest first, so that the bound shrinks early.
    #[inline]
    pub(crate) fn walk_nearest(&self, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        match self.lone {
            Some(block) => visitor.visit(block),
            None => (self.root..self.nodes.len())
                .for_each(|top| self.walk_nearest_from(top, probe, visitor)),
        }
    }

    fn walk_from(&self, node: usize, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        let node = &self.nodes[node];
        for lane in lanes_within(node.squares(probe), visitor.bound()) {
            match node.children[lane % WIDTH] {
                child if child < BLOCK => self.walk_from(child as usize, probe, visitor),
                child => visitor.visit((child - BLOCK) as usize),
            }
        }
    }

    fn walk_nearest_from(&self, node: usize, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        let node = &self.nodes[node];
        let mut keys = [f32x4::ZERO; WIDTH / 4];
        keys.iter_mut().zip(sort_keys(node.squares(probe))).for_each(|(key, new)| *key = new);
        let (mut key, mut next) = least_two(keys.into_iter());
        while key <= visitor.bound() {
            match node.children[lane_of(key) % WIDTH] {
                child if child < BLOCK => self.walk_nearest_from(child as usize, probe, visitor),
                child => visitor.visit((child - BLOCK) as usize),
            }
            if next > visitor.bound() {
                return;
            }
            (key, next) = (next, least_above(keys.into_iter(), next));
        }
    }

    /// Gives a block a new cover in the packed copy, or blanks it there.
    fn rewrite(&mut self, leaf: LeafOf, new: Option<Bounds>) {
        let corner = Sphere::new(leaf.cover.lower, None);
        (self.root..self.nodes.len())
            .any(|top| self.rewrite_under(top, &corner, leaf.block | BLOCK, new));
    }

    /// Says whether the child was found, among those whose boxes hold its old corner.
    fn rewrite_under(
        &mut self,
        node: usize,
        corner: &Sphere,
        wanted: u32,
        new: Option<Bounds>,
    ) -> bool {
        let copy = self.nodes[node];
        if let Some(lane) = copy.children.iter().position(|&child| child == wanted) {
            let (cover, child) = new.map_or((BLANK, u32::MAX), |cover| (cover, wanted));
            self.nodes[node].set(lane, cover, child);
            return true;
        }
        let way = lanes_within(copy.squares(corner), 0.0).find(|&lane| {
            let child = copy.children[lane];
            child < BLOCK && self.rewrite_under(child as usize, corner, wanted, new)
        });
        if let Some((lane, cover)) = way.zip(new) {
            self.nodes[node].set(lane, copy.bounds(lane).joined(cover), copy.children[lane]);
        }
        way.is_some()
    }

    fn pack(&mut self) {
        self.nodes.clear();
        // Most trees in a world of small zones are one node.
        self.nodes.reserve_exact(1);
        pack_node(self.shape.root(), &mut self.nodes);
        (self.root, self.late) = (self.nodes.len() - 1, 0);
        self.lone = match self.shape.root().children() {
            [RTreeNode::Leaf(leaf)] => Some(leaf.block as usize),
            _ => None,
        };
    }
}

/// Adds the node after its descendants, and returns the box around them.
fn pack_node(parent: &ParentNode<Leaf>, nodes: &mut Vec<Node>) -> Bounds {
    let (mut node, mut around) = (Node::EMPTY, Bounds::NOTHING);
    for (lane, child) in parent.children().iter().enumerate() {
        let (cover, number) = match child {
            RTreeNode::Leaf(leaf) => (leaf.cover, leaf.block | BLOCK),
            RTreeNode::Parent(parent) => (pack_node(parent, nodes), nodes.len() as u32 - 1),
        };
        node.set(lane, cover, number);
        around = around.joined(cover);
    }
    nodes.push(node);
    around
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Node {
    /// The lower and upper corners of each four children.
    boxes: [[Quad; 2]; WIDTH / 4],
    children: [u32; WIDTH],
}

impl Node {
    const EMPTY: Self =
        Self { boxes: [[[[NOWHERE; 4]; 3]; 2]; WIDTH / 4], children: [u32::MAX; WIDTH] };

    #[inline]
    fn set(&mut self, lane: usize, bounds: Bounds, child: u32) {
        for (quad, corner) in self.boxes[lane / 4].iter_mut().zip([bounds.lower, bounds.upper]) {
            (0..3).for_each(|axis| quad[axis][lane % 4] = corner[axis]);
        }
        self.children[lane] = child;
    }

    fn bounds(&self, lane: usize) -> Bounds {
        let [lower, upper] = self.boxes[lane / 4].map(|quad| quad.map(|along| along[lane % 4]));
        Bounds { lower, upper }
    }

    #[inline(always)]
    fn squares(&self, probe: &impl Probe) -> impl Lanes {
        self.boxes.iter().map(|[lower, upper]| probe.to_boxes(lower, upper))
    }
}
