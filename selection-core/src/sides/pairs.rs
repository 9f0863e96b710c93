//! Relations between single entities, as in a duel.

use alloc::collections::BTreeMap;

use derive_where::derive_where;

use super::hostility::Relation;

/// The pairs of entities whose relation overrides any hostility rule. Each pair is stored in both
/// directions.
#[derive(Clone, Debug, Hash)]
#[derive_where(Default)]
pub struct PairRelations<Id>(BTreeMap<Id, BTreeMap<Id, Relation>>);

impl<Id: Copy + Ord> PairRelations<Id> {
    /// Returns these relations, or `None` if there are none.
    #[inline]
    pub fn unless_empty(&self) -> Option<&Self> {
        (!self.0.is_empty()).then_some(self)
    }

    /// The relation of two entities, if they have their own.
    pub fn between(&self, one: Id, other: Id) -> Option<Relation> {
        self.0.get(&one)?.get(&other).copied()
    }

    /// Whether the entity has a relation of its own with anyone.
    pub fn includes(&self, entity: Id) -> bool {
        self.0.contains_key(&entity)
    }

    /// Lists the entities with which this entity has a pair relation, in id order.
    pub fn of(&self, entity: Id) -> impl Iterator<Item = (Id, Relation)> {
        self.0.get(&entity).into_iter().flatten().map(|(&other, &relation)| (other, relation))
    }

    /// Sets or ends the relation of two different entities, and returns whether it changed.
    pub fn set(&mut self, one: Id, other: Id, relation: Option<Relation>) -> bool {
        let changes = self.between(one, other) != relation;
        for (from, to) in [(one, other), (other, one)] {
            let relations = self.0.entry(from).or_default();
            match relation {
                Some(relation) => relations.insert(to, relation),
                None => relations.remove(&to),
            };
            if relations.is_empty() {
                self.0.remove(&from);
            }
        }
        changes
    }

    /// Ends every relation of an entity.
    pub fn remove(&mut self, entity: Id) {
        let Some(relations) = self.0.remove(&entity) else { return };
        for other in relations.into_keys() {
            self.set(entity, other, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_that_leaves_takes_both_ends_of_its_relations() {
        let mut pairs = PairRelations::default();
        pairs.set(1, 2, Some(Relation::Hostile));
        pairs.set(3, 1, Some(Relation::Friendly));
        assert_eq!(pairs.between(2, 1), Some(Relation::Hostile));
        pairs.remove(1);
        assert!(pairs.unless_empty().is_none());
    }
}
