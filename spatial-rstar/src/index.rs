//! The index, as its users see it.

use alloc::vec::Vec;

use selection_core::{
    EntityId, Found, IndexError, Placement, Point, Search, SearchVisitor, SpatialIndex,
    internal::{Best, batch::BatchOrder},
};

use crate::{housing::Housing, walk::Walk};

/// A bulk move of at least one entity in this many goes through every block.
const MOST: usize = 3;

/// How many blocks one `tidy` looks at, so that its cost does not grow with the world.
const BLOCKS_PER_TIDY: usize = 8;

/// A [`SpatialIndex`] for crowds that move every tick.
///
/// For speed, report moves in one [`set_positions`](SpatialIndex::set_positions) call and in a
/// steady order: an id that follows the same one as in the last call is not looked up.
#[derive(Clone, Debug)]
pub struct RstarIndex<Id> {
    pub(crate) housing: Housing<Id>,
    order: BatchOrder,
    /// A large bulk move's positions, by slot.
    staged: Vec<Point>,
    last_tidied: usize,
}

impl<Id: EntityId> RstarIndex<Id> {
    /// An empty index. It needs no cell size, world bounds or up axis.
    pub fn new() -> Self {
        Self {
            housing: Housing::new(),
            order: BatchOrder::default(),
            staged: Vec::new(),
            last_tidied: 0,
        }
    }

    /// How many entities it holds.
    pub fn len(&self) -> usize {
        self.housing.homes.count()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<Id: EntityId> Default for RstarIndex<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: EntityId> SpatialIndex<Id> for RstarIndex<Id> {
    fn insert(&mut self, id: Id, placement: Placement) {
        self.housing.remove(id);
        self.housing.insert(id, &placement);
    }

    fn remove(&mut self, id: Id) -> bool {
        self.housing.remove(id)
    }

    fn contains(&self, id: Id) -> bool {
        self.housing.homes.get(id).is_some()
    }

    #[inline]
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>> {
        IndexError::check_position(id, position)?;
        let slot = self.housing.homes.slot(id).ok_or(IndexError::UnknownEntity(id))?;
        self.housing.move_one(slot, position);
        Ok(())
    }

    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), IndexError<Id>> {
        let Self { housing, order, staged, .. } = self;
        let count = housing.homes.capacity();
        if moves.len() < count / MOST {
            let slots = order.locate(&mut housing.homes, moves, |_, _, _| ())?;
            slots.iter().zip(moves).for_each(|(&slot, it)| housing.move_one(slot, it.1));
            return Ok(());
        }
        staged.clear();
        staged.reserve_exact(count);
        staged.resize(count, [f32::NAN; 3]);
        let staged = staged.as_mut_slice();
        order.locate(&mut housing.homes, moves, |slot, _, position| {
            staged[slot as usize] = position
        })?;
        housing.move_all(staged);
        Ok(())
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        Walk::run(&self.housing, search, visitor);
    }

    fn nearest(&self, search: &Search) -> Option<Found<Id>> {
        let mut best = Best::new(|_| true);
        Walk::run(&self.housing, search, &mut best);
        best.found
    }

    fn tidy(&mut self) {
        let slots = self.housing.blocks.capacity();
        for _ in 0..BLOCKS_PER_TIDY.min(slots) {
            self.last_tidied = (self.last_tidied + 1) % slots;
            self.housing.tighten(self.last_tidied);
        }
        self.housing.groups.tidy();
    }
}
