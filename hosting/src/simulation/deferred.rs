//! Kills and despawns that wait for the last attack of a simultaneous tick.

use std::{collections::VecDeque, mem};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::EntityId;

/// What an action has asked to become of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Alive,
    Dead,
    Gone,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Deferred<Id> {
    /// True while a simultaneous tick delivers its attacks.
    pub(crate) is_on: bool,
    /// The next to take effect is first.
    requests: VecDeque<(Id, Fate)>,
    latest: HashMap<Id, Fate>,
    /// Who had hit each entity last as its death was asked for. The tick's later hits do not take the kill.
    pub(crate) killers: HashMap<Id, Id>,
}

impl<Id: EntityId> Deferred<Id> {
    /// What the entity will be after the last attack, if any action has changed that.
    pub(crate) fn fate_of(&self, id: Id) -> Option<Fate> {
        self.latest.get(&id).copied()
    }

    /// Stops deferring, and takes the oldest request that has yet to be carried out.
    pub(crate) fn take_next(&mut self) -> Option<(Id, Fate)> {
        if mem::take(&mut self.is_on) {
            self.latest.clear();
        }
        self.requests.pop_front()
    }

    /// Says whether it changes the entity's fate, so that one death is credited once.
    pub(crate) fn request(&mut self, id: Id, fate: Fate) -> bool {
        let changes = self.fate_of(id).is_none_or(|latest| latest != fate && latest != Fate::Gone);
        if changes {
            self.latest.insert(id, fate);
            self.requests.push_back((id, fate));
        }
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_death_counts_once_and_nothing_follows_a_despawn() {
        let mut deferred = Deferred::default();
        let fates = [Fate::Dead, Fate::Dead, Fate::Gone, Fate::Alive];
        assert_eq!(fates.map(|fate| deferred.request(1, fate)), [true, false, true, false]);
    }
}
