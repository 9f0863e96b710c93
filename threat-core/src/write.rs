//! The one path by which a table changes, which keeps its target and the indexes right.

use crate::{
    choice::{highest, passes_margin},
    decay::Decay,
    event::{ThreatEvent, ThreatReason},
    id::EntityId,
    links::Referrers,
    modifiers::Modifiers,
    options::ThreatOptions,
    surroundings::Surroundings,
    table::{Entry, Running, Table, ThreatEffect},
    tables::ThreatTables,
    time::{NEVER, Time},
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
    /// It was not in the table, and the amount was too small to enter with.
    Ignored,
    /// The table is full, and its weakest entry is not weaker than the newcomer.
    TableFull,
}

/// A table in the middle of a change, with its values up to date.
pub(crate) struct OpenTable<'a, Id> {
    holder: Id,
    pub(crate) table: &'a mut Table<Id>,
    holders: &'a mut Referrers<Id>,
    options: &'a ThreatOptions,
    decay: &'a Decay,
    modifiers: &'a Modifiers<Id>,
}

impl<Id: EntityId> OpenTable<'_, Id> {
    /// Adds a gain, less the shares that are redirected, or takes a loss as it is.
    pub(crate) fn gain(&mut self, source: Id, amount: f64) -> ThreatOutcome<Id> {
        if amount <= 0.0 {
            return self.add(source, amount, self.bonus());
        }
        let holder = self.holder;
        let gain = (amount * self.modifiers.multiplier(source)).min(f64::MAX);
        let redirects = self.modifiers.redirects(source).iter().filter(|it| it.to != holder);
        let sent: f64 = redirects.clone().map(|redirect| redirect.share).sum();
        let outcome = self.add(source, gain * (1.0 - sent).max(0.0), self.bonus());
        // A receiver that is sent nothing must not enter the table on the first-seen bonus alone.
        for redirect in redirects.filter(|it| gain * it.share > 0.0) {
            self.add(redirect.to, gain * redirect.share, self.bonus());
        }
        outcome
    }

    /// Adds `amount` with no modifier. A newcomer gets `bonus` too.
    pub(crate) fn add(&mut self, source: Id, amount: f64, bonus: f64) -> ThreatOutcome<Id> {
        match self.table.entry(source) {
            Some(entry) => self.set(source, entry.value + amount),
            None if amount < 0.0 => ThreatOutcome::Ignored,
            None => self.set(source, amount + bonus),
        }
    }

    pub(crate) fn set(&mut self, source: Id, value: f64) -> ThreatOutcome<Id> {
        // Not `clamp`, which would keep -0.
        let value = if value > 0.0 { value.min(f64::MAX) } else { 0.0 };
        let entry = Entry { source, value };
        match (self.table.position(source), self.table.survives(entry, 1.0, self.decay)) {
            (Some(at), true) => {
                self.table.entries[at] = entry;
                ThreatOutcome::Updated
            }
            (Some(at), false) => {
                self.remove_at(at);
                ThreatOutcome::Dropped
            }
            (None, true) => self.enter(entry, |weakest| value > weakest),
            (None, false) => ThreatOutcome::Ignored,
        }
    }

    /// Appends an entry. In a full table, `displaces` judges the weakest unforced value.
    pub(crate) fn enter(
        &mut self,
        entry: Entry<Id>,
        displaces: impl Fn(f64) -> bool,
    ) -> ThreatOutcome<Id> {
        let mut outcome = ThreatOutcome::Entered;
        if self.table.entries.len() >= self.options.max_entries_per_holder() as usize {
            match self.weakest().filter(|&at| displaces(self.table.entries[at].value)) {
                Some(at) => outcome = ThreatOutcome::Evicted(self.remove_at(at)),
                None => return ThreatOutcome::TableFull,
            }
        }
        self.table.entries.push(entry);
        self.holders.insert(entry.source, self.holder);
        outcome
    }

    pub(crate) fn bonus(&self) -> f64 {
        let too_late = self.options.bonus_for_opener_only() && !self.table.entries.is_empty();
        if too_late { 0.0 } else { self.options.first_seen_bonus().abs() }
    }

    /// Starts an effect, or starts it again as the newest.
    pub(crate) fn start(&mut self, source: Id, effect: ThreatEffect, until: Time) {
        self.stop(source, effect);
        self.table.effects.push(Running { source, effect, until });
    }

    pub(crate) fn stop(&mut self, source: Id, effect: ThreatEffect) {
        self.table.effects.retain(|running| (running.source, running.effect) != (source, effect));
    }

    pub(crate) fn remove_where(&mut self, doomed: impl Fn(&Table<Id>, Entry<Id>) -> bool) {
        for at in (0..self.table.entries.len()).rev() {
            if doomed(self.table, self.table.entries[at]) {
                self.remove_at(at);
            }
        }
    }

    fn remove_at(&mut self, at: usize) -> Id {
        let source = self.table.entries.remove(at).source;
        self.table.effects.retain(|running| running.source != source);
        self.holders.remove(source, self.holder);
        source
    }

    /// Of equals, the newest goes first and the target last.
    fn weakest(&self) -> Option<usize> {
        let table = &*self.table;
        let is_target = |entry: &Entry<Id>| Some(entry.source) == table.target;
        (table.entries.iter().enumerate().rev())
            .filter(|(_, entry)| !table.has_any(entry.source, ThreatEffect::forces))
            .min_by(|(_, a), (_, b)| {
                a.value.total_cmp(&b.value).then(is_target(a).cmp(&is_target(b)))
            })
            .map(|(at, _)| at)
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Announces what has expired in the holder's table, then applies `change` and announces that.
    pub(crate) fn write<R>(
        &mut self,
        holder: Id,
        surroundings: &dyn Surroundings<Id>,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        self.expire(holder, surroundings);
        self.apply(holder, surroundings, reason, change)
    }

    /// Touches the table only if something has expired, so that a needless look leaves no trace.
    pub(crate) fn expire(&mut self, holder: Id, surroundings: &dyn Surroundings<Id>) {
        let Some(table) = self.tables.get(&holder).filter(|it| it.safe_until <= self.now) else {
            return;
        };
        if table.live(self.now, &self.decay).count() < table.entries.len() {
            self.apply(holder, surroundings, ThreatReason::Expired, |_| ());
        }
    }

    /// Applies a gain that can change nothing but one value, and says whether it was such a gain.
    #[inline]
    pub(crate) fn gain_quietly(&mut self, holder: Id, source: Id, amount: f64) -> bool {
        if amount < 0.0 || !self.modifiers.redirects(source).is_empty() {
            return false;
        }
        let Some(table) = self.tables.get_mut(&holder) else { return false };
        let is_plain = table.leader_id() == table.target && table.effects.is_empty();
        if !is_plain || table.safe_until <= self.now {
            return false;
        }
        // Any other way of adding starts with the same restamp.
        table.restamp(self.now, self.decay.kept(table.stamp, self.now));
        let (Some(at), Some(leader)) = (table.position(source), table.leader) else { return false };
        let gain = amount * self.modifiers.multiplier(source);
        let value = (table.entries[at].value + gain).min(f64::MAX);
        if source != leader.source && value > leader.value {
            return false;
        }
        table.entries[at].value = value;
        if source == leader.source {
            table.leader = Some(table.entries[at]);
        }
        true
    }

    fn apply<R>(
        &mut self,
        holder: Id,
        surroundings: &dyn Surroundings<Id>,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        let Self { now, options, decay, holders, modifiers, .. } = self;
        let table = self.tables.entry(holder).or_insert_with(|| Table::new(*now));
        table.restamp(*now, decay.kept(table.stamp, *now));
        let old_effect_end = table.next_effect_end();

        let mut open = OpenTable { holder, table, holders, options, decay, modifiers };
        let result = change(&mut open);
        open.remove_where(|table, entry| !table.survives(entry, 1.0, decay));

        let previous = table.target;
        table.leader = highest(table.entries.iter().copied(), &[table.leader_id()]);
        // An expiry moves nobody past a margin. A switch that melee causes gets its own event.
        let open_to_challenge = reason != ThreatReason::Expired;
        let new = table.choose(table.entries.iter().copied(), |entry, held| {
            open_to_challenge
                && passes_margin(options, entry.value, held, || {
                    surroundings.in_melee(holder, entry.source)
                })
        });
        table.target = new;
        if new != previous {
            self.events.push(ThreatEvent::TargetChanged { holder, previous, new, reason });
        }
        if old_effect_end != NEVER {
            self.effect_ends.remove(&(old_effect_end, holder));
        }
        self.reindex(holder);
        result
    }

    /// Puts a table on the schedules that it belongs on, and discards it if it is empty.
    pub(crate) fn reindex(&mut self, holder: Id) {
        let Some(table) = self.tables.get_mut(&holder) else { return };
        let melee_matters = self.options.melee_margin() != self.options.ranged_margin();
        if melee_matters && table.is_contested(&self.options) {
            self.contested.insert(holder);
        } else {
            self.contested.remove(&holder);
        }
        if table.entries.is_empty() {
            self.tables.remove(&holder);
            return;
        }
        let effect_end = table.next_effect_end();
        if effect_end != NEVER {
            self.effect_ends.insert((effect_end, holder));
        }
        let safe_until = table.earliest_expiry(&self.decay);
        if safe_until < table.safe_until || table.safe_until <= self.now {
            table.safe_until = safe_until;
            self.expiries.push(safe_until, holder, &self.tables);
        }
    }
}
