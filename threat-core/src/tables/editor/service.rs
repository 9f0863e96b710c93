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

/// The everyday threat calls: add threat, taunt, and read a mob's target or threat meter.
///
/// The *holder* owns a threat table, and is always the first argument. A *source* has an entry in
/// that table.
///
/// Called directly on [`ThreatTables`], these methods treat everyone as alive and outside melee
/// range. To change that, call them on [an editor with your surroundings](ThreatTables::edit_with).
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
    /// Adds threat from `source` to the holder's table, or removes threat if `amount` is negative.
    ///
    /// The source's multiplier and redirects apply to a gain. A source that is new to the table
    /// also gets `first_seen_bonus`.
    ///
    /// # Errors
    ///
    /// If the amount is not finite, the holder and the source are the same entity, or the
    /// surroundings do not admit one of them.
    fn add(
        &mut self,
        holder: Id,
        source: Id,
        amount: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// The source's current threat in the holder's table, or 0 if it is not in the table.
    fn threat(&self, holder: Id, source: Id) -> f64;

    /// The source with the most threat, or `None` if the table is empty.
    ///
    /// In a tie, the source that was already highest stays so. Otherwise the oldest entry wins.
    fn highest(&self, holder: Id) -> Option<Id>;

    /// The source that has aggro: the one with the most threat, unless a margin or an effect says
    /// otherwise.
    ///
    /// It is `None` if the table is empty, or nobody in it is available.
    fn target(&self, holder: Id) -> Option<Id>;

    /// Lists the holder's table for a threat meter, highest threat first.
    fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>>;

    /// Forces the holder to target the source for `duration`, or
    /// [until released](crate::UNTIL_RELEASED).
    ///
    /// The newest taunt wins. When it ends, an older taunt resumes if it has time left.
    ///
    /// A source that is new to the table enters with `first_seen_bonus`. If the table is full, it
    /// evicts the lowest entry that has no taunt or fixate. If the two entities
    /// [cannot reach](crate::Surroundings::can_reach) each other, the call does nothing and returns
    /// `Ok`.
    ///
    /// # Errors
    ///
    /// If the table is full and every entry has a taunt or a fixate, the holder and the source are
    /// the same entity, or the surroundings do not admit one of them.
    fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;

    /// Raises the source's threat to exactly the highest in the holder's table.
    ///
    /// No bonus, multiplier or redirect applies. Use it with [`taunt`](Self::taunt), so that the
    /// tank is still on top when the taunt ends.
    ///
    /// # Errors
    ///
    /// If the holder and the source are the same entity, or the surroundings do not admit one of
    /// them.
    fn match_highest(
        &mut self,
        holder: Id,
        source: Id,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Removes the source from the holder's table, with its effects. Returns whether it was in the
    /// table.
    fn drop_source(&mut self, holder: Id, source: Id) -> bool;

    /// Empties the holder's table. Returns whether it had entries.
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
