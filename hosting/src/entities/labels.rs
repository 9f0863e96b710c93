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

    /// Gives the entity a tag, and says whether it lacked it.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world.
    pub fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>> {
        Ok(self.lend_without_journal().world.store_for(id)?.add_tag(id, tag))
    }

    /// Takes a tag away, and says whether the entity had it.
    pub fn remove_tag(&mut self, id: Id, tag: &str) -> bool {
        self.lend_without_journal().world.store_for(id).is_ok_and(|store| store.remove_tag(id, tag))
    }

    /// The value of the entity's attribute in the built-in store.
    pub fn attribute(&self, id: Id, name: &str) -> Option<f64> {
        self.state().world.store().attribute(id, name)
    }

    /// Gives the entity an attribute, or a new value for one.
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

    /// Makes an actor represent an entity until it despawns, and says whether it did not already.
    ///
    /// An entity can have several, such as one for each collider. Candidates name the lowest.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the actor represents another.
    pub fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>> {
        self.lend_without_journal().world.bind_actor(id, actor)
    }

    /// Undoes [`bind_actor`](Self::bind_actor), and says whether the actor was bound.
    pub fn unbind_actor(&mut self, actor: Actor) -> bool {
        let State { world, inbox, .. } = self.lend_without_journal();
        // A queued activation that names the actor keeps the entity that it meant.
        if let Some(entity) = world.entity_of(actor) {
            inbox.queue.lock().resolve(actor, entity);
        }
        world.unbind_actor(actor)
    }
}

/// The store of a host that was given none.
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
