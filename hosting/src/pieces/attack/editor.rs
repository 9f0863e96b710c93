//! The attackers as a game changes them: only entities in the world, with weapons that the seams can serve.

use std::{fmt, ops::Deref, time::Duration};

use delegate::delegate;
use selection_core::{EntityId, WeaponSlot};
use targeting_core::{
    AttackOrder, Attackers, Shot, Stance, TargetingError, TargetingService, WatcherState, Weapon,
};

use crate::{
    config::PieceKind,
    simulation::{Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Returns the auto-attack state for reading: weapons, targets and orders. It is empty if the host has no
    /// auto-attack.
    pub fn targeting(&self) -> &Attackers<Id> {
        &self.state().cores.attackers
    }

    /// Returns a handle that changes auto-attack: it attaches entities, equips weapons, and sets orders and stances.
    pub fn targeting_mut(&mut self) -> TargetingEditor<'_, Id> {
        TargetingEditor(self.lend())
    }
}

/// The handle that changes a host's auto-attack, from [`Simulation::targeting_mut`].
///
/// `attach`, `equip` and the other basic calls come from its [`TargetingService`] implementation. It dereferences to
/// [`Attackers`] for reading.
pub struct TargetingEditor<'a, Id>(&'a mut State<Id>);

impl<Id: EntityId> TargetingEditor<'_, Id> {
    /// [Equips](TargetingService::equip) the weapon that has this name in the options, under `targeting.weapons`.
    ///
    /// # Errors
    ///
    /// If no weapon has that name, the entity is dead or not in the world, or the host has no auto-attack.
    pub fn equip_named(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: &str,
    ) -> Result<(), TargetingError<Id>> {
        self.for_living(entity)?.equip_named(entity, slot, name)
    }

    /// Orders an entity to attack a target, and replaces its previous order. See [`Attackers::give_order`].
    ///
    /// # Errors
    ///
    /// If the attacker or the target is dead or not in the world, both are the same entity, or the attacker is not
    /// attached.
    pub fn give_order(
        &mut self,
        attacker: Id,
        order: AttackOrder<Id>,
    ) -> Result<(), TargetingError<Id>> {
        self.for_living(order.target)?;
        self.for_living(attacker)?.give_order(attacker, order)
    }

    /// Cancels the attacker's order, and emits no event. Returns `true` if it had one.
    pub fn cancel_order(&mut self, attacker: Id) -> bool {
        self.0.cores.attackers.cancel_order(attacker)
    }

    /// Sets an entity's [stance](Attackers::set_stance), such as hold fire or return fire. Returns `true` if it
    /// changed.
    ///
    /// # Errors
    ///
    /// If the entity is dead or not in the world.
    pub fn set_stance(&mut self, entity: Id, stance: Stance) -> Result<bool, TargetingError<Id>> {
        Ok(self.for_living(entity)?.set_stance(entity, stance))
    }

    /// Makes the attacker's weapons scan for targets in the next tick, without waiting for `rescan_seconds`.
    ///
    /// It shortens no cooldown. Returns `false` if the entity is not attached. See [`Attackers::wake`].
    pub fn wake(&mut self, attacker: Id) -> bool {
        self.0.cores.attackers.wake(attacker)
    }

    /// Changes a weapon in place, as for an upgrade. The weapon keeps its cooldown, its targets and a turret's angle.
    ///
    /// `name` is the weapon's name in the options, or `None` for an unnamed weapon. See [`Attackers::refit`].
    ///
    /// # Errors
    ///
    /// If the name is unknown, or [`equip`](TargetingService::equip) would return an error for the weapon.
    pub fn refit(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: Option<&str>,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>> {
        self.0.capabilities.check_weapon(&weapon)?;
        self.for_living(entity)?.refit(entity, slot, name, weapon)
    }

    /// [Cancels a weapon's wind-up](Attackers::cancel_windup), so that the attack does not land. Returns `true` if it
    /// was winding up.
    pub fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool {
        self.0.cores.attackers.cancel_windup(attacker, slot)
    }

    /// Sets the time left on a weapon's cooldown (its swing timer). Zero makes it ready.
    ///
    /// # Errors
    ///
    /// If the entity is dead or not in the world, or the slot is empty.
    pub fn set_cooldown(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        left: Duration,
    ) -> Result<(), TargetingError<Id>> {
        self.for_living(entity)?.set_cooldown(entity, slot, left)
    }

    fn for_living(&mut self, entity: Id) -> Result<&mut Attackers<Id>, TargetingError<Id>> {
        if !self.0.has(PieceKind::Targeting) {
            Err(TargetingError::Disabled)
        } else if !self.0.world.is_alive(entity) {
            Err(TargetingError::NotAlive(entity))
        } else {
            Ok(&mut self.0.cores.attackers)
        }
    }
}

impl<Id: EntityId> TargetingService<Id> for TargetingEditor<'_, Id> {
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>> {
        // Engagement attaches a watcher as its fight starts.
        let state = self.0.cores.engagement.state_of(entity);
        let is_at_rest = state.is_some_and(|state| state != WatcherState::Fighting);
        let attackers = self.for_living(entity)?;
        if is_at_rest { Ok(false) } else { attackers.attach(entity) }
    }

    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>> {
        self.0.capabilities.check_weapon(&weapon)?;
        self.for_living(entity)?.equip(entity, slot, weapon)
    }

    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>> {
        self.for_living(entity)?.unequip(entity, slot)
    }

    fn hold_fire(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<Id>> {
        self.for_living(entity)?.hold_fire(entity, slot, hold)
    }

    delegate! {
        to self.0.cores.attackers {
            fn detach(&mut self, entity: Id) -> bool;
            fn is_attached(&self, entity: Id) -> bool;
            fn count(&self) -> usize;
            fn land(&mut self, shot: Shot) -> bool;
        }
    }
}

impl<Id> Deref for TargetingEditor<'_, Id> {
    type Target = Attackers<Id>;

    fn deref(&self) -> &Self::Target {
        &self.0.cores.attackers
    }
}

impl<Id: EntityId> fmt::Debug for TargetingEditor<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TargetingEditor").field(&**self).finish()
    }
}
