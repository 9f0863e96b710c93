//! Kills and despawns that wait for the last attack of a simultaneous tick.

use std::{collections::VecDeque, mem};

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
pub(crate) struct Deferred<Id> {
    /// True while a simultaneous tick delivers its attacks.
    pub(crate) is_on: bool,
    /// The next to take effect is first.
    requests: VecDeque<(Id, Fate)>,
    latest: HashMap<Id, Fate>,
}

impl<Id: EntityId> Deferred<Id> {
    pub(crate) fn new() -> Self {
        Self { is_on: false, requests: Default::default(), latest: HashMap::new() }
    }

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
