//! What a recorder keeps of one instant.

use std::time::Duration;

use selection_core::{EntityId, EntityState, Kind, Point, Status};
use serde::{Serialize, Serializer};
use targeting_core::{Readiness, WatcherState};
use threat_core::ThreatService;

use crate::simulation::Simulation;

/// Each part lies in a slice of its own, so a frame is a few allocations however many entities it
/// has, and an entity pays only for the pieces that it uses.
#[derive(Clone)]
pub(super) struct Frame<Id> {
    pub(super) time: Duration,
    /// In id order.
    pub(super) poses: Box<[Pose<Id>]>,
    pub(super) weapons: Rows<Reach>,
    pub(super) targets: Rows<Target<Id>>,
    pub(super) watchers: Rows<Watch>,
    pub(super) casts: Rows<Casting>,
    /// Each table from the top down.
    pub(super) threat: Rows<Entry<Id>>,
}

#[derive(Clone, Copy)]
pub(super) struct Pose<Id> {
    pub(super) id: Id,
    pub(super) position: Point,
    pub(super) facing: Point,
    pub(super) body: Body,
    /// From 0 to 1.
    pub(super) health: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Body {
    zone: u32,
    team: Option<u32>,
    radius: f32,
    role: Role,
    alive: bool,
    #[serde(serialize_with = "flag_names", skip_serializing_if = "Status::is_empty")]
    status: Status,
}

fn flag_names<S: Serializer>(status: &Status, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(status.iter_names().map(|(name, _)| name.to_lowercase()))
}

/// A cast or a channel that is under way.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Casting {
    ability: Box<str>,
    is_channel: bool,
    /// In seconds on the game's clock, so that it stays the same from frame to frame.
    ends: f64,
    point: Option<Point>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    Player,
    Pet,
    Npc,
    /// A projectile or loot.
    Thing,
}

/// The ground that a weapon covers.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reach {
    range: f32,
    min_range: f32,
    cone_degrees: f32,
    mount_degrees: f32,
    forward: f32,
    left: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Target<Id> {
    pub(super) entity: Id,
    pub(super) by: Chooser,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Chooser {
    Threat,
    Weapon,
    WindUp,
    Order,
    Selection,
    Cast,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Watch {
    state: Phase,
    notice_radius: f32,
    notice_degrees: f32,
    leash_radius: Option<f32>,
    /// Where its leash is tied while it fights, and otherwise its home.
    anchor: Option<Point>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Idle,
    Fighting,
    Returning,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Entry<Id> {
    pub(super) source: Id,
    pub(super) threat: f32,
}

/// Any number of values for each pose, in the order of the poses.
#[derive(Clone)]
pub(super) struct Rows<T>(Box<[Row<T>]>);

#[derive(Clone)]
struct Row<T> {
    pose: u32,
    value: T,
}

impl<T: Clone> Rows<T> {
    fn gather<Id, Values: IntoIterator<Item = T>>(
        poses: &[Pose<Id>],
        values_of: impl Fn(&Pose<Id>) -> Values,
    ) -> Self {
        let numbered = (0..).zip(poses);
        let rows = numbered.flat_map(|(number, pose)| {
            values_of(pose).into_iter().map(move |value| Row { pose: number, value })
        });
        Self(rows.collect())
    }

    pub(super) fn of(&self, pose: u32) -> impl Iterator<Item = T> {
        let first = self.0.partition_point(|row| row.pose < pose);
        self.0[first..].iter().take_while(move |row| row.pose == pose).map(|row| row.value.clone())
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl<Id: EntityId> Frame<Id> {
    /// `ids` are in order.
    pub(super) fn capture(
        sim: &Simulation<Id>,
        time: Duration,
        ids: &[Id],
        health_of: &mut dyn FnMut(Id) -> Option<f32>,
    ) -> Self {
        let pose_of = |&id: &Id| {
            let state = sim.entity(id)?;
            let health = health_of(id).filter(|share| !share.is_nan());
            Some(Pose {
                id,
                position: state.position,
                facing: state.facing,
                body: body_of(&state),
                health: health.map(|share| share.clamp(0.0, 1.0)),
            })
        };
        let poses: Box<[Pose<Id>]> = ids.iter().filter_map(pose_of).collect();
        Self {
            time,
            weapons: Rows::gather(&poses, |pose| reaches_of(sim, pose.id, pose.body.radius)),
            targets: Rows::gather(&poses, |pose| targets_of(sim, pose.id)),
            watchers: Rows::gather(&poses, |pose| watch_of(sim, pose.id)),
            casts: Rows::gather(&poses, |pose| casting_of(sim, pose.id, time)),
            threat: Rows::gather(&poses, |pose| table_of(sim, pose.id)),
            poses,
        }
    }

    pub(super) fn contains(&self, id: Id) -> bool {
        self.pose_of(id).is_some()
    }

    /// Whether the entity is here, alive, and no projectile or loot.
    pub(super) fn has_combatant(&self, id: Id) -> bool {
        self.pose_of(id).is_some_and(|pose| pose.body.alive && pose.body.role != Role::Thing)
    }

    fn pose_of(&self, id: Id) -> Option<&Pose<Id>> {
        self.poses.get(self.poses.binary_search_by_key(&id, |pose| pose.id).ok()?)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.poses)
            + self.weapons.heap_bytes()
            + self.targets.heap_bytes()
            + self.watchers.heap_bytes()
            + self.casts.heap_bytes()
            + self.casts.0.iter().map(|row| row.value.ability.len()).sum::<usize>()
            + self.threat.heap_bytes()
    }
}

fn body_of<Id>(state: &EntityState<Id>) -> Body {
    let role = match state.kind {
        Kind::Player => Role::Player,
        Kind::Projectile | Kind::Loot => Role::Thing,
        _ if state.owner.is_some() => Role::Pet,
        _ => Role::Npc,
    };
    let team = state.team.map(|team| team.0);
    Body {
        zone: state.zone.0,
        team,
        radius: state.body_radius,
        role,
        alive: state.alive,
        status: state.status,
    }
}

fn reaches_of<Id: EntityId>(
    sim: &Simulation<Id>,
    id: Id,
    body_radius: f32,
) -> impl Iterator<Item = Reach> + use<'_, Id> {
    sim.targeting().weapons_of(id).map(move |(_, weapon)| {
        let edge = if weapon.count_own_radius() { body_radius } else { 0.0 };
        let [forward, left, _] = weapon.offset();
        Reach {
            range: (weapon.range() + edge).min(f32::MAX),
            min_range: if weapon.min_range() > 0.0 { weapon.min_range() + edge } else { 0.0 },
            cone_degrees: weapon.cone_degrees(),
            mount_degrees: weapon.mount_degrees(),
            forward,
            left,
        }
    })
}

fn targets_of<Id: EntityId>(
    sim: &Simulation<Id>,
    id: Id,
) -> impl Iterator<Item = Target<Id>> + use<'_, Id> {
    let chosen_by = |by| move |entity| Target { entity, by };
    let attackers = sim.targeting();
    let attacked = attackers.weapons_of(id).flat_map(move |(slot, _)| {
        let winds_up = matches!(attackers.readiness(id, slot), Some(Readiness::WindingUp(_)));
        let by = if winds_up { Chooser::WindUp } else { Chooser::Weapon };
        attackers.targets(id, slot).iter().copied().map(chosen_by(by))
    });
    let cast_at = sim.state().cores.abilities.casting(id).and_then(|(cast, _)| cast.target);
    (sim.threat().target(id).into_iter().map(chosen_by(Chooser::Threat)))
        .chain(attacked)
        .chain(attackers.order_of(id).map(|order| order.target).map(chosen_by(Chooser::Order)))
        .chain(sim.selection().last_target_of(id).map(chosen_by(Chooser::Selection)))
        .chain(cast_at.map(chosen_by(Chooser::Cast)))
}

fn casting_of<Id: EntityId>(sim: &Simulation<Id>, id: Id, now: Duration) -> Option<Casting> {
    let (cast, time_left) = sim.state().cores.abilities.casting(id)?;
    Some(Casting {
        ability: cast.ability.into(),
        is_channel: cast.channel_tick > 0,
        ends: now.saturating_add(time_left).as_millis() as f64 / 1000.0,
        point: cast.point(),
    })
}

fn watch_of<Id: EntityId>(sim: &Simulation<Id>, id: Id) -> Option<Watch> {
    let engagement = sim.engagement();
    let profile = engagement.profile_of(id)?;
    let state = match engagement.state_of(id)? {
        WatcherState::Fighting => Phase::Fighting,
        WatcherState::Returning => Phase::Returning,
        _ => Phase::Idle,
    };
    Some(Watch {
        state,
        notice_radius: profile.notice_radius(),
        notice_degrees: profile.notice_cone_degrees(),
        leash_radius: profile.leash_radius(),
        anchor: engagement.anchor_of(id).or_else(|| engagement.home_of(id)),
    })
}

fn table_of<Id: EntityId>(
    sim: &Simulation<Id>,
    id: Id,
) -> impl Iterator<Item = Entry<Id>> + use<Id> {
    sim.threat().ranked(id).into_iter().map(|line| {
        // JSON has no infinity.
        Entry { source: line.source, threat: (line.threat as f32).clamp(f32::MIN, f32::MAX) }
    })
}
