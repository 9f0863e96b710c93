//! Effects on an entry: taunts, fixations, suppression, unavailability, and staying with no threat.

use core::time::Duration;

use targeting_support::time;

use super::ThreatEditor;
use crate::{
    error::ThreatError,
    event::ThreatReason,
    id::EntityId,
    table::{Entry, EntryFlags, ThreatEffect, ThreatOutcome},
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
        if !self.can_fight(holder, source)? {
            return Ok(ThreatOutcome::Ignored);
        }
        Ok(self.write(holder, ThreatReason::Threat, |open| open.engage(source)))
    }

    pub(crate) fn engage_enemy(&mut self, holder: Id, source: Id) -> bool {
        self.can_fight(holder, source) == Ok(true) && {
            self.write(holder, ThreatReason::Threat, |open| {
                open.admit(source, open.admission(source), |open| open.engage(source))
            });
            self.contains(holder, source)
        }
    }

    /// Ends an effect early, and says whether it was active.
    pub fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool {
        // What the source's status does is not the game's to release here.
        let is_active =
            self.entry(holder, source).is_some_and(|entry| entry.flags.contains(effect.into()));
        if is_active {
            self.write(holder, ThreatReason::EffectEnded, |open| open.end_effect(source, effect));
        }
        is_active
    }

    /// Starts a taunt or a fixation.
    pub(super) fn force(
        &mut self,
        holder: Id,
        source: Id,
        effect: ThreatEffect,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        if !self.can_fight(holder, source)? {
            return Ok(());
        }
        let is_forced_other =
            |entry: Entry<Id>| entry.source != source && entry.flags.intersects(EntryFlags::FORCED);
        if let Some(table) = self.table(holder)
            && table.entries().len() >= self.options.max_entries_per_holder() as usize
            && table.entries().iter().all(is_forced_other)
        {
            return Err(ThreatError::AllForced(holder));
        }
        let until = time::after(self.state.now, duration);
        self.write(holder, ThreatReason::Forced, |open| {
            if open.entries().position(source).is_none() {
                open.enter(Entry::new(source, open.bonus()), |_| true);
            }
            open.start_effect(source, effect, until);
            open.note_gain(source);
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
        // Only an entry that exists can be restricted.
        self.entry_value(holder, source)?;
        let until = time::after(self.state.now, duration);
        self.write(holder, ThreatReason::Restricted, |open| {
            open.start_effect(source, effect, until)
        });
        Ok(())
    }
}
