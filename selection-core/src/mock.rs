//! [`mockall`] mocks for your own tests. A trait's default methods keep their default behaviour.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

use std::time::Duration;

use crate::{services::CastControl, *};

mockall::mock! {
    /// A mock of [`TargetHostility`].
    #[derive(Debug)]
    pub TargetHostility<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetHostility<Id, G> for TargetHostility<Id, G> {
        fn relation<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> Relation;
    }
}

mockall::mock! {
    /// A mock of [`LineOfSight`].
    #[derive(Debug)]
    pub LineOfSight<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> LineOfSight<Id, G> for LineOfSight<Id, G> {
        fn is_clear<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}

mockall::mock! {
    /// A mock of [`TargetProvider`].
    #[derive(Debug)]
    pub TargetProvider<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetProvider<Id, G> for TargetProvider<Id, G> {
        fn provide<'w, 's, 'a>(&self, game: &G::State<'w, 's>, call: &ProviderCall<'a, Id>) -> ProviderAnswer<Id>;
    }
}

mockall::mock! {
    /// A mock of [`AbilityCheck`].
    #[derive(Debug)]
    pub AbilityCheck<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> AbilityCheck<Id, G> for AbilityCheck<Id, G> {
        fn passes<'w, 's, 'a>(&self, game: &G::State<'w, 's>, call: &CheckCall<'a, Id>) -> bool;
    }
}

mockall::mock! {
    /// A mock of [`AbilityTuning`].
    #[derive(Debug)]
    pub AbilityTuning<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> AbilityTuning<Id, G> for AbilityTuning<Id, G> {
        fn adjust<'w, 's, 'a>(&self, game: &G::State<'w, 's>, tuning: &mut Tuning<'a, Id>);
    }
}

mockall::mock! {
    /// A mock of [`PickSources`].
    #[derive(Debug)]
    pub PickSources<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> PickSources<Id, G> for PickSources<Id, G> {
        fn target_of<'w, 's>(&self, game: &G::State<'w, 's>, source: Id) -> Option<Id>;
    }
}

mockall::mock! {
    /// A mock of [`AbilityStore`].
    #[derive(Debug)]
    pub AbilityStore<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> AbilityStore<Id, G> for AbilityStore<Id, G> {
        fn has_tag<'w, 's, 'a>(&self, game: &G::State<'w, 's>, tag: &Lookup<'a, Id>) -> bool;
        fn attribute<'w, 's, 'a>(&self, game: &G::State<'w, 's>, attribute: &Lookup<'a, Id>) -> Option<f64>;
        fn pay<'w, 's, 'a>(&mut self, game: &mut G::State<'w, 's>, charge: &Charge<'a, Id>);
    }
}

mockall::mock! {
    /// A mock of [`AbilityEffect`].
    #[derive(Debug)]
    pub AbilityEffect<Id: EntityId, G: Game, S: 'static> {}

    impl<Id: EntityId, G: Game, S: 'static> AbilityEffect<Id, G, S> for AbilityEffect<Id, G, S> {
        fn apply<'w, 's, 'a>(&mut self, game: &mut G::State<'w, 's>, simulation: &mut S, cast: &Cast<'a, Id>);
    }
}

mockall::mock! {
    /// A mock of [`World`].
    #[derive(Debug)]
    pub World<Id: EntityId> {}

    impl<Id: EntityId> World<Id> for World<Id> {
        fn entity(&self, id: Id) -> Option<EntityState<Id>>;
        fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>);
    }
}

mockall::mock! {
    /// A mock of [`SpatialIndex`].
    #[derive(Debug)]
    pub SpatialIndex<Id: EntityId> {}

    impl<Id: EntityId> SpatialIndex<Id> for SpatialIndex<Id> {
        fn insert(&mut self, id: Id, placement: Placement);
        fn remove(&mut self, id: Id) -> bool;
        fn contains(&self, id: Id) -> bool;
        fn set_position(&mut self, id: Id, position: Point) -> Result<(), IndexError<Id>>;
        fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>);
    }
}

mockall::mock! {
    /// A mock of [`QueryService`].
    #[derive(Debug)]
    pub QueryService<Id: EntityId> {}

    impl<Id: EntityId> QueryService<Id> for QueryService<Id> {
        fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>>;
    }
}

mockall::mock! {
    /// A mock of [`AbilityService`] and [`CastControl`].
    #[derive(Debug)]
    pub AbilityService<Id: EntityId> {}

    impl<Id: EntityId> AbilityService<Id> for AbilityService<Id> {
        fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;
        fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;
        fn activate_each(&mut self, activation: &Activation<Id>, targets: &[Id], payment: Payment) -> Vec<Result<(), ActivationError<Id>>>;
        fn queue_activation(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;
        fn poll_result(&mut self) -> Option<ActivationResult<Id>>;
    }

    impl<Id: EntityId> CastControl<Id> for AbilityService<Id> {
        fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;
        fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;
        fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;
        fn interrupt(&mut self, source: Id) -> bool;
        fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
        fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;
        fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;
        fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
        fn casting(&self, source: Id) -> Option<(Cast<'static, Id>, Duration)>;
        fn ability_name(&self, ability: AbilityId) -> Option<&'static str>;
    }
}

mockall::mock! {
    /// A mock of [`Visibility`].
    #[derive(Debug)]
    pub Visibility<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> Visibility<Id, G> for Visibility<Id, G> {
        fn is_visible<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}
