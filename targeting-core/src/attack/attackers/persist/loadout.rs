//! One loadout to and from its stored form, and into a checksum.
//!
//! The fields that are skipped here are hints or follow from the others.

use alloc::{boxed::Box, sync::Arc};
use core::{hash::Hash, mem};

use selection_core::{EntityId, WeaponSlot};
use smallvec::SmallVec;
use targeting_support::{
    Checksum,
    collections::NO_SLOT,
    options::OptionValue,
    storage::{BadSnapshot, ensure},
    time::{self, Time},
};

use super::format::{
    SavedArmament, SavedAttacker, SavedHold, SavedLane, SavedMount, SavedMountState, SavedOrder,
    SavedStance, SavedTurret,
};
use crate::attack::{
    attackers::Config,
    loadout::{ActiveOrder, Armament, AttackOrder, Loadout, Mount, NamedWeapon},
    weapon::{SavedWeapon, Turret},
};

/// The stored form. Targets and an order that `is_saved` refuses are left out.
pub(super) fn save_loadout<Id: EntityId>(
    loadout: &Loadout<Id>,
    now: Time,
    is_saved: impl Fn(&Id) -> bool,
) -> SavedAttacker<Id> {
    let Loadout { id, attached, stance, ref order, ref mounts, scheduled: _, world_hint: _ } =
        *loadout;
    let save_order = |&ActiveOrder { order: AttackOrder { target, forced }, check_at }| {
        let check_in = check_at.saturating_sub(now);
        is_saved(&target).then_some(SavedOrder { target, forced, check_in })
    };
    SavedAttacker {
        id,
        attached,
        stance: SavedStance::new(stance),
        order: order.as_deref().and_then(save_order),
        mounts: mounts.iter().map(|mount| save_mount(mount, now, &is_saved)).collect(),
    }
}

fn save_mount<Id: EntityId>(
    mount: &Mount<Id>,
    now: Time,
    is_saved: impl Fn(&Id) -> bool,
) -> SavedMount<Id> {
    let Mount {
        slot,
        ref armament,
        holding_fire,
        priority,
        scans_early,
        hold,
        ref turret,
        ready_at,
        scans_at,
        ref targets,
        target_hint: _,
    } = *mount;
    let state = SavedMountState {
        slot: slot.0,
        armament: match armament {
            Armament::Default(_) => SavedArmament::Default,
            Armament::Own(weapon) => SavedArmament::Own(SavedWeapon::new(weapon)),
            Armament::Named(named) => SavedArmament::Named {
                name: named.name.clone(),
                weapon: SavedWeapon::new(&named.weapon),
            },
            Armament::Empty => SavedArmament::Empty,
            Armament::Edited(named) => SavedArmament::Edited {
                name: named.name.clone(),
                weapon: SavedWeapon::new(&named.weapon),
            },
        },
        holding_fire,
        lane: SavedLane::new(priority),
        ready_in: time::left(now, ready_at),
        looks_in: scans_at.saturating_sub(now),
        looks_early: scans_early,
        hold: hold.map(SavedHold::new),
        turret: turret.as_deref().map(|&Turret { angle, since, goal }| SavedTurret {
            angle: angle.to_bits(),
            age: now.abs_diff(since),
            goal: goal.to_bits(),
        }),
    };
    SavedMount { state, targets: targets.iter().copied().filter(is_saved).collect() }
}

pub(super) fn hash_loadout<Id: EntityId>(loadout: &Loadout<Id>, now: Time, sum: &mut Checksum) {
    let Loadout { id, attached, stance, order, mounts, scheduled: _, world_hint: _ } = loadout;
    (id, attached, stance, order).hash(sum);
    for mount in mounts {
        let Mount {
            slot,
            armament,
            holding_fire,
            priority,
            scans_early,
            hold,
            turret,
            ready_at,
            scans_at,
            targets,
            target_hint: _,
        } = mount;
        (slot, holding_fire, priority, scans_early, hold).hash(sum);
        (time::left(now, *ready_at), scans_at, turret.is_some(), targets.len()).hash(sum);
        if let Some(Turret { angle, since, goal }) = turret.as_deref() {
            (angle.to_bits(), since, goal.to_bits()).hash(sum);
        }
        targets.iter().for_each(|target| target.hash(sum));
        mem::discriminant(armament).hash(sum);
        match armament {
            Armament::Empty | Armament::Default(_) => {}
            Armament::Named(named) => named.name.hash(sum),
            Armament::Own(weapon) => weapon.hash_value(sum),
            Armament::Edited(named) => {
                named.name.hash(sum);
                named.weapon.hash_value(sum);
            }
        }
    }
}

/// Checks a stored mount and builds it, without its targets.
pub(super) fn load_mount<Id>(
    saved: &SavedMountState,
    config: &Config,
    now: Time,
) -> Result<Mount<Id>, BadSnapshot> {
    let armament = match &saved.armament {
        SavedArmament::Default => config.default_armament(),
        SavedArmament::Own(weapon) | SavedArmament::Named { weapon, .. } => {
            Armament::Own(Arc::new(weapon.load()))
        }
        SavedArmament::Empty => Armament::Empty,
        SavedArmament::Edited { name, weapon } => {
            Armament::Edited(Arc::new(NamedWeapon { weapon: weapon.load(), name: name.clone() }))
        }
    };
    let load_turret = |turret: &SavedTurret| Turret {
        angle: f64::from_bits(turret.angle),
        since: now.saturating_sub_unsigned(turret.age),
        goal: f64::from_bits(turret.goal),
    };
    let mut mount = Mount {
        slot: WeaponSlot(saved.slot),
        armament,
        holding_fire: saved.holding_fire,
        priority: saved.lane.load(),
        scans_early: saved.looks_early,
        hold: saved.hold.as_ref().map(SavedHold::load),
        turret: saved.turret.as_ref().map(load_turret).map(Box::new),
        ready_at: now.saturating_add_unsigned(saved.ready_in),
        scans_at: now.saturating_add(saved.looks_in),
        targets: SmallVec::new(),
        target_hint: NO_SLOT,
    };
    let is_valid = mount.weapon().is_none_or(|weapon| weapon.check_limits().is_ok());
    ensure(is_valid, "a weapon has a bad number")?;
    let waits_for_cooldown = saved.ready_in == 0 || mount.scans_at >= mount.ready_at;
    let cannot_fire_early =
        waits_for_cooldown || mount.tracks() || mount.is_winding_up() || mount.is_empty();
    ensure(cannot_fire_early, "a weapon would fire before it is ready")?;
    let is_in_order = !mount.scans_early || mount.scans_at <= mount.ready_at;
    ensure(is_in_order, "a weapon looks early, and late")?;
    let has_angles = |turret: &Turret| turret.angle.abs() <= 180.0 && turret.goal.abs() <= 180.0;
    ensure(mount.turret.as_deref().is_none_or(has_angles), "a turret's angle is out of range")?;
    // Its state was checked against the weapon that it had. Now it takes this config's of that name.
    if let SavedArmament::Named { name, .. } = &saved.armament
        && let Some(named) = config.named_armament(name)
    {
        mount.replace_weapon(named, now);
    }
    Ok(mount)
}
