//! Brings combatants into the host's world, and keeps their sides and places up to date.

use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_transform::components::Transform;
use targeting_hosting::{Point, Simulation};

use super::{
    combatant::Combatant,
    error::SyncError,
    ledger::{Ledger, Occasion},
    pose::{Pose, Poses},
    resource::Combat,
};

#[derive(QueryData)]
pub(super) struct Body {
    entity: Entity,
    combatant: &'static Combatant,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
}

type NewOrChanged = Or<(Changed<Combatant>, Added<Transform>)>;
type MovedRoot = (Changed<Transform>, Without<ChildOf>);

pub(super) fn sync_combatants<P: SystemParam + 'static>(
    mut combat: ResMut<Combat<P>>,
    mut placer: Placer,
    bodies: Query<Body, NewOrChanged>,
) {
    for body in &bodies {
        // The pose goes with the rest, so that one who changes zone arrives at its new place.
        let pose = placer.pose(&body);
        placer.put(&mut combat, &body, pose);
    }
}

pub(super) fn sync_poses<P: SystemParam + 'static>(
    mut combat: ResMut<Combat<P>>,
    mut placer: Placer,
    roots: Query<Body, MovedRoot>,
    children: Query<Body, With<ChildOf>>,
    mut moves: Local<Vec<(Entity, Point)>>,
) {
    let sim: &mut Simulation<Entity> = &mut combat;
    moves.clear();
    // A child also moves with its ancestors, which leaves its own `Transform` unchanged.
    for body in roots.iter().chain(&children) {
        let Some(pose) = placer.pose_to_move_to(sim, &body) else { continue };
        // The facing is good, so this fails only if the game has taken the entity out of the host.
        if sim.set_facing(body.entity, pose.facing).is_ok() {
            moves.push((body.entity, pose.position));
        }
    }
    // Every move has been checked, but the game's own index can refuse for reasons of its own.
    if !moves.is_empty() && sim.set_positions(moves.iter().copied()).is_err() {
        for &(entity, position) in &*moves {
            if let Err(error) = sim.set_position(entity, position) {
                SyncError::Combatant { entity, error }.report(&mut placer.errors);
            }
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Placer<'w, 's> {
    poses: Poses<'w, 's>,
    ledger: ResMut<'w, Ledger>,
    errors: MessageWriter<'w, SyncError>,
}

impl Placer<'_, '_> {
    /// Reports a bad pose once until it is mended, since physics writes a NaN anew in every step.
    fn pose(&mut self, body: &BodyItem) -> Option<Pose> {
        match self.poses.of(body.entity, body.transform, body.child_of) {
            Ok(pose) => {
                if !self.ledger.misplaced.is_empty() {
                    self.ledger.misplaced.remove(&body.entity);
                }
                Some(pose)
            }
            Err(error) => {
                if self.ledger.misplaced.insert(body.entity) {
                    error.report(&mut self.errors);
                }
                None
            }
        }
    }

    /// `None` if the entity needs no move.
    fn pose_to_move_to(&mut self, sim: &mut Simulation<Entity>, body: &BodyItem) -> Option<Pose> {
        let pose = self.pose(body)?;
        if self.ledger.to_join.contains(&body.entity) {
            self.put(sim, body, Some(pose));
            return None;
        }
        let is_still = body.child_of.is_some()
            && sim.entity(body.entity).is_some_and(|state| Pose::of_state(&state) == pose);
        (!is_still).then_some(pose)
    }

    /// Adds the entity to the host, or updates it. With no pose it stays where it is, or stays out.
    fn put(&mut self, sim: &mut Simulation<Entity>, body: &BodyItem, pose: Option<Pose>) {
        let entity = body.entity;
        self.ledger.to_join.remove(&entity);
        let outcome = if sim.entity(entity).is_some() {
            sim.update(entity, |state| {
                body.combatant.write_to(state);
                if let Some(Pose { position, facing }) = pose {
                    (state.position, state.facing) = (position, facing);
                }
            })
        } else if let Some(pose) = pose {
            let mut state = pose.to_state();
            body.combatant.write_to(&mut state);
            sim.spawn(entity, state)
                .map(|()| _ = self.ledger.to_arm.insert(entity, Occasion::Joined))
        } else {
            self.ledger.to_join.insert(entity);
            Ok(())
        };
        if let Err(error) = outcome {
            SyncError::Combatant { entity, error }.report(&mut self.errors);
        }
    }
}
