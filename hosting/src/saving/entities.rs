//! Entities to and from their stored form.

use selection_core::{Actor, EntityId, EntityState, Layers, Team, Zone, internal::SavedKind};

use super::format::{SavedEntity, SavedState};
use crate::{error::WorldError, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    pub(crate) fn save_entity(&self, id: Id, state: &EntityState<Id>) -> SavedEntity<Id> {
        let stored = self.store.get(&id).cloned().unwrap_or_default();
        SavedEntity {
            id,
            owner: state.owner,
            hidden_from: self.world.hidden_from.of(id).collect(),
            actors: self.world.actors.of(id).map(|actor| actor.0).collect(),
            state: SavedState {
                position: state.position.map(f32::to_bits),
                facing: state.facing.map(f32::to_bits),
                zone: state.zone.0,
                kind: SavedKind::new(state.kind),
                team: state.team.map(|team| team.0),
                layers: state.layers.0,
                body_radius: state.body_radius.to_bits(),
                alive: state.alive,
                tags: stored.tags.into_iter().collect(),
                attributes: stored
                    .attributes
                    .into_iter()
                    .map(|(name, value)| (name, value.to_bits()))
                    .collect(),
            },
        }
    }

    /// Adds entities that a trial has accepted, and so meets no error.
    pub(crate) fn load_entities(
        &mut self,
        entities: &[SavedEntity<Id>],
    ) -> Result<(), WorldError<Id>> {
        for entity in entities {
            self.world.put(entity.id, entity.load())?;
            for &observer in &entity.hidden_from {
                self.world.hide(entity.id, observer);
            }
            for &actor in &entity.actors {
                self.world.bind_actor(entity.id, Actor(actor))?;
            }
            for tag in &entity.state.tags {
                self.add_tag(entity.id, tag)?;
            }
            for (name, bits) in &entity.state.attributes {
                self.set_attribute(entity.id, name, f64::from_bits(*bits))?;
            }
        }
        Ok(())
    }
}

impl<Id: EntityId> SavedEntity<Id> {
    pub(crate) fn load(&self) -> EntityState<Id> {
        let saved = &self.state;
        let kind = saved.kind.load();
        let mut state = EntityState::new(kind, saved.position.map(f32::from_bits))
            .with_facing(saved.facing.map(f32::from_bits))
            .with_zone(Zone(saved.zone))
            .with_layers(Layers(saved.layers))
            .with_body_radius(f32::from_bits(saved.body_radius));
        (state.owner, state.team, state.alive) = (self.owner, saved.team.map(Team), saved.alive);
        state
    }
}
