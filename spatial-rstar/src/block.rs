//! A leaf of the tree: nearby entities, laid out for vector instructions.

use alloc::boxed::Box;

use selection_core::{EntityId, Point};

use crate::{bounds::Bounds, group::GroupKey};

/// How many entities a block holds. A `u64` has a bit for each.
pub(crate) const CAPACITY: usize = 64;

/// Where unused lanes lie: beyond any search, yet with a finite square.
const NOWHERE: f32 = 1e18;

/// Four entities in one cache line, so that a move touches only that line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Quad {
    pub(crate) coordinates: [[f32; 4]; 3],
    pub(crate) body_radii: [f32; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<Id> {
    pub(crate) id: Id,
    pub(crate) position: Point,
    pub(crate) body_radius: f32,
}

#[derive(Clone, Debug)]
struct Lanes<Id> {
    quads: [Quad; CAPACITY / 4],
    ids: [Id; CAPACITY],
}

#[derive(Clone, Debug)]
pub(crate) struct Block<Id> {
    /// Members move freely within this. One that leaves it changes block.
    pub(crate) fence: Bounds,
    /// No member's body is larger.
    pub(crate) max_body_radius: f32,
    pub(crate) group: GroupKey,
    len: u32,
    lanes: Box<Lanes<Id>>,
}

impl<Id: EntityId> Block<Id> {
    /// An empty block. Ids have no default, so `filler` stands in the unused lanes.
    pub(crate) fn new(group: GroupKey, filler: Id) -> Self {
        let unused = Quad { coordinates: [[NOWHERE; 4]; 3], body_radii: [0.0; 4] };
        let lanes = Box::new(Lanes { quads: [unused; CAPACITY / 4], ids: [filler; CAPACITY] });
        Self { fence: Bounds::EVERYWHERE, max_body_radius: 0.0, group, len: 0, lanes }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// The box in the tree, which covers the body of anyone within the fence.
    pub(crate) fn cover(&self) -> Bounds {
        self.fence.grown(self.max_body_radius)
    }

    #[inline]
    pub(crate) fn quads(&self) -> &[Quad] {
        &self.lanes.quads[..self.len().div_ceil(4)]
    }

    #[inline]
    pub(crate) fn member(&self, lane: usize) -> Member<Id> {
        let quad = &self.lanes.quads[lane / 4];
        let position = [0, 1, 2].map(|axis| quad.coordinates[axis][lane % 4]);
        Member { id: self.lanes.ids[lane], position, body_radius: quad.body_radii[lane % 4] }
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = Member<Id>> + '_ {
        (0..self.len()).map(|lane| self.member(lane))
    }

    #[inline]
    pub(crate) fn set_position(&mut self, lane: usize, position: Point) {
        let quad = &mut self.lanes.quads[lane / 4];
        for (coordinates, coordinate) in quad.coordinates.iter_mut().zip(position) {
            coordinates[lane % 4] = coordinate;
        }
    }

    /// Returns the member's lane.
    pub(crate) fn push(&mut self, member: Member<Id>) -> usize {
        self.write(self.len(), member);
        self.len += 1;
        self.len() - 1
    }

    /// Removes a member. The last one takes its lane.
    pub(crate) fn swap_remove(&mut self, lane: usize) -> Member<Id> {
        self.len -= 1;
        let (removed, last) = (self.member(lane), self.member(self.len()));
        self.write(lane, last);
        self.write(self.len(), Member { position: [NOWHERE; 3], body_radius: 0.0, ..last });
        removed
    }

    fn write(&mut self, lane: usize, member: Member<Id>) {
        self.set_position(lane, member.position);
        self.lanes.quads[lane / 4].body_radii[lane % 4] = member.body_radius;
        self.lanes.ids[lane] = member.id;
    }
}
