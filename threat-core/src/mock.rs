//! [`mockall`] mocks for your own tests. A trait's default methods keep their default behaviour.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

use std::time::Duration;

use crate::{
    EntityId, RankedSource, Surroundings, ThreatEffect, ThreatError, ThreatOutcome, ThreatService,
    services::ThreatControl,
};

mockall::mock! {
    /// A mock of [`ThreatService`] and [`ThreatControl`].
    #[derive(Debug)]
    pub ThreatService<Id: EntityId> {}

    impl<Id: EntityId> ThreatService<Id> for ThreatService<Id> {
        fn add(&mut self, holder: Id, source: Id, amount: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn threat(&self, holder: Id, source: Id) -> f64;
        fn highest(&self, holder: Id) -> Option<Id>;
        fn target(&self, holder: Id) -> Option<Id>;
        fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>>;
        fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
        fn match_highest(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn drop_source(&mut self, holder: Id, source: Id) -> bool;
        fn clear(&mut self, holder: Id) -> bool;
    }

    impl<Id: EntityId> ThreatControl<Id> for ThreatService<Id> {
        fn add_all(&mut self, adds: &[(Id, Id, f64)]) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;
        fn fixate(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
        fn suppress(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
        fn make_unavailable(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
        fn engage_source(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn release(&mut self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
        fn set(&mut self, holder: Id, source: Id, threat: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn scale(&mut self, holder: Id, source: Id, factor: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn transfer(&mut self, holder: Id, from: Id, to: Id, share: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn wipe(&mut self, holder: Id) -> bool;
        fn drop_everywhere(&mut self, source: Id);
        fn add_assist(&mut self, helper: Id, helped: Id, amount: f64) -> Result<usize, ThreatError<Id>>;
        fn set_multiplier(&mut self, source: Id, multiplier: f64) -> Result<(), ThreatError<Id>>;
        fn redirect(&mut self, source: Id, to: Id, share: f64, duration: Duration) -> Result<(), ThreatError<Id>>;
        fn release_redirect(&mut self, source: Id, to: Id) -> bool;
        fn holders_of(&self, source: Id) -> Vec<Id>;
        fn contains(&self, holder: Id, source: Id) -> bool;
        fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
        fn is_unseen(&self, holder: Id, source: Id) -> bool;
        fn forced_target(&self, holder: Id) -> Option<Id>;
        fn multiplier(&self, source: Id) -> f64;
    }
}

mockall::mock! {
    /// A mock of [`Surroundings`].
    #[derive(Debug)]
    pub Surroundings<Id: EntityId> {}

    impl<Id: EntityId> Surroundings<Id> for Surroundings<Id> {
        fn in_melee(&self, holder: Id, source: Id) -> bool;
    }
}
