//! What a game attaches to an entity for abilities and queries: tags, attributes and actors.

use selection_core::{AbilityStore, Actor, Charge, EntityId, Game, Lookup, World};

use crate::{
    error::WorldError,
    simulation::{Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Whether the entity has the tag in the built-in store.
    pub fn has_tag(&self, id: Id, tag: &str) -> bool {
        self.state().world.store().has_tag(id, tag)
    }

    /// Gives the entity a tag, which abilities can require or be blocked by. Returns `false` if it already had the tag.
    ///
    /// The tag goes in the built-in store, which abilities ignore if you gave the builder your own `store`.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world.
    pub fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>> {
        Ok(self.lend_without_journal().world.store_for(id)?.add_tag(id, tag))
    }

    /// Removes a tag from the built-in store. Returns `true` if the entity had it.
    pub fn remove_tag(&mut self, id: Id, tag: &str) -> bool {
        self.lend_without_journal().world.store_for(id).is_ok_and(|store| store.remove_tag(id, tag))
    }

    /// Returns the entity's attribute from the built-in store, or `None` if it has none with that name.
    pub fn attribute(&self, id: Id, name: &str) -> Option<f64> {
        self.state().world.store().attribute(id, name)
    }

    /// Sets an attribute, such as mana, which abilities can require and pay their costs from.
    ///
    /// The value goes in the built-in store, which abilities ignore if you gave the builder your own `store`.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the value is not finite.
    pub fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), WorldError<Id>> {
        if !value.is_finite() {
            return Err(WorldError::NotFinite(value));
        }
        self.lend_without_journal().world.store_for(id)?.set_attribute(id, name, value);
        Ok(())
    }

    /// Binds an [`Actor`], which is your handle for an engine object such as a collider, to an entity.
    ///
    /// Queries and activations can then name the entity by that handle, until the entity despawns. An entity can have
    /// several actors, such as one for each collider, and query results report the lowest. Returns `false` if the two
    /// were already bound.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the actor is bound to another entity.
    pub fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>> {
        self.lend_without_journal().world.bind_actor(id, actor)
    }

    /// Undoes [`bind_actor`](Self::bind_actor). Returns `true` if the actor was bound.
    pub fn unbind_actor(&mut self, actor: Actor) -> bool {
        let State { world, inbox, .. } = self.lend_without_journal();
        // A queued activation that names the actor keeps the entity that it meant.
        if let Some(entity) = world.entity_of(actor) {
            inbox.queue.lock().resolve(actor, entity);
        }
        world.unbind_actor(actor)
    }
}

/// The built-in store of tags and attributes, which a host uses unless you give the builder your own.
impl<Id: EntityId, G: Game> AbilityStore<Id, G> for Simulation<Id> {
    fn has_tag(&self, _: &G::State<'_, '_>, tag: &Lookup<'_, Id>) -> bool {
        self.has_tag(tag.entity, tag.name)
    }

    fn attribute(&self, _: &G::State<'_, '_>, attribute: &Lookup<'_, Id>) -> Option<f64> {
        self.attribute(attribute.entity, attribute.name)
    }

    fn pay(&mut self, _: &mut G::State<'_, '_>, charge: &Charge<'_, Id>) {
        if let Ok(store) = self.lend_without_journal().world.store_for(charge.entity)
            && let Some(value) = store.attribute_mut(charge.entity, charge.attribute)
        {
            *value -= charge.amount;
        }
    }
}
