//! The built-in world, which keeps its index in step.

use hashbrown::HashMap;
use selection_core::{
    Actor, Axis, EntityId, EntityState, EntityVisitor, IndexError, Point, Search, SearchVisitor,
    SpatialIndex, World, WorldId,
    internal::{batch::BatchOrder, dense_map::DenseMap, links::Links},
};

use crate::{config::WorldOptions, error::WorldError};

pub(crate) type BoxedIndex<Id> = Box<dyn SpatialIndex<Id> + Send + Sync>;

pub(crate) struct HostWorld<Id> {
    pub(crate) options: WorldOptions,
    /// `None` if the host has no threat.
    pub(crate) melee_range: Option<f32>,
    pub(crate) entities: DenseMap<Id, EntityState<Id>>,
    pub(crate) index: BoxedIndex<Id>,
    /// From each entity to the observers that it is hidden from, and back.
    pub(crate) hidden_from: Links<Id>,
    pub(crate) blind_to: Links<Id>,
    pub(crate) actors: Links<Id, Actor>,
    represented: HashMap<Actor, Id>,
    /// Reused by bulk moves.
    moves: Vec<(Id, Point)>,
    order: BatchOrder,
}

impl<Id: EntityId> HostWorld<Id> {
    pub(crate) fn new(
        options: WorldOptions,
        melee_range: Option<f32>,
        index: BoxedIndex<Id>,
    ) -> Self {
        Self {
            options,
            melee_range,
            entities: DenseMap::default(),
            index,
            hidden_from: Links::default(),
            blind_to: Links::default(),
            actors: Links::default(),
            represented: HashMap::new(),
            moves: Vec::new(),
            order: BatchOrder::default(),
        }
    }

    #[inline]
    pub(crate) fn has_threat(&self) -> bool {
        self.melee_range.is_some()
    }

    pub(crate) fn require(&self, id: Id) -> Result<&EntityState<Id>, WorldError<Id>> {
        self.entities.get(id).ok_or(WorldError::UnknownEntity(id))
    }

    #[inline]
    pub(crate) fn is_alive(&self, id: Id) -> bool {
        self.entities.get(id).is_some_and(|state| state.alive)
    }

    pub(crate) fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.entities.iter().map(|item| item.0).collect();
        ids.sort_unstable();
        ids
    }

    /// Adds or replaces an entity.
    pub(crate) fn put(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>> {
        let placement = state.placement().map_err(|error| WorldError::Geometry(id, error))?;
        if self.entities.get(id).is_none_or(|old| old.placement() != Ok(placement)) {
            self.index.insert(id, placement);
        }
        self.entities.insert(id, state);
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: Id) -> bool {
        if self.entities.remove(id).is_none() {
            return false;
        }
        self.index.remove(id);
        for observer in self.hidden_from.take(id) {
            self.blind_to.remove(observer, id);
        }
        for entity in self.blind_to.take(id) {
            self.hidden_from.remove(entity, id);
        }
        for actor in self.actors.take(id) {
            self.represented.remove(&actor);
        }
        true
    }

    pub(crate) fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>> {
        IndexError::check_position(id, position)?;
        let state = self.entities.get_mut(id).ok_or(WorldError::UnknownEntity(id))?;
        self.index.set_position(id, position)?;
        state.position = position;
        Ok(())
    }

    pub(crate) fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (Id, Point)>,
    ) -> Result<(), WorldError<Id>> {
        self.moves.clear();
        self.moves.extend(moves);
        // The index holds the same entities and refuses a bad batch whole, so this is one pass.
        self.index.set_positions(&self.moves)?;
        self.order.locate(&mut self.entities, &self.moves, |_, state, to| state.position = to)?;
        Ok(())
    }

    pub(crate) fn hide(&mut self, entity: Id, observer: Id) -> bool {
        self.blind_to.insert(observer, entity);
        self.hidden_from.insert(entity, observer)
    }

    pub(crate) fn unhide(&mut self, entity: Id, observer: Id) -> bool {
        self.blind_to.remove(observer, entity);
        self.hidden_from.remove(entity, observer)
    }

    pub(crate) fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>> {
        self.require(id)?;
        match *self.represented.entry(actor).or_insert(id) {
            other if other != id => Err(WorldError::ActorTaken(actor, other)),
            _ => Ok(self.actors.insert(id, actor)),
        }
    }

    pub(crate) fn unbind_actor(&mut self, actor: Actor) -> bool {
        self.represented.remove(&actor).is_some_and(|id| self.actors.remove(id, actor))
    }
}

impl<Id: EntityId> World<Id> for HostWorld<Id> {
    #[inline]
    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.entities.get(id).copied()
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.entities.iter().for_each(|(id, state)| visitor.visit(*id, state));
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.index.search(search, visitor);
    }

    fn id(&self) -> WorldId {
        self.options.id()
    }

    fn up_axis(&self) -> Axis {
        self.options.up_axis()
    }

    fn is_planar(&self) -> bool {
        self.options.planar()
    }

    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        self.hidden_from.contains(entity, observer)
    }

    fn actor_of(&self, id: Id) -> Option<Actor> {
        self.actors.of(id).next()
    }

    fn entity_of(&self, actor: Actor) -> Option<Id> {
        self.represented.get(&actor).copied()
    }
}
