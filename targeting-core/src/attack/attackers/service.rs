//! Attaching and arming attackers, and the trait that game code depends on for that.

use alloc::sync::Arc;

use selection_core::{EntityId, OptionError, WeaponSlot};

use super::Attackers;
use crate::attack::{
    error::TargetingError,
    event::{LossReason, Shot},
    loadout::{Armament, Loadout, Mount, NamedWeapon},
    weapon::Weapon,
};

/// The everyday calls of auto-attack: equipping weapons, and starting and stopping attacks.
///
/// An entity is *attached* while its auto-attack is on. A call that makes a change and returns a
/// `bool` returns whether anything changed.
///
/// ```
/// use targeting_core::{Attackers, TargetingError, TargetingOptions, TargetingService, Weapon, WeaponSlot};
///
/// // It works on the core, on a host's editor and on a mock.
/// fn build_tower(targeting: &mut dyn TargetingService<u64>, tower: u64) -> Result<bool, TargetingError<u64>> {
///     targeting.equip(tower, WeaponSlot::PRIMARY, Weapon::new().with_range(25.0).with_sticky(true))?;
///     targeting.attach(tower)
/// }
///
/// let mut attackers = Attackers::new(TargetingOptions::default())?;
/// assert!(build_tower(&mut attackers, 1)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait TargetingService<Id> {
    /// Turns the entity's auto-attack on. Returns `false` if it was already on.
    ///
    /// An entity that has never been equipped uses the default weapon. Weapons start ready to fire,
    /// but a cooldown that was running before a detach still has to finish.
    ///
    /// # Errors
    ///
    /// Only on a host: [`TargetingError::Disabled`] if the host has no auto-attack, or
    /// [`TargetingError::NotAlive`] if the entity is dead or not in the world.
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;

    /// Turns the entity's auto-attack off and ends its order. Returns whether it was on.
    ///
    /// The entity keeps its weapons and their cooldowns.
    fn detach(&mut self, entity: Id) -> bool;

    /// Returns whether the entity's auto-attack is on.
    fn is_attached(&self, entity: Id) -> bool;

    /// Returns how many entities have auto-attack on.
    fn count(&self) -> usize;

    /// Puts a weapon in a slot, replacing any weapon that is there.
    ///
    /// A cooldown that is running in the slot continues. The entity loses the default weapon,
    /// whichever slot you equip. Equipping does not turn auto-attack on: call
    /// [`attach`](Self::attach) for that.
    ///
    /// # Errors
    ///
    /// [`TargetingError::Option`] if one of the weapon's values is out of range. A host also
    /// returns an error if the weapon needs a hook that the host lacks, or if the entity is dead or
    /// not in the world.
    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>>;

    /// Removes the weapon from a slot.
    ///
    /// # Errors
    ///
    /// [`TargetingError::EmptySlot`] if the slot has no weapon. A host also returns an error if the
    /// entity is dead or not in the world.
    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;

    /// Reports that a shot has hit or missed, which releases the damage that it reserved on its
    /// target.
    ///
    /// Returns whether the shot had a reservation. You need this call only for overkill prevention.
    fn land(&mut self, shot: Shot) -> bool;

    /// Makes one weapon hold its fire, even against orders, or lets it fire again. Returns whether
    /// that is a change.
    ///
    /// # Errors
    ///
    /// [`TargetingError::EmptySlot`] if the slot has no weapon. A host also returns an error if the
    /// entity is dead or not in the world.
    fn hold_fire(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<Id>>;
}

impl<Id: EntityId> TargetingService<Id> for Attackers<Id> {
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>> {
        if self.is_attached(entity) {
            return Ok(false);
        }
        let (now, default) = (self.now(), self.config.default_armament());
        self.change(entity, |loadout| {
            if loadout.mounts.is_empty() {
                loadout.mounts.push(Mount::new(WeaponSlot::PRIMARY, default, now));
            }
            loadout.mounts.iter_mut().for_each(|mount| mount.wake(now));
            loadout.attached = true;
        });
        Ok(true)
    }

    fn detach(&mut self, entity: Id) -> bool {
        self.end_order(entity, LossReason::Stopped);
        self.is_attached(entity)
            && self.change(entity, |loadout| core::mem::take(&mut loadout.attached))
    }

    fn is_attached(&self, entity: Id) -> bool {
        self.state.loadouts.get(entity).is_some_and(|loadout| loadout.attached)
    }

    fn count(&self) -> usize {
        self.state.attached
    }

    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>> {
        weapon.check_limits().map_err(OptionError::from)?;
        self.arm(entity, slot, Armament::Own(Arc::new(weapon)));
        Ok(())
    }

    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>> {
        self.change_mount(entity, slot, Mount::unequip)
    }

    fn land(&mut self, shot: Shot) -> bool {
        self.state.reservations.release(shot)
    }

    fn hold_fire(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        hold: bool,
    ) -> Result<bool, TargetingError<Id>> {
        let now = self.now();
        self.change_mount(entity, slot, |mount| {
            let changed = core::mem::replace(&mut mount.holding_fire, hold) != hold;
            if changed {
                mount.wake(now);
            }
            changed
        })
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// [Equips](TargetingService::equip) a weapon that the options define, by its name.
    ///
    /// # Errors
    ///
    /// [`TargetingError::UnknownWeapon`] if the options have no weapon with that name.
    pub fn equip_named(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: &str,
    ) -> Result<(), TargetingError<Id>> {
        let armament = self.config.named_armament(name);
        let armament = armament.ok_or_else(|| TargetingError::UnknownWeapon(name.into()))?;
        self.arm(entity, slot, armament);
        Ok(())
    }

    /// Changes a weapon's stats in place, for an upgrade or a buff.
    ///
    /// The weapon keeps its cooldown, its targets and its turret angle. A wind-up continues unless
    /// the name changes. If the slot is empty, this [equips](TargetingService::equip) the weapon.
    ///
    /// `name` is what [`weapon_name`](Self::weapon_name) returns afterwards. If `weapon` equals the
    /// weapon with that name in the options, later config changes update it. Otherwise it keeps the
    /// stats that you pass.
    ///
    /// ```
    /// use targeting_core::{Attackers, TargetingOptions, Weapon, WeaponSlot};
    ///
    /// let mut attackers = Attackers::new(TargetingOptions::default().with_weapon("beam", Weapon::new()))?;
    /// attackers.equip_named(1_u64, WeaponSlot::PRIMARY, "beam")?;
    /// attackers.refit(1, WeaponSlot::PRIMARY, Some("beam"), Weapon::new().with_range(15.0))?;
    /// assert_eq!(attackers.weapon_name(1, WeaponSlot::PRIMARY), Some("beam"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`TargetingError::Option`] if one of the weapon's values is out of range, or
    /// [`TargetingError::UnknownWeapon`] if the options have no weapon called `name`.
    pub fn refit(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        name: Option<&str>,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>> {
        weapon.check_limits().map_err(OptionError::from)?;
        let armament = match name.map(|name| (name, self.config.named_weapons.get(name))) {
            None => Armament::Own(Arc::new(weapon)),
            Some((name, None)) => return Err(TargetingError::UnknownWeapon(name.into())),
            Some((_, Some(named))) if named.weapon == weapon => Armament::Named(Arc::clone(named)),
            Some((name, Some(_))) => {
                Armament::Edited(Arc::new(NamedWeapon { weapon, name: name.into() }))
            }
        };
        if self.weapon(entity, slot).is_none() {
            self.arm(entity, slot, armament);
            return Ok(());
        }
        if self.weapon_name(entity, slot) != name {
            self.cancel_windup(entity, slot);
        }
        let now = self.now();
        self.change_mount(entity, slot, |mount| mount.replace_weapon(armament, now))
    }

    fn arm(&mut self, entity: Id, slot: WeaponSlot, armament: Armament) {
        self.cancel_windup(entity, slot);
        let now = self.now();
        self.change(entity, |Loadout { mounts, .. }| {
            // The default weapon is only for those that were never equipped.
            for mount in mounts.iter_mut() {
                if mount.slot != slot && matches!(mount.armament, Armament::Default(_)) {
                    mount.unequip();
                }
            }
            let at = mounts.binary_search_by_key(&slot, |mount| mount.slot).unwrap_or_else(|at| {
                mounts.insert(at, Mount::new(slot, Armament::Empty, now));
                at
            });
            (mounts[at].armament, mounts[at].turret) = (armament, None);
            mounts[at].wake(now);
        });
    }
}
