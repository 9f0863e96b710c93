//! Weapons that are entities, and which body and slot each one has.

use std::mem;

use bevy_ecs::{
    entity::{EntityHashMap, EntityHashSet},
    prelude::*,
    system::SystemParam,
};
use targeting_hosting::{Simulation, Weapon, WeaponSlot};

use super::{armament::Armament, weapons::Weapons};
use crate::bevy_0_20::{
    body::Combatant,
    error::SyncError,
    ledger::{Ledger, Occasion, Part, Removal},
};

/// The lower slots are left to the body's own `Weapons`.
const FIRST_SLOT: u8 = 128;
/// How far up a body is looked for. Bevy allows a loop of parents.
pub(crate) const MAX_DEPTH: usize = 256;

const NO_BODY: &str = "a `MountedWeapon` and no body: add `ChildOf` a `Combatant`";
const NO_SLOT: &str = "a `MountedWeapon`, and its body has no slot left: it can have 128";
const PLAIN_CHILD: &str =
    "`Weapons` and no `Combatant`: add one, or use `MountedWeapon` to arm its parent";

/// A weapon that is a child entity, so that it can carry your own components, such as its damage and its sprite.
///
/// It belongs to its nearest ancestor that is a [`Combatant`], called its body. It uses the body's side, order and
/// stance, and stops when the body dies. It fires from the body's position plus the weapon's `offset`, and its own
/// `Transform` does not count. [`WeaponFired`](crate::bevy_0_20::WeaponFired) is triggered on the weapon's entity.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// #[derive(Component)]
/// struct Damage(f32);
///
/// fn spawn_hero(mut commands: Commands) {
///     commands.spawn((
///         Combatant::player(),
///         children![(MountedWeapon::named("whip"), Damage(10.0)), (MountedWeapon::named("wand"), Damage(4.0))],
///     ));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct MountedWeapon {
    pub(super) armament: Armament,
    /// It is kept here so that a loaded weapon finds its cooldown.
    slot: Option<WeaponSlot>,
}

impl MountedWeapon {
    /// Mounts a weapon that you define in code.
    pub fn new(weapon: Weapon) -> Self {
        Self { armament: Armament::Own(weapon), slot: None }
    }

    /// Mounts the weapon that has this name in the host's options, under `targeting.weapons`.
    pub fn named(name: impl Into<String>) -> Self {
        Self { armament: Armament::Named(name.into()), slot: None }
    }

    /// Returns the weapon's name, or `None` if it was not made with [`named`](Self::named).
    pub fn name(&self) -> Option<&str> {
        self.armament.name()
    }

    /// Returns the slot that the plugin gave this weapon on its body, or `None` before its first `Sync`.
    ///
    /// Mounted weapons get slots from 128 up.
    pub fn slot(&self) -> Option<WeaponSlot> {
        self.slot
    }

    /// Returns the weapon's definition, like [`Weapons::get`]. It is `None` if the host's options lack the weapon's
    /// name.
    pub fn get<'a>(&'a self, host: &'a Simulation<Entity>) -> Option<&'a Weapon> {
        self.armament.weapon(host)
    }

    /// Changes the weapon, as for an upgrade, like [`Weapons::edit`]. Returns `false` if the host's options lack its
    /// name.
    pub fn edit(
        &mut self,
        host: &Simulation<Entity>,
        change: impl FnOnce(Weapon) -> Weapon,
    ) -> bool {
        self.armament.edit(host, change)
    }
}

/// The resource that finds the [`MountedWeapon`] entity behind an attack. Use it in a hook, or when you read messages.
#[derive(Resource, Debug, Default)]
pub struct MountedWeapons {
    /// In slot order.
    by_body: EntityHashMap<Vec<(WeaponSlot, Entity)>>,
    places: EntityHashMap<(Entity, WeaponSlot)>,
}

impl MountedWeapons {
    /// Returns the weapon entity in this slot of a combatant, or `None` if the slot holds no mounted weapon.
    pub fn get(&self, body: Entity, slot: WeaponSlot) -> Option<Entity> {
        self.of(body).find(|&(held, _)| held == slot).map(|(_, weapon)| weapon)
    }

    /// Returns the combatant and the slot of a weapon entity, or `None` if it is not mounted.
    pub(crate) fn place_of(&self, weapon: Entity) -> Option<(Entity, WeaponSlot)> {
        self.places.get(&weapon).copied()
    }

    pub(crate) fn of(&self, body: Entity) -> impl Iterator<Item = (WeaponSlot, Entity)> {
        self.by_body.get(&body).into_iter().flatten().copied()
    }

    pub(crate) fn bind(&mut self, weapon: Entity, body: Entity, slot: WeaponSlot) {
        self.places.insert(weapon, (body, slot));
        let held = self.by_body.entry(body).or_default();
        held.insert(held.partition_point(|&(other, _)| other < slot), (slot, weapon));
    }

    /// Gives what its body has lost.
    pub(crate) fn unbind(&mut self, weapon: Entity) -> Option<Removal> {
        let (body, slot) = self.places.remove(&weapon)?;
        let held = self.by_body.get_mut(&body)?;
        held.retain(|&(_, other)| other != weapon);
        if held.is_empty() {
            self.by_body.remove(&body);
        }
        Some(Removal { entity: body, part: Part::Slot(slot) })
    }
}

type NewOrMoved = (With<MountedWeapon>, Or<(Changed<MountedWeapon>, Changed<ChildOf>)>);
type NewOnPlainChild = (Added<Weapons>, Without<Combatant>, With<ChildOf>);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    links: Query<'w, 's, (Option<&'static ChildOf>, Has<Combatant>)>,
    own_weapons: Query<'w, 's, &'static Weapons>,
    refitted: Query<'w, 's, Entity, Changed<Weapons>>,
    plain_children: Query<'w, 's, Entity, NewOnPlainChild>,
}

impl Hierarchy<'_, '_> {
    fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.links.get(entity).ok()?.0.map(ChildOf::parent)
    }

    /// `Err` if an ancestor is disabled, and the answer has to wait.
    fn body_of(&self, entity: Entity) -> Result<Option<Entity>, ()> {
        let ancestors =
            std::iter::successors(self.parent_of(entity), |&entity| self.parent_of(entity));
        for ancestor in ancestors.take(MAX_DEPTH) {
            if self.links.get(ancestor).map_err(|_| ())?.1 {
                return Ok(Some(ancestor));
            }
        }
        Ok(None)
    }

    fn holds_itself(&self, body: Entity, slot: WeaponSlot) -> bool {
        self.own_weapons.get(body).is_ok_and(|weapons| weapons.has(slot))
    }
}

/// The weapons that are looked at in every step, since no change to themselves tells when their body changes.
#[derive(Default)]
pub(crate) struct Unsettled {
    /// Those that are not a child of their body.
    weapons: Vec<Entity>,
    /// Those of them whose fault has been reported.
    reported: EntityHashSet,
}

type WeaponQueries<'w, 's> =
    (Query<'w, 's, Entity, NewOrMoved>, Query<'w, 's, &'static mut MountedWeapon>);

/// Gives each weapon entity its body and its slot, and marks the bodies whose weapons have changed.
pub(crate) fn bind_mounted_weapons(
    mut weapons: ParamSet<WeaponQueries>,
    hierarchy: Hierarchy,
    mut mounted: ResMut<MountedWeapons>,
    mut ledger: ResMut<Ledger>,
    mut unsettled: Local<Unsettled>,
    mut errors: MessageWriter<SyncError>,
) {
    for entity in &hierarchy.plain_children {
        if matches!(hierarchy.body_of(entity), Ok(Some(_))) {
            SyncError::Misplaced { entity, advice: PLAIN_CHILD }.report(&mut errors);
        }
    }

    let Unsettled { weapons: mut due, reported } = mem::take(&mut *unsettled);
    due.extend(weapons.p0().iter().chain(ledger.to_read.iter().chain(&ledger.orphans).copied()));
    if !mounted.places.is_empty() {
        // The body's own `Weapons` may have taken a slot.
        due.extend(
            hierarchy.refitted.iter().flat_map(|body| mounted.of(body)).map(|(_, weapon)| weapon),
        );
    }
    let mut weapons = weapons.p1();
    // Those that were loaded with a slot take it first, and the rest go in the order of spawning.
    due.sort_by_cached_key(|&entity| {
        (!weapons.get(entity).is_ok_and(|weapon| weapon.slot.is_some()), entity.index_u32())
    });
    due.dedup();

    for entity in due {
        let Ok(mut weapon) = weapons.get_mut(entity) else { continue };
        let Ok(body) = hierarchy.body_of(entity) else {
            unsettled.weapons.push(entity);
            continue;
        };
        let old = mounted.place_of(entity);
        let place = body.ok_or(NO_BODY).and_then(|body| {
            let is_free = |&slot: &WeaponSlot| {
                !hierarchy.holds_itself(body, slot)
                    && mounted.get(body, slot).is_none_or(|holder| holder == entity)
            };
            let last = old.map(|(_, slot)| slot).or(weapon.slot);
            let slot = last.into_iter().chain((FIRST_SLOT..=u8::MAX).map(WeaponSlot)).find(is_free);
            Ok((body, slot.ok_or(NO_SLOT)?))
        });
        let has_moved = place.ok() != old;
        if has_moved {
            ledger.stale.insert(entity);
            ledger.removals.extend(mounted.unbind(entity));
        }
        match place {
            Ok((body, slot)) => {
                let is_first =
                    mounted.of(body).next().is_none() && !hierarchy.own_weapons.contains(body);
                if has_moved {
                    mounted.bind(entity, body, slot);
                }
                if has_moved || weapon.is_changed() {
                    ledger.to_arm.entry(body).or_insert(if is_first {
                        Occasion::Adopted
                    } else {
                        Occasion::Refitted
                    });
                }
                weapon.bypass_change_detection().slot = Some(slot);
            }
            Err(advice) => {
                unsettled.reported.insert(entity);
                if !reported.contains(&entity) {
                    SyncError::Misplaced { entity, advice }.report(&mut errors);
                }
            }
        }
        if !place.is_ok_and(|(body, _)| hierarchy.parent_of(entity) == Some(body)) {
            unsettled.weapons.push(entity);
        }
    }
}
