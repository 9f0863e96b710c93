//! Turning an entity with its weapon.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Mat3, Quat, Vec3};
use bevy_transform::components::Transform;
use targeting_hosting::{Simulation, WeaponSlot};

use crate::bevy_0_20::{
    arms::{MAX_DEPTH, MountedWeapons},
    body::Combatant,
    error::SyncError,
    host::CombatMut,
    space::Space,
};

const ON_A_BODY: &str = "a `TurretAim` and a `Combatant`: move the `TurretAim` to a child";

/// Rotates this entity to point where a turret aims, whatever the rotation and mirroring of its ancestors.
///
/// It overwrites the whole rotation of the `Transform`, so put a model that needs its own rotation on a child.
///
/// The turret is a weapon with `turn_degrees_per_second`, on the nearest ancestor that is a [`Combatant`].
/// `TurretAim::default()` follows this entity's own [`MountedWeapon`](crate::bevy_0_20::MountedWeapon), or the primary
/// slot if it has none.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn spawn_tank(mut commands: Commands) {
///     let cannon = Weapon::new().with_turn_degrees_per_second(90.0);
///     commands.spawn((Combatant::npc(), children![(MountedWeapon::new(cannon), TurretAim::default())]));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
pub struct TurretAim {
    slot: Option<WeaponSlot>,
}

impl TurretAim {
    /// Follows the weapon in this slot of the combatant.
    pub fn of(slot: WeaponSlot) -> Self {
        Self { slot: Some(slot) }
    }
}

type Link = (Option<&'static Transform>, Option<&'static ChildOf>, Has<Combatant>);

#[derive(SystemParam)]
pub(crate) struct Turrets<'w, 's> {
    space: Res<'w, Space>,
    mounted: Res<'w, MountedWeapons>,
    aims: Query<'w, 's, (Entity, &'static TurretAim), Without<Combatant>>,
    links: Query<'w, 's, Link>,
}

pub(crate) fn turn_turrets<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut turrets_and_transforms: ParamSet<(Turrets, Query<&mut Transform, With<TurretAim>>)>,
    misplaced: Query<Entity, (Added<TurretAim>, With<Combatant>)>,
    mut errors: MessageWriter<SyncError>,
    mut turns: Local<Vec<(Entity, Quat)>>,
) {
    // Turning a body would turn its weapon again, without end.
    for entity in &misplaced {
        SyncError::Misplaced { entity, advice: ON_A_BODY }.report(&mut errors);
    }
    let (host, turrets) = (combat.host(), turrets_and_transforms.p0());
    turns.extend(
        turrets
            .aims
            .iter()
            .filter_map(|(entity, &aim)| Some((entity, turrets.rotation(&host, entity, aim)?))),
    );
    let mut transforms = turrets_and_transforms.p1();
    for (entity, rotation) in turns.drain(..) {
        if let Ok(transform) = transforms.get_mut(entity) {
            transform.map_unchanged(|transform| &mut transform.rotation).set_if_neq(rotation);
        }
    }
}

impl Turrets<'_, '_> {
    /// `None` while the entity has no turret to follow.
    fn rotation(&self, sim: &Simulation<Entity>, entity: Entity, aim: TurretAim) -> Option<Quat> {
        let (body, parent_to_world) = self.above(entity)?;
        let own_slot = self.mounted.place_of(entity).map(|(_, slot)| slot);
        let degrees =
            sim.targeting().turret_degrees(body, aim.slot.or(own_slot).unwrap_or_default())?;

        let up = Vec3::AXES[sim.world().up_axis() as usize];
        let in_world =
            Quat::from_axis_angle(up, degrees.to_radians()) * Vec3::from(sim.entity(body)?.facing);
        let wanted = (parent_to_world.inverse() * in_world).reject_from_normalized(up);
        let unturned = (self.links.get(entity).ok()?.0?.scale * *self.space.forward)
            .reject_from_normalized(up);
        let angle = unturned.cross(wanted).dot(up).atan2(unturned.dot(wanted));
        // A scale of 0 leaves no direction.
        angle.is_finite().then(|| Quat::from_axis_angle(up, angle))
    }

    /// The entity's body, and what all of its ancestors do to a direction.
    fn above(&self, entity: Entity) -> Option<(Entity, Mat3)> {
        let (mut body, mut to_world) = (None, Mat3::IDENTITY);
        let mut next = self.links.get(entity).ok()?.1;
        for _ in 0..MAX_DEPTH {
            let Some(ancestor) = next.map(ChildOf::parent) else { return Some((body?, to_world)) };
            let (transform, child_of, is_combatant) = self.links.get(ancestor).ok()?;
            if let Some(&Transform { rotation, scale, .. }) = transform {
                // A sprite's z may have any scale.
                let scale = if self.space.is_2d { scale.with_z(1.0) } else { scale };
                to_world = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale) * to_world;
            }
            body = body.or(is_combatant.then_some(ancestor));
            next = child_of;
        }
        None
    }
}
