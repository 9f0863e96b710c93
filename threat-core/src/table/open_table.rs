//! The changes that can be made to a table while a [`Writer`](super::Writer) has it open.

use alloc::{collections::BTreeSet, vec::Vec};

use smallvec::SmallVec;
use targeting_support::time::{NEVER, Time};

use super::{
    Table,
    decay::Decay,
    effects::ThreatEffect,
    entries::{Entries, Entry, EntryFlags, Order, Summary},
};
use crate::{
    holders::Holders,
    id::EntityId,
    modifiers::{Modifiers, Redirect},
    options::ThreatOptions,
    surroundings::Environment,
};

/// What a change of threat did to the source's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatOutcome<Id> {
    /// The source was already in the table, and still is.
    Updated,
    /// The source entered the table.
    Entered,
    /// The source entered a full table, and pushed out the source with this id.
    Evicted(Id),
    /// The source's threat fell to `forget_below` or less, so it left the table.
    Dropped,
    /// Nothing changed, for one of these reasons:
    ///
    /// - The source was not in the table, and the amount was too small to enter it.
    /// - The two entities cannot fight, as when they are in different zones.
    /// - A reported hit was between friends.
    Ignored,
    /// The source did not enter, because the table is full and it has no more threat than the
    /// weakest entry that can be evicted.
    TableFull,
    /// The holder is a mob with `evades` that is running home, so the hit should do no damage.
    Evaded,
}

/// Whether an entity may enter a table in a way that lets no friend in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    Granted,
    Refused,
    /// It may for now. A host asks the game's own hostility as soon as it has the game's state.
    Unconfirmed,
}

/// All that a change to a table only reads.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a, Id> {
    pub(crate) options: &'a ThreatOptions,
    pub(crate) decay: &'a Decay,
    pub(crate) modifiers: &'a Modifiers<Id>,
    pub(crate) env: &'a Environment<'a, Id>,
}

/// A table in the middle of a change, with its values up to date.
pub(crate) struct OpenTable<'a, Id> {
    pub(super) holder: Id,
    pub(super) table: &'a mut Table<Id>,
    pub(super) holders: &'a mut Holders<Id>,
    pub(super) rules: Rules<'a, Id>,
}

impl<'a, Id: EntityId> OpenTable<'a, Id> {
    pub(crate) fn new(
        holder: Id,
        table: &'a mut Table<Id>,
        holders: &'a mut Holders<Id>,
        rules: Rules<'a, Id>,
    ) -> Self {
        Self { holder, table, holders, rules }
    }
    /// Adds a gain, less the shares that are redirected, or takes a loss as it is.
    pub(super) fn gain(&mut self, source: Id, amount: f64) -> ThreatOutcome<Id> {
        let admission =
            if self.rules.env.is_report { self.admission(source) } else { Admission::Granted };
        self.admit(source, admission, |open| open.share_out(source, amount))
    }

    /// Whether an entity may be let in by a report, a redirect or a pack.
    pub(crate) fn admission(&self, source: Id) -> Admission {
        if self.table.entries.position(source).is_some() {
            return Admission::Granted;
        }
        match self.rules.env.friendship(self.holder, source) {
            Some(false) => Admission::Granted,
            Some(true) => Admission::Refused,
            None => Admission::Unconfirmed,
        }
    }

    /// Makes a change that may let the source in, unless that is refused.
    pub(crate) fn admit(
        &mut self,
        source: Id,
        admission: Admission,
        change: impl FnOnce(&mut Self) -> ThreatOutcome<Id>,
    ) -> ThreatOutcome<Id> {
        if admission == Admission::Refused {
            return ThreatOutcome::Ignored;
        }
        let outcome = change(self);
        if admission == Admission::Unconfirmed && self.table.entries.position(source).is_some() {
            self.holders.unconfirmed.insert((self.holder, source));
        }
        outcome
    }

    fn share_out(&mut self, source: Id, amount: f64) -> ThreatOutcome<Id> {
        if amount <= 0.0 {
            return self.add(source, amount, self.bonus());
        }
        let (holder, Rules { modifiers, env, .. }) = (self.holder, self.rules);
        let gain = (amount * modifiers.multiplier(source)).min(f64::MAX);
        // A share that cannot arrive stays with the source, or parking the receiver would shed threat.
        let redirects: SmallVec<[_; 4]> = (modifiers.redirects(source).iter())
            .filter(|redirect| redirect.to != holder && env.can_reach(holder, redirect.to))
            .map(|redirect| (redirect, self.admission(redirect.to)))
            .filter(|&(_, admission)| admission != Admission::Refused)
            .collect();
        let sent: f64 = redirects.iter().map(|(redirect, _)| redirect.share).sum();
        let outcome = self.add(source, gain * (1.0 - sent).max(0.0), self.bonus());
        for (&Redirect { to, share, .. }, admission) in redirects {
            // A receiver that is sent nothing must not enter the table on the first-seen bonus alone.
            if gain * share > 0.0 {
                self.admit(to, admission, |open| open.add(to, gain * share, open.bonus()));
            }
        }
        outcome
    }

    /// Adds `amount` with no modifier. A newcomer gets `bonus` too.
    pub(crate) fn add(&mut self, source: Id, amount: f64, bonus: f64) -> ThreatOutcome<Id> {
        match self.table.entries.find(source) {
            Some(entry) => self.set(source, entry.value + amount),
            None if amount < 0.0 => ThreatOutcome::Ignored,
            None => self.set(source, amount + bonus),
        }
    }

    pub(crate) fn set(&mut self, source: Id, value: f64) -> ThreatOutcome<Id> {
        // Not `clamp`, which would keep -0.
        let value = if value > 0.0 { value.min(f64::MAX) } else { 0.0 };
        let Some(at) = self.table.entries.position(source) else {
            let entry = Entry::new(source, value);
            if !self.rules.decay.keeps(entry) {
                return ThreatOutcome::Ignored;
            }
            let outcome = self.enter(entry, |weakest| value > weakest);
            if outcome != ThreatOutcome::TableFull {
                self.note_gain(source);
            }
            return outcome;
        };
        if self.table.entries.get(at).value < value {
            self.note_gain(source);
        }
        self.table.entries.set_value(at, value);
        if self.rules.decay.keeps(self.table.entries.get(at)) {
            return ThreatOutcome::Updated;
        }
        self.remove_at(at);
        ThreatOutcome::Dropped
    }

    /// Appends an entry. In a full table, `displaces` judges the weakest unforced value.
    pub(crate) fn enter(
        &mut self,
        entry: Entry<Id>,
        displaces: impl Fn(f64) -> bool,
    ) -> ThreatOutcome<Id> {
        let mut outcome = ThreatOutcome::Entered;
        if self.table.entries.len() >= self.rules.options.max_entries_per_holder() as usize {
            match self.weakest().filter(|&at| displaces(self.table.entries.get(at).value)) {
                Some(at) => outcome = ThreatOutcome::Evicted(self.remove_at(at)),
                None => return ThreatOutcome::TableFull,
            }
        }
        let hint = self.rules.env.slot_of(entry.source);
        let flags = entry.reviewed_flags(self.holder, self.rules.env);
        self.table.entries.push(Entry { hint, flags, ..entry });
        self.holders.insert(entry.source, hint, self.holder);
        outcome
    }

    #[inline]
    pub(crate) fn note_gain(&mut self, source: Id) {
        self.holders.journal.note_gain(self.holder, source);
    }

    /// The first-seen bonus that a newcomer would get now.
    pub(crate) fn bonus(&self) -> f64 {
        let too_late = self.rules.options.bonus_for_opener_only() && !self.table.entries.is_empty();
        if too_late { 0.0 } else { self.rules.options.first_seen_bonus().abs() }
    }

    /// Keeps the source in the table however low its threat. A newcomer displaces nobody.
    pub(crate) fn engage(&mut self, source: Id) -> ThreatOutcome<Id> {
        let outcome = match self.table.entries.position(source) {
            Some(_) => ThreatOutcome::Updated,
            None => self.enter(Entry::new(source, 0.0), |_| false),
        };
        self.start_effect(source, ThreatEffect::Engaged, NEVER);
        outcome
    }

    /// Starts an effect, or starts it again as the newest.
    pub(crate) fn start_effect(&mut self, source: Id, effect: ThreatEffect, until: Time) {
        if let Some(at) = self.table.entries.position(source) {
            self.table.start_effect(at, effect, until);
        }
    }

    pub(crate) fn end_effect(&mut self, source: Id, effect: ThreatEffect) {
        if let Some(at) = self.table.entries.position(source) {
            self.table.end_effect(at, effect);
        }
    }

    pub(crate) fn entries(&self) -> &Entries<Id> {
        &self.table.entries
    }

    pub(crate) fn set_flags(&mut self, source: Id, flags: EntryFlags) {
        if let Some(at) = self.table.entries.position(source) {
            self.table.entries.change_flags(at, |_| flags);
        }
    }

    /// Sets every entry to 0, and engages it so that it stays.
    pub(crate) fn wipe(&mut self) {
        self.table.entries.wipe();
    }

    /// Cuts the table to its capacity. It keeps the target, then the forced, and then the highest.
    pub(crate) fn evict_excess(&mut self) {
        let capacity = self.rules.options.max_entries_per_holder() as usize;
        if self.table.entries.len() <= capacity {
            return;
        }
        let priority = |entry: &Entry<Id>| {
            (Some(entry.source) == self.table.target, entry.flags.intersects(EntryFlags::FORCED))
        };
        let mut entries: Vec<_> = self.table.entries.iter().collect();
        // The sort is stable, so the oldest of equals stays.
        entries.sort_by(|one, other| {
            priority(other).cmp(&priority(one)).then(other.value.total_cmp(&one.value))
        });
        let evicted: BTreeSet<Id> = entries[capacity..].iter().map(|entry| entry.source).collect();
        self.remove_where(|source| evicted.contains(&source));
    }

    pub(crate) fn remove(&mut self, source: Id) {
        if let Some(at) = self.table.entries.position(source) {
            self.remove_at(at);
        }
    }

    /// Removes the newest first, which is the order in which engagement hears of it.
    pub(crate) fn remove_where(&mut self, should_drop: impl Fn(Id) -> bool) {
        let sources = self.table.entries.iter().rev().map(|entry| entry.source);
        let dropped: SmallVec<[Id; 8]> = sources.filter(|&source| should_drop(source)).collect();
        dropped.into_iter().for_each(|source| self.remove(source));
    }

    /// Removes the entries that are too low to stay, and sums up the rest.
    #[inline]
    pub(super) fn remove_forgotten(&mut self) -> Summary {
        let decay = self.rules.decay;
        let has_forgotten = |run: Summary| decay.forgets(run.lowest_expiring);
        loop {
            let (entries, summary) = (&self.table.entries, self.table.entries.summary());
            let newest = || entries.matching(Order::NewestFirst, has_forgotten).next();
            let Some(at) = has_forgotten(summary).then(newest).flatten() else { return summary };
            self.remove_at(at);
        }
    }

    fn remove_at(&mut self, at: usize) -> Id {
        let Entry { source, flags, hint, .. } = self.table.entries.remove(at);
        if !flags.is_empty() {
            self.table.effects.retain(|active| active.source != source);
        }
        self.holders.remove(source, hint, self.holder);
        source
    }

    /// The entry to evict. Of equals, the newest goes first and the target last.
    fn weakest(&self) -> Option<usize> {
        let entries = &self.table.entries;
        let lowest = Some(entries.summary().lowest_unforced).filter(|lowest| lowest.is_finite())?;
        let weakest = entries.matching(Order::NewestFirst, |run| run.lowest_unforced <= lowest);
        weakest.take(2).min_by_key(|&at| Some(entries.get(at).source) == self.table.target)
    }
}
