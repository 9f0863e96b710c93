//! The world in snapshots, hand-offs, checkpoints and checksums.
//!
//! Each of these takes [`WorldState`] apart with no `..`, so a new field does not compile until it is covered.

use std::{collections::BTreeSet, hash::Hash};

use hashbrown::HashMap;
use selection_core::{
    Actor, EntityId, Status,
    for_hosts::{SavedRelation, SavedState, hash_entity},
};
use targeting_support::{
    Checksum,
    collections::Slot,
    storage::{BadSnapshot, ensure},
    stored,
};

use super::{HostWorld, WorldState, index::WorldIndex, moves::MoveScratch};
use crate::error::WorldError;

stored! {
    /// It is released, so never edit it.
    pub(crate) struct SavedEntity<Id> {
        pub(crate) id: Id,
        pub(crate) owner: Option<Id>,
        pub(crate) hidden_from: Vec<Id>,
        pub(crate) actors: Vec<u64>,
        pub(crate) state: SavedState,
    }

    /// What only some entities have. Variants are only ever added at the end, which needs no new version.
    pub(crate) enum WorldExtra<Id> {
        Status(Id, u32),
        Orphan(Id),
        /// The lower id came first when it was saved.
        PairRelation(Id, Id, SavedRelation),
    }
}

impl<Id> WorldExtra<Id> {
    pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> WorldExtra<New> {
        match self {
            Self::Status(id, bits) => WorldExtra::Status(rename(id), bits),
            Self::Orphan(id) => WorldExtra::Orphan(rename(id)),
            Self::PairRelation(one, other, relation) => {
                WorldExtra::PairRelation(rename(one), rename(other), relation)
            }
        }
    }
}

impl<Id: EntityId> HostWorld<Id> {
    pub(crate) fn save_entity(&self, id: Id) -> Result<SavedEntity<Id>, WorldError<Id>> {
        // The host saves the alliances, and `save_extras` the pairs and the orphans.
        let WorldState {
            slots: _,
            bodies: _,
            positions: _,
            hidden_from,
            actors,
            store,
            alliances: _,
            pairs: _,
            orphans: _,
            reverse: _,
        } = &self.state;
        let entity = self.require(id)?;
        let mut state = SavedState::new(&entity);
        store.save_into(id, &mut state);
        let actors = actors.of(id).map(|actor| actor.0).collect();
        let hidden_from = hidden_from.of(id).collect();
        Ok(SavedEntity { id, owner: entity.owner, hidden_from, actors, state })
    }

    /// The extras of some saved entities. A relation with anyone that `is_saved` refuses is left out.
    pub(crate) fn save_extras(
        &self,
        entities: &[SavedEntity<Id>],
        is_saved: impl Fn(&Id) -> bool,
    ) -> Vec<WorldExtra<Id>> {
        let mut extras = Vec::new();
        for &SavedEntity { id, owner, .. } in entities {
            let status =
                self.find_body(id).map(|body| body.status).filter(|status| !status.is_empty());
            extras.extend(status.map(|status| WorldExtra::Status(id, status.bits().into())));
            if owner.is_some() && self.state.orphans.contains(&id) {
                extras.push(WorldExtra::Orphan(id));
            }
            let pairs = self.state.pairs.of(id).filter(|(other, _)| id < *other && is_saved(other));
            extras.extend(pairs.map(|(other, relation)| {
                WorldExtra::PairRelation(id, other, SavedRelation::new(relation))
            }));
        }
        extras
    }

    /// Adds extras that [`check_extras`] has accepted, to entities that have been loaded.
    pub(crate) fn load_extras(&mut self, extras: &[WorldExtra<Id>]) {
        for extra in extras {
            match *extra {
                WorldExtra::Status(id, bits) => {
                    if let Some(slot) = self.state.slots.find(id) {
                        self.state.bodies[slot as usize].status =
                            Status::from_bits_truncate(bits as u16);
                    }
                }
                WorldExtra::Orphan(id) => {
                    self.state.orphans.insert(id);
                    self.replace_in_index(self.dependants_of(id).into_iter().chain([id]));
                }
                WorldExtra::PairRelation(one, other, ref relation) => {
                    self.state.pairs.set(one, other, Some(relation.load()));
                }
            }
        }
    }

    /// A member of an exported group, without its actors or any link that leads out of the group. `hidden`
    /// and `owned` are shown each link that it is part of.
    pub(crate) fn export_entity(
        &self,
        id: Id,
        group: &BTreeSet<Id>,
        mut hidden: impl FnMut(Id, Id),
        mut owned: impl FnMut(Id, Id),
    ) -> Result<SavedEntity<Id>, WorldError<Id>> {
        let mut entity = self.save_entity(id)?;
        entity.hidden_from.iter().for_each(|&observer| hidden(id, observer));
        self.state.reverse.cannot_see.of(id).for_each(|other| hidden(other, id));
        entity.owner.iter().for_each(|&owner| owned(id, owner));
        self.state.reverse.pets.of(id).for_each(|pet| owned(pet, id));
        entity.actors.clear();
        entity.hidden_from.retain(|observer| group.contains(observer));
        entity.owner.take_if(|owner| !group.contains(owner));
        Ok(entity)
    }

    /// Adds entities that [`check_entities`] has accepted, and whose ids are new, and so meets no error.
    pub(crate) fn load_entities(
        &mut self,
        entities: &[SavedEntity<Id>],
    ) -> Result<(), WorldError<Id>> {
        for &SavedEntity { id, owner, ref hidden_from, ref actors, ref state } in entities {
            self.put(id, state.load(owner))?;
            hidden_from.iter().for_each(|&observer| _ = self.hide(id, observer));
            actors.iter().try_for_each(|&actor| self.bind_actor(id, Actor(actor)).map(drop))?;
            let store = &mut self.state.store;
            state.tags.iter().for_each(|tag| _ = store.add_tag(id, tag));
            for (name, bits) in &state.attributes {
                store.set_attribute(id, name, f64::from_bits(*bits));
            }
        }
        Ok(())
    }

    /// Takes a checkpoint's state. The index is told only of what differs, which between nearby frames is
    /// mostly positions.
    pub(crate) fn rewind_to(&mut self, then: &WorldState<Id>) {
        let Self { state: now, index, .. } = self;
        let is_same = |slot: usize| {
            let both = now.bodies.get(slot).zip(then.bodies.get(slot));
            // A pet's side also hangs on its owners.
            let side_in = |state: &WorldState<Id>| {
                state.placement_at(slot as Slot).map(|placement| placement.side())
            };
            both.is_some_and(|(body, old)| {
                body.is_indexed_like(old) && (body.owner.is_none() || side_in(now) == side_in(then))
            })
        };
        let end = now.bodies.len().max(then.bodies.len());
        let changed: Vec<Slot> =
            (0..end).filter(|&slot| !is_same(slot)).map(|slot| slot as Slot).collect();
        // All leave before any arrives, since an id may have changed slot.
        for &slot in &changed {
            now.body(slot).inspect(|body| index.remove(body.id, slot));
        }
        for &slot in &changed {
            if let Some(body) = then.body(slot)
                && let Some(placement) = then.placement_at(slot)
            {
                index.insert(body.id, slot, placement);
            }
        }
        match index {
            WorldIndex::BuiltIn(blocks) => blocks.move_all(&then.positions),
            WorldIndex::Own(index) => {
                let to_move = |(slot, id)| (id, then.positions[slot as usize]);
                let moves: Vec<_> = then.slots.iter().map(to_move).collect();
                // It took each of these positions once, and holds each of these entities.
                let _ = index.set_positions(&moves);
            }
        }
        now.clone_from(then);
    }

    pub(crate) fn hash_state(&self, sum: &mut Checksum) {
        let WorldState {
            slots,
            bodies: _,
            positions: _,
            hidden_from,
            actors,
            store,
            alliances,
            pairs,
            orphans,
            reverse: _,
        } = &self.state;
        let entities = Checksum::of_any_order(slots.iter(), |(slot, id), sum| {
            id.hash(sum);
            hash_entity(&self.state.at(slot), sum);
        });
        (entities, store.checksum(), alliances, pairs, orphans).hash(sum);
        hidden_from.iter().for_each(|pair| pair.hash(sum));
        actors.iter().for_each(|pair| pair.hash(sum));
    }

    /// Frees unused memory. It closes the gaps among the slots, so every hint is then stale.
    pub(crate) fn shrink_to_fit(&mut self) {
        let WorldState {
            slots,
            bodies,
            positions,
            hidden_from: _,
            actors: _,
            store,
            alliances: _,
            pairs: _,
            orphans: _,
            reverse,
        } = &mut self.state;
        // The game's index may panic, so it is told before anything changes.
        match &mut self.index {
            WorldIndex::BuiltIn(blocks) => **blocks = blocks.packed(slots),
            WorldIndex::Own(index) => index.shrink_to_fit(),
        }
        *positions = slots.iter().map(|(slot, _)| positions[slot as usize]).collect();
        positions.shrink_to_fit();
        bodies.retain(|body| body.present);
        bodies.shrink_to_fit();
        *slots = slots.packed();
        store.shrink_to_fit();
        reverse.entity_of_actor.shrink_to_fit();
        self.move_scratch = MoveScratch::default();
    }
}

/// Checks what the extras say, but not whom they name.
pub(crate) fn check_extras<Id: EntityId>(extras: &[WorldExtra<Id>]) -> Result<(), BadSnapshot> {
    extras.iter().try_for_each(|extra| match extra {
        WorldExtra::Status(_, bits) => {
            let is_known = bits & !u32::from(Status::all().bits()) == 0;
            ensure(is_known, "a status has a flag that this release does not know")
        }
        WorldExtra::Orphan(_) => Ok(()),
        WorldExtra::PairRelation(one, other, _) => {
            ensure(one != other, "an entity has a relation with itself")
        }
    })
}

/// Checks stored entities, each alone and against the others, and gives whether each is alive.
pub(crate) fn check_entities<Id: EntityId>(
    entities: &[SavedEntity<Id>],
) -> Result<HashMap<Id, bool>, WorldError<Id>> {
    let (mut is_alive, mut bound) = (HashMap::new(), HashMap::new());
    for &SavedEntity { id, owner, ref hidden_from, ref actors, ref state } in entities {
        state.load(owner).placement().map_err(|error| WorldError::Geometry(id, error))?;
        if is_alive.insert(id, state.alive).is_some() {
            return Err(WorldError::AlreadySpawned(id));
        }
        if hidden_from.contains(&id) {
            return Err(WorldError::HiddenFromItself(id));
        }
        for &actor in actors {
            if let Some(other) = bound.insert(actor, id) {
                return Err(WorldError::ActorTaken(Actor(actor), other));
            }
        }
        let mut values = state.attributes.iter().map(|&(_, bits)| f64::from_bits(bits));
        if let Some(value) = values.find(|value| !value.is_finite()) {
            return Err(WorldError::NotFinite(value));
        }
    }
    Ok(is_alive)
}
