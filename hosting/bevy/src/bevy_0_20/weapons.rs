//! The component that arms a combatant.

use bevy_ecs::prelude::*;
use targeting_hosting::{Weapon, WeaponSlot};

/// Makes a [`Combatant`](super::Combatant) attack by itself, with these weapons and no others.
///
/// A change takes effect in the next [`Sync`](super::TargetingSystems::Sync), and never shortens a
/// running cooldown. Removing the component disarms the entity at once. The default has no weapon.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// const MACHINE_GUN: WeaponSlot = WeaponSlot(1);
///
/// fn spawn_tank(mut commands: Commands) {
///     let weapons = Weapons::named("cannon").with(MACHINE_GUN, Weapon::new().with_range(8.0));
///     commands.spawn((Combatant::npc(), weapons));
/// }
///
/// fn upgrade(mut weapons: Single<&mut Weapons>) {
///     weapons.equip(MACHINE_GUN, Weapon::new().with_range(12.0));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Weapons {
    /// In slot order, with no slot twice.
    mounts: Vec<Mount>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mount {
    pub(super) slot: WeaponSlot,
    pub(super) armament: Armament,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Armament {
    Own(Weapon),
    Named(String),
}

impl Weapons {
    /// One weapon, in the primary slot.
    pub fn new(weapon: Weapon) -> Self {
        Self::default().with(WeaponSlot::PRIMARY, weapon)
    }

    /// One of the weapons in the host's options, in the primary slot.
    pub fn named(name: impl Into<String>) -> Self {
        Self::default().with_named(WeaponSlot::PRIMARY, name)
    }

    /// [Equips](Self::equip) a weapon.
    pub fn with(mut self, slot: WeaponSlot, weapon: Weapon) -> Self {
        self.equip(slot, weapon);
        self
    }

    /// [Equips](Self::equip_named) one of the weapons in the host's options.
    pub fn with_named(mut self, slot: WeaponSlot, name: impl Into<String>) -> Self {
        self.equip_named(slot, name);
        self
    }

    /// Puts a weapon in a slot, in place of any other.
    pub fn equip(&mut self, slot: WeaponSlot, weapon: Weapon) {
        self.put(Mount { slot, armament: Armament::Own(weapon) });
    }

    /// Puts one of the weapons in the host's options in a slot, in place of any other.
    pub fn equip_named(&mut self, slot: WeaponSlot, name: impl Into<String>) {
        self.put(Mount { slot, armament: Armament::Named(name.into()) });
    }

    /// Empties a slot, and says whether it held a weapon.
    pub fn unequip(&mut self, slot: WeaponSlot) -> bool {
        self.find(slot).map(|place| self.mounts.remove(place)).is_ok()
    }

    /// The slots that hold a weapon, in order. The host's `targeting().weapon` gives each one's numbers.
    pub fn slots(&self) -> impl Iterator<Item = WeaponSlot> {
        self.mounts.iter().map(|mount| mount.slot)
    }

    pub(super) fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    pub(super) fn has(&self, slot: WeaponSlot) -> bool {
        self.find(slot).is_ok()
    }

    fn put(&mut self, mount: Mount) {
        match self.find(mount.slot) {
            Ok(place) => self.mounts[place] = mount,
            Err(place) => self.mounts.insert(place, mount),
        }
    }

    fn find(&self, slot: WeaponSlot) -> Result<usize, usize> {
        self.mounts.binary_search_by_key(&slot, |mount| mount.slot)
    }
}
