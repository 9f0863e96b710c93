//! The built-in world: its entities, and the index that it keeps in step with them.
//!
//! An id is hashed where it enters the API. From there on it is a *slot*, an index into the arrays here.

mod index;
mod moves;
mod persist;
mod sides;
mod store;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::{
    Actor, Alliances, Axis, EntityId, EntityState, EntityVisitor, Point, Search, SearchVisitor,
    Side, SpatialIndex, Team, World, WorldId,
    for_hosts::{Body, EntityRef, PairRelations, check_facing},
};
use targeting_support::{
    clone_reusing,
    collections::{Links, Slot, Slots, put_at_slot},
    prefetch,
};
use threat_core::ThreatOptions;

use self::{index::WorldIndex, moves::MoveScratch, store::Store};
use crate::{
    config::{HostConfig, WorldOptions},
    error::WorldError,
};

pub(crate) use self::persist::{SavedEntity, WorldExtra, check_entities, check_extras};

/// Which of the game's seams know more than the world does.
#[derive(Clone, Copy)]
pub(crate) struct OwnSeams {
    pub(crate) visibility: bool,
    pub(crate) hostility: bool,
}

pub(crate) struct HostWorld<Id> {
    options: WorldOptions,
    /// A copy, for its ranges, since the world answers while the tables are being changed.
    threat_options: ThreatOptions,
    seams: OwnSeams,
    state: WorldState<Id>,
    /// It follows from the state, and its shape reaches no result.
    index: WorldIndex<Id>,
    /// The probable slots of the running attack's attacker and target. Its action will ask about them.
    acting: [Slot; 2],
    move_scratch: MoveScratch,
}

/// All that a snapshot, a checkpoint and the checksum cover.
#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct WorldState<Id> {
    slots: Slots<Id>,
    /// By slot.
    bodies: Vec<Body<Id>>,
    /// By slot. They are kept apart, so that a bulk move touches a sixth of the memory.
    positions: Vec<Point>,
    /// From each entity to the observers that it is hidden from.
    hidden_from: Links<Id>,
    actors: Links<Id, Actor>,
    store: Store<Id>,
    /// `None` unless hostility goes by teams.
    alliances: Option<Alliances>,
    pairs: PairRelations<Id>,
    /// Those whose owner was on an NPC's side when it left.
    orphans: BTreeSet<Id>,
    reverse: ReverseIndexes<Id>,
}

clone_reusing!(WorldState<Id> { slots, bodies, positions, hidden_from, actors, store, alliances, pairs, orphans, reverse });

/// What follows from the rest of the state.
#[derive(Debug)]
#[derive_where(Default)]
struct ReverseIndexes<Id> {
    /// From each observer to those that are hidden from it.
    cannot_see: Links<Id>,
    /// From each owner, present or not, to what it owns.
    pets: Links<Id>,
    entity_of_actor: HashMap<Actor, Id>,
    /// How many NPCs with no owner are on each team.
    npc_teams: BTreeMap<Team, usize>,
}

clone_reusing!(ReverseIndexes<Id> { cannot_see, pets, entity_of_actor, npc_teams });

impl<Id: EntityId> WorldState<Id> {
    pub(crate) fn count(&self) -> usize {
        self.slots.count()
    }

    #[inline(always)]
    fn at(&self, slot: Slot) -> EntityState<Id> {
        self.bodies[slot as usize].at(self.positions[slot as usize])
    }

    /// The body in a slot, unless the slot is free.
    #[inline(always)]
    fn body(&self, slot: Slot) -> Option<&Body<Id>> {
        self.bodies.get(slot as usize).filter(|body| body.present)
    }

    #[inline(always)]
    fn holds(&self, slot: Slot, id: Id) -> bool {
        self.body(slot).is_some_and(|body| body.id == id)
    }
}

/// Setting up, and reading.
impl<Id: EntityId> HostWorld<Id> {
    pub(crate) fn new(
        config: &HostConfig,
        seams: OwnSeams,
        alliances: Option<Alliances>,
        own_index: Option<Box<dyn SpatialIndex<Id> + Send + Sync>>,
    ) -> Self {
        Self {
            options: config.world.clone().unwrap_or_default(),
            threat_options: config.threat.clone().unwrap_or_default(),
            seams,
            state: WorldState { alliances, ..WorldState::default() },
            index: WorldIndex::new(own_index),
            acting: [0; 2],
            move_scratch: MoveScratch::default(),
        }
    }

    pub(crate) fn reconfigure(&mut self, config: &HostConfig) {
        self.options = config.world.clone().unwrap_or_default();
        self.threat_options = config.threat.clone().unwrap_or_default();
    }

    pub(crate) fn state(&self) -> &WorldState<Id> {
        &self.state
    }

    pub(crate) fn store(&self) -> &Store<Id> {
        &self.state.store
    }

    /// Hashes the id only if the hint is wrong.
    #[inline(always)]
    pub(crate) fn find(&self, id: Id, hint: Slot) -> Option<EntityRef<Id>> {
        let slot = if self.state.holds(hint, id) { hint } else { self.look_up(id)? };
        Some(EntityRef { id, slot, state: self.state.at(slot) })
    }

    pub(crate) fn require(&self, id: Id) -> Result<EntityState<Id>, WorldError<Id>> {
        self.require_slot(id).map(|slot| self.state.at(slot))
    }

    #[inline]
    pub(crate) fn is_alive(&self, id: Id) -> bool {
        self.find_body(id).is_some_and(|body| body.alive)
    }

    /// Every entity, in id order.
    pub(crate) fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.state.slots.iter().map(|(_, id)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// As [`BlockStore::is_vacant`].
    #[inline]
    pub(crate) fn is_vacant(
        &self,
        search: &Search,
        except: Slot,
        wants: impl Fn(Side) -> bool,
    ) -> bool {
        // The game's own index has no quicker way than to search.
        matches!(&self.index, WorldIndex::BuiltIn(blocks) if blocks.is_vacant(search, except, wants))
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.state.bodies.get(slot as usize).map(prefetch);
        self.state.positions.get(slot as usize).map(prefetch);
    }

    /// Hashes the id unless it is a side of the running attack.
    #[inline(always)]
    fn find_slot(&self, id: Id) -> Option<Slot> {
        match self.acting {
            [attacker, _] if self.state.holds(attacker, id) => Some(attacker),
            [_, target] if self.state.holds(target, id) => Some(target),
            _ => self.look_up(id),
        }
    }

    #[inline]
    fn find_body(&self, id: Id) -> Option<&Body<Id>> {
        self.find_slot(id).map(|slot| &self.state.bodies[slot as usize])
    }

    #[inline(never)] // So that a right hint costs its caller only the check.
    fn look_up(&self, id: Id) -> Option<Slot> {
        self.state.slots.find(id)
    }

    pub(crate) fn require_slot(&self, id: Id) -> Result<Slot, WorldError<Id>> {
        self.state.slots.find(id).ok_or(WorldError::UnknownEntity(id))
    }
}

/// Changing. The game's own index may panic, so it is always told before anything else changes.
impl<Id: EntityId> HostWorld<Id> {
    /// Adds or replaces an entity.
    pub(crate) fn put(&mut self, id: Id, new: EntityState<Id>) -> Result<(), WorldError<Id>> {
        match self.state.slots.find(id) {
            Some(slot) => self.replace(id, slot, &new),
            None => self.insert(id, &new),
        }
    }

    fn insert(&mut self, id: Id, new: &EntityState<Id>) -> Result<(), WorldError<Id>> {
        let Self { state, index, .. } = self;
        let placement =
            new.placement_in(id, state).map_err(|error| WorldError::Geometry(id, error))?;
        index.insert(id, state.slots.next(), placement);
        let slot = state.slots.insert(id);
        state.track_side(id, None, Some(new));
        put_at_slot(&mut state.bodies, slot, Body::new(id, new));
        put_at_slot(&mut state.positions, slot, new.position);
        // Pets that came before their owner were taken for a player's.
        let dependants = self.dependants_of(id);
        if !dependants.is_empty() {
            self.state.reverse.pets.of(id).for_each(|pet| _ = self.state.orphans.remove(&pet));
            self.replace_in_index(dependants.into_iter().chain([id]));
        }
        Ok(())
    }

    fn replace(&mut self, id: Id, slot: Slot, new: &EntityState<Id>) -> Result<(), WorldError<Id>> {
        let Self { state, index, .. } = self;
        let placement =
            new.placement_in(id, state).map_err(|error| WorldError::Geometry(id, error))?;
        let (old, body) = (state.at(slot), Body::new(id, new));
        let is_indexed_alike = body.is_indexed_like(&state.bodies[slot as usize]);
        if !is_indexed_alike {
            index.replace(id, slot, placement);
            state.track_side(id, Some(&old), Some(new));
        } else if old.position != new.position {
            index.set_position(id, slot, new.position)?;
        }
        (state.bodies[slot as usize], state.positions[slot as usize]) = (body, new.position);
        if !is_indexed_alike && (old.owner, old.kind) != (new.owner, new.kind) {
            if old.owner != new.owner {
                state.orphans.remove(&id);
            }
            self.replace_in_index(self.dependants_of(id).into_iter().chain([id]));
        }
        Ok(())
    }

    /// Removes an entity with all that the world holds of it, and says whether it was there.
    pub(crate) fn remove(&mut self, id: Id) -> bool {
        let Self { state, index, .. } = self;
        let Some(slot) = state.slots.find(id) else { return false };
        index.remove(id, slot);
        let old = state.at(slot);
        state.orphan_pets_of(EntityRef::new(id, old));
        state.slots.remove(id);
        state.track_side(id, Some(&old), None);
        state.orphans.remove(&id);
        state.pairs.remove(id);
        state.bodies[slot as usize].present = false;
        for observer in state.hidden_from.take(id) {
            state.reverse.cannot_see.remove(observer, id);
        }
        for entity in state.reverse.cannot_see.take(id) {
            state.hidden_from.remove(entity, id);
        }
        for actor in state.actors.take(id) {
            state.reverse.entity_of_actor.remove(&actor);
        }
        state.store.remove(id);
        true
    }

    pub(crate) fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>> {
        check_facing(facing).map_err(|error| WorldError::Geometry(id, error))?;
        let slot = self.require_slot(id)?;
        self.state.bodies[slot as usize].facing = facing;
        Ok(())
    }

    pub(crate) fn hide(&mut self, entity: Id, observer: Id) -> bool {
        self.state.reverse.cannot_see.insert(observer, entity);
        self.state.hidden_from.insert(entity, observer)
    }

    pub(crate) fn unhide(&mut self, entity: Id, observer: Id) -> bool {
        self.state.reverse.cannot_see.remove(observer, entity);
        self.state.hidden_from.remove(entity, observer)
    }

    pub(crate) fn actors_of(&self, id: Id) -> impl Iterator<Item = Actor> {
        self.state.actors.of(id)
    }

    pub(crate) fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>> {
        self.require(id)?;
        match *self.state.reverse.entity_of_actor.entry(actor).or_insert(id) {
            other if other != id => Err(WorldError::ActorTaken(actor, other)),
            _ => Ok(self.state.actors.insert(id, actor)),
        }
    }

    pub(crate) fn unbind_actor(&mut self, actor: Actor) -> bool {
        let entity = self.state.reverse.entity_of_actor.remove(&actor);
        entity.is_some_and(|id| self.state.actors.remove(id, actor))
    }

    /// The store, to change what it has on an entity that is in the world.
    pub(crate) fn store_for(&mut self, id: Id) -> Result<&mut Store<Id>, WorldError<Id>> {
        self.require(id).map(|_| &mut self.state.store)
    }

    pub(crate) fn set_acting(&mut self, slots: [Slot; 2]) {
        self.acting = slots;
    }

    pub(crate) fn tidy(&mut self) {
        self.index.tidy();
    }
}

impl<Id: EntityId> World<Id> for HostWorld<Id> {
    #[inline(always)] // A caller that reads a few fields then copies only those.
    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.state.entity(id)
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.state.for_each(visitor);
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
        self.state.hidden_from.contains(entity, observer)
    }

    fn knows_all_hiding(&self) -> bool {
        !self.seams.visibility
    }

    fn is_orphan(&self, id: Id) -> bool {
        self.state.is_orphan(id)
    }

    fn actor_of(&self, id: Id) -> Option<Actor> {
        self.actors_of(id).next()
    }

    fn entity_of(&self, actor: Actor) -> Option<Id> {
        self.state.reverse.entity_of_actor.get(&actor).copied()
    }
}
