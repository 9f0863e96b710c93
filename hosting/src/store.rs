//! The built-in store of tags and attributes, so that abilities work before a game has its own.

use std::collections::{BTreeMap, BTreeSet};

use selection_core::{AbilityStore, Charge, EntityId, Game, Lookup};

use crate::{error::WorldError, simulation::Simulation};

/// What the store has on one entity.
#[derive(Clone, Debug, Default)]
pub(crate) struct TagsAndAttributes {
    pub(crate) tags: BTreeSet<String>,
    pub(crate) attributes: BTreeMap<String, f64>,
}

impl<Id: EntityId> Simulation<Id> {
    /// Whether the entity has the tag in the built-in store.
    pub fn has_tag(&self, id: Id, tag: &str) -> bool {
        self.store.get(&id).is_some_and(|stored| stored.tags.contains(tag))
    }

    /// Gives the entity a tag, and says whether it lacked it.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world.
    pub fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>> {
        Ok(self.stored_mut(id)?.tags.insert(tag.into()))
    }

    /// Takes a tag away, and says whether the entity had it.
    pub fn remove_tag(&mut self, id: Id, tag: &str) -> bool {
        self.store.get_mut(&id).is_some_and(|stored| stored.tags.remove(tag))
    }

    /// The value of the entity's attribute in the built-in store.
    pub fn attribute(&self, id: Id, name: &str) -> Option<f64> {
        self.store.get(&id)?.attributes.get(name).copied()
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
        self.stored_mut(id)?.attributes.insert(name.into(), value);
        Ok(())
    }

    fn stored_mut(&mut self, id: Id) -> Result<&mut TagsAndAttributes, WorldError<Id>> {
        self.world.require(id)?;
        Ok(self.store.entry(id).or_default())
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
        if let Some(value) = self
            .store
            .get_mut(&charge.entity)
            .and_then(|stored| stored.attributes.get_mut(charge.attribute))
        {
            *value -= charge.amount;
        }
    }
}
