//! [`mockall`] mocks of every hook and service trait. A trait's default methods keep their default behaviour.

#![allow(missing_docs, reason = "mockall generates undocumented items")]

pub use selection_core::mock::{
    MockAbilityCheck, MockAbilityEffect, MockAbilityService, MockAbilityStore, MockAbilityTuning,
    MockLineOfSight, MockPickSources, MockQueryService, MockSpatialIndex, MockTargetHostility,
    MockTargetProvider, MockVisibility, MockWorld,
};
pub use targeting_core::mock::{
    MockAnswersCall, MockAttackAction, MockAttackCadence, MockEngagementService, MockFireGate,
    MockInterest, MockNoticeRadius, MockTargetHealth, MockTargetOrders, MockTargetPolicy,
    MockTargetSelectionClient, MockTargetSelectionService, MockTargetSelector,
    MockTargetingService, MockThreatLink,
};
pub use threat_core::mock::{MockSurroundings, MockThreatService};

use std::time::Duration;

use delegate::delegate;

use crate::{services::*, *};

mockall::mock! {
    /// A mock of [`Stats`].
    #[derive(Debug)]
    pub Stats<Id: EntityId, G: Game> {}

    impl<Id: EntityId, G: Game> Stats<Id, G> for Stats<Id, G> {
        fn stat<'w, 's>(&self, game: &G::State<'w, 's>, lookup: &StatLookup<Id>) -> Option<f64>;
    }
}

mockall::mock! {
    /// A mock of [every service trait](crate::services) at once.
    ///
    /// `expect_clear` mocks `ThreatService::clear`, and `expect_count` mocks `TargetingService::count`. For the methods
    /// of `TargetSelectionService` with those names, use `expect_clear_selection` and `expect_selection_count`.
    #[derive(Debug)]
    pub Services<Id: EntityId> {
        pub fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;
        pub fn cycle(&mut self, actor: Id, direction: Direction, among: Among) -> Result<Id, SelectError<Id>>;
        pub fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;
        pub fn clear_selection(&mut self, actor: Id) -> bool;
        pub fn target_of(&self, actor: Id) -> Option<Id>;
        pub fn selection_count(&self) -> usize;
    }

    impl<Id: EntityId> EntityService<Id> for Services<Id> {
        fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;
        fn despawn(&mut self, id: Id) -> bool;
        fn despawn_zone(&mut self, zone: Zone) -> Vec<Id>;
        fn kill(&mut self, id: Id) -> bool;
        fn revive(&mut self, id: Id) -> bool;
        fn set_state(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;
        fn set_status(&mut self, id: Id, status: Status) -> Result<(), WorldError<Id>>;
        fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>>;
        fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), WorldError<Id>>;
        fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>>;
        fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>>;
        fn unhide(&mut self, entity: Id, observer: Id) -> bool;
        fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>>;
        fn remove_tag(&mut self, id: Id, tag: &str) -> bool;
        fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), WorldError<Id>>;
        fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>>;
        fn unbind_actor(&mut self, actor: Actor) -> bool;
        fn entity(&self, id: Id) -> Option<EntityState<Id>>;
        fn is_alive(&self, id: Id) -> bool;
        fn ids(&self) -> Vec<Id>;
        fn has_tag(&self, id: Id, tag: &str) -> bool;
        fn attribute(&self, id: Id, name: &str) -> Option<f64>;
    }

    impl<Id: EntityId> CombatService<Id> for Services<Id> {
        fn report_damage(&mut self, attacker: Id, victim: Id, damage: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
        fn report_hits(&mut self, hits: &[(Id, Id, f64)]) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;
        fn report_healing(&mut self, healer: Id, healed: Id, healing: f64) -> Result<usize, ThreatError<Id>>;
        fn enqueue(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;
        fn set_relation(&mut self, one: Team, other: Team, relation: Relation) -> Result<bool, AllianceError>;
        fn set_pair_relation(&mut self, one: Id, other: Id, relation: Option<Relation>) -> Result<bool, WorldError<Id>>;
        fn start_duel(&mut self, one: Id, other: Id) -> Result<(), WorldError<Id>>;
        fn end_duel(&mut self, one: Id, other: Id) -> bool;
        fn leave_fight(&mut self, entity: Id);
        fn report_diplomacy(&mut self);
        fn poll_event(&mut self) -> Option<HostEvent<Id>>;
        fn poll_update(&mut self) -> Option<(Id, Update<Id>)>;
        fn disconnect(&mut self, actor: Id) -> bool;
        fn relation(&self, source: Id, target: Id) -> Option<Relation>;
    }

    impl<Id: EntityId> TacticsService<Id> for Services<Id> {
        fn approach(&self, entity: Id) -> Option<Approach<Id>>;
        fn approaches(&self) -> Vec<(Id, Approach<Id>)>;
        fn destination(&self, entity: Id) -> Option<Destination>;
        fn query_provider(&self, query: &ProviderQuery<Id>) -> Result<Candidates<Id>, QueryError<Id>>;
        fn explain(&self, attacker: Id) -> Result<Explanation<Id>, TargetingError<Id>>;
        fn pick(&self, activation: &Activation<Id>) -> Result<Id, ActivationError<Id>>;
        fn explain_pick(&self, activation: &Activation<Id>) -> Result<PickExplanation<Id>, ActivationError<Id>>;
        fn select_towards(&mut self, actor: Id, direction: Point, among: Among) -> Result<Id, SelectError<Id>>;
        fn refusal_for_client(&self, activation: &Activation<Id>, error: &ActivationError<Id>) -> AbilityRefusal;
        fn connect(&mut self, actor: Id) -> Result<(), SelectError<Id>>;
        fn handle_request(&mut self, actor: Id, request: Request<Id>) -> Result<(), SelectError<Id>>;
    }

    impl<Id: EntityId> ThreatService<Id> for Services<Id> {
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

    impl<Id: EntityId> ThreatControl<Id> for Services<Id> {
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

    impl<Id: EntityId> TargetingService<Id> for Services<Id> {
        fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;
        fn detach(&mut self, entity: Id) -> bool;
        fn is_attached(&self, entity: Id) -> bool;
        fn count(&self) -> usize;
        fn equip(&mut self, entity: Id, slot: WeaponSlot, weapon: Weapon) -> Result<(), TargetingError<Id>>;
        fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;
        fn land(&mut self, shot: Shot) -> bool;
        fn hold_fire(&mut self, entity: Id, slot: WeaponSlot, hold: bool) -> Result<bool, TargetingError<Id>>;
    }

    impl<Id: EntityId> WeaponControl<Id> for Services<Id> {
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

    impl<Id: EntityId> EngagementService<Id> for Services<Id> {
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

    impl<Id: EntityId> AbilityService<Id> for Services<Id> {
        fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;
        fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;
        fn activate_each(&mut self, activation: &Activation<Id>, targets: &[Id], payment: Payment) -> Vec<Result<(), ActivationError<Id>>>;
        fn queue_activation(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;
        fn poll_result(&mut self) -> Option<ActivationResult<Id>>;
    }

    impl<Id: EntityId> CastControl<Id> for Services<Id> {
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

    impl<Id: EntityId> QueryService<Id> for Services<Id> {
        fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>>;
    }
}

// mockall cannot mock two methods of one name, so this trait forwards to methods of the mock itself.
impl<Id: EntityId> TargetSelectionService<Id> for MockServices<Id> {
    delegate! {
        to self {
            fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;
            fn cycle(&mut self, actor: Id, direction: Direction, among: Among) -> Result<Id, SelectError<Id>>;
            fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;
            #[call(clear_selection)]
            fn clear(&mut self, actor: Id) -> bool;
            fn target_of(&self, actor: Id) -> Option<Id>;
            #[call(selection_count)]
            fn count(&self) -> usize;
        }
    }
}
