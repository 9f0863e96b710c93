//! The service traits. Write your game code against them, and you can test it with mocks.
//!
//! [`WeaponControl`] is exported only from this module, so that a glob import of the crate does not
//! bring its method names into scope.

use core::time::Duration;

use delegate::delegate;
use selection_core::{EntityId, WeaponSlot};

use crate::attack::{AttackOrder, Attackers, Readiness, Stance, TargetingError, Weapon};

pub use crate::{
    attack::TargetingService, engagement::EngagementService, selection::TargetSelectionService,
};

/// Attack orders, stances and the state of weapons, for your command handlers and unit frames.
///
/// The matching methods of [`Attackers`] describe each call in full. On a host, a change also fails
/// if the entity is dead or not in the world.
pub trait WeaponControl<Id>: TargetingService<Id> {
    /// Orders the attacker to attack one target, replacing any earlier order.
    ///
    /// # Errors
    ///
    /// As [`Attackers::give_order`].
    fn give_order(
        &mut self,
        attacker: Id,
        order: AttackOrder<Id>,
    ) -> Result<(), TargetingError<Id>>;

    /// Cancels the attacker's order. Returns whether it had one.
    fn cancel_order(&mut self, attacker: Id) -> bool;

    /// Sets the entity's stance, which limits what its weapons may fire at. Returns whether it
    /// changed.
    ///
    /// # Errors
    ///
    /// Only on a host, for example if the entity is dead or not in the world.
    fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>>;

    /// Makes the attacker's weapons scan for targets without waiting for `rescan_seconds`. Returns
    /// whether it is attached.
    fn wake(&mut self, attacker: Id) -> bool;

    /// Cancels a weapon's wind-up and refunds its cooldown. Returns whether the weapon was winding
    /// up.
    fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool;

    /// Changes a weapon's stats in place. The weapon keeps its cooldown, its targets and its turret
    /// angle.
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

    /// Equips a weapon that the options define, by its name.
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

    /// Sets the time left on a weapon's cooldown (its swing timer). Zero makes it ready.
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

    /// Returns the attacker's current order, or `None` if it has none.
    fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>>;

    /// Returns the entity's stance.
    fn stance_of(&self, entity: Id) -> Stance;

    /// Returns the weapon in a slot, or `None` if the slot is empty.
    fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon>;

    /// Returns the name of the weapon in a slot, if it was equipped by name.
    fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str>;

    /// Returns the time left on a weapon's cooldown. It is zero if the weapon is ready or the slot
    /// is empty.
    fn weapon_cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration;

    /// Returns whether a weapon can fire, and if not why. `None` if the slot is empty.
    fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness>;

    /// Returns a weapon's current targets.
    fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id];

    /// Returns a turret's angle from its body's facing, from -180 to 180 degrees. `None` if the
    /// slot holds no turret.
    fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32>;

    /// Returns the total damage that shots in flight have reserved on the target, for overkill
    /// prevention.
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
