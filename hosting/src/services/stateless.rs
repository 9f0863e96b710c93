//! The services that need no game state, on the simulation and on the handle alike.

use std::time::Duration;

use delegate::delegate;
use selection_core::{
    AbilityId, Activation, ActivationError, Actor, AllianceError, Cast, Charges, EntityId,
    EntityState, Game, Point, Relation, Status, Team, Ticket, WeaponSlot, Zone,
};
use targeting_core::{
    AttackOrder, EngagementError, KillCredit, Readiness, Shot, Stance, TargetingError, Update,
    WatcherState, Weapon,
};
use threat_core::{RankedSource, ThreatEffect, ThreatError, ThreatOutcome};

use super::{
    CastControl, CombatService, EngagementService, EntityService, Services, TargetingService,
    ThreatControl, ThreatService, WeaponControl,
};
use crate::{error::WorldError, event::HostEvent, pieces::TargetingEditor, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    // These match the handle's, so that one macro serves both.

    fn sim(&self) -> &Self {
        self
    }

    fn sim_mut(&mut self) -> &mut Self {
        self
    }

    fn with_review<R>(&mut self, call: impl FnOnce(&mut Self) -> R) -> R {
        call(self)
    }

    fn find_relation(&self, source: Id, target: Id) -> Option<Relation> {
        self.relation(source, target)
    }
}

/// Implements each trait by the simulation's own method, or by that of one of its editors.
macro_rules! stateless_services {
    ($type:ty $(, $($generics:tt)*)?) => {
        impl<Id: EntityId $(, $($generics)*)?> EntityService<Id> for $type {
            fn set_state(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>> {
                self.with_review(|sim| sim.update(id, |old| *old = state))
            }

            fn set_status(&mut self, id: Id, status: Status) -> Result<(), WorldError<Id>> {
                self.with_review(|sim| sim.set_status(id, status))
            }

            fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), WorldError<Id>> {
                self.sim_mut().set_positions(moves.iter().copied())
            }

            delegate! {
                to self.sim_mut() {
                    fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;
                    fn despawn(&mut self, id: Id) -> bool;
                    fn despawn_zone(&mut self, zone: Zone) -> Vec<Id>;
                    fn kill(&mut self, id: Id) -> bool;
                    fn revive(&mut self, id: Id) -> bool;
                    fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>>;
                    fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>>;
                    fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>>;
                    fn unhide(&mut self, entity: Id, observer: Id) -> bool;
                    fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>>;
                    fn remove_tag(&mut self, id: Id, tag: &str) -> bool;
                    fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), WorldError<Id>>;
                    fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>>;
                    fn unbind_actor(&mut self, actor: Actor) -> bool;
                }
                to self.sim() {
                    fn entity(&self, id: Id) -> Option<EntityState<Id>>;
                    fn is_alive(&self, id: Id) -> bool;
                    fn ids(&self) -> Vec<Id>;
                    fn has_tag(&self, id: Id, tag: &str) -> bool;
                    fn attribute(&self, id: Id, name: &str) -> Option<f64>;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> CombatService<Id> for $type {
            fn relation(&self, source: Id, target: Id) -> Option<Relation> {
                self.find_relation(source, target)
            }

            fn report_damage(&mut self, attacker: Id, victim: Id, damage: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
                self.with_review(|sim| sim.report_damage(attacker, victim, damage))
            }

            fn report_hits(&mut self, hits: &[(Id, Id, f64)]) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>> {
                // Sides are reviewed after each, as after a single hit.
                crate::pieces::report_in_chunks(self, hits, |this| this.sim_mut(), |this, attacker, victim, damage| {
                    CombatService::report_damage(this, attacker, victim, damage)
                })
            }

            fn report_healing(&mut self, healer: Id, healed: Id, healing: f64) -> Result<usize, ThreatError<Id>> {
                self.with_review(|sim| sim.report_healing(healer, healed, healing))
            }

            fn set_pair_relation(&mut self, one: Id, other: Id, relation: Option<Relation>) -> Result<bool, WorldError<Id>> {
                self.with_review(|sim| sim.set_pair_relation(one, other, relation))
            }

            fn start_duel(&mut self, one: Id, other: Id) -> Result<(), WorldError<Id>> {
                self.with_review(|sim| sim.start_duel(one, other))
            }

            fn end_duel(&mut self, one: Id, other: Id) -> bool {
                self.with_review(|sim| sim.end_duel(one, other))
            }

            delegate! {
                to self.sim_mut() {
                    fn leave_fight(&mut self, entity: Id);
                    #[call(queue_activation)]
                    fn enqueue(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;
                    fn set_relation(&mut self, one: Team, other: Team, relation: Relation) -> Result<bool, AllianceError>;
                    fn report_diplomacy(&mut self);
                    fn poll_event(&mut self) -> Option<HostEvent<Id>>;
                    fn poll_update(&mut self) -> Option<(Id, Update<Id>)>;
                    fn disconnect(&mut self, actor: Id) -> bool;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> ThreatService<Id> for $type {
            delegate! {
                to self.sim_mut().threat_mut() {
                    fn add(&mut self, holder: Id, source: Id, amount: f64) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
                    fn taunt(&mut self, holder: Id, source: Id, duration: Duration) -> Result<(), ThreatError<Id>>;
                    fn match_highest(&mut self, holder: Id, source: Id) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;
                    fn drop_source(&mut self, holder: Id, source: Id) -> bool;
                    fn clear(&mut self, holder: Id) -> bool;
                }
                to self.sim().threat() {
                    fn threat(&self, holder: Id, source: Id) -> f64;
                    fn highest(&self, holder: Id) -> Option<Id>;
                    fn target(&self, holder: Id) -> Option<Id>;
                    fn ranked(&self, holder: Id) -> Vec<RankedSource<Id>>;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> ThreatControl<Id> for $type {
            delegate! {
                to self.sim_mut().threat_mut() {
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
                }
                to self.sim().threat() {
                    fn holders_of(&self, source: Id) -> Vec<Id>;
                    fn contains(&self, holder: Id, source: Id) -> bool;
                    fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool;
                    fn is_unseen(&self, holder: Id, source: Id) -> bool;
                    fn forced_target(&self, holder: Id) -> Option<Id>;
                    fn multiplier(&self, source: Id) -> f64;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> TargetingService<Id> for $type {
            delegate! {
                to self.sim_mut().targeting_mut() {
                    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;
                    fn detach(&mut self, entity: Id) -> bool;
                    fn equip(&mut self, entity: Id, slot: WeaponSlot, weapon: Weapon) -> Result<(), TargetingError<Id>>;
                    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;
                    fn land(&mut self, shot: Shot) -> bool;
                    fn hold_fire(&mut self, entity: Id, slot: WeaponSlot, hold: bool) -> Result<bool, TargetingError<Id>>;
                }
                to self.sim().targeting() {
                    fn is_attached(&self, entity: Id) -> bool;
                    fn count(&self) -> usize;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> WeaponControl<Id> for $type {
            delegate! {
                to self.sim_mut().targeting_mut() {
                    fn give_order(&mut self, attacker: Id, order: AttackOrder<Id>) -> Result<(), TargetingError<Id>>;
                    fn cancel_order(&mut self, attacker: Id) -> bool;
                    fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>>;
                    fn wake(&mut self, attacker: Id) -> bool;
                    fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;
                    fn equip_named(&mut self, entity: Id, slot: WeaponSlot, name: &str) -> Result<(), TargetingError<Id>>;
                    fn refit(&mut self, entity: Id, slot: WeaponSlot, name: Option<&str>, weapon: Weapon) -> Result<(), TargetingError<Id>>;
                    fn set_weapon_cooldown(&mut self, entity: Id, slot: WeaponSlot, left: Duration) -> Result<(), TargetingError<Id>>;
                }
                to self.sim().targeting() {
                    fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>>;
                    fn stance_of(&self, entity: Id) -> Stance;
                    fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon>;
                    fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str>;
                    fn weapon_cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration;
                    fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness>;
                    fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id];
                    fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32>;
                    fn reserved(&self, target: Id) -> f64;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> EngagementService<Id> for $type {
            delegate! {
                to self.sim_mut().engagement_mut() {
                    fn watch(&mut self, entity: Id) -> Result<(), EngagementError<Id>>;
                    fn watch_as(&mut self, entity: Id, profile: &str) -> Result<(), EngagementError<Id>>;
                    fn unwatch(&mut self, entity: Id) -> bool;
                    fn engage(&mut self, watcher: Id, enemy: Id) -> Result<bool, EngagementError<Id>>;
                    fn send_home(&mut self, watcher: Id) -> bool;
                    fn report_home(&mut self, watcher: Id) -> bool;
                    fn set_home(&mut self, watcher: Id, home: Option<Point>) -> Result<(), EngagementError<Id>>;
                    fn link_pack(&mut self, members: &[Id]) -> Result<(), EngagementError<Id>>;
                    fn leave_pack(&mut self, watcher: Id) -> bool;
                }
                to self.sim().engagement() {
                    fn state_of(&self, entity: Id) -> Option<WatcherState>;
                    fn home_of(&self, watcher: Id) -> Option<Point>;
                    fn is_in_combat(&self, entity: Id) -> bool;
                    fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>>;
                }
            }
        }

        impl<Id: EntityId $(, $($generics)*)?> CastControl<Id> for $type {
            delegate! {
                to self.sim_mut() {
                    fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;
                    fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;
                    fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;
                    fn interrupt(&mut self, source: Id) -> bool;
                    fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
                }
                to self.sim() {
                    fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;
                    fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;
                    fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
                    fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;
                    fn ability_name(&self, ability: AbilityId) -> Option<&str>;
                }
            }
        }
    };
}

stateless_services!(Simulation<Id>);
stateless_services!(Services<'_, '_, '_, Id, G>, G: Game);

impl<Id: EntityId> WeaponControl<Id> for TargetingEditor<'_, Id> {
    delegate! {
        to self {
            fn give_order(&mut self, attacker: Id, order: AttackOrder<Id>) -> Result<(), TargetingError<Id>>;
            fn cancel_order(&mut self, attacker: Id) -> bool;
            fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>>;
            fn wake(&mut self, attacker: Id) -> bool;
            fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;
            fn equip_named(&mut self, entity: Id, slot: WeaponSlot, name: &str) -> Result<(), TargetingError<Id>>;
            fn refit(&mut self, entity: Id, slot: WeaponSlot, name: Option<&str>, weapon: Weapon) -> Result<(), TargetingError<Id>>;
            #[call(set_cooldown)]
            fn set_weapon_cooldown(&mut self, entity: Id, slot: WeaponSlot, left: Duration) -> Result<(), TargetingError<Id>>;
        }
        to (**self) {
            fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>>;
            fn stance_of(&self, entity: Id) -> Stance;
            fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon>;
            fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str>;
            #[call(cooldown_left)]
            fn weapon_cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration;
            fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness>;
            fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id];
            fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32>;
            fn reserved(&self, target: Id) -> f64;
        }
    }
}
