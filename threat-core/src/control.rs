//! Effects that overrule the scores.

use core::time::Duration;

use crate::{
    editor::ThreatEditor,
    entries::{Entry, Marks},
    error::ThreatError,
    event::ThreatReason,
    id::EntityId,
    open_table::ThreatOutcome,
    table::ThreatEffect,
    time::{NEVER, after},
};

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Forces the holder's target as a [taunt](crate::ThreatService::taunt) does, and beats taunts.
    ///
    /// # Errors
    ///
    /// As [`taunt`](crate::ThreatService::taunt).
    pub fn fixate(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.force(holder, source, ThreatEffect::Fixate, duration)
    }

    /// Makes an entry a last resort, as for a source that is asleep. It keeps its threat.
    ///
    /// # Errors
    ///
    /// If the source is not in the table.
    pub fn suppress(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.restrict(holder, source, ThreatEffect::Suppressed, duration)
    }

    /// Keeps an entry from being chosen at all, as for a source that is immune. It keeps its threat.
    ///
    /// # Errors
    ///
    /// If the source is not in the table.
    pub fn make_unavailable(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.restrict(holder, source, ThreatEffect::Unavailable, duration)
    }

    /// Keeps the source in the table however low its threat, until it is dropped, released or
    /// evicted. A newcomer enters with no threat, so it cannot enter a full table.
    ///
    /// # Errors
    ///
    /// If the holder and the source are one, or the surroundings do not admit either.
    pub fn engage(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        self.admit_pair(holder, source)?;
        if !self.surroundings.can_reach(holder, source) {
            return Ok(ThreatOutcome::Ignored);
        }
        Ok(self.write(holder, ThreatReason::Threat, |open| {
            let outcome = match open.table.entries.position(source) {
                Some(_) => ThreatOutcome::Updated,
                None => open.enter(Entry::new(source, 0.0), |_| false),
            };
            if outcome != ThreatOutcome::TableFull {
                open.start(source, ThreatEffect::Engaged, NEVER);
            }
            outcome
        }))
    }

    /// Ends an effect early, and says whether it was running.
    pub fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool {
        let running = self.has_effect(holder, source, effect);
        if running {
            self.write(holder, ThreatReason::EffectEnded, |open| {
                open.table
                    .stop_where(|running| (running.source, running.effect) == (source, effect));
            });
        }
        running
    }

    pub(crate) fn force(
        &mut self,
        holder: Id,
        source: Id,
        effect: ThreatEffect,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.admit_pair(holder, source)?;
        if !self.surroundings.can_reach(holder, source) {
            return Ok(());
        }
        if let Some(table) = self.table(holder)
            && table.entries.len() >= self.options.max_entries_per_holder() as usize
            && table
                .entries
                .iter()
                .all(|entry| entry.source != source && entry.marks.any_of(Marks::FORCED))
        {
            return Err(ThreatError::AllForced(holder));
        }
        let until = after(self.now, duration);
        self.write(holder, ThreatReason::Forced, |open| {
            if open.table.entries.position(source).is_none() {
                open.enter(Entry::new(source, open.bonus()), |_| true);
            }
            open.start(source, effect, until);
        });
        Ok(())
    }

    fn restrict(
        &mut self,
        holder: Id,
        source: Id,
        effect: ThreatEffect,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.entry_value(holder, source)?;
        let until = after(self.now, duration);
        self.write(holder, ThreatReason::Restricted, |open| open.start(source, effect, until));
        Ok(())
    }
}
