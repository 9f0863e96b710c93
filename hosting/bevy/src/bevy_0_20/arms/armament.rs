//! One weapon as a component holds it: by value, by name, or by name with numbers of its own.

use bevy_ecs::prelude::*;
use targeting_hosting::{Simulation, TargetingError, Weapon, WeaponSlot};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Armament {
    Own(Weapon),
    Named(String),
    Edited(String, Weapon),
}

impl Armament {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Own(_) => None,
            Self::Named(name) | Self::Edited(name, _) => Some(name),
        }
    }

    /// `None` for a name that the options lack.
    pub(super) fn weapon<'a>(&'a self, sim: &'a Simulation<Entity>) -> Option<&'a Weapon> {
        match self {
            Self::Own(weapon) | Self::Edited(_, weapon) => Some(weapon),
            Self::Named(name) => sim.targeting().options().weapon(name),
        }
    }

    pub(super) fn edit(
        &mut self,
        sim: &Simulation<Entity>,
        change: impl FnOnce(Weapon) -> Weapon,
    ) -> bool {
        let Some(weapon) = self.weapon(sim).cloned().map(change) else { return false };
        *self = match self.name() {
            // The host takes such a weapon for the options' own.
            Some(name) if sim.targeting().options().weapon(name) == Some(&weapon) => {
                Self::Named(name.into())
            }
            Some(name) => Self::Edited(name.into(), weapon),
            None => Self::Own(weapon),
        };
        true
    }

    /// Puts it in a slot. If the slot has it already, nothing changes.
    pub(super) fn fit(
        &self,
        sim: &mut Simulation<Entity>,
        body: Entity,
        slot: WeaponSlot,
    ) -> Result<(), TargetingError<Entity>> {
        match self.weapon(sim).cloned() {
            Some(weapon) => sim.targeting_mut().refit(body, slot, self.name(), weapon),
            // The host says whether it lacks the name, or auto-attack altogether.
            None => sim.targeting_mut().equip_named(body, slot, self.name().unwrap_or_default()),
        }
    }
}
