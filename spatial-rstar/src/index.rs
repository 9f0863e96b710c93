//! The index, as its users see it.

use hashbrown::HashMap;
use selection_core::{EntityId, IndexError, Placement, Point, Search, SearchVisitor, SpatialIndex};

use crate::{
    block::Member,
    group::Class,
    housing::Housing,
    probe::{Probe, square_bound},
    walk::Walk,
};

/// How many blocks one `tidy` looks at, so that its cost does not grow with the world.
const BLOCKS_PER_TIDY: usize = 8;

/// A [`SpatialIndex`] for crowds that move every tick.
///
/// For speed, report moves in one [`set_positions`](SpatialIndex::set_positions) call and in a
/// steady order: an id that has the same place as in the last call is not looked up.
#[derive(Clone, Debug)]
pub struct RstarIndex<Id> {
    housing: Housing<Id>,
    /// The class of each entity in a group of mixed classes.
    classes: HashMap<Id, Class>,
    last_tidied: usize,
}

impl<Id: EntityId> RstarIndex<Id> {
    /// An empty index. It needs no cell size, world bounds or up axis.
    pub fn new() -> Self {
        Self { housing: Housing::new(), classes: HashMap::new(), last_tidied: 0 }
    }

    /// How many entities it holds.
    pub fn len(&self) -> usize {
        self.housing.homes.items().len()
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
        self.remove(id);
        let class = Class::of(&placement);
        let group = self.housing.groups.key_for(placement.zone(), class);
        if group.class.is_none() {
            self.classes.insert(id, class);
        }
        self.housing.admit(
            group,
            Member { id, position: placement.position(), body_radius: placement.body_radius() },
        );
    }

    fn remove(&mut self, id: Id) -> bool {
        self.classes.remove(&id);
        self.housing.remove(id)
    }

    fn contains(&self, id: Id) -> bool {
        self.housing.homes.get(id).is_some()
    }

    #[inline]
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>> {
        IndexError::check_position(id, position)?;
        let home = *self.housing.homes.get(id).ok_or(IndexError::UnknownEntity(id))?;
        self.housing.move_to(home, position);
        Ok(())
    }

    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), IndexError<Id>> {
        IndexError::check_positions(moves)?;
        self.housing
            .homes
            .find_batch(moves.iter().map(|it| it.0))
            .map_err(IndexError::UnknownEntity)?;
        for (nth, &(_, position)) in moves.iter().enumerate() {
            let home = *self.housing.homes.batched(nth);
            self.housing.move_to(home, position);
        }
        Ok(())
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        let sphere = search.region.as_sphere();
        let probe = sphere.map(|(origin, _)| Probe::new(&search.region, origin));
        let bound = square_bound(sphere.map_or(f32::MAX, |(_, radius)| radius));
        let nearest_first = visitor.wants_nearest();
        let mut walk = Walk { blocks: &self.housing.blocks, search, visitor, classes: None, bound };
        for group in self.housing.groups.in_zone(search.zone) {
            if group.class.is_some_and(|class| !class.passes(&search.filter)) {
                continue;
            }
            walk.classes = group.class.is_none().then_some(&self.classes);
            match &probe {
                Some(probe) if nearest_first => walk.nearest(probe, group.tree.root()),
                Some(probe) => walk.all(probe, group.tree.root()),
                None => walk.exactly(group.tree.root()),
            }
        }
    }

    fn tidy(&mut self) {
        let slots = self.housing.blocks.capacity();
        for _ in 0..BLOCKS_PER_TIDY.min(slots) {
            self.last_tidied = (self.last_tidied + 1) % slots;
            self.housing.tighten(self.last_tidied);
        }
    }
}
