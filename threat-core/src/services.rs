//! The service traits. Write your game code against them, and you can test it with mocks.
//!
//! [`ThreatControl`] is exported only from this module, so that a glob import of the crate does not
//! bring its method names into scope.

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

/// The threat calls for boss scripts and class abilities: fixates, fades, misdirects and threat
/// wipes.
///
/// The *holder* owns a threat table, and a *source* has an entry in it. [`ThreatEditor`] documents
/// the full rules of each change.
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
    /// Adds threat for each `(holder, source, amount)` in turn, and returns one result for each.
    #[must_use = "a refused add is reported only here"]
    fn add_all(
        &mut self,
        adds: &[(Id, Id, f64)],
    ) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;

    /// Forces the holder to target the source for `duration`. A fixate overrides taunts.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::fixate`].
    fn fixate(&mut self, holder: Id, source: Id, duration: Duration)
    -> Result<(), ThreatError<Id>>;

    /// Makes the holder target the source only as a last resort for `duration`, as when the source
    /// is asleep.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::suppress`].
    fn suppress(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Stops the holder from targeting the source at all for `duration`, as when the source is
    /// immune.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::make_unavailable`].
    fn make_unavailable(
        &mut self,
        holder: Id,
        source: Id,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Puts the source in the holder's table, and keeps it there however low its threat falls.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::engage`].
    fn engage_source(
        &mut self,
        holder: Id,
        source: Id,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Ends an effect, such as a taunt, early. Returns whether the effect was active.
    fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool;

    /// Sets the source's threat in the holder's table to exactly this value.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::set`].
    fn set(
        &mut self,
        holder: Id,
        source: Id,
        threat: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Multiplies the current threat of a source that is in the holder's table.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::scale`].
    fn scale(
        &mut self,
        holder: Id,
        source: Id,
        factor: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Moves a share, from 0 to 1, of one source's threat to another source in the holder's table.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::transfer`].
    fn transfer(
        &mut self,
        holder: Id,
        from: Id,
        to: Id,
        share: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Sets all threat in the holder's table to 0, and keeps the entries. Returns whether it had
    /// any.
    fn wipe(&mut self, holder: Id) -> bool;

    /// Removes the source from every threat table, as for a vanish.
    fn drop_everywhere(&mut self, source: Id);

    /// Adds healing threat from `helper`, split over the holders that have `helped` in their
    /// tables.
    ///
    /// Returns how many holders shared it.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::assist`].
    fn add_assist(&mut self, helper: Id, helped: Id, amount: f64)
    -> Result<usize, ThreatError<Id>>;

    /// Sets the multiplier on the threat that the source gains from now on, in every table.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::set_multiplier`].
    fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>>;

    /// Sends a share, from 0 to 1, of the threat that the source gains to `to` for `duration`, as
    /// for a misdirect.
    ///
    /// # Errors
    ///
    /// The same as for [`ThreatEditor::redirect`].
    fn redirect(
        &mut self,
        source: Id,
        to: Id,
        share: f64,
        duration: Duration,
    ) -> Result<(), ThreatError<Id>>;

    /// Ends the redirect from `source` to `to` early. Returns whether there was one.
    fn release_redirect(&mut self, source: Id, to: Id) -> bool;

    /// Lists the holders that have the source in their tables, in id order.
    fn holders_of(&self, source: Id) -> Vec<Id>;

    /// Whether the source is in the holder's table.
    fn contains(&self, holder: Id, source: Id) -> bool;

    /// Whether the effect is active on the source's entry.
    fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;

    /// Whether the source is in the holder's table, but the holder cannot see it.
    fn is_unseen(&self, holder: Id, source: Id) -> bool;

    /// Returns the holder's target if a taunt or a fixate forces it, and otherwise `None`.
    fn forced_target(&self, holder: Id) -> Option<Id>;

    /// The multiplier on the threat that the source gains. It is 1 unless you set it.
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
