//! A leaf of the tree: nearby entities, laid out for vector instructions.

use alloc::boxed::Box;

use selection_core::{EntityId, Point};
use slab::Slab;
use targeting_support::prefetch;
use wide::f32x4;

use super::group::GroupKey;
use crate::{
    bounds::Bounds,
    simd::{CAPACITY, NOWHERE, Quad},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Member<Id> {
    pub(super) id: Id,
    /// Its place among the locations, so that it can change block without its id being hashed.
    pub(super) slot: u32,
    pub(super) position: Point,
}

/// The fields are in the order in which a search reads them.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Block<Id> {
    len: u32,
    /// Members move freely within this. One that leaves it changes block.
    pub(super) fence: Bounds,
    /// No member's body is larger.
    pub(super) max_body_radius: f32,
    pub(super) group: GroupKey,
    /// True only if all members have one class, so that a search can skip a camp in the mixed group.
    pub(super) is_one_class: bool,
    /// Aligns the positions, so that no load straddles two cache lines.
    _align: [f32x4; 0],
    quads: [Quad; CAPACITY / 4],
    ids: [Id; CAPACITY],
    slots: [u32; CAPACITY],
}

/// Boxed, so that the slab's spare room costs little.
pub(super) type Blocks<Id> = Slab<Box<Block<Id>>>;

impl<Id: EntityId> Block<Id> {
    /// An empty block. Ids have no default, so `filler` stands in the unused lanes.
    pub(super) fn new(group: GroupKey, filler: Id) -> Box<Self> {
        Box::new(Self {
            len: 0,
            fence: Bounds::EVERYWHERE,
            max_body_radius: 0.0,
            group,
            is_one_class: true,
            _align: [],
            quads: [[[NOWHERE; 4]; 3]; CAPACITY / 4],
            ids: [filler; CAPACITY],
            slots: [u32::MAX; CAPACITY],
        })
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    /// The box in the tree, which covers the body of anyone within the fence.
    pub(super) fn cover(&self) -> Bounds {
        self.fence.grown(self.max_body_radius)
    }

    /// The least box around the members' positions.
    pub(super) fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::NOTHING;
        for axis in 0..3 {
            let (mut lower, mut upper) = (f32x4::splat(NOWHERE), f32x4::splat(-NOWHERE));
            for quad in self.quads() {
                let along = f32x4::from_array(quad[axis]);
                // Unused lanes lie above everyone, so only the upper edge must leave them out.
                let is_used = along.simd_lt(f32x4::splat(NOWHERE));
                (lower, upper) =
                    (lower.fast_min(along), upper.fast_max(is_used.select(along, upper)));
            }
            bounds.lower[axis] = lower.to_array().into_iter().fold(bounds.lower[axis], f32::min);
            bounds.upper[axis] = upper.to_array().into_iter().fold(bounds.upper[axis], f32::max);
        }
        bounds
    }

    #[inline]
    pub(super) fn quads(&self) -> &[Quad] {
        &self.quads[..self.len().div_ceil(4)]
    }

    #[inline]
    pub(super) fn ids(&self) -> &[Id] {
        &self.ids[..self.len()]
    }

    #[inline(always)]
    pub(super) fn member(&self, lane: usize) -> Member<Id> {
        let lane = lane % CAPACITY;
        let [x, y, z] = &self.quads[lane / 4];
        let position = [x[lane % 4], y[lane % 4], z[lane % 4]];
        Member { id: self.ids[lane], slot: self.slots[lane], position }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member<Id>> + '_ {
        (0..self.len()).map(|lane| self.member(lane))
    }

    #[inline]
    pub(super) fn set_position(&mut self, lane: usize, position: Point) {
        for (coordinates, coordinate) in self.quads[lane / 4].iter_mut().zip(position) {
            coordinates[lane % 4] = coordinate;
        }
    }

    #[inline]
    pub(super) fn prefetch_for_gather(&self) {
        prefetch(&self.fence);
        prefetch(&self.slots);
        prefetch(&self.quads);
    }

    /// Moves each member to the position at its slot, unless that is NaN or outside the fence. Returns a
    /// bit for each lane that is bound outside. Those stay put, so that no fence is drawn around them.
    pub(super) fn gather(&mut self, positions: &[Point]) -> u64 {
        let (used, Self { fence, quads, slots, .. }) = (self.len().div_ceil(4), self);
        let mut outside = 0_u64;
        for (quad, slots) in quads[..used].iter_mut().zip(slots.as_chunks::<4>().0).rev() {
            let point = |lane: usize| positions.get(slots[lane] as usize).unwrap_or(&[f32::NAN; 3]);
            let (a, b, c, d) = (point(0), point(1), point(2), point(3));
            let along = |axis: usize| f32x4::from_array([a[axis], b[axis], c[axis], d[axis]]);
            let new = [along(0), along(1), along(2)];
            let beyond = |axis: usize| {
                new[axis].simd_lt(f32x4::splat(fence.lower[axis]))
                    | new[axis].simd_gt(f32x4::splat(fence.upper[axis]))
            };
            let escaped = beyond(0) | beyond(1) | beyond(2);
            let stays = escaped | new[0].is_nan();
            for (old, new) in quad.iter_mut().zip(new) {
                *old = stays.select(f32x4::from_array(*old), new).to_array();
            }
            outside = outside << 4 | u64::from(escaped.to_bitmask());
        }
        outside
    }

    /// Returns the member's lane.
    pub(super) fn push(&mut self, member: Member<Id>) -> usize {
        self.write(self.len(), member);
        self.len += 1;
        self.len() - 1
    }

    /// Removes a member. The last one takes its lane.
    pub(super) fn swap_remove(&mut self, lane: usize) -> Member<Id> {
        self.len -= 1;
        let (removed, last) = (self.member(lane), self.member(self.len()));
        self.write(lane, last);
        self.write(self.len(), Member { slot: u32::MAX, position: [NOWHERE; 3], ..last });
        removed
    }

    fn write(&mut self, lane: usize, member: Member<Id>) {
        self.set_position(lane, member.position);
        self.slots[lane] = member.slot;
        self.ids[lane] = member.id;
    }
}

#[cfg(test)]
mod tests {
    use selection_core::Zone;

    use super::*;

    #[test]
    fn its_bounds_leave_out_the_unused_lanes() {
        let mut block = Block::new(GroupKey { zone: Zone(0), class: None }, 0);
        for slot in 0..6 {
            block.push(Member { id: slot, slot, position: [slot as f32, -(slot as f32), -7.0] });
        }
        block.swap_remove(0);
        assert_eq!(block.bounds(), Bounds { lower: [1.0, -5.0, -7.0], upper: [5.0, -1.0, -7.0] });
    }
}
