//! The trait that game code depends on, and can mock.

use alloc::vec::Vec;
use core::time::Duration;

use delegate::delegate;
use targeting_support::collections::NO_SLOT;

use super::ThreatEditor;
use crate::{
    error::{ThreatError, check_finite},
    event::ThreatReason,
    id::EntityId,
    table::{ThreatEffect, ThreatOutcome},
    tables::{ThreatTables, view::RankedSource},
};

/// The everyday operations on threat tables. The holder, whose table it is, always comes first.
///
/// Called on [`ThreatTables`] themselves, they take everyone to be alive and at range. To say otherwise,
/// call them on [an editor with surroundings](ThreatTables::edit_with).
///
/// ```
/// use std::time::Duration;
/// use threat_core::{ThreatError, ThreatService, ThreatTables};
///
/// // It works on the tables, on a host's editor and on a mock.
/// fn growl(threat: &mut dyn ThreatService<u64>, boss: u64, tank: u64) -> Result<(), ThreatError<u64>> {
///     threat.match_highest(boss, tank)?;
///     threat.taunt(boss, tank, Duration::from_secs(3))
/// }
///
/// let mut threat = ThreatTables::default();
/// threat.add(1, 3, 900.0)?;
/// growl(&mut threat, 1, 2)?;
/// assert_eq!((threat.target(1), threat.threat(1, 2)), (Some(2), 900.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ThreatService<Id> {
    /// Adds threat from `source` to the holder's table, or takes some away if `amount` is negative.
    ///
    /// The source's multiplier and redirects apply to a gain. A newcomer gets the first-seen bonus.
    ///
    /// # Errors
    ///
    /// If the amount is not finite, the holder and the source are one, or the surroundings do not admit
    /// either.
    fn add(
        &mut self,
        holder: Id,
        source: Id,
        amount: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// The source's threat in the holder's table now, or 0 if it is not there.
    fn threat(&self, holder: Id, source: Id) -> f64;

    /// The source with the most threat. In a tie the leader stays, and otherwise the oldest wins.
    fn highest(&self, holder: Id) -> Option<Id>;

    /// Whom the holder attends to: the highest source, unless a margin or an effect says otherwise.
    fn target(&self, holder: Id) -> Option<Id>;

    /// The holder's table, highest first.
    fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>>;

    /// Makes the source the target for `duration`, or [until released](crate::UNTIL_RELEASED).
    ///
    /// The newest taunt wins, and an older one resumes if it has time left. A newcomer enters the
    /// table with the first-seen bonus, and evicts the lowest unforced entry if it must.
    ///
    /// # Errors
    ///
    /// If the table is full of forced entries, the holder and the source are one, or the surroundings
    /// do not admit either.
    fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;

    /// Raises the source to exactly the highest entry, with no bonus or modifier. Pair it with a
    /// taunt, so that the taunter is still on top when the taunt ends.
    ///
    /// # Errors
    ///
    /// If the holder and the source are one, or the surroundings do not admit either.
    fn match_highest(
        &mut self,
        holder: Id,
        source: Id,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Removes the source's entry with its effects, and says whether there was one.
    fn drop_source(&mut self, holder: Id, source: Id) -> bool;

    /// Empties the holder's table, and says whether it had entries.
    fn clear(&mut self, holder: Id) -> bool;
}

impl<Id: EntityId> ThreatService<Id> for ThreatTables<Id> {
    fn threat(&self, holder: Id, source: Id) -> f64 {
        self.entry(holder, source).map_or(0.0, |entry| entry.value)
    }

    fn highest(&self, holder: Id) -> Option<Id> {
        self.table(holder)?.leader(self.state.now, &self.decay)
    }

    fn target(&self, holder: Id) -> Option<Id> {
        self.table(holder)?.target(self.state.now, &self.decay)
    }

    fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>> {
        self.view(holder, NO_SLOT).map_or_else(Vec::new, |table| table.ranked())
    }

    delegate! {
        to self.edit() {
            fn add(&mut self, holder: Id, source: Id, amount: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn match_highest(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn drop_source(&mut self, holder: Id, source: Id) -> bool;
            fn clear(&mut self, holder: Id) -> bool;
        }
    }
}

impl<Id: EntityId> ThreatService<Id> for ThreatEditor<'_, Id> {
    #[inline]
    fn add(
        &mut self,
        holder: Id,
        source: Id,
        amount: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        check_finite(amount)?;
        let slot = match self.env.slot_if_fighting(holder, source) {
            Some(slot) => slot,
            None if self.can_fight(holder, source)? => self.env.slot_of(holder),
            None => return Ok(ThreatOutcome::Ignored),
        };
        Ok(self.gain(holder, slot, source, amount))
    }

    fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>> {
        self.force(holder, source, ThreatEffect::Taunt, duration)
    }

    fn match_highest(
        &mut self,
        holder: Id,
        source: Id,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        if !self.can_fight(holder, source)? {
            return Ok(ThreatOutcome::Ignored);
        }
        Ok(self.write(holder, ThreatReason::Threat, |open| {
            open.set(source, open.entries().summary().highest.max(0.0))
        }))
    }

    fn drop_source(&mut self, holder: Id, source: Id) -> bool {
        let present = self.contains(holder, source);
        self.drop_entry(holder, source, ThreatReason::Dropped);
        present
    }

    fn clear(&mut self, holder: Id) -> bool {
        let had_entries = self.highest(holder).is_some();
        self.drop_where(holder, ThreatReason::Dropped, |_| true);
        had_entries
    }

    delegate! {
        to self.tables {
            fn threat(&self, holder: Id, source: Id) -> f64;
            fn highest(&self, holder: Id) -> Option<Id>;
            fn target(&self, holder: Id) -> Option<Id>;
            fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>>;
        }
    }
}
