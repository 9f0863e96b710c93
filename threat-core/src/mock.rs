//! [`mockall`] mocks for a game's own tests. A trait's default methods keep their defaults.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

use std::time::Duration;

use crate::{EntityId, RankedSource, Surroundings, ThreatError, ThreatOutcome, ThreatService};

mockall::mock! {
    /// A mock of [`ThreatService`].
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
}

mockall::mock! {
    /// A mock of [`Surroundings`].
    #[derive(Debug)]
    pub Surroundings<Id: EntityId> {}

    impl<Id: EntityId> Surroundings<Id> for Surroundings<Id> {
        fn in_melee(&self, holder: Id, source: Id) -> bool;
    }
}
