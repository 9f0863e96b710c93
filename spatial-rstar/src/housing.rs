//! Which block each entity lives in.
//!
//! Blocks stay put and entities pass between them. A block splits when it is full and dissolves when
//! it is nearly empty, so the tree seldom changes, and there is never a rebuild to pay for.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use selection_core::{EntityId, Point, internal::dense_map::DenseMap};
use slab::Slab;

use crate::{
    block::{Block, CAPACITY, Member},
    bounds::Bounds,
    group::{GroupKey, Groups, Leaf},
};

/// A block with fewer members dissolves, unless it is its group's last.
const MIN_MEMBERS: usize = CAPACITY / 6;

/// A fence's margin, as a fraction of the block's longest side. It also gives flat blocks the
/// volume that rstar's heuristics need.
const PADDING: f32 = 1.0 / 32.0;

/// How many blocks that hold a point are compared. Thousands can, where entities stack.
const MAX_OFFERS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    block: u32,
    lane: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Housing<Id> {
    pub(crate) homes: DenseMap<Id, Home>,
    pub(crate) blocks: Slab<Block<Id>>,
    pub(crate) groups: Groups,
}

impl<Id: EntityId> Housing<Id> {
    pub(crate) fn new() -> Self {
        Self { homes: DenseMap::default(), blocks: Slab::new(), groups: Groups::default() }
    }

    #[inline]
    pub(crate) fn move_to(&mut self, home: Home, position: Point) {
        let block = &mut self.blocks[home.block as usize];
        if block.fence.contains(position) {
            block.set_position(home.lane.into(), position);
        } else {
            self.migrate(home, position);
        }
    }

    pub(crate) fn admit(&mut self, group: GroupKey, member: Member<Id>) {
        match self.find_block(group, member.position) {
            None => self.found_block(group, &[member], Bounds::EVERYWHERE),
            Some(block) if self.blocks[block].len() == CAPACITY => self.split(block, member),
            Some(block) => {
                self.settle(block, member);
                let Block { fence, max_body_radius, .. } = self.blocks[block];
                if !fence.contains(member.position) || member.body_radius > max_body_radius {
                    self.refit(block);
                }
            }
        }
    }

    pub(crate) fn remove(&mut self, id: Id) -> bool {
        let Some(home) = self.homes.remove(id) else { return false };
        let group = self.blocks[home.block as usize].group;
        self.evict(home);
        self.groups.prune(group.zone);
        true
    }

    /// Tightens a fence whose members have gathered in a small part of it.
    pub(crate) fn tighten(&mut self, block: usize) {
        let Some(it) = self.blocks.get(block).filter(|it| it.fence != Bounds::EVERYWHERE) else {
            return;
        };
        if fence_around(it.members()).longest_side() * 2.0 < it.fence.longest_side() {
            self.refit(block);
        }
    }

    #[cold]
    fn migrate(&mut self, home: Home, position: Point) {
        let group = self.blocks[home.block as usize].group;
        let member = self.evict(home);
        self.admit(group, Member { position, ..member });
    }

    /// Takes a member out of its block, leaving its own home out of date.
    fn evict(&mut self, home: Home) -> Member<Id> {
        let block = &mut self.blocks[home.block as usize];
        let member = block.swap_remove(home.lane.into());
        if usize::from(home.lane) < block.len() {
            self.homes.insert(block.member(home.lane.into()).id, home);
        }
        let (left, group) = (block.len(), block.group);
        if left == 0 || (left < MIN_MEMBERS && self.groups.tree(group).size() > 1) {
            for orphan in self.demolish(home.block as usize).members() {
                self.admit(group, orphan);
            }
        }
        member
    }

    /// The smallest block whose fence holds the point, or else the nearest.
    fn find_block(&mut self, group: GroupKey, point: Point) -> Option<usize> {
        let tree = self.groups.tree(group);
        let (mut best, mut least, mut offers) = (None, f32::INFINITY, 0);
        let _ = tree.locate_all_at_point_int(point, |leaf| {
            let fence = self.blocks[leaf.block as usize].fence;
            if fence.contains(point) {
                offers += 1;
                if fence.longest_side() < least {
                    (best, least) = (Some(leaf), fence.longest_side());
                }
            }
            if offers < MAX_OFFERS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let leaf = best.or_else(|| tree.nearest_neighbor(point)).or_else(|| tree.iter().next());
        leaf.map(|leaf| leaf.block as usize)
    }

    fn split(&mut self, block: usize, newcomer: Member<Id>) {
        let old = self.demolish(block);
        let mut members: Vec<_> = old.members().chain([newcomer]).collect();
        let bounds = Bounds::around(members.iter().map(|member| member.position));
        let axis = bounds.longest_axis();
        members.sort_unstable_by(|a, b| a.position[axis].total_cmp(&b.position[axis]));

        // Cut near the middle, unless a wide gap elsewhere parts two clusters.
        let mean_gap = bounds.longest_side() / CAPACITY as f32;
        let merit = |cut: usize| {
            let gap = members[cut].position[axis] - members[cut - 1].position[axis];
            gap - cut.abs_diff(CAPACITY / 2) as f32 * mean_gap
        };
        let cuts = MIN_MEMBERS..=members.len() - MIN_MEMBERS;
        let cut =
            cuts.fold(CAPACITY / 2, |best, cut| if merit(cut) > merit(best) { cut } else { best });
        for half in [&members[..cut], &members[cut..]] {
            self.found_block(old.group, half, fence_around(half.iter().copied()));
        }
    }

    fn found_block(&mut self, group: GroupKey, members: &[Member<Id>], fence: Bounds) {
        let block = self.blocks.insert(Block::new(group, members[0].id));
        members.iter().for_each(|&member| self.settle(block, member));
        self.plant(block, fence);
    }

    fn settle(&mut self, block: usize, member: Member<Id>) {
        let lane = self.blocks[block].push(member);
        self.homes.insert(member.id, Home { block: block as u32, lane: lane as u8 });
    }

    fn refit(&mut self, block: usize) {
        // A group's only block has nobody to be told apart from, and so needs no fence.
        let alone = self.uproot(block) == 0;
        let fence =
            if alone { Bounds::EVERYWHERE } else { fence_around(self.blocks[block].members()) };
        self.plant(block, fence);
    }

    fn demolish(&mut self, block: usize) -> Block<Id> {
        self.uproot(block);
        self.blocks.remove(block)
    }

    fn plant(&mut self, block: usize, fence: Bounds) {
        let it = &mut self.blocks[block];
        it.fence = fence;
        it.max_body_radius = it.members().map(|member| member.body_radius).fold(0.0, f32::max);
        self.groups.tree(it.group).insert(Leaf { cover: it.cover(), block: block as u32 });
    }

    /// Takes a block out of its tree, and returns how many are left in it.
    fn uproot(&mut self, block: usize) -> usize {
        let it = &self.blocks[block];
        let tree = self.groups.tree(it.group);
        tree.remove(&Leaf { cover: it.cover(), block: block as u32 });
        tree.size()
    }
}

fn fence_around<Id>(members: impl Iterator<Item = Member<Id>>) -> Bounds {
    let tight = Bounds::around(members.map(|member| member.position));
    tight.grown(tight.longest_side() * PADDING)
}
