//! When each entity's cooldowns end.

use derive_where::derive_where;
use hashbrown::HashMap;
use smallvec::SmallVec;
use targeting_support::time::Time;

use crate::id::EntityId;

/// Which cooldown, by its number in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Timer {
    Ability(usize),
    Shared(usize),
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Cooldown {
    pub(crate) timer: Timer,
    pub(crate) ready_at: Time,
}

/// A cooldown that has ended stays until it is set again, so that passing time costs nothing.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Cooldowns<Id>(HashMap<Id, SmallVec<[Cooldown; 2]>>);

impl<Id: EntityId> Cooldowns<Id> {
    /// The entity's cooldowns that have yet to end, oldest first.
    pub(crate) fn running(&self, entity: Id, now: Time) -> impl Iterator<Item = Cooldown> + '_ {
        let all = self.0.get(&entity).into_iter().flatten().copied();
        all.filter(move |cooldown| cooldown.ready_at > now)
    }

    /// Replaces the cooldown, whether that makes it longer or shorter.
    pub(crate) fn set(&mut self, entity: Id, cooldown: Cooldown, now: Time) {
        if let Some(held) = self.0.get_mut(&entity) {
            held.retain(|other| other.timer != cooldown.timer);
        }
        if cooldown.ready_at > now {
            self.0.entry(entity).or_default().push(cooldown);
        }
    }

    pub(crate) fn remove(&mut self, entity: Id) {
        self.0.remove(&entity);
    }

    /// Keeps the cooldowns for which `keep`, which may change them, is true.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&mut Cooldown) -> bool) {
        self.0.retain(|_, held| {
            held.retain(&mut keep);
            !held.is_empty()
        });
    }

    /// Forgets those that have ended.
    pub(crate) fn shrink_to_fit(&mut self, now: Time) {
        self.retain(|cooldown| cooldown.ready_at > now);
        self.0.values_mut().for_each(SmallVec::shrink_to_fit);
        self.0.shrink_to_fit();
    }

    /// Everyone who has had a cooldown, in hash order.
    pub(crate) fn holders(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.keys().copied()
    }
}
