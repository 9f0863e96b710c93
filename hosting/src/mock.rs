//! [`mockall`] mocks of every seam and service. A trait's default methods keep their defaults.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

pub use selection_core::mock::{
    MockAbilityCheck, MockAbilityEffect, MockAbilityService, MockAbilityStore, MockLineOfSight,
    MockQueryService, MockSpatialIndex, MockTargetHostility, MockTargetProvider, MockVisibility,
    MockWorld,
};
pub use targeting_core::mock::{
    MockAnswersCall, MockAttackAction, MockAttackCadence, MockEngagementService, MockFireGate,
    MockInterest, MockNoticeRadius, MockTargetHealth, MockTargetOrders, MockTargetPolicy,
    MockTargetSelectionClient, MockTargetSelectionService, MockTargetSelector,
    MockTargetingService, MockThreatLink,
};
pub use threat_core::mock::{MockSurroundings, MockThreatService};

use crate::{EntityId, Game, StatLookup, Stats};

mockall::mock! {
    /// A mock of [`Stats`].
    #[derive(Debug)]
    pub Stats<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> Stats<Id, G> for Stats<Id, G> {
        fn stat<'w, 's>(&self, game: &G::State<'w, 's>, lookup: &StatLookup<Id>) -> Option<f64>;
    }
}
