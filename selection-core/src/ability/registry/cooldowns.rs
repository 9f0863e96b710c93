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
    /// When it ends, which brings one charge back.
    pub(crate) ready_at: Time,
    /// How many more charges come back after that.
    pub(crate) further: u32,
    /// The time that each of those takes. It is 0 if there are none.
    pub(crate) period: Time,
}

impl Cooldown {
    /// A cooldown with no further charges to come.
    pub(crate) fn once(timer: Timer, ready_at: Time) -> Self {
        Self { timer, ready_at, further: 0, period: 0 }
    }

    pub(crate) fn with_further(self, further: u32, period: Time) -> Self {
        Self { further, period: if further > 0 { period } else { 0 }, ..self }
    }

    /// The cooldown without the charges that are back by now, unless all are.
    #[inline]
    fn as_of(self, now: Time) -> Option<Self> {
        if self.ready_at > now {
            return Some(self);
        }
        let returned =
            now.saturating_sub(self.ready_at).checked_div(self.period)?.saturating_add(1);
        let further = self.further.checked_sub(returned.try_into().ok()?)?;
        let ready_at = self.ready_at.saturating_add(returned.saturating_mul(self.period));
        Some(Self { ready_at, ..self }.with_further(further, self.period))
    }
}

/// A cooldown that has ended stays until it is set again, so that passing time costs nothing.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Cooldowns<Id>(HashMap<Id, SmallVec<[Cooldown; 2]>>);

impl<Id: EntityId> Cooldowns<Id> {
    /// The entity's cooldowns that have yet to end, oldest first.
    pub(crate) fn running(&self, entity: Id, now: Time) -> impl Iterator<Item = Cooldown> + '_ {
        let all = self.0.get(&entity).into_iter().flatten().copied();
        all.filter_map(move |cooldown| cooldown.as_of(now))
    }

    #[inline]
    pub(crate) fn find(&self, entity: Id, timer: Timer, now: Time) -> Option<Cooldown> {
        self.0.get(&entity)?.iter().find(|cooldown| cooldown.timer == timer)?.as_of(now)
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
        self.retain(|cooldown| cooldown.as_of(now).is_some());
        self.0.values_mut().for_each(SmallVec::shrink_to_fit);
        self.0.shrink_to_fit();
    }

    /// Everyone who has had a cooldown, in hash order.
    pub(crate) fn holders(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.keys().copied()
    }
}
