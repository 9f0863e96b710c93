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
    /// Forces the holder to target the source for `duration`.
    ///
    /// It works like a [taunt](crate::ThreatService::taunt), and overrides all taunts.
    ///
    /// # Errors
    ///
    /// The same as for [`taunt`](crate::ThreatService::taunt).
    pub fn fixate(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.force(holder, source, ThreatEffect::Fixate, duration)
    }

    /// Makes the holder target the source only as a last resort for `duration`, as when the source
    /// is asleep.
    ///
    /// The source keeps its threat.
    ///
    /// # Errors
    ///
    /// If the source is not in the table or is the holder itself, or the surroundings do not admit
    /// one of the two.
    pub fn suppress(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.restrict(holder, source, ThreatEffect::Suppressed, duration)
    }

    /// Stops the holder from targeting the source at all for `duration`, as when the source is
    /// immune.
    ///
    /// The source keeps its threat.
    ///
    /// # Errors
    ///
    /// If the source is not in the table or is the holder itself, or the surroundings do not admit
    /// one of the two.
    pub fn make_unavailable(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        self.restrict(holder, source, ThreatEffect::Unavailable, duration)
    }

    /// Puts the source in the holder's table, and keeps it there however low its threat falls.
    ///
    /// It stays until it is dropped, released or evicted. A new source enters with no threat, so it
    /// cannot enter a full table.
    ///
    /// # Errors
    ///
    /// If the holder and the source are the same entity, or the surroundings do not admit one of
    /// them.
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

    /// Ends an effect, such as a taunt, early. Returns whether the effect was active.
    ///
    /// It does not end an effect that comes from the source's status.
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
