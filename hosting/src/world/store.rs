//! The built-in store of tags and attributes, so that abilities work before a game has its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::{EntityId, for_hosts::SavedState};
use targeting_support::{Checksum, clone_reusing};

#[derive(Clone, Debug, Default)]
struct TagsAndAttributes {
    tags: BTreeSet<String>,
    attributes: BTreeMap<String, f64>,
}

impl TagsAndAttributes {
    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.attributes.is_empty()
    }
}

#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Store<Id> {
    by_entity: HashMap<Id, TagsAndAttributes>,
}

clone_reusing!(Store<Id> { by_entity });

impl<Id: EntityId> Store<Id> {
    pub(crate) fn has_tag(&self, id: Id, tag: &str) -> bool {
        self.by_entity.get(&id).is_some_and(|stored| stored.tags.contains(tag))
    }

    pub(crate) fn add_tag(&mut self, id: Id, tag: &str) -> bool {
        self.by_entity.entry(id).or_default().tags.insert(tag.into())
    }

    pub(crate) fn remove_tag(&mut self, id: Id, tag: &str) -> bool {
        self.by_entity.get_mut(&id).is_some_and(|stored| stored.tags.remove(tag))
    }

    pub(crate) fn attribute(&self, id: Id, name: &str) -> Option<f64> {
        self.by_entity.get(&id)?.attributes.get(name).copied()
    }

    pub(crate) fn attribute_mut(&mut self, id: Id, name: &str) -> Option<&mut f64> {
        self.by_entity.get_mut(&id)?.attributes.get_mut(name)
    }

    pub(crate) fn set_attribute(&mut self, id: Id, name: &str, value: f64) {
        self.by_entity.entry(id).or_default().attributes.insert(name.into(), value);
    }

    pub(super) fn remove(&mut self, id: Id) {
        self.by_entity.remove(&id);
    }

    pub(super) fn save_into(&self, id: Id, saved: &mut SavedState) {
        if let Some(TagsAndAttributes { tags, attributes }) = self.by_entity.get(&id) {
            saved.tags.extend(tags.iter().cloned());
            saved
                .attributes
                .extend(attributes.iter().map(|(name, value)| (name.clone(), value.to_bits())));
        }
    }

    pub(super) fn checksum(&self) -> u64 {
        let filled = self.by_entity.iter().filter(|(_, stored)| !stored.is_empty());
        Checksum::of_any_order(filled, |(id, TagsAndAttributes { tags, attributes }), sum| {
            (id, tags).hash(sum);
            attributes.iter().for_each(|(name, value)| (name, value.to_bits()).hash(sum));
        })
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.by_entity.retain(|_, stored| !stored.is_empty());
        self.by_entity.shrink_to_fit();
    }
}
