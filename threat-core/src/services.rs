//! The traits that game code depends on, and can mock.
//!
//! [`ThreatControl`] is only here, so that a glob import of the crate brings in none of its method names.

use alloc::vec::Vec;
use core::time::Duration;

use delegate::delegate;

use crate::{
    error::ThreatError,
    id::EntityId,
    table::{ThreatEffect, ThreatOutcome},
    tables::{ThreatEditor, ThreatTables},
};

pub use crate::tables::ThreatService;

/// Every threat effect and exact change, for boss scripts and class abilities. [`ThreatEditor`] has each one's rules.
///
/// ```
/// use std::time::Duration;
/// use threat_core::{ThreatError, ThreatTables, services::*};
///
/// fn chase(threat: &mut dyn ThreatControl<u64>, boss: u64, prey: u64) -> Result<(), ThreatError<u64>> {
///     threat.wipe(boss);
///     threat.fixate(boss, prey, Duration::from_secs(8))
/// }
///
/// let mut threat = ThreatTables::default();
/// chase(&mut threat, 1, 3)?;
/// assert_eq!(threat.target(1), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ThreatControl<Id>: ThreatService<Id> {
    /// Makes each add of a holder, a source and an amount in turn, and gives each one's result.
    #[must_use = "a refused add is reported only here"]
    fn add_all(
        &mut self,
        adds: &[(Id, Id, f64)],
    ) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;

    /// Forces the holder's target, and beats taunts.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::fixate`].
    fn fixate(&mut self, holder: Id, source: Id, duration: Duration)
    -> Result<(), ThreatError<Id>>;

    /// Makes an entry a last resort, as for a source that is asleep.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::suppress`].
    fn suppress(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Keeps an entry from being chosen at all, as for a source that is immune.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::make_unavailable`].
    fn make_unavailable(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Keeps the source in the table however low its threat.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::engage`].
    fn engage_source(
        &mut self,
        holder: Id,
        source: Id,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Ends an effect early, and says whether it was active.
    fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool;

    /// Gives the source exactly this threat.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::set`].
    fn set(
        &mut self,
        holder: Id,
        source: Id,
        threat: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Multiplies the threat of a source that is in the table.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::scale`].
    fn scale(
        &mut self,
        holder: Id,
        source: Id,
        factor: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Moves a share, from 0 to 1, of one source's threat to another.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::transfer`].
    fn transfer(
        &mut self,
        holder: Id,
        from: Id,
        to: Id,
        share: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Sets the whole table to 0, and says whether it had entries.
    fn wipe(&mut self, holder: Id) -> bool;

    /// Drops the source from every table, as when it vanishes.
    fn drop_everywhere(&mut self, source: Id);

    /// Splits threat from the helper over the holders that hate `helped`, and counts them.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::assist`].
    fn add_assist(&mut self, helper: Id, helped: Id, amount: f64)
    -> Result<usize, ThreatError<Id>>;

    /// Multiplies what the source gains from now on, in every table.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::set_multiplier`].
    fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>>;

    /// Sends a share, from 0 to 1, of the source's gains to another source.
    ///
    /// # Errors
    ///
    /// As [`ThreatEditor::redirect`].
    fn redirect(
        &mut self,
        source: Id,
        to: Id,
        share: f64,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Ends a redirect early, and says whether there was one.
    fn release_redirect(&mut self, source: Id, to: Id) -> bool;

    /// The holders that have the source in their table, in id order.
    fn holders_of(&self, source: Id) -> Vec<Id>;

    /// Whether the source is in the holder's table.
    fn contains(&self, holder: Id, source: Id) -> bool;

    /// Whether the effect is active on the source's entry.
    fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;

    /// Whether the source is in the holder's table, and out of its sight.
    fn is_unseen(&self, holder: Id, source: Id) -> bool;

    /// The holder's target, if a taunt or a fixation makes it so.
    fn forced_target(&self, holder: Id) -> Option<Id>;

    /// What the source's gains are multiplied by.
    fn multiplier(&self, source: Id) -> f64;
}

impl<Id: EntityId> ThreatControl<Id> for ThreatTables<Id> {
    delegate! {
        to self.edit() {
            fn add_all(&mut self, adds: &[(Id, Id, f64)]) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;
            fn fixate(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn suppress(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn make_unavailable(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            #[call(engage)]
            fn engage_source(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
            fn set(&mut self, holder: Id, source: Id, threat: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn scale(&mut self, holder: Id, source: Id, factor: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn transfer(&mut self, holder: Id, from: Id, to: Id, share: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn wipe(&mut self, holder: Id) -> bool;
            fn drop_everywhere(&mut self, source: Id);
            #[call(assist)]
            fn add_assist(&mut self, helper: Id, helped: Id, amount: f64) -> Result<usize, ThreatError<Id>>;
            fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>>;
            fn redirect(&mut self, source: Id, to: Id, share: f64, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn release_redirect(&mut self, source: Id, to: Id) -> bool;
        }
        to self {
            fn holders_of(&self, source: Id) -> Vec<Id>;
            fn contains(&self, holder: Id, source: Id) -> bool;
            fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
            fn is_unseen(&self, holder: Id, source: Id) -> bool;
            fn forced_target(&self, holder: Id) -> Option<Id>;
            fn multiplier(&self, source: Id) -> f64;
        }
    }
}

impl<Id: EntityId> ThreatControl<Id> for ThreatEditor<'_, Id> {
    delegate! {
        to self {
            fn add_all(&mut self, adds: &[(Id, Id, f64)]) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;
            fn fixate(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn suppress(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn make_unavailable(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
            #[call(engage)]
            fn engage_source(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
            fn set(&mut self, holder: Id, source: Id, threat: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn scale(&mut self, holder: Id, source: Id, factor: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn transfer(&mut self, holder: Id, from: Id, to: Id, share: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
            fn wipe(&mut self, holder: Id) -> bool;
            fn drop_everywhere(&mut self, source: Id);
            #[call(assist)]
            fn add_assist(&mut self, helper: Id, helped: Id, amount: f64) -> Result<usize, ThreatError<Id>>;
            fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>>;
            fn redirect(&mut self, source: Id, to: Id, share: f64, duration: Duration) -> Result<(), ThreatError<Id>>;
            fn release_redirect(&mut self, source: Id, to: Id) -> bool;
        }
        to (**self) {
            fn holders_of(&self, source: Id) -> Vec<Id>;
            fn contains(&self, holder: Id, source: Id) -> bool;
            fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
            fn is_unseen(&self, holder: Id, source: Id) -> bool;
            fn forced_target(&self, holder: Id) -> Option<Id>;
            fn multiplier(&self, source: Id) -> f64;
        }
    }
}
