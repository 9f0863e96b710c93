//! [`mockall`] mocks for a game's own tests. A trait's default methods keep their defaults.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

#[cfg(feature = "server")]
mod server;

pub use selection_core::mock::{
    MockLineOfSight, MockSpatialIndex, MockTargetHostility, MockVisibility, MockWorld,
};
#[cfg(feature = "server")]
pub use server::{
    MockAnswersCall, MockAttackAction, MockAttackCadence, MockEngagementService, MockFireGate,
    MockInterest, MockNoticeRadius, MockTargetHealth, MockTargetOrders, MockTargetPolicy,
    MockTargetSelectionService, MockTargetSelector, MockTargetingService, MockThreatLink,
};

use crate::{Among, Direction, EntityId, TargetSelectionClient};

mockall::mock! {
    /// A mock of [`TargetSelectionClient`].
    #[derive(Debug)]
    pub TargetSelectionClient<Id: EntityId> {}

    impl<Id: EntityId> TargetSelectionClient<Id> for TargetSelectionClient<Id> {
        fn select(&mut self, target: Id) -> u32;
        fn clear(&mut self) -> u32;
        fn cycle(&mut self, direction: Direction, among: Among) -> u32;
        fn assist(&mut self, other: Id) -> u32;
        fn my_target(&self) -> Option<Id>;
        fn target_of(&self, entity: Id) -> Option<Id>;
    }
}
