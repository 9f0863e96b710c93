//! Changes to scores, and to how they are gained.

use core::time::Duration;

use targeting_support::time;

use super::{ThreatEditor, service::ThreatService};
use crate::{
    error::{ThreatError, check_not_negative, check_share},
    event::ThreatReason,
    id::EntityId,
    modifiers::Redirect,
    table::ThreatOutcome,
};

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Adds healing threat from `helper`, split evenly over the holders that have `helped` in their
    /// tables.
    ///
    /// Returns how many holders shared `amount`. A holder is left out if it cannot reach the
    /// helper, or is [too far from the healer](crate::Surroundings::notices_healing). The helper's
    /// multiplier and redirects apply.
    ///
    /// # Errors
    ///
    /// If the amount is negative or not finite, or the surroundings do not admit one of the two
    /// entities.
    pub fn assist(
        &mut self,
        helper: Id,
        helped: Id,
        amount: f64,
    ) -> Result<usize, ThreatError<Id>> {
        check_not_negative(amount)?;
        self.env.surroundings.admit(helper)?;
        self.env.surroundings.admit(helped)?;
        let mut holders = self.holders_of(helped);

        let is_turned_away = |holder| {
            self.env.is_report
                && self.env.friendship(holder, helper) == Some(true)
                && !self.contains(holder, helper)
        };
        holders.retain(|&holder| {
            holder != helper
                && self.env.can_reach(holder, helper)
                && self.env.surroundings.notices_healing(holder, helper)
                && !is_turned_away(holder)
        });
        for &holder in &holders {
            self.gain(holder, self.env.slot_of(holder), helper, amount / holders.len() as f64);
        }
        Ok(holders.len())
    }

    /// Sets the source's threat to exactly this value. No bonus, multiplier or redirect applies.
    ///
    /// # Errors
    ///
    /// If the threat is negative or not finite, the holder and the source are the same entity, or
    /// the surroundings do not admit one of them.
    pub fn set(
        &mut self,
        holder: Id,
        source: Id,
        threat: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        check_not_negative(threat)?;
        if !self.can_fight(holder, source)? {
            return Ok(ThreatOutcome::Ignored);
        }
        Ok(self.write(holder, ThreatReason::Threat, |open| open.set(source, threat)))
    }

    /// Multiplies the current threat of a source that is in the holder's table.
    ///
    /// # Errors
    ///
    /// If the factor is negative or not finite, the source is not in the table or is the holder
    /// itself, or the surroundings do not admit one of the two.
    pub fn scale(
        &mut self,
        holder: Id,
        source: Id,
        factor: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        check_not_negative(factor)?;
        let threat = self.entry_value(holder, source)?;
        self.set(holder, source, (threat * factor).min(f64::MAX))
    }

    /// Moves a share, from 0 to 1, of one source's threat to another source in the holder's table.
    ///
    /// No bonus, multiplier or redirect applies. The outcome describes the entry of `to`. If `to`
    /// cannot enter the table, no threat moves.
    ///
    /// # Errors
    ///
    /// If the share is not from 0 to 1, `from` is not in the table, `to` is `from` or the holder, or
    /// the surroundings do not admit one of them.
    pub fn transfer(
        &mut self,
        holder: Id,
        from: Id,
        to: Id,
        share: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        check_share(share)?;
        self.check_pair(from, to)?;
        self.check_pair(holder, to)?;
        let threat = self.entry_value(holder, from)?;
        let moved = threat * share;
        let is_too_little = !self.contains(holder, to) && moved <= self.options.forget_below();
        if is_too_little || !self.env.can_reach(holder, to) {
            return Ok(ThreatOutcome::Ignored);
        }
        Ok(self.write(holder, ThreatReason::Threat, |open| {
            // Taking first lets a source that is emptied make room.
            open.set(from, threat - moved);
            let outcome = open.add(to, moved, 0.0);
            if outcome == ThreatOutcome::TableFull {
                open.set(from, threat);
            }
            outcome
        }))
    }

    /// Sets all threat in the holder's table to 0, as for a threat wipe. Returns whether it had
    /// entries.
    ///
    /// Every entry becomes [engaged](Self::engage), so it stays in the table. The holder keeps its
    /// target until the next gain of threat decides.
    pub fn wipe(&mut self, holder: Id) -> bool {
        let has_entries = self.highest(holder).is_some();
        if has_entries {
            self.write(holder, ThreatReason::Threat, |open| open.wipe());
        }
        has_entries
    }

    /// Sets the multiplier on the threat that the source gains from now on, as for a tank stance.
    ///
    /// It applies in every table. Losses of threat are not multiplied.
    ///
    /// # Errors
    ///
    /// If the multiplier is negative or not finite, or the surroundings do not admit the source.
    pub fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>> {
        check_not_negative(multiplier)?;
        self.env.surroundings.admit(source)?;
        self.tables.state.modifiers.set_multiplier(source, multiplier);
        Ok(())
    }

    /// Sends a share, from 0 to 1, of the threat that the source gains to `to` for `duration`, as
    /// for a misdirect.
    ///
    /// The share is taken after the source's multiplier, and is not multiplied or redirected again.
    /// Threat that the source gains in the table of `to` itself is not redirected. This call
    /// replaces an earlier redirect from `source` to `to`.
    ///
    /// # Errors
    ///
    /// If the share is not from 0 to 1, the source's shares would add up to more than 1, `source`
    /// and `to` are the same entity, or the surroundings do not admit one of them.
    pub fn redirect(
        &mut self,
        source: Id,
        to: Id,
        share: f64,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>> {
        check_share(share)?;
        self.check_pair(source, to)?;
        let redirect = Redirect { to, share, until: time::after(self.state.now, duration) };
        self.tables.state.modifiers.redirect(source, redirect).map_err(ThreatError::OverRedirected)
    }

    /// Ends the redirect from `source` to `to` early. Returns whether there was one.
    pub fn release_redirect(&mut self, source: Id, to: Id) -> bool {
        self.tables.state.modifiers.cancel(source, to)
    }
}
