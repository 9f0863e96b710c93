//! One holder's table, as data.

use alloc::vec::Vec;

use crate::{
    decay::Decay,
    entries::{Entries, Entry, Marks},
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Running<Id> {
    pub(crate) source: Id,
    pub(crate) effect: ThreatEffect,
    pub(crate) until: Time,
}

#[derive(Debug)]
pub(crate) struct Table<Id> {
    pub(crate) entries: Entries<Id>,
    /// Oldest first, as the newest taunt wins. Each has its mark on its entry.
    pub(crate) effects: Vec<Running<Id>>,
    /// Every mark that some entry has.
    pub(crate) marks: Marks,
    pub(crate) stamp: Time,
    /// The highest entry, and its place among them.
    pub(crate) leader: Option<Id>,
    pub(crate) leader_at: u32,
    /// The target as last announced.
    pub(crate) target: Option<Id>,
    /// No entry expires before this.
    pub(crate) safe_until: Time,
    /// Whether it is listed among those whose target hangs on who is in melee.
    pub(crate) contested: bool,
}

crate::copying::clone_reusing!(Table<Id> { entries, effects, marks, stamp, leader, leader_at, target, safe_until, contested });

impl<Id: EntityId> Table<Id> {
    pub(crate) fn new(now: Time) -> Self {
        Self {
            entries: Entries::default(),
            effects: Vec::new(),
            marks: Marks::default(),
            stamp: now,
            leader: None,
            leader_at: 0,
            target: None,
            safe_until: NEVER,
            contested: false,
        }
    }

    pub(crate) fn has(&self, source: Id, marks: Marks) -> bool {
        self.marks.any_of(marks)
            && self.entries.find(source).is_some_and(|entry| entry.marks.any_of(marks))
    }

    /// The entries that have not expired by `now`, with their values then.
    #[inline]
    pub(crate) fn live(&self, now: Time, decay: &Decay) -> impl Iterator<Item = Entry<Id>> + Clone {
        let kept = decay.kept(self.stamp, now);
        let decayed =
            self.entries.iter().map(move |entry| Entry { value: entry.value * kept, ..entry });
        decayed.filter(|&entry| decay.spares(entry))
    }

    /// Whether it still holds an entry that has decayed away.
    #[inline]
    pub(crate) fn has_expired(&self, now: Time, decay: &Decay) -> bool {
        self.safe_until <= now && self.live(now, decay).count() < self.entries.len()
    }

    /// Moves the stamp to `now`. Fresh threat is then added exactly, and decays only from now on.
    #[inline]
    pub(crate) fn restamp(&mut self, now: Time, decay: &Decay) {
        let kept = decay.kept(self.stamp, now);
        self.stamp = now;
        if kept != 1.0 {
            self.entries.values.iter_mut().for_each(|value| *value *= kept);
        }
    }

    /// Works out what the table keeps of its entries as a whole, after they have changed.
    pub(crate) fn summarise(&mut self) {
        self.marks = self.entries.all_marks();
        let mut leader: Option<(usize, Entry<Id>)> = None;
        for (at, entry) in self.entries.iter().enumerate() {
            // In a tie the leader stays, and otherwise the oldest wins.
            let keeps_lead = |best: f64| entry.value == best && Some(entry.source) == self.leader;
            if leader.is_none_or(|(_, best)| entry.value > best.value || keeps_lead(best.value)) {
                leader = Some((at, entry));
            }
        }
        self.leader = leader.map(|(_, entry)| entry.source);
        self.leader_at = leader.map_or(0, |(at, _)| at as u32);
    }

    /// Starts an effect on the entry at a place, as the newest.
    pub(crate) fn start(&mut self, at: usize, effect: ThreatEffect, until: Time) {
        let Entry { source, marks, .. } = self.entries.get(at);
        if marks.any_of(Marks::of(effect)) {
            self.effects.retain(|running| (running.source, running.effect) != (source, effect));
        }
        self.entries.change_marks(at, |marks| marks.and(Marks::of(effect)));
        self.effects.push(Running { source, effect, until });
    }

    pub(crate) fn engage_all(&mut self) {
        for at in 0..self.entries.len() {
            if !self.entries.get(at).marks.any_of(Marks::of(ThreatEffect::Engaged)) {
                self.start(at, ThreatEffect::Engaged, NEVER);
            }
        }
    }

    pub(crate) fn stop_where(&mut self, ends: impl Fn(&Running<Id>) -> bool) {
        for ended in self.effects.extract_if(.., |running| ends(running)) {
            let at = self.entries.position(ended.source);
            debug_assert!(at.is_some(), "an effect ends with its entry");
            if let Some(at) = at {
                self.entries.change_marks(at, |marks| marks.without(Marks::of(ended.effect)));
            }
        }
    }

    pub(crate) fn earliest_expiry(&self, decay: &Decay) -> Time {
        let mortal = self.entries.iter().filter(|entry| !entry.marks.any_of(Marks::KEPT));
        let weakest = mortal.map(|entry| entry.value).reduce(f64::min);
        weakest.map_or(NEVER, |weakest| decay.lasts_until(weakest, self.stamp))
    }

    pub(crate) fn next_effect_end(&self) -> Time {
        self.effects.iter().map(|running| running.until).min().unwrap_or(NEVER)
    }
}
