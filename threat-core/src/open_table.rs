//! The changes that can be made to one table while it is open.

use crate::{
    decay::Decay,
    entries::{Entry, Marks},
    id::EntityId,
    links::Referrers,
    modifiers::Modifiers,
    options::ThreatOptions,
    review::sighted,
    surroundings::Surroundings,
    table::{Table, ThreatEffect},
    time::Time,
};

/// What became of a source's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatOutcome<Id> {
    /// It was in the table, and still is.
    Updated,
    /// It entered the table.
    Entered,
    /// It entered a full table, in place of this source.
    Evicted(Id),
    /// It fell to `forget_below` or less, and left.
    Dropped,
    /// It was not in the table, and the amount was too small to enter with. Or the two
    /// cannot fight, as in different zones.
    Ignored,
    /// The table is full, and its weakest entry is not weaker than the newcomer.
    TableFull,
}

/// A table in the middle of a change, with its values up to date.
pub(crate) struct OpenTable<'a, Id> {
    pub(crate) holder: Id,
    pub(crate) table: &'a mut Table<Id>,
    pub(crate) holders: &'a mut Referrers<Id>,
    pub(crate) options: &'a ThreatOptions,
    pub(crate) decay: &'a Decay,
    pub(crate) modifiers: &'a Modifiers<Id>,
    pub(crate) surroundings: &'a dyn Surroundings<Id>,
}

impl<Id: EntityId> OpenTable<'_, Id> {
    /// Adds a gain, less the shares that are redirected, or takes a loss as it is.
    pub(crate) fn gain(&mut self, source: Id, amount: f64) -> ThreatOutcome<Id> {
        if amount <= 0.0 {
            return self.add(source, amount, self.bonus());
        }
        let holder = self.holder;
        let gain = (amount * self.modifiers.multiplier(source)).min(f64::MAX);
        let redirects = self.modifiers.redirects(source).iter();
        // A share that cannot arrive stays with the source, or parking the receiver would shed threat.
        let surroundings = self.surroundings;
        let redirects = redirects.filter(|redirect| {
            redirect.to != holder && surroundings.can_reach(holder, redirect.to)
        });
        let sent: f64 = redirects.clone().map(|redirect| redirect.share).sum();
        let outcome = self.add(source, gain * (1.0 - sent).max(0.0), self.bonus());
        // A receiver that is sent nothing must not enter the table on the first-seen bonus alone.
        for redirect in redirects.filter(|redirect| gain * redirect.share > 0.0) {
            self.add(redirect.to, gain * redirect.share, self.bonus());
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
            if !self.decay.spares(entry) {
                return ThreatOutcome::Ignored;
            }
            return self.enter(entry, |weakest| value > weakest);
        };
        self.table.entries.values[at] = value;
        if self.decay.spares(self.table.entries.get(at)) {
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
        if self.table.entries.len() >= self.options.max_entries_per_holder() as usize {
            match self.weakest().filter(|&at| displaces(self.table.entries.values[at])) {
                Some(at) => outcome = ThreatOutcome::Evicted(self.remove_at(at)),
                None => return ThreatOutcome::TableFull,
            }
        }
        let hint = self.surroundings.slot_of(entry.source);
        self.table.entries.push(Entry {
            hint,
            marks: sighted(self.surroundings, self.holder, entry),
            ..entry
        });
        self.holders.insert(entry.source, hint, self.holder);
        outcome
    }

    pub(crate) fn bonus(&self) -> f64 {
        let too_late = self.options.bonus_for_opener_only() && !self.table.entries.is_empty();
        if too_late { 0.0 } else { self.options.first_seen_bonus().abs() }
    }

    /// Starts an effect, or starts it again as the newest.
    pub(crate) fn start(&mut self, source: Id, effect: ThreatEffect, until: Time) {
        if let Some(at) = self.table.entries.position(source) {
            self.table.start(at, effect, until);
        }
    }

    pub(crate) fn remove_where(&mut self, doomed: impl Fn(Entry<Id>) -> bool) {
        // From the back, so that clearing a table moves no entry.
        for at in (0..self.table.entries.len()).rev() {
            if doomed(self.table.entries.get(at)) {
                self.remove_at(at);
            }
        }
    }

    fn remove_at(&mut self, at: usize) -> Id {
        let Entry { source, marks, hint, .. } = self.table.entries.remove(at);
        if marks != Marks::default() {
            self.table.effects.retain(|running| running.source != source);
        }
        self.holders.remove(source, hint, self.holder);
        source
    }

    /// Of equals, the newest goes first and the target last.
    fn weakest(&self) -> Option<usize> {
        let is_target = |entry: &Entry<Id>| Some(entry.source) == self.table.target;
        let newest_first = self.table.entries.iter().enumerate().rev();
        newest_first
            .filter(|(_, entry)| !entry.marks.any_of(Marks::FORCED))
            .min_by(|(_, one), (_, other)| {
                one.value.total_cmp(&other.value).then(is_target(one).cmp(&is_target(other)))
            })
            .map(|(at, _)| at)
    }
}
