//! Mocks of the server's traits.

use std::time::Duration;

use crate::{services::WeaponControl, *};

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
    /// A mock of [`TargetingService`] and [`WeaponControl`].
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

    impl<Id: EntityId> WeaponControl<Id> for TargetingService<Id> {
        fn give_order(&mut self, attacker: Id, order: AttackOrder<Id>) -> Result<(), TargetingError<Id>>;
        fn cancel_order(&mut self, attacker: Id) -> bool;
        fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>>;
        fn wake(&mut self, attacker: Id) -> bool;
        fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;
        fn equip_named(&mut self, entity: Id, slot: WeaponSlot, name: &str) -> Result<(), TargetingError<Id>>;
        fn refit<'a>(&mut self, entity: Id, slot: WeaponSlot, name: Option<&'a str>, weapon: Weapon) -> Result<(), TargetingError<Id>>;
        fn set_weapon_cooldown(&mut self, entity: Id, slot: WeaponSlot, left: Duration) -> Result<(), TargetingError<Id>>;
        fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>>;
        fn stance_of(&self, entity: Id) -> Stance;
        fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&'static Weapon>;
        fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&'static str>;
        fn weapon_cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration;
        fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness>;
        fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id];
        fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32>;
        fn reserved(&self, target: Id) -> f64;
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

mockall::mock! {
    /// A mock of [`EngagementService`].
    #[derive(Debug)]
    pub EngagementService<Id: EntityId> {}

    impl<Id: EntityId> EngagementService<Id> for EngagementService<Id> {
        fn watch(&mut self, entity: Id) -> Result<(), EngagementError<Id>>;
        fn watch_as(&mut self, entity: Id, profile: &str) -> Result<(), EngagementError<Id>>;
        fn unwatch(&mut self, entity: Id) -> bool;
        fn engage(&mut self, watcher: Id, enemy: Id) -> Result<bool, EngagementError<Id>>;
        fn send_home(&mut self, watcher: Id) -> bool;
        fn report_home(&mut self, watcher: Id) -> bool;
        fn set_home(&mut self, watcher: Id, home: Option<Point>) -> Result<(), EngagementError<Id>>;
        fn link_pack(&mut self, members: &[Id]) -> Result<(), EngagementError<Id>>;
        fn leave_pack(&mut self, watcher: Id) -> bool;
        fn state_of(&self, entity: Id) -> Option<WatcherState>;
        fn home_of(&self, watcher: Id) -> Option<Point>;
        fn is_in_combat(&self, entity: Id) -> bool;
        fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>>;
    }
}

mockall::mock! {
    /// A mock of [`ThreatLink`].
    #[derive(Debug)]
    pub ThreatLink<Id: EntityId> {}

    impl<Id: EntityId> ThreatLink<Id> for ThreatLink<Id> {
        fn engage(&mut self, holder: Id, source: Id) -> bool;
        fn drop_source(&mut self, holder: Id, source: Id);
        fn table(&self, holder: Id) -> Vec<(Id, f64)>;
        fn holders_of(&self, source: Id) -> Vec<Id>;
        fn target(&self, holder: Id) -> Option<Id>;
    }
}

mockall::mock! {
    /// A mock of [`NoticeRadius`].
    #[derive(Debug)]
    pub NoticeRadius<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> NoticeRadius<Id, G> for NoticeRadius<Id, G> {
        fn notice_radius<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>, radius: f32) -> f32;
    }
}

mockall::mock! {
    /// A mock of [`AnswersCall`].
    #[derive(Debug)]
    pub AnswersCall<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> AnswersCall<Id, G> for AnswersCall<Id, G> {
        fn answers_call<'w, 's>(&self, game: &G::State<'w, 's>, pair: &Pair<Id>) -> bool;
    }
}
