//! Gives combatants their profiles and weapons.

use std::mem;

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{
    EngagementService, Simulation, TargetingError, TargetingService, Weapon, WeaponSlot,
};

use super::{
    error::SyncError,
    ledger::{Ledger, Occasion},
    resource::Combat,
    watcher::Watcher,
    weapons::{Armament, Mount, Weapons},
};

/// It runs before [`sync_weapons`], so that a watcher is never attached while it is idle.
pub(super) fn sync_watchers<P: SystemParam + 'static>(
    mut combat: ResMut<Combat<P>>,
    ledger: Res<Ledger>,
    changed: Query<(Entity, &Watcher), Changed<Watcher>>,
    watchers: Query<&Watcher>,
    mut errors: MessageWriter<SyncError>,
) {
    let due = ledger.to_arm.keys().filter_map(|&entity| Some((entity, watchers.get(entity).ok()?)));
    let others = changed.iter().filter(|(entity, _)| !ledger.to_arm.contains_key(entity));
    for (entity, watcher) in due.chain(others) {
        // Its turn comes when it joins or is revived.
        if !combat.is_alive(entity) {
            continue;
        }
        let outcome = match watcher.profile() {
            Some(profile) => combat.engagement_mut().watch_as(entity, profile),
            None => combat.engagement_mut().watch(entity),
        };
        if let Err(error) = outcome {
            SyncError::Watcher { entity, error }.report(&mut errors);
        }
    }
}

pub(super) fn sync_weapons<P: SystemParam + 'static>(
    mut combat: ResMut<Combat<P>>,
    mut ledger: ResMut<Ledger>,
    changed: Query<(Entity, Ref<Weapons>), Changed<Weapons>>,
    armed: Query<&Weapons>,
    mut errors: MessageWriter<SyncError>,
) {
    let mut due = mem::take(&mut ledger.to_arm);
    for (entity, weapons) in &changed {
        let occasion = if weapons.is_added() { Occasion::Resumed } else { Occasion::Refitted };
        due.entry(entity).or_insert(occasion);
    }
    for (entity, occasion) in due {
        // Its turn comes when it joins or is revived.
        if !combat.is_alive(entity) {
            continue;
        }
        let lost_weapons_while_dead = ledger.to_disarm.remove(&entity);
        if let Ok(weapons) = armed.get(entity) {
            arm(&mut combat, entity, weapons, occasion, &mut errors);
        } else if lost_weapons_while_dead {
            disarm(&mut combat, entity);
        }
    }
}

/// Takes every weapon from a living entity.
pub(super) fn disarm(sim: &mut Simulation<Entity>, entity: Entity) {
    sim.targeting_mut().detach(entity);
    empty_other_slots(sim, entity, &Weapons::default());
}

fn arm(
    sim: &mut Simulation<Entity>,
    entity: Entity,
    weapons: &Weapons,
    occasion: Occasion,
    errors: &mut MessageWriter<SyncError>,
) {
    if occasion != Occasion::Joined {
        empty_other_slots(sim, entity, weapons);
    }
    for mount in weapons.mounts() {
        if let Err(error) = equip(sim, entity, mount) {
            SyncError::Weapon { entity, slot: mount.slot, error }.report(errors);
        }
    }

    // These calls fail only without auto-attack, which each weapon has reported.
    let mut attackers = sim.targeting_mut();
    if weapons.slots().all(|slot| attackers.weapon(entity, slot).is_none()) {
        // One that was never equipped would fight with the host's default weapon.
        let _ = attackers.equip(entity, WeaponSlot::PRIMARY, Weapon::default());
        let _ = attackers.unequip(entity, WeaponSlot::PRIMARY);
    }
    if occasion != Occasion::Refitted {
        let _ = attackers.attach(entity);
    }
}

fn equip(
    sim: &mut Simulation<Entity>,
    entity: Entity,
    Mount { slot, armament }: &Mount,
) -> Result<(), TargetingError<Entity>> {
    let mut attackers = sim.targeting_mut();
    let (wanted, name) = match armament {
        Armament::Own(weapon) => (Some(weapon), None),
        Armament::Named(name) => (attackers.options().weapon(name), Some(name.as_str())),
    };
    // Equipping puts a turret back at rest, which a change to another slot must not do.
    let is_same_turret = attackers.weapon_name(entity, *slot) == name
        && attackers
            .weapon(entity, *slot)
            .is_some_and(|held| held.turn_degrees_per_second().is_some() && Some(held) == wanted);
    match armament {
        _ if is_same_turret => Ok(()),
        Armament::Own(weapon) => attackers.equip(entity, *slot, weapon.clone()),
        Armament::Named(name) => attackers.equip_named(entity, *slot, name),
    }
}

fn empty_other_slots(sim: &mut Simulation<Entity>, entity: Entity, kept: &Weapons) {
    let held = sim.targeting().weapons_of(entity).map(|(slot, _)| slot);
    for slot in held.filter(|&slot| !kept.has(slot)).collect::<Vec<_>>() {
        // The entity is alive and the slot is full, so this cannot fail.
        let _ = sim.targeting_mut().unequip(entity, slot);
    }
}
