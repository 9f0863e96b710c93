//! The component that arms a combatant.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use targeting_hosting::{Simulation, Weapon, WeaponSlot};

use super::armament::Armament;

/// Makes a [`Combatant`](crate::bevy_0_20::Combatant) auto-attack, with these weapons and any
/// [mounted](super::MountedWeapon) ones.
///
/// A change takes effect in the next [`Sync`](crate::bevy_0_20::TargetingSystems::Sync). A changed slot keeps its
/// cooldown, its targets and a turret's angle. Removing the component takes its weapons away at once.
/// `Weapons::default()` has no weapon.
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
/// fn upgrade(mut weapons: Single<&mut Weapons>, view: CombatView) {
///     weapons.equip(MACHINE_GUN, Weapon::new().with_range(12.0));
///     weapons.edit(WeaponSlot::PRIMARY, &view, |cannon| cannon.clone().with_range(cannon.range() + 5.0));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Weapons {
    /// In slot order. Most entities have one weapon, and a tree's node has room for eleven, so each is boxed.
    mounts: BTreeMap<WeaponSlot, Box<Armament>>,
}

impl Weapons {
    /// Creates the component with one weapon, in the primary slot.
    pub fn new(weapon: Weapon) -> Self {
        Self::default().with(WeaponSlot::PRIMARY, weapon)
    }

    /// Creates the component with one weapon in the primary slot, by its name under `targeting.weapons` in the host's
    /// options.
    pub fn named(name: impl Into<String>) -> Self {
        Self::default().with_named(WeaponSlot::PRIMARY, name)
    }

    /// Returns the component with a weapon [equipped](Self::equip) in this slot.
    pub fn with(mut self, slot: WeaponSlot, weapon: Weapon) -> Self {
        self.equip(slot, weapon);
        self
    }

    /// Returns the component with a named weapon from the host's options [equipped](Self::equip_named) in this slot.
    pub fn with_named(mut self, slot: WeaponSlot, name: impl Into<String>) -> Self {
        self.equip_named(slot, name);
        self
    }

    /// Puts a weapon in a slot, in place of any other.
    pub fn equip(&mut self, slot: WeaponSlot, weapon: Weapon) {
        self.mounts.insert(slot, Box::new(Armament::Own(weapon)));
    }

    /// Puts the weapon that has this name in the host's options in a slot, in place of any other.
    pub fn equip_named(&mut self, slot: WeaponSlot, name: impl Into<String>) {
        self.mounts.insert(slot, Box::new(Armament::Named(name.into())));
    }

    /// Empties a slot. Returns `true` if it held a weapon.
    pub fn unequip(&mut self, slot: WeaponSlot) -> bool {
        self.mounts.remove(&slot).is_some()
    }

    /// The slots that hold a weapon, in order.
    pub fn slots(&self) -> impl Iterator<Item = WeaponSlot> {
        self.mounts.keys().copied()
    }

    /// Returns the weapon in a slot, with every edit so far, or `None` if the slot is empty or its name is unknown.
    ///
    /// A named weapon is looked up in `host`. Pass a reference to a [`CombatView`](crate::bevy_0_20::CombatView) or a
    /// [`Combat`](crate::bevy_0_20::Combat).
    pub fn get<'a>(&'a self, slot: WeaponSlot, host: &'a Simulation<Entity>) -> Option<&'a Weapon> {
        self.mounts.get(&slot)?.weapon(host)
    }

    /// Returns the name of the weapon in a slot, or `None` if the slot is empty or was not equipped by name.
    pub fn name(&self, slot: WeaponSlot) -> Option<&str> {
        self.mounts.get(&slot)?.name()
    }

    /// Changes the weapon in a slot, as for an upgrade. Returns `false` if [`get`](Self::get) finds no weapon there.
    ///
    /// `change` receives the current weapon and returns the new one. A named weapon keeps its name. While it differs
    /// from the definition in the options, a new config does not change it.
    pub fn edit(
        &mut self,
        slot: WeaponSlot,
        host: &Simulation<Entity>,
        change: impl FnOnce(Weapon) -> Weapon,
    ) -> bool {
        self.mounts.get_mut(&slot).is_some_and(|armament| armament.edit(host, change))
    }

    pub(super) fn armaments(&self) -> impl Iterator<Item = (WeaponSlot, &Armament)> {
        self.mounts.iter().map(|(&slot, armament)| (slot, &**armament))
    }

    pub(super) fn has(&self, slot: WeaponSlot) -> bool {
        self.mounts.contains_key(&slot)
    }
}
