//! Which block each entity lives in.
//!
//! Blocks stay put and entities pass between them. A block splits when it is full and dissolves when
//! it is nearly empty, so the tree seldom changes, and there is never a rebuild to pay for.

mod block;
mod block_choice;
mod group;
mod parallel_move;
mod search;
#[cfg(test)]
mod tests;
mod vacancy;

use alloc::{boxed::Box, vec::Vec};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::{EntityId, Filter, Placement, Point, Search, SearchVisitor, Side};
use targeting_support::collections::{Slot, Slots, put_at_slot};

use self::{
    block::{Block, Blocks, Member},
    block_choice::choose_block,
    group::{Class, GroupKey, Groups},
    search::Walk,
};
use crate::{
    bounds::Bounds,
    simd::{CAPACITY, set_bits},
};

/// A block with fewer members dissolves, unless it is its group's last.
const MIN_MEMBERS: usize = CAPACITY / 6;

/// A fence's margin, as a fraction of the block's longest side. It also gives flat blocks the
/// volume that rstar's heuristics need.
const PADDING: f32 = 1.0 / 32.0;

/// How many blocks one `tidy` looks at, so that its cost does not grow with the world.
const BLOCKS_PER_TIDY: usize = 8;

/// How far ahead a bulk move asks for blocks, so that they have arrived when it reaches them.
const BLOCKS_AHEAD: usize = 3;

/// A bulk move of at least one entity in this many goes through every block.
const MOVE_ALL_FRACTION: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Location {
    /// The block's number times its capacity, plus the lane.
    address: u32,
    /// Few searches read it, so it is kept out of the blocks.
    body_radius: f32,
}

impl Location {
    #[inline]
    fn set(&mut self, block: usize, lane: usize) {
        self.address = (block * CAPACITY + lane) as u32;
    }

    #[inline]
    fn block_and_lane(self) -> (usize, usize) {
        (self.address as usize / CAPACITY, self.address as usize % CAPACITY)
    }
}

/// The index without its look-up by id. A host uses it with the slots of its own world.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub struct BlockStore<Id> {
    /// By slot.
    locations: Vec<Location>,
    blocks: Blocks<Id>,
    groups: Groups,
    /// The class of each entity in a group of mixed classes.
    classes: HashMap<Id, Class>,
    /// The entities that a bulk move takes outside their fences. It is kept to reuse its memory.
    escaped: Vec<Slot>,
    last_tidied: usize,
}

impl<Id: EntityId> BlockStore<Id> {
    /// Adds an entity, which must not be in the store already.
    pub fn insert(&mut self, id: Id, slot: Slot, placement: &Placement) {
        let class = Class::of(placement);
        let group = self.groups.key_for(placement.zone(), class);
        if group.class.is_none() {
            self.classes.insert(id, class);
        }
        let location = Location { address: 0, body_radius: placement.body_radius() };
        // A host that rewinds can bring back slots in any order.
        while self.locations.len() <= slot as usize {
            let end = self.locations.len() as Slot;
            put_at_slot(&mut self.locations, end, location);
        }
        self.locations[slot as usize] = location;
        self.place(group, Member { id, slot, position: placement.position() });
    }

    /// Removes an entity, which must be in the store.
    pub fn remove(&mut self, slot: Slot) {
        let (group, member) = self.take_out(slot);
        self.groups.prune(group.zone);
        self.classes.remove(&member.id);
    }

    /// As [`SpatialIndex::search`](crate::SpatialIndex::search).
    #[inline]
    pub fn search(&self, search: &Search, visitor: &mut (impl SearchVisitor<Id> + ?Sized)) {
        Walk::run(self, search, visitor);
    }

    /// As [`SpatialIndex::tidy`](crate::SpatialIndex::tidy).
    pub fn tidy(&mut self) {
        let end = self.blocks.capacity();
        for _ in 0..BLOCKS_PER_TIDY.min(end) {
            self.last_tidied = (self.last_tidied + 1) % end;
            self.tighten(self.last_tidied);
            self.review_classes(self.last_tidied);
        }
        self.groups.tidy();
    }

    /// Whether [`move_all`](Self::move_all) is the quicker way to move this many.
    pub fn prefers_move_all(&self, movers: usize) -> bool {
        movers >= self.locations.len() / MOVE_ALL_FRACTION
    }

    /// Moves an entity, which must be in the store.
    #[inline]
    pub fn move_one(&mut self, slot: Slot, position: Point) {
        let (block, lane) = self.locations[slot as usize].block_and_lane();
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
    pub fn move_all(&mut self, positions: &[Point]) {
        let mut escaped = core::mem::take(&mut self.escaped);
        for number in 0..self.blocks.capacity() {
            self.blocks.get(number + BLOCKS_AHEAD).inspect(|later| later.prefetch_for_gather());
            let Some(block) = self.blocks.get_mut(number) else { continue };
            escaped.extend(set_bits(block.gather(positions)).map(|lane| block.member(lane).slot));
        }
        escaped.drain(..).for_each(|slot| self.move_one(slot, positions[slot as usize]));
        self.escaped = escaped;
    }

    /// The same entities with no spare memory, under [packed](Slots::packed) slots.
    pub fn packed(&self, slots: &Slots<Id>) -> Self {
        let locations = slots.iter().map(|(slot, _)| self.locations[slot as usize]).collect();
        let mut packed = Self { locations, classes: self.classes.clone(), ..Self::default() };
        packed.locations.shrink_to_fit();
        packed.classes.shrink_to_fit();
        for slot in 0..packed.locations.len() {
            // Until it is admitted, its location is the one that it has here.
            let (block, lane) = packed.locations[slot].block_and_lane();
            let block = &self.blocks[block];
            packed.place(block.group, Member { slot: slot as Slot, ..block.member(lane) });
        }
        packed.groups.tidy();
        packed
    }

    /// Whether a block in the group of mixed classes holds only one class, which is not wanted.
    #[inline]
    fn is_unwanted_camp(
        &self,
        block: &Block<Id>,
        filter: &Filter,
        wants: impl FnOnce(Side) -> bool,
    ) -> bool {
        block.group.class.is_none() && block.is_one_class && {
            let class = self.classes[&block.member(0).id];
            !class.passes(filter) || !wants(class.side)
        }
    }

    /// Tightens a fence whose members have gathered in a small part of it.
    fn tighten(&mut self, number: usize) {
        if let Some(block) = self.blocks.get(number)
            && block.fence != Bounds::EVERYWHERE
            && fence_around(block.bounds()).longest_side() * 2.0 < block.fence.longest_side()
        {
            self.refit(number);
        }
    }

    /// Notices that a block in the mixed group has only one class again.
    fn review_classes(&mut self, number: usize) {
        if let Some(block) = self.blocks.get_mut(number).filter(|block| !block.is_one_class) {
            let first = self.classes[&block.member(0).id];
            let is_one_class = block.members().all(|member| self.classes[&member.id] == first);
            block.is_one_class = is_one_class;
        }
    }

    #[cold]
    fn migrate(&mut self, slot: Slot, position: Point) {
        let (group, member) = self.take_out(slot);
        self.place(group, Member { position, ..member });
    }

    fn place(&mut self, group: GroupKey, member: Member<Id>) {
        match self
            .groups
            .tree(group)
            .and_then(|tree| choose_block(tree, &self.blocks, member.position))
        {
            None => self.create_block(group, &[member], Bounds::EVERYWHERE),
            Some(block) if self.blocks[block].len() == CAPACITY => self.split(block, member),
            Some(block) => {
                self.put_in_block(block, member);
                let Block { fence, max_body_radius, .. } = *self.blocks[block];
                if !fence.contains(member.position)
                    || self.locations[member.slot as usize].body_radius > max_body_radius
                {
                    self.refit(block);
                }
            }
        }
    }

    /// Takes a member out of its block, leaving its own location out of date.
    fn take_out(&mut self, slot: Slot) -> (GroupKey, Member<Id>) {
        let (number, lane) = self.locations[slot as usize].block_and_lane();
        let block = &mut self.blocks[number];
        let member = block.swap_remove(lane);
        if lane < block.len() {
            self.locations[block.member(lane).slot as usize].set(number, lane);
        }
        let (left, group) = (block.len(), block.group);
        if left == 0
            || (left < MIN_MEMBERS && self.groups.tree(group).is_some_and(|tree| tree.len() > 1))
        {
            for orphan in self.remove_block(number).members() {
                self.place(group, orphan);
            }
        }
        (group, member)
    }

    fn split(&mut self, block: usize, newcomer: Member<Id>) {
        let old = self.remove_block(block);
        let mut members: Vec<_> = old.members().chain([newcomer]).collect();
        let bounds = Bounds::around(members.iter().map(|member| member.position));
        let axis = bounds.longest_axis();
        members.sort_unstable_by(|a, b| a.position[axis].total_cmp(&b.position[axis]));

        // Cut near the middle, unless a wide gap elsewhere parts two clusters.
        let mean_gap = bounds.longest_side() / CAPACITY as f32;
        let score = |cut: usize| {
            let gap = members[cut].position[axis] - members[cut - 1].position[axis];
            gap - cut.abs_diff(CAPACITY / 2) as f32 * mean_gap
        };
        let cuts = MIN_MEMBERS..=members.len() - MIN_MEMBERS;
        let cut =
            cuts.fold(CAPACITY / 2, |best, cut| if score(cut) > score(best) { cut } else { best });
        for half in [&members[..cut], &members[cut..]] {
            let bounds = Bounds::around(half.iter().map(|member| member.position));
            self.create_block(old.group, half, fence_around(bounds));
        }
    }

    fn create_block(&mut self, group: GroupKey, members: &[Member<Id>], fence: Bounds) {
        let block = self.blocks.insert(Block::new(group, members[0].id));
        members.iter().for_each(|&member| self.put_in_block(block, member));
        let cover = self.set_fence(block, fence);
        self.groups.tree_mut(group).insert(block, cover);
    }

    fn put_in_block(&mut self, number: usize, member: Member<Id>) {
        let block = &mut self.blocks[number];
        let lane = block.push(member);
        self.locations[member.slot as usize].set(number, lane);
        if block.group.class.is_none() && block.is_one_class {
            block.is_one_class = self.classes[&member.id] == self.classes[&block.member(0).id];
        }
    }

    fn refit(&mut self, number: usize) {
        let block = &self.blocks[number];
        // A group's only block has nobody to be told apart from, and so needs no fence.
        let is_alone = self.groups.tree(block.group).is_some_and(|tree| tree.len() == 1);
        let fence = if is_alone { Bounds::EVERYWHERE } else { fence_around(block.bounds()) };
        let (group, old) = (block.group, block.cover());
        let new = self.set_fence(number, fence);
        self.groups.tree_mut(group).change_cover(number, old, new);
    }

    fn remove_block(&mut self, number: usize) -> Box<Block<Id>> {
        let block = self.blocks.remove(number);
        self.groups.tree_mut(block.group).remove(number, block.cover());
        block
    }

    /// Returns the block's new cover, of which the tree has yet to be told.
    fn set_fence(&mut self, number: usize, fence: Bounds) -> Bounds {
        let block = &mut self.blocks[number];
        let radii = block.members().map(|member| self.locations[member.slot as usize].body_radius);
        (block.max_body_radius, block.fence) = (radii.fold(0.0, f32::max), fence);
        block.cover()
    }
}

fn fence_around(tight: Bounds) -> Bounds {
    tight.grown(tight.longest_side() * PADDING)
}
