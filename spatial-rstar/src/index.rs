//! The public index: a block store, and the look-up from ids to its slots.

use alloc::vec::Vec;

use selection_core::{
    EntityId, Found, IndexError, Placement, Point, Search, SearchVisitor, SpatialIndex,
    for_hosts::{Best, MoveOrder},
};
use targeting_support::collections::Slots;

use crate::store::BlockStore;

/// A [`SpatialIndex`] for crowds that move every tick, built on an R-tree.
///
/// For speed, report all moves in one [`set_positions`](SpatialIndex::set_positions) call, and in
/// the same order each tick. The index skips the hash look-up for an id that follows the same id as
/// in the previous call.
///
/// ```
/// use spatial_rstar::*;
///
/// let mut index = RstarIndex::new();
/// for (id, x) in [(1_u64, 4.0), (2, 9.0)] {
///     index.insert(id, EntityState::<u64>::npc([x, 0.0, 0.0]).placement()?);
/// }
/// index.set_positions(&[(2, [3.0, 0.0, 0.0])])?;
/// index.tidy();
///
/// let region = Region::sphere([0.0; 3], 10.0, Metric::default())?;
/// let nearest = index.nearest(&Search::new(Zone(0), region, Filter::default()));
/// assert_eq!(nearest.map(|found| found.id), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RstarIndex<Id> {
    pub(crate) store: BlockStore<Id>,
    slots: Slots<Id>,
    order: MoveOrder,
    /// A large bulk move's positions, by slot.
    staged: Vec<Point>,
}

impl<Id: EntityId> RstarIndex<Id> {
    /// Creates an empty index. It needs no cell size, world bounds or up axis.
    pub fn new() -> Self {
        Self {
            store: BlockStore::default(),
            slots: Slots::default(),
            order: MoveOrder::default(),
            staged: Vec::new(),
        }
    }

    /// How many entities the index holds.
    pub fn len(&self) -> usize {
        self.slots.count()
    }

    /// Whether the index holds no entities.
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
        self.remove(id);
        self.store.insert(id, self.slots.insert(id), &placement);
    }

    fn remove(&mut self, id: Id) -> bool {
        self.slots.remove(id).map(|slot| self.store.remove(slot)).is_some()
    }

    fn contains(&self, id: Id) -> bool {
        self.slots.find(id).is_some()
    }

    #[inline]
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>> {
        IndexError::check_position(id, position)?;
        self.store.move_one(self.slots.find(id).ok_or(IndexError::UnknownEntity(id))?, position);
        Ok(())
    }

    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), IndexError<Id>> {
        let Self { store, slots, order, staged } = self;
        if !store.prefers_move_all(moves.len()) {
            let movers = order.locate(slots, moves.iter().copied(), |_, _| ())?;
            movers.iter().zip(moves).for_each(|(&slot, &(_, to))| store.move_one(slot, to));
            return Ok(());
        }
        // NaN marks those who stay.
        staged.clear();
        staged.reserve_exact(slots.end());
        staged.resize(slots.end(), [f32::NAN; 3]);
        let staged = staged.as_mut_slice();
        order.locate(slots, moves.iter().copied(), |slot, to| staged[slot as usize] = to)?;
        store.move_all(staged);
        Ok(())
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.store.search(search, visitor);
    }

    fn nearest(&self, search: &Search) -> Option<Found<Id>> {
        let mut best = Best::new(|_| true);
        self.store.search(search, &mut best);
        best.found
    }

    fn tidy(&mut self) {
        self.store.tidy();
    }

    fn shrink_to_fit(&mut self) {
        *self = Self {
            store: self.store.packed(&self.slots),
            slots: self.slots.packed(),
            ..Self::new()
        };
    }
}
