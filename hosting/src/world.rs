//! The built-in world, which keeps its index in step.

use hashbrown::{HashMap, HashSet};
use selection_core::{
    Actor, Axis, EntityId, EntityState, EntityVisitor, IndexError, Point, Search, SearchVisitor,
    World, WorldId, Zone,
    internal::{
        Placed,
        batch::BatchOrder,
        links::Links,
        prefetch,
        slots::{self, Slot, Slots},
    },
};
use spatial_rstar::BlockStore;

use crate::{
    body::Body, config::WorldOptions, error::WorldError, index::WorldIndex, surroundings::Senses,
};

pub(crate) struct HostWorld<Id> {
    pub(crate) options: WorldOptions,
    pub(crate) senses: Senses,
    pub(crate) slots: Slots<Id>,
    /// By slot.
    pub(crate) bodies: Vec<Body<Id>>,
    /// By slot. They lie apart, so that a bulk move touches a sixth of the memory.
    pub(crate) positions: Vec<Point>,
    /// Where the two sides of the running attack probably are. Its action will ask about them.
    pub(crate) acting: [Slot; 2],
    pub(crate) index: WorldIndex<Id>,
    /// From each entity to the observers that it is hidden from, and back.
    pub(crate) hidden_from: Links<Id>,
    pub(crate) blind_to: Links<Id>,
    /// From each owner, present or not, to what it owns.
    pub(crate) pets: Links<Id>,
    pub(crate) actors: Links<Id, Actor>,
    pub(crate) represented: HashMap<Actor, Id>,
    /// The watchers that are returning, for the tables to ask about. It follows from engagement.
    pub(crate) returning: HashSet<Id>,
    /// Where a bulk move's positions wait until all are checked. It is kept for its memory.
    staged: Vec<Point>,
    order: BatchOrder,
}

impl<Id: EntityId> HostWorld<Id> {
    pub(crate) fn new(options: WorldOptions, senses: Senses, index: WorldIndex<Id>) -> Self {
        Self {
            options,
            senses,
            slots: Slots::default(),
            bodies: Vec::new(),
            positions: Vec::new(),
            acting: [0; 2],
            index,
            hidden_from: Links::default(),
            blind_to: Links::default(),
            pets: Links::default(),
            actors: Links::default(),
            represented: HashMap::new(),
            returning: HashSet::new(),
            staged: Vec::new(),
            order: BatchOrder::default(),
        }
    }

    #[inline(always)]
    fn state(&self, slot: Slot) -> EntityState<Id> {
        self.bodies[slot as usize].at(self.positions[slot as usize])
    }

    /// Hashes the id only if the hint is wrong.
    #[inline(always)]
    pub(crate) fn find(&self, id: Id, hint: Slot) -> Option<Placed<Id>> {
        let slot = if self.holds(hint, id) { hint } else { self.look_up(id)? };
        Some(Placed { id, slot, state: self.state(slot) })
    }

    /// Hashes the id unless it is a side of the running attack.
    #[inline(always)]
    pub(crate) fn find_slot(&self, id: Id) -> Option<Slot> {
        match self.acting {
            [attacker, _] if self.holds(attacker, id) => Some(attacker),
            [_, target] if self.holds(target, id) => Some(target),
            _ => self.look_up(id),
        }
    }

    #[inline(never)] // So that a right hint costs its caller only the check.
    fn look_up(&self, id: Id) -> Option<Slot> {
        self.slots.find(id)
    }

    #[inline]
    pub(crate) fn zone_of(&self, id: Id) -> Option<Zone> {
        self.find_slot(id).map(|slot| self.bodies[slot as usize].zone)
    }

    #[inline(always)]
    fn holds(&self, slot: Slot, id: Id) -> bool {
        self.bodies.get(slot as usize).is_some_and(|body| body.is(id))
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.bodies.get(slot as usize).map(prefetch);
        self.positions.get(slot as usize).map(prefetch);
    }

    fn slot(&self, id: Id) -> Result<Slot, WorldError<Id>> {
        self.slots.find(id).ok_or(WorldError::UnknownEntity(id))
    }

    pub(crate) fn require(&self, id: Id) -> Result<EntityState<Id>, WorldError<Id>> {
        self.slot(id).map(|slot| self.state(slot))
    }

    #[inline]
    pub(crate) fn is_alive(&self, id: Id) -> bool {
        self.find_slot(id).is_some_and(|slot| self.bodies[slot as usize].alive)
    }

    pub(crate) fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.slots.iter().map(|(_, id)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// Adds or replaces an entity. The game's index may panic, so it is told before anything changes.
    pub(crate) fn put(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>> {
        let placement = state.placement().map_err(|error| WorldError::Geometry(id, error))?;
        let slot = match self.slots.find(id) {
            None => {
                self.index.insert(id, self.slots.next(), placement);
                self.slots.insert(id)
            }
            Some(slot) => {
                if self.bodies[slot as usize].at(state.position).placement() != Ok(placement) {
                    self.index.replace(id, slot, placement);
                } else if self.positions[slot as usize] != state.position {
                    self.index.set_position(id, slot, state.position)?;
                }
                slot
            }
        };
        self.set_owner(id, slot, state.owner);
        slots::put(&mut self.bodies, slot, Body::new(id, &state));
        slots::put(&mut self.positions, slot, state.position);
        Ok(())
    }

    /// Keeps `pets` in step with a body that is about to be written.
    fn set_owner(&mut self, id: Id, slot: Slot, owner: Option<Id>) {
        let before = self.bodies.get(slot as usize).filter(|body| body.present);
        let before = before.and_then(|body| body.owner);
        if before != owner {
            before.map(|before| self.pets.remove(before, id));
            owner.map(|owner| self.pets.insert(owner, id));
        }
    }

    pub(crate) fn remove(&mut self, id: Id) -> bool {
        let Some(slot) = self.slots.find(id) else { return false };
        self.index.remove(id, slot);
        self.slots.remove(id);
        self.set_owner(id, slot, None);
        self.bodies[slot as usize].present = false;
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

    pub(crate) fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>> {
        let slot = self.slot(id)?;
        self.bodies[slot as usize].facing = facing;
        Ok(())
    }

    pub(crate) fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>> {
        IndexError::check_position(id, position)?;
        let slot = self.slot(id)?;
        self.index.set_position(id, slot, position)?;
        self.positions[slot as usize] = position;
        Ok(())
    }

    pub(crate) fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (Id, Point)>,
        move_all: impl FnOnce(&mut BlockStore<Id>, &[Point]),
    ) -> Result<(), WorldError<Id>> {
        let Self { slots, positions, index, staged, order, .. } = self;
        if let WorldIndex::BuiltIn(blocks) = index
            && blocks.is_most(moves.size_hint().0)
        {
            // Writing into a copy, which then takes over, needs only one pass over the moves.
            staged.clone_from(positions);
            let copy = staged.as_mut_slice();
            order.locate(slots, moves, |slot, to| copy[slot as usize] = to)?;
            std::mem::swap(positions, staged);
            move_all(blocks, positions);
            return Ok(());
        }
        staged.clear();
        let movers = order.locate(slots, moves, |_, to| staged.push(to))?;
        let moves = || movers.iter().copied().zip(staged.iter().copied());
        if let WorldIndex::Own(index) = index {
            index.set_positions(
                &moves().map(|(slot, to)| (slots.id(slot), to)).collect::<Vec<_>>(),
            )?;
        }
        moves().for_each(|(slot, to)| positions[slot as usize] = to);
        match index {
            WorldIndex::BuiltIn(blocks) if blocks.is_most(movers.len()) => {
                move_all(blocks, positions)
            }
            WorldIndex::BuiltIn(blocks) => moves().for_each(|(slot, to)| blocks.move_one(slot, to)),
            WorldIndex::Own(_) => {}
        }
        Ok(())
    }

    /// Gives unused memory back. It closes the gaps among the slots, so every hint is then stale.
    pub(crate) fn shrink_to_fit(&mut self) {
        // The game's index may panic, so it is told before anything changes.
        match &mut self.index {
            WorldIndex::BuiltIn(blocks) => **blocks = blocks.packed(&self.slots),
            WorldIndex::Own(index) => index.shrink_to_fit(),
        }
        self.positions = self.slots.iter().map(|(slot, _)| self.positions[slot as usize]).collect();
        self.positions.shrink_to_fit();
        self.bodies.retain(|body| body.present);
        self.bodies.shrink_to_fit();
        self.slots = self.slots.packed();
        self.represented.shrink_to_fit();
        self.returning.shrink_to_fit();
        (self.staged, self.order) = Default::default();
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
        self.slots.find(id).map(|slot| self.state(slot))
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.slots.iter().for_each(|(slot, id)| visitor.visit(id, &self.state(slot)));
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

    fn has_planar_queries(&self) -> bool {
        self.options.planar_queries()
    }

    #[inline]
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        self.hidden_from.contains(entity, observer)
    }

    fn knows_all_hiding(&self) -> bool {
        !self.senses.has_visibility
    }

    fn actor_of(&self, id: Id) -> Option<Actor> {
        self.actors.of(id).next()
    }

    fn entity_of(&self, actor: Actor) -> Option<Id> {
        self.represented.get(&actor).copied()
    }
}
