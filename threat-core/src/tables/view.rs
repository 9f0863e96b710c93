//! A table in order: as a weapon tries its sources, and as a threat meter lists them.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use smallvec::SmallVec;
use targeting_support::{
    collections::{NO_SLOT, Slot},
    prefetch,
    time::Time,
};

use super::ThreatTables;
use crate::{
    id::EntityId,
    table::{Decay, Entry, EntryFlags, Preference, Table},
};

/// One line of a threat meter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedSource<Id> {
    /// The entity that this line is for.
    pub source: Id,
    /// The source's current threat.
    pub threat: f64,
    /// The source's threat divided by the current target's, so 1.3 is 130%.
    ///
    /// It is `None` if the holder has no target, or the target has no threat.
    pub share: Option<f64>,
}

impl<Id> RankedSource<Id> {
    /// Creates a line, for a mock to return.
    pub fn new(source: Id, threat: f64, share: Option<f64>) -> Self {
        Self { source, threat, share }
    }
}

/// One holder's table, looked up once.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'a, Id> {
    table: &'a Table<Id>,
    now: Time,
    decay: &'a Decay,
}

impl<Id: EntityId> ThreatTables<Id> {
    #[inline]
    pub(crate) fn view(&self, holder: Id, hint: Slot) -> Option<TableView<'_, Id>> {
        let table = self.state.tables.get(holder, hint)?;
        Some(TableView { table, now: self.state.now, decay: &self.decay })
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.state.tables.address_of(slot).map(prefetch);
        self.state.holders.prefetch(slot);
    }
}

impl<Id: EntityId> TableView<'_, Id> {
    /// As [`ThreatTables::forced_target`].
    #[inline]
    pub fn forced(&self) -> Option<Id> {
        self.table.forced()
    }

    /// The target as of the last `TargetChanged` event.
    pub fn reported_target(&self) -> Option<Id> {
        self.table.reported_target()
    }

    /// Whether it has a source that was in fog when last checked.
    pub fn has_fog(&self) -> bool {
        self.table.has_any(EntryFlags::FOGGED)
    }

    /// Its sources, each with a hint of its world slot. Some may have decayed away.
    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = (Id, Slot)> {
        self.table.entries().iter().map(|entry| (entry.source, entry.hint))
    }

    /// A hint of its leader's world slot.
    #[inline]
    pub fn leader_hint(&self) -> Option<Slot> {
        self.table.leader_entry().map(|entry| entry.hint)
    }

    /// Each source that is not unavailable, with its threat, the oldest first.
    pub fn available(&self) -> impl Iterator<Item = (Id, f64)> {
        let entries = self.table.live(self.now, self.decay);
        entries
            .filter(|&entry| entry.preference() != Preference::Never)
            .map(|entry| (entry.source, entry.value))
    }

    /// How willing the holder is to attack one source.
    #[inline]
    pub fn preference(&self, source: Id) -> Preference {
        if !self.table.has_any(EntryFlags::OVERRULING) {
            return Preference::Normal;
        }
        self.table
            .live_entry(source, self.now, self.decay)
            .map_or(Preference::Normal, Entry::preference)
    }

    /// Calls `visit` with the target, and then with the other sources that can be chosen, best
    /// first, until it breaks. Each comes with its slot hint.
    #[inline]
    pub fn offer(&self, mut visit: impl FnMut(Id, Slot) -> ControlFlow<()>) -> ControlFlow<()> {
        let Self { table, now, decay } = *self;
        let Some(target) = table.target(now, decay) else { return ControlFlow::Continue(()) };
        let leader = table.leader_entry().filter(|leader| leader.source == target);
        let entry = leader.or_else(|| table.entries().find(target));
        visit(target, entry.map_or(NO_SLOT, |entry| entry.hint))?;
        if table.entries().len() == 1 {
            return ControlFlow::Continue(());
        }
        // A weapon usually takes the target, so the rest are ranked only now.
        let mut others: SmallVec<[(usize, Entry<Id>); 64]> = SmallVec::new();
        for (age, entry) in table.live(now, decay).enumerate() {
            if entry.source != target && entry.preference() != Preference::Never {
                others.push((age, entry));
            }
        }
        others.sort_unstable_by(|(age, entry), (other_age, other)| {
            let by_threat = table.rank_order(entry, other).then(age.cmp(other_age));
            entry.preference().cmp(&other.preference()).then(by_threat)
        });
        others.iter().try_for_each(|(_, entry)| visit(entry.source, entry.hint))
    }

    pub(super) fn ranked(&self) -> Vec<RankedSource<Id>> {
        let Self { table, now, decay } = *self;
        let target =
            table.target(now, decay).and_then(|target| table.live_entry(target, now, decay));
        let target_threat = target.map(|entry| entry.value).filter(|&threat| threat > 0.0);
        let mut entries: Vec<_> = table.live(now, decay).collect();
        // The sort is stable, so the oldest of equals stays first.
        entries.sort_by(|one, other| table.rank_order(one, other));
        let share = |threat: f64| target_threat.map(|whole| (threat / whole).min(f64::MAX));
        entries
            .iter()
            .map(|entry| RankedSource::new(entry.source, entry.value, share(entry.value)))
            .collect()
    }
}
