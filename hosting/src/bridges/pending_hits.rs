//! The hits that wait for the game's hostility to say whether they were between friends.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{Hash, Hasher},
};

use derive_where::derive_where;
use selection_core::EntityId;

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct PendingHit<Id> {
    pub(crate) attacker: Id,
    pub(crate) victim: Id,
    /// As bits, so that it can be hashed.
    pub(crate) damage: u64,
}

/// A queue from which a death can take its own hits, without going through the rest.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct PendingHits<Id> {
    /// By a number that grows with each.
    hits: BTreeMap<u64, PendingHit<Id>>,
    /// Each hit's number, under its attacker and under its victim.
    by_entity: BTreeSet<(Id, u64)>,
}

impl<Id: EntityId> PendingHits<Id> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &PendingHit<Id>> {
        self.hits.values()
    }

    /// The hits by the entity and on it, each with its number.
    pub(crate) fn of(&self, id: Id) -> impl Iterator<Item = (u64, PendingHit<Id>)> {
        let numbers = self.by_entity.range((id, 0)..=(id, u64::MAX));
        numbers.map(|(_, number)| (*number, self.hits[number]))
    }

    pub(crate) fn push(&mut self, hit: PendingHit<Id>) {
        self.insert(self.hits.last_key_value().map_or(0, |(last, _)| last + 1), hit);
    }

    #[inline]
    pub(crate) fn take_oldest(&mut self) -> Option<PendingHit<Id>> {
        self.take(*self.hits.first_key_value()?.0)
    }

    /// Takes the hits on these victims, oldest first.
    pub(crate) fn take_on(&mut self, victims: &BTreeSet<Id>) -> Vec<PendingHit<Id>> {
        let on = |&victim| self.of(victim).filter(move |(_, hit)| hit.victim == victim);
        let numbers: BTreeSet<u64> =
            victims.iter().flat_map(on).map(|(number, _)| number).collect();
        numbers.into_iter().filter_map(|number| self.take(number)).collect()
    }

    /// Gives one attacker's hits to another. They keep their places.
    pub(crate) fn reassign(&mut self, from: Id, to: Id) {
        for (number, hit) in Vec::from_iter(self.of(from).filter(|(_, hit)| hit.attacker == from)) {
            self.take(number);
            self.insert(number, PendingHit { attacker: to, ..hit });
        }
    }

    /// Drops the hits by the entity and on it.
    pub(crate) fn forget(&mut self, id: Id) {
        Vec::from_iter(self.of(id)).into_iter().for_each(|(number, _)| _ = self.take(number));
    }

    fn insert(&mut self, number: u64, hit: PendingHit<Id>) {
        self.hits.insert(number, hit);
        self.by_entity.extend([(hit.attacker, number), (hit.victim, number)]);
    }

    fn take(&mut self, number: u64) -> Option<PendingHit<Id>> {
        let hit = self.hits.remove(&number)?;
        self.by_entity.remove(&(hit.attacker, number));
        self.by_entity.remove(&(hit.victim, number));
        Some(hit)
    }
}

/// A restored twin numbers its hits anew, so the numbers must not reach the checksum.
impl<Id: Hash> Hash for PendingHits<Id> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hits.len().hash(state);
        self.hits.values().for_each(|hit| hit.hash(state));
    }
}
