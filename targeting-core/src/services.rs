//! The traits that game code depends on, and can mock.
//!
//! [`WeaponControl`] is only here, so that a glob import of the crate brings in none of its method names.

use core::time::Duration;

use delegate::delegate;
use selection_core::{EntityId, WeaponSlot};

use crate::attack::{AttackOrder, Attackers, Readiness, Stance, TargetingError, Weapon};

pub use crate::{
    attack::TargetingService, engagement::EngagementService, selection::TargetSelectionService,
};

/// Orders, stances and the state of weapons, for command handlers and unit frames. [`Attackers`] has each one's rules.
///
/// On a host, a change also fails for an entity that is dead or not in the world.
pub trait WeaponControl<Id>: TargetingService<Id> {
    /// Gives an attack order, in place of any other.
    ///
    /// # Errors
    ///
    /// As [`Attackers::give_order`].
    fn give_order(
        &mut self,
        attacker: Id,
        order: AttackOrder<Id>,
    ) -> Result<(), TargetingError<Id>>;

    /// Cancels the attacker's order, and says whether it had one.
    fn cancel_order(&mut self, attacker: Id) -> bool;

    /// Sets what the entity's weapons may fire at, and says whether that changed.
    ///
    /// # Errors
    ///
    /// Only on a host.
    fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>>;

    /// Makes its weapons look for targets now, and says whether it is attached.
    fn wake(&mut self, attacker: Id) -> bool;

    /// Cancels a weapon's wind-up, which then costs no cooldown, and says whether it was in one.
    fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;

    /// Changes a weapon in place, which keeps its cooldown, its targets and a turret's angle.
    ///
    /// # Errors
    ///
    /// As [`Attackers::refit`].
    fn refit(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: Option<&str>,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>>;

    /// Equips one of the weapons in the options.
    ///
    /// # Errors
    ///
    /// As [`Attackers::equip_named`].
    fn equip_named(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: &str,
    ) -> Result<(), TargetingError<Id>>;

    /// Sets how long until a weapon is ready.
    ///
    /// # Errors
    ///
    /// As [`Attackers::set_cooldown`].
    fn set_weapon_cooldown(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        left: Duration,
    ) -> Result<(), TargetingError<Id>>;

    /// The attacker's order.
    fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>>;

    /// The entity's stance.
    fn stance_of(&self, entity: Id) -> Stance;

    /// The weapon in a slot.
    fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon>;

    /// The name of the weapon in a slot, if it was equipped by one.
    fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str>;

    /// How long until a weapon is ready.
    fn weapon_cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration;

    /// Whether a weapon can fire, and if not why.
    fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness>;

    /// The targets that a weapon holds.
    fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id];

    /// Where a turret points, from its body's facing.
    fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32>;

    /// The damage that shots in flight are expected to do to the entity.
    fn reserved(&self, target: Id) -> f64;
}

impl<Id: EntityId> WeaponControl<Id> for Attackers<Id> {
    fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>> {
        Ok(self.set_stance(entity, stance))
    }

    delegate! {
        to self {
            fn give_order(&mut self, attacker: Id, order: AttackOrder<Id>) -> Result<(), TargetingError<Id>>;
            fn cancel_order(&mut self, attacker: Id) -> bool;
            fn wake(&mut self, attacker: Id) -> bool;
            fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;
            fn equip_named(&mut self, entity: Id, slot: WeaponSlot, name: &str) -> Result<(), TargetingError<Id>>;
            fn refit(&mut self, entity: Id, slot: WeaponSlot, name: Option<&str>, weapon: Weapon) -> Result<(), TargetingError<Id>>;
            #[call(set_cooldown)]
            fn set_weapon_cooldown(&mut self, entity: Id, slot: WeaponSlot, left: Duration) -> Result<(), TargetingError<Id>>;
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
