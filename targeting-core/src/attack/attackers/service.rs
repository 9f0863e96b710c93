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

/// The everyday operations on attackers. Each change says whether it changed anything.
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
    /// Makes the entity attack by itself, with the default weapon unless it is ever equipped.
    ///
    /// It starts ready, except that a cooldown from before a detach runs on.
    ///
    /// # Errors
    ///
    /// Only on a host: if it has no auto-attack, or the entity is dead or not in its world.
    fn attach(&mut self, entity: Id) -> Result<bool, TargetingError<Id>>;

    /// Stops the entity attacking. It keeps its weapons and their cooldowns, and its order ends.
    fn detach(&mut self, entity: Id) -> bool;

    /// Whether the entity attacks by itself.
    fn is_attached(&self, entity: Id) -> bool;

    /// How many entities are attached.
    fn count(&self) -> usize;

    /// Puts a weapon in a slot, whose running cooldown goes on. The entity no longer uses the
    /// default weapon, and is not attached by this.
    ///
    /// # Errors
    ///
    /// If one of the weapon's numbers is out of range. A host also refuses a weapon that needs a seam
    /// that it lacks, and an entity that is dead or not in its world.
    fn equip(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        weapon: Weapon,
    ) -> Result<(), TargetingError<Id>>;

    /// Empties a slot.
    ///
    /// # Errors
    ///
    /// If the slot is empty. A host also refuses an entity that is dead or not in its world.
    fn unequip(&mut self, entity: Id, slot: WeaponSlot) -> Result<(), TargetingError<Id>>;

    /// Reports that a shot hit or missed, which ends its reservation. Says whether it had one.
    fn land(&mut self, shot: Shot) -> bool;

    /// Stops one weapon firing, or lets it fire again.
    ///
    /// # Errors
    ///
    /// If the slot is empty. A host also refuses an entity that is dead or not in its world.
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
    /// [Equips](TargetingService::equip) one of the weapons in the options.
    ///
    /// # Errors
    ///
    /// If no weapon has that name.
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

    /// Changes a weapon in place, as an upgrade does. It keeps its cooldown, its targets and a turret's angle, and its
    /// wind-up if the name stays. An empty slot is [equipped](TargetingService::equip).
    ///
    /// `name` is what [`weapon_name`](Self::weapon_name) then gives. A weapon that has the numbers of the options' one
    /// of that name follows a new config, and one with other numbers keeps them.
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
    /// If no weapon in the options has that name, or one of the weapon's numbers is out of range.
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
