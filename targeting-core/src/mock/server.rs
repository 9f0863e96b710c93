//! Mocks of the server's traits.

use std::time::Duration;

use crate::*;

mockall::mock! {
    /// A mock of [`TargetSelector`].
    #[derive(Debug)]
    pub TargetSelector<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetSelector<Id, G> for TargetSelector<Id, G> {
        fn rank<'w, 's>(&self, game: &G::State<'w, 's>, prospect: &Prospect<Id>) -> Option<Rank>;
    }
}

mockall::mock! {
    /// A mock of [`AttackCadence`].
    #[derive(Debug)]
    pub AttackCadence<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> AttackCadence<Id, G> for AttackCadence<Id, G> {
        fn cooldown<'w, 's>(&self, game: &G::State<'w, 's>, reload: &Reload<Id>) -> Duration;
    }
}

mockall::mock! {
    /// A mock of [`TargetHealth`].
    #[derive(Debug)]
    pub TargetHealth<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetHealth<Id, G> for TargetHealth<Id, G> {
        fn health<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> f64;
    }
}

mockall::mock! {
    /// A mock of [`TargetOrders`].
    #[derive(Debug)]
    pub TargetOrders<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetOrders<Id, G> for TargetOrders<Id, G> {
        fn offer<'w, 's>(&self, game: &G::State<'w, 's>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>);
    }
}

mockall::mock! {
    /// A mock of [`Interest`].
    #[derive(Debug)]
    pub Interest<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> Interest<Id, G> for Interest<Id, G> {
        fn can_see<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}

mockall::mock! {
    /// A mock of [`TargetPolicy`].
    #[derive(Debug)]
    pub TargetPolicy<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> TargetPolicy<Id, G> for TargetPolicy<Id, G> {
        fn allows<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}

mockall::mock! {
    /// A mock of [`AttackAction`].
    #[derive(Debug)]
    pub AttackAction<Id: EntityId, G: Game, S: 'static> {}

    impl<Id: EntityId, G: Game, S: 'static> AttackAction<Id, G, S> for AttackAction<Id, G, S> {
        fn attack<'w, 's>(&mut self, game: &mut G::State<'w, 's>, simulation: &mut S, attack: &Attack<Id>);
    }
}

mockall::mock! {
    /// A mock of [`TargetingService`].
    #[derive(Debug)]
    pub TargetingService<Id: EntityId> {}

    impl<Id: EntityId> TargetingService<Id> for TargetingService<Id> {
        fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;
        fn detach(&mut self, entity: Id) -> bool;
        fn is_attached(&self, entity: Id) -> bool;
        fn count(&self) -> usize;
        fn equip(&mut self, entity: Id, slot: WeaponSlot, weapon: Weapon) -> Result<(), TargetingError<Id>>;
        fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;
        fn land(&mut self, shot: Shot) -> bool;
        fn hold_fire(&mut self, entity: Id, slot: WeaponSlot, hold: bool) -> Result<bool, TargetingError<Id>>;
    }
}

mockall::mock! {
    /// A mock of [`TargetSelectionService`].
    #[derive(Debug)]
    pub TargetSelectionService<Id: EntityId> {}

    impl<Id: EntityId> TargetSelectionService<Id> for TargetSelectionService<Id> {
        fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;
        fn cycle(&mut self, actor: Id, direction: Direction, among: Among) -> Result<Id, SelectError<Id>>;
        fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;
        fn clear(&mut self, actor: Id) -> bool;
        fn target_of(&self, actor: Id) -> Option<Id>;
        fn count(&self) -> usize;
    }
}

mockall::mock! {
    /// A mock of [`FireGate`].
    #[derive(Debug)]
    pub FireGate<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> FireGate<Id, G> for FireGate<Id, G> {
        fn may_fire<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}
