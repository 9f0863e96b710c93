//! One holder's threat table: its entries, their decay and effects, and the choice of its target.
//!
//! Decay is lazy. A table keeps its values as of `stamp`, and scales them when it is next changed.
//! Other folders only read a [`Table`]. Every change goes through a [`Writer`].

mod decay;
mod effects;
mod entries;
mod open_table;
mod saved;
mod schedules;
mod target;
mod writer;

use alloc::vec::Vec;

use targeting_support::{
    clone_reusing,
    collections::Slot,
    time::{NEVER, Time},
};

use self::{
    effects::ActiveEffect,
    entries::{Entries, Summary},
};
use crate::id::EntityId;

pub(crate) use self::{
    decay::Decay,
    entries::{Entry, EntryFlags},
    open_table::{OpenTable, Rules},
    saved::{SavedFlags, SavedTable},
    schedules::{Schedules, TableMap},
    writer::Writer,
};
pub use self::{
    effects::{ThreatEffect, UNTIL_RELEASED},
    entries::Preference,
    open_table::ThreatOutcome,
    target::margin_for,
};

#[derive(Debug)]
pub(crate) struct Table<Id> {
    entries: Entries<Id>,
    /// Oldest first, as the newest taunt wins. Each also sets a flag on its entry. `Engaged` has no
    /// order and no end, so it is only a flag.
    effects: Vec<ActiveEffect<Id>>,
    /// The union of the entries' flags.
    flags: EntryFlags,
    /// The time at which the entries had their stored values.
    stamp: Time,
    /// The source with the most threat, and the index of its entry.
    leader: Option<Id>,
    leader_at: u32,
    /// The target as of the last `TargetChanged` event.
    target: Option<Id>,
    /// No entry expires before this, so until then `leader` and `target` need no check.
    safe_until: Time,
    /// Whether it is on the list of tables whose target depends on who is in melee.
    contested: bool,
}

clone_reusing!(Table<Id> { entries, effects, flags, stamp, leader, leader_at, target, safe_until, contested });

impl<Id: EntityId> Table<Id> {
    pub(crate) fn new(now: Time) -> Self {
        Self {
            entries: Entries::default(),
            effects: Vec::new(),
            flags: EntryFlags::empty(),
            stamp: now,
            leader: None,
            leader_at: 0,
            target: None,
            safe_until: NEVER,
            contested: false,
        }
    }

    #[inline]
    pub(crate) fn entries(&self) -> &Entries<Id> {
        &self.entries
    }

    /// The stored entry of the source that led at the last change.
    #[inline]
    pub(crate) fn leader_entry(&self) -> Option<Entry<Id>> {
        self.leader.map(|_| self.entries.get(self.leader_at as usize))
    }

    /// Whether any entry has any of these flags.
    #[inline]
    pub(crate) fn has_any(&self, flags: EntryFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// The entries that have not expired by `now`, with their values then.
    #[inline]
    pub(crate) fn live(&self, now: Time, decay: &Decay) -> impl Iterator<Item = Entry<Id>> + Clone {
        let kept = decay.kept(self.stamp, now);
        let decayed =
            self.entries.iter().map(move |entry| Entry { value: entry.value * kept, ..entry });
        decayed.filter(|&entry| decay.keeps(entry))
    }

    /// The source's entry with its value at `now`, unless it has expired.
    #[inline]
    pub(crate) fn live_entry(&self, source: Id, now: Time, decay: &Decay) -> Option<Entry<Id>> {
        let mut entry = self.entries.find(source)?;
        entry.value *= decay.kept(self.stamp, now);
        decay.keeps(entry).then_some(entry)
    }

    /// True only if no entry has expired by `now`. It reads no entry.
    #[inline]
    pub(crate) fn is_fresh(&self, now: Time) -> bool {
        now < self.safe_until
    }

    /// Whether it still holds an entry that has decayed away.
    #[inline]
    pub(crate) fn has_expired(&self, now: Time, decay: &Decay) -> bool {
        !self.is_fresh(now) && self.live(now, decay).count() < self.entries.len()
    }

    /// Applies the old rate of decay up to `now`, before another rate takes over.
    pub(crate) fn end_decay_rate(&mut self, now: Time, old: &Decay) {
        self.apply_decay(now, old);
        self.safe_until = now;
    }

    /// Looks up the world slot of every source again.
    pub(crate) fn renew_hints(&mut self, slot_of: impl Fn(Id) -> Slot) {
        self.entries.renew_hints(slot_of);
    }

    /// Moves the stamp to `now`. New threat is then added exactly, and decays only from now on.
    #[inline]
    fn apply_decay(&mut self, now: Time, decay: &Decay) {
        let kept = decay.kept(self.stamp, now);
        self.stamp = now;
        if kept != 1.0 {
            self.entries.scale(kept);
        }
    }

    /// Works out `flags` and the leader again, after the entries have changed.
    #[inline]
    fn take_summary(&mut self, Summary { flags, highest, .. }: Summary) {
        let entries = &self.entries;
        // In a tie the leader stays, and otherwise the oldest wins.
        let leader = (self.leader.and_then(|leader| entries.position(leader)))
            .filter(|&at| entries.get(at).value == highest)
            .or_else(|| entries.oldest_with(|run| run.highest));
        self.leader = leader.map(|at| entries.get(at).source);
        (self.flags, self.leader_at) = (flags, leader.unwrap_or(0) as u32);
    }
}
