//! Which block each entity lives in.
//!
//! Blocks stay put and entities pass between them. A block splits when it is full and dissolves when
//! it is nearly empty, so the tree seldom changes, and there is never a rebuild to pay for.

use alloc::{boxed::Box, vec::Vec};
use core::num::NonZeroU32;

use hashbrown::HashMap;
use selection_core::{EntityId, Placement, Point, internal::dense_map::DenseMap};

use crate::{
    block::{Block, Blocks, Member},
    bounds::Bounds,
    group::{Class, GroupKey, Groups},
    lanes::{CAPACITY, set_bits},
    shelter::find_shelter,
};

/// A block with fewer members dissolves, unless it is its group's last.
const MIN_MEMBERS: usize = CAPACITY / 6;

/// A fence's margin, as a fraction of the block's longest side. It also gives flat blocks the
/// volume that rstar's heuristics need.
const PADDING: f32 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    /// A block and a lane. It is never 0, which makes room for the tag of the slot that holds it.
    seat: NonZeroU32,
    /// Few searches read it, and here it fits in padding.
    pub(crate) body_radius: f32,
}

impl Home {
    #[inline]
    fn set(&mut self, block: usize, lane: usize) {
        self.seat = NonZeroU32::MIN.saturating_add((block * CAPACITY + lane) as u32);
    }

    #[inline]
    fn block_and_lane(self) -> (usize, usize) {
        let seat = self.seat.get() as usize - 1;
        (seat / CAPACITY, seat % CAPACITY)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Housing<Id> {
    pub(crate) homes: DenseMap<Id, Home>,
    pub(crate) blocks: Blocks<Id>,
    pub(crate) groups: Groups,
    /// The class of each entity in a group of mixed classes.
    pub(crate) classes: HashMap<Id, Class>,
}

impl<Id: EntityId> Housing<Id> {
    pub(crate) fn new() -> Self {
        Self {
            homes: DenseMap::default(),
            blocks: Blocks::new(),
            groups: Groups::default(),
            classes: HashMap::new(),
        }
    }

    /// Adds an entity that is not here.
    pub(crate) fn insert(&mut self, id: Id, placement: &Placement) {
        let class = Class::of(placement);
        let group = self.groups.key_for(placement.zone(), class);
        if group.class.is_none() {
            self.classes.insert(id, class);
        }
        let home = Home { seat: NonZeroU32::MIN, body_radius: placement.body_radius() };
        let slot = self.homes.insert(id, home);
        self.admit(group, Member { id, slot, position: placement.position() });
    }

    pub(crate) fn remove(&mut self, id: Id) -> bool {
        let Some(slot) = self.homes.slot(id) else { return false };
        let (group, _) = self.evict(slot);
        self.groups.prune(group.zone);
        self.classes.remove(&id);
        self.homes.remove(id);
        true
    }

    #[inline]
    pub(crate) fn move_one(&mut self, slot: u32, position: Point) {
        let (block, lane) = self.homes[slot].block_and_lane();
        let block = &mut self.blocks[block];
        if block.fence.contains(position) {
            block.set_position(lane, position);
        } else {
            self.migrate(slot, position);
        }
    }

    /// Moves everyone to the position at their slot, unless that is NaN.
    ///
    /// Reading at random and writing in order is several times faster than the other way round.
    pub(crate) fn move_all(&mut self, positions: &[Point]) {
        let mut strays = Vec::new();
        for (_, block) in &mut self.blocks {
            strays.extend(set_bits(block.gather(positions)).map(|lane| block.member(lane).slot));
        }
        strays.into_iter().for_each(|slot| self.move_one(slot, positions[slot as usize]));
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
    fn migrate(&mut self, slot: u32, position: Point) {
        let (group, member) = self.evict(slot);
        self.admit(group, Member { position, ..member });
    }

    fn admit(&mut self, group: GroupKey, member: Member<Id>) {
        match self
            .groups
            .tree(group)
            .and_then(|tree| find_shelter(tree, &self.blocks, member.position))
        {
            None => self.found_block(group, &[member], Bounds::EVERYWHERE),
            Some(block) if self.blocks[block].len() == CAPACITY => self.split(block, member),
            Some(block) => {
                self.settle(block, member);
                let Block { fence, max_body_radius, .. } = *self.blocks[block];
                if !fence.contains(member.position)
                    || self.homes[member.slot].body_radius > max_body_radius
                {
                    self.refit(block);
                }
            }
        }
    }

    /// Takes a member out of its block, leaving its own home out of date.
    fn evict(&mut self, slot: u32) -> (GroupKey, Member<Id>) {
        let (number, lane) = self.homes[slot].block_and_lane();
        let block = &mut self.blocks[number];
        let member = block.swap_remove(lane);
        if lane < block.len() {
            self.homes[block.member(lane).slot].set(number, lane);
        }
        let (left, group) = (block.len(), block.group);
        if left == 0
            || (left < MIN_MEMBERS && self.groups.tree(group).is_some_and(|tree| tree.len() > 1))
        {
            for orphan in self.demolish(number).members() {
                self.admit(group, orphan);
            }
        }
        (group, member)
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
        self.homes[member.slot].set(block, lane);
    }

    fn refit(&mut self, block: usize) {
        // A group's only block has nobody to be told apart from, and so needs no fence.
        let alone = self.uproot(block) == 0;
        let fence =
            if alone { Bounds::EVERYWHERE } else { fence_around(self.blocks[block].members()) };
        self.plant(block, fence);
    }

    fn demolish(&mut self, block: usize) -> Box<Block<Id>> {
        self.uproot(block);
        self.blocks.remove(block)
    }

    fn plant(&mut self, block: usize, fence: Bounds) {
        let it = &mut self.blocks[block];
        it.fence = fence;
        it.max_body_radius =
            it.members().map(|member| self.homes[member.slot].body_radius).fold(0.0, f32::max);
        self.groups.tree_mut(it.group).insert(block, it.cover());
    }

    /// Takes a block out of its tree, and returns how many are left in it.
    fn uproot(&mut self, block: usize) -> usize {
        let it = &self.blocks[block];
        let tree = self.groups.tree_mut(it.group);
        tree.remove(block, it.cover());
        tree.len()
    }
}

fn fence_around<Id>(members: impl Iterator<Item = Member<Id>>) -> Bounds {
    let tight = Bounds::around(members.map(|member| member.position));
    tight.grown(tight.longest_side() * PADDING)
}
