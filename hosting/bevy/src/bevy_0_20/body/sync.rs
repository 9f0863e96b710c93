//! Brings combatants into the host's world, and keeps their sides and places up to date.

use std::mem;

use bevy_ecs::{
    prelude::*,
    query::QueryData,
    schedule::ScheduleConfigs,
    system::{ParamBuilder, ScheduleSystem, SystemChangeTick, SystemParam},
};
use bevy_transform::components::Transform;
use targeting_hosting::{Point, Simulation};

use super::{
    combatant::{CombatStatus, Combatant},
    pose::{Pose, Poses, poses_through_the_disabled},
};
use crate::bevy_0_20::{
    error::SyncError,
    host::CombatMut,
    ledger::{Ledger, Occasion},
};

pub(crate) fn sync_bodies<P: SystemParam + 'static>() -> ScheduleConfigs<ScheduleSystem> {
    (
        ParamBuilder,
        poses_through_the_disabled(),
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
    )
        .build_system(sync::<P>)
        .into_configs()
}

#[derive(QueryData)]
struct Place {
    entity: Entity,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
}

#[derive(QueryData)]
struct Body {
    place: Place,
    combatant: Ref<'static, Combatant>,
    status: Option<&'static CombatStatus>,
}

type NewOrChanged = Or<(Changed<Combatant>, Added<Transform>)>;
type MovedRoot = (With<Combatant>, Changed<Transform>, Without<ChildOf>);

#[derive(SystemParam)]
struct Bodies<'w, 's> {
    all: Query<'w, 's, Body>,
    changed: Query<'w, 's, Body, NewOrChanged>,
    statuses: Query<'w, 's, (Entity, &'static CombatStatus), Changed<CombatStatus>>,
    moved_roots: Query<'w, 's, Place, MovedRoot>,
    children: Query<'w, 's, Place, (With<Combatant>, With<ChildOf>)>,
    ticks: SystemChangeTick,
}

fn sync<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    poses: Poses,
    bodies: Bodies,
    mut ledger: ResMut<Ledger>,
    mut errors: MessageWriter<SyncError>,
    mut moves: Local<Vec<(Entity, Point)>>,
) {
    let sim: &mut Simulation<Entity> = &mut combat.host();
    ledger.last_read = bodies.ticks.this_run();
    let (due, orphans, staying_out) = (
        mem::take(&mut ledger.to_read),
        mem::take(&mut ledger.orphans),
        mem::take(&mut ledger.staying_out),
    );
    let due = due.into_iter().filter(|&entity| !bodies.changed.contains(entity));
    let due = due.filter_map(|entity| bodies.all.get(entity).ok());
    let mut placer = Placer { sim, poses, ledger: &mut ledger, errors: &mut errors };
    for body in
        bodies.changed.iter().chain(due).filter(|body| !staying_out.contains(&body.place.entity))
    {
        let pose = placer.pose(&body.place);
        placer.put(&body, pose);
    }
    for (entity, &CombatStatus(status)) in &bodies.statuses {
        if placer.sim.entity(entity).is_some_and(|state| state.status != status) {
            _ = placer.sim.set_status(entity, status);
        }
    }

    moves.clear();
    let orphans = orphans.into_iter().filter_map(|entity| Some(bodies.all.get(entity).ok()?.place));
    // A child also moves with its ancestors, which leaves its own `Transform` unchanged.
    for place in bodies.moved_roots.iter().chain(&bodies.children).chain(orphans) {
        let Some(pose) = placer.pose_to_move_to(&place, &bodies) else { continue };
        // The facing is good, so this fails only if the game has taken the entity out of the host.
        if placer.sim.set_facing(place.entity, pose.facing).is_ok() {
            moves.push((place.entity, pose.position));
        }
    }
    // Every move has been checked, but the game's own index can refuse for reasons of its own.
    if !moves.is_empty() && sim.set_positions(moves.iter().copied()).is_err() {
        for &(entity, position) in &*moves {
            if let Err(error) = sim.set_position(entity, position) {
                SyncError::Combatant { entity, error }.report(&mut errors);
            }
        }
    }
}

struct Placer<'a, 'w, 's, 'e> {
    sim: &'a mut Simulation<Entity>,
    poses: Poses<'w, 's>,
    ledger: &'a mut Ledger,
    errors: &'a mut MessageWriter<'e, SyncError>,
}

impl Placer<'_, '_, '_, '_> {
    /// Reports a bad pose once until it is mended, since physics writes a NaN anew in every step.
    fn pose(&mut self, place: &PlaceItem) -> Option<Pose> {
        match self.poses.of(place.entity, place.transform, place.child_of) {
            Ok(pose) => {
                if !self.ledger.misplaced.is_empty() {
                    self.ledger.misplaced.remove(&place.entity);
                }
                Some(pose)
            }
            Err(error) => {
                if self.ledger.misplaced.insert(place.entity) {
                    error.report(self.errors);
                }
                None
            }
        }
    }

    /// `None` if the entity needs no move.
    fn pose_to_move_to(&mut self, place: &PlaceItem, bodies: &Bodies) -> Option<Pose> {
        let pose = self.pose(place)?;
        if !self.ledger.to_join.is_empty() && self.ledger.to_join.contains(&place.entity) {
            self.put(&bodies.all.get(place.entity).ok()?, Some(pose));
            return None;
        }
        let is_still = place.child_of.is_some()
            && self.sim.entity(place.entity).is_some_and(|state| Pose::of_state(&state) == pose);
        (!is_still).then_some(pose)
    }

    /// Adds the entity to the host, or updates it. With no pose it stays where it is, or stays out.
    fn put(&mut self, body: &BodyItem, pose: Option<Pose>) {
        let entity = body.place.entity;
        self.ledger.to_join.remove(&entity);
        self.ledger.stale.insert(entity);
        let before = self.sim.entity(entity);
        let Some(mut state) = before.or(pose.map(Pose::to_state)) else {
            self.ledger.to_join.insert(entity);
            return;
        };
        body.combatant.write_to(&mut state);
        state.status = body.status.map_or(state.status, |status| status.0);
        // The pose goes with the rest, so that one who changes zone arrives at its new place.
        if let Some(Pose { position, facing }) = pose {
            (state.position, state.facing) = (position, facing);
        }

        let outcome = if before.is_none() {
            self.sim
                .spawn(entity, state)
                .map(|()| _ = self.ledger.to_arm.insert(entity, Occasion::Joined))
        } else {
            if body.combatant.is_added() {
                self.ledger.to_arm.entry(entity).or_insert(Occasion::Adopted);
            }
            if before == Some(state) { Ok(()) } else { self.sim.update(entity, |old| *old = state) }
        };
        if let Err(error) = outcome {
            SyncError::Combatant { entity, error }.report(self.errors);
        }
    }
}
