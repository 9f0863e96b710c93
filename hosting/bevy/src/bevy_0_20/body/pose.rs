//! Where an entity stands and looks, worked out from transforms.
//!
//! `GlobalTransform` will not do. Bevy updates it once a frame and after the fixed steps, so there it
//! is stale for whatever has moved, and the origin for whatever has just been spawned.

use bevy_ecs::{
    entity_disabling::DefaultQueryFilters,
    prelude::*,
    system::{ParamBuilder, QueryParamBuilder, SystemParam},
};
use bevy_transform::components::Transform;
use targeting_hosting::{EntityState, Point};

use crate::bevy_0_20::{error::SyncError, space::Space};

/// A place and a facing in the world, both of which the host accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    pub(super) position: Point,
    pub(super) facing: Point,
}

type Ancestor = (Option<&'static Transform>, Option<&'static ChildOf>);

#[derive(SystemParam)]
#[system_param(builder)]
pub(super) struct Poses<'w, 's> {
    space: Res<'w, Space>,
    ancestors: Query<'w, 's, Ancestor>,
}

/// A disabled ancestor still places its children. The game may have its own disabling components, and a query sees
/// past those that it mentions.
pub(super) fn poses_through_the_disabled() -> impl SystemParamBuilder<Poses<'static, 'static>> {
    let ancestors = QueryParamBuilder::new(|query: &mut QueryBuilder<Ancestor>| {
        let disabling: Vec<_> =
            query.world().resource::<DefaultQueryFilters>().disabling_ids().collect();
        for component in disabling {
            query.or(|either| _ = either.with_id(component).without_id(component));
        }
    });
    PosesBuilder { space: ParamBuilder, ancestors }
}

impl Poses<'_, '_> {
    pub(super) fn of(
        &self,
        entity: Entity,
        transform: &Transform,
        child_of: Option<&ChildOf>,
    ) -> Result<Pose, SyncError> {
        // Scale counts, so that a mirrored sprite looks the other way.
        let turn = |by: &Transform, direction| by.rotation * (by.scale * direction);
        let mut position = transform.translation;
        let mut facing = turn(transform, *self.space.forward);

        let (mut next, mut landmark, mut depth) = (child_of, entity, 0_u64);
        while let Some(parent) = next.map(ChildOf::parent) {
            // Bevy allows a loop of parents. A landmark that moves ever more seldom is met again in one.
            if parent == landmark {
                return Err(SyncError::ParentLoop { entity });
            }
            depth += 1;
            if depth.is_power_of_two() {
                landmark = parent;
            }
            let (transform, child_of) = self.ancestors.get(parent).unwrap_or_default();
            if let Some(transform) = transform {
                position = transform.transform_point(position);
                facing = turn(transform, facing);
            }
            next = child_of;
        }

        let pose = Pose { position: self.space.point(position), facing: self.space.point(facing) };
        match pose.to_state().placement() {
            Ok(_) => Ok(pose),
            Err(error) => Err(SyncError::Transform { entity, error }),
        }
    }
}

impl Pose {
    pub(super) fn of_state(state: &EntityState<Entity>) -> Self {
        Self { position: state.position, facing: state.facing }
    }

    /// A living NPC with this pose.
    pub(super) fn to_state(self) -> EntityState<Entity> {
        EntityState::npc(self.position).with_facing(self.facing)
    }
}
