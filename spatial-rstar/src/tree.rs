//! An R-tree of blocks. rstar decides its shape, and searches walk a copy that is packed for vector
//! instructions.
//!
//! The copy is never wrong. A block that leaves is blanked in it, and one that arrives goes on a short
//! list that every search looks at, until the tree is packed again.

use alloc::vec::Vec;

use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};
use selection_core::Point;
use wide::f32x4;

use crate::{
    bounds::Bounds,
    lanes::{self, Lanes, NOWHERE, Quad},
    probe::{Probe, Sphere},
};

const WIDTH: usize = 16;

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
}

impl Tree {
    pub(crate) fn len(&self) -> usize {
        self.shape.size()
    }

    pub(crate) fn insert(&mut self, block: usize, cover: Bounds) {
        let block = block as u32;
        self.shape.insert(Leaf { cover, block });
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
        let (block, corner) = (block as u32, Sphere::new(cover.lower, None));
        self.shape.remove(&Leaf { cover, block });
        (self.root..self.nodes.len()).any(|top| self.blank(top, &corner, block | BLOCK));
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
        (self.root..self.nodes.len()).for_each(|top| self.walk_from(top, probe, visitor));
    }

    /// Visits them nearest first, so that the bound shrinks early.
    #[inline]
    pub(crate) fn walk_nearest(&self, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        (self.root..self.nodes.len()).for_each(|top| self.walk_nearest_from(top, probe, visitor));
    }

    fn walk_from(&self, node: usize, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        let node = &self.nodes[node];
        for lane in lanes::within(node.squares(probe), visitor.bound()) {
            match node.children[lane % WIDTH] {
                child if child < BLOCK => self.walk_from(child as usize, probe, visitor),
                child => visitor.visit((child - BLOCK) as usize),
            }
        }
    }

    fn walk_nearest_from(&self, node: usize, probe: &impl Probe, visitor: &mut impl BlockVisitor) {
        let node = &self.nodes[node];
        let mut keys = [f32x4::ZERO; WIDTH / 4];
        keys.iter_mut().zip(lanes::keys(node.squares(probe))).for_each(|(key, new)| *key = new);
        let (mut key, mut next) = lanes::least_two(keys.into_iter());
        while key <= visitor.bound() {
            match node.children[lanes::lane_of(key) % WIDTH] {
                child if child < BLOCK => self.walk_nearest_from(child as usize, probe, visitor),
                child => visitor.visit((child - BLOCK) as usize),
            }
            if next > visitor.bound() {
                return;
            }
            (key, next) = (next, lanes::least_above(keys.into_iter(), next));
        }
    }

    /// Says whether the child was found, among those whose boxes hold its corner.
    fn blank(&mut self, node: usize, corner: &Sphere, wanted: u32) -> bool {
        let Node { children, .. } = self.nodes[node];
        if let Some(lane) = children.iter().position(|&child| child == wanted) {
            self.nodes[node].set(lane, BLANK, u32::MAX);
            return true;
        }
        let copy = self.nodes[node];
        let mut holding = lanes::within(copy.squares(corner), 0.0).map(|lane| children[lane]);
        holding.any(|child| child < BLOCK && self.blank(child as usize, corner, wanted))
    }

    fn pack(&mut self) {
        self.nodes.clear();
        // Most trees in a world of small zones are one node.
        self.nodes.reserve_exact(1);
        (self.root, self.late) = (pack_node(self.shape.root(), &mut self.nodes) as usize, 0);
    }
}

/// Returns the place of the node, which follows its descendants.
fn pack_node(parent: &ParentNode<Leaf>, nodes: &mut Vec<Node>) -> u32 {
    let mut node = Node::EMPTY;
    for (lane, child) in parent.children().iter().enumerate() {
        let number = match child {
            RTreeNode::Leaf(leaf) => leaf.block | BLOCK,
            RTreeNode::Parent(parent) => pack_node(parent, nodes),
        };
        let envelope = child.envelope();
        node.set(lane, Bounds { lower: envelope.lower(), upper: envelope.upper() }, number);
    }
    nodes.push(node);
    nodes.len() as u32 - 1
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

    #[inline(always)]
    fn squares(&self, probe: &impl Probe) -> impl Lanes {
        self.boxes.iter().map(|[lower, upper]| probe.to_boxes(lower, upper))
    }
}

/// A block, as rstar knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leaf {
    cover: Bounds,
    block: u32,
}

impl RTreeObject for Leaf {
    type Envelope = AABB<Point>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_bounds(self.cover.lower, self.cover.upper)
    }
}

/// The tree is built only by insertion: a bulk load would slice a flat world along its up axis.
#[derive(Clone, Debug)]
struct Fanout;

impl RTreeParams for Fanout {
    const MIN_SIZE: usize = 6;
    const MAX_SIZE: usize = WIDTH;
    const REINSERTION_COUNT: usize = 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}
