//! Gives combatants their weapons.

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{Simulation, TargetingService, Weapon, WeaponSlot};

use super::{
    mounted::{MountedWeapon, MountedWeapons},
    weapons::Weapons,
};
use crate::bevy_0_20::{
    error::SyncError,
    host::CombatMut,
    ledger::{Ledger, Occasion},
};

#[derive(SystemParam)]
pub(crate) struct Armoury<'w, 's> {
    own: Query<'w, 's, &'static Weapons>,
    mounted: Res<'w, MountedWeapons>,
    weapon_entities: Query<'w, 's, &'static MountedWeapon>,
    errors: MessageWriter<'w, SyncError>,
}

pub(crate) fn sync_weapons<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    changed: Query<(Entity, Ref<Weapons>), Changed<Weapons>>,
    mut armoury: Armoury,
) {
    for (entity, weapons) in &changed {
        let occasion = ledger.to_arm.entry(entity).or_insert(Occasion::Refitted);
        if weapons.is_added() && *occasion == Occasion::Refitted {
            *occasion = Occasion::Resumed;
        }
    }
    let sim: &mut Simulation<Entity> = &mut combat.host();
    for (&entity, &occasion) in &ledger.to_arm {
        // The turn of the others comes when they join or are revived.
        if sim.is_alive(entity) {
            armoury.arm(sim, entity, occasion);
        }
    }
}

/// Takes from a living entity every weapon that is no entity of its own.
pub(crate) fn disarm(sim: &mut Simulation<Entity>, entity: Entity, mounted: &MountedWeapons) {
    if mounted.of(entity).next().is_none() {
        sim.targeting_mut().detach(entity);
    }
    empty_slots(sim, entity, |slot| mounted.get(entity, slot).is_none());
}

impl Armoury<'_, '_> {
    fn arm(&mut self, sim: &mut Simulation<Entity>, body: Entity, occasion: Occasion) {
        let own = self.own.get(body).ok();
        if own.is_none() && self.mounted.of(body).next().is_none() {
            return;
        }
        let is_wanted =
            |slot| own.is_some_and(|own| own.has(slot)) || self.mounted.get(body, slot).is_some();
        let starts = match occasion {
            Occasion::Joined | Occasion::Resumed => true,
            Occasion::Adopted => sim.targeting().weapons_of(body).next().is_none(),
            Occasion::Refitted => false,
        };
        if occasion != Occasion::Joined {
            empty_slots(sim, body, |slot| !is_wanted(slot));
        }

        let own = own
            .into_iter()
            .flat_map(Weapons::armaments)
            .map(|(slot, armament)| (body, slot, armament));
        let mounted = (self.mounted.of(body)).filter_map(|(slot, entity)| {
            Some((entity, slot, &self.weapon_entities.get(entity).ok()?.armament))
        });
        for (entity, slot, armament) in own.chain(mounted) {
            if let Err(error) = armament.fit(sim, body, slot) {
                SyncError::Weapon { entity, slot, error }.report(&mut self.errors);
            }
        }

        // These calls fail only without auto-attack, which each weapon has reported.
        let mut attackers = sim.targeting_mut();
        if !attackers.weapons_of(body).any(|(slot, _)| is_wanted(slot)) {
            // One that was never equipped would fight with the host's default weapon.
            let _ = attackers.equip(body, WeaponSlot::PRIMARY, Weapon::default());
            let _ = attackers.unequip(body, WeaponSlot::PRIMARY);
        }
        if starts {
            let _ = attackers.attach(body);
        }
    }
}

fn empty_slots(sim: &mut Simulation<Entity>, entity: Entity, goes: impl Fn(WeaponSlot) -> bool) {
    let held = sim.targeting().weapons_of(entity).map(|(slot, _)| slot);
    for slot in held.filter(|&slot| goes(slot)).collect::<Vec<_>>() {
        // The entity is alive and the slot is full, so this cannot fail.
        let _ = sim.targeting_mut().unequip(entity, slot);
    }
}
