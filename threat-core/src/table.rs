//! One holder's table, as data.

use alloc::vec::Vec;

use crate::{
    decay::Decay,
    id::EntityId,
    time::{NEVER, Time},
};

/// A state that an entry can be in, beside its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ThreatEffect {
    /// The source is the target, unless a newer taunt or a fixation is running.
    Taunt,
    /// The source is the target, whoever taunts.
    Fixate,
    /// The source is chosen only as a last resort.
    Suppressed,
    /// The source is never chosen, even when forced.
    Unavailable,
    /// The source stays in the table with no threat.
    Engaged,
}

impl ThreatEffect {
    pub(crate) fn forces(self) -> bool {
        matches!(self, Self::Taunt | Self::Fixate)
    }

    fn keeps(self) -> bool {
        self.forces() || self == Self::Engaged
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<Id> {
    pub(crate) source: Id,
    /// The threat at the table's stamp.
    pub(crate) value: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Running<Id> {
    pub(crate) source: Id,
    pub(crate) effect: ThreatEffect,
    pub(crate) until: Time,
}

#[derive(Clone, Debug)]
pub(crate) struct Table<Id> {
    /// Oldest first, which is how ties break.
    pub(crate) entries: Vec<Entry<Id>>,
    /// Oldest first, as the newest taunt wins.
    pub(crate) effects: Vec<Running<Id>>,
    pub(crate) stamp: Time,
    /// A copy of the highest entry.
    pub(crate) leader: Option<Entry<Id>>,
    /// The target as last announced.
    pub(crate) target: Option<Id>,
    /// No entry expires before this.
    pub(crate) safe_until: Time,
}

impl<Id: EntityId> Table<Id> {
    pub(crate) fn new(now: Time) -> Self {
        Self {
            entries: Vec::new(),
            effects: Vec::new(),
            stamp: now,
            leader: None,
            target: None,
            safe_until: NEVER,
        }
    }

    /// It reads on past a match, as stopping at a random place would be mispredicted.
    #[inline]
    pub(crate) fn position(&self, source: Id) -> Option<usize> {
        let mut found = usize::MAX;
        for (at, entry) in self.entries.iter().enumerate() {
            found = core::hint::select_unpredictable(entry.source == source, at, found);
        }
        (found != usize::MAX).then_some(found)
    }

    pub(crate) fn entry(&self, source: Id) -> Option<Entry<Id>> {
        self.position(source).map(|at| self.entries[at])
    }

    pub(crate) fn has(&self, source: Id, effect: ThreatEffect) -> bool {
        self.has_any(source, |running| running == effect)
    }

    pub(crate) fn has_any(&self, source: Id, test: impl Fn(ThreatEffect) -> bool) -> bool {
        self.effects.iter().any(|running| running.source == source && test(running.effect))
    }

    pub(crate) fn leader_id(&self) -> Option<Id> {
        self.leader.map(|leader| leader.source)
    }

    /// Whether an entry is still there when the fraction `kept` of its value is left.
    pub(crate) fn survives(&self, entry: Entry<Id>, kept: f64, decay: &Decay) -> bool {
        entry.value * kept > decay.forget_below || self.has_any(entry.source, ThreatEffect::keeps)
    }

    /// The entries that have not expired by `now`, with their values then.
    pub(crate) fn live(&self, now: Time, decay: &Decay) -> impl Iterator<Item = Entry<Id>> + Clone {
        let kept = decay.kept(self.stamp, now);
        self.entries
            .iter()
            .filter(move |&&entry| self.survives(entry, kept, decay))
            .map(move |&entry| Entry { value: entry.value * kept, ..entry })
    }

    /// Moves the stamp to `now`. Fresh threat is then added exactly, and decays only from now on.
    #[inline]
    pub(crate) fn restamp(&mut self, now: Time, kept: f64) {
        self.stamp = now;
        if kept != 1.0 {
            self.entries.iter_mut().for_each(|entry| entry.value *= kept);
            self.leader.iter_mut().for_each(|leader| leader.value *= kept);
        }
    }

    pub(crate) fn earliest_expiry(&self, decay: &Decay) -> Time {
        self.entries
            .iter()
            .filter(|entry| !self.has_any(entry.source, ThreatEffect::keeps))
            .map(|entry| entry.value)
            .reduce(f64::min)
            .map_or(NEVER, |weakest| decay.lasts_until(weakest, self.stamp))
    }

    pub(crate) fn next_effect_end(&self) -> Time {
        self.effects.iter().map(|running| running.until).min().unwrap_or(NEVER)
    }
}
