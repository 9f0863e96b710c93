//! Each call on a host as a value, and the real call that it stands for.

use std::{collections::VecDeque, time::Duration};

use targeting_hosting::{prelude::*, *};

use crate::{
    threat::operation::{ThreatAnswer, ThreatOperation, ThreatResult},
    world::State,
};

pub type RealHost = Host<u64, Plain<Script>>;

#[derive(Debug)]
pub enum Operation {
    Change(Change),
    Select { actor: u64, target: u64 },
    Assist { actor: u64, other: u64 },
    Deselect(u64),
    Tick(Duration, Script),
}

/// A call that needs no seam, so that an attack can make it too.
#[derive(Clone, Debug)]
pub enum Change {
    Spawn(u64, State),
    Despawn(u64),
    Kill(u64),
    Revive(u64),
    Move(u64, Point),
    Turn(u64, Point),
    Replace(u64, State),
    Hide { entity: u64, observer: u64 },
    Unhide { entity: u64, observer: u64 },
    SetRelation(Team, Team, Relation),
    ReportDiplomacy,
    SetPairRelation(u64, u64, Option<Relation>),
    SetStatus(u64, Status),
    Attach(u64),
    Detach(u64),
    Equip(u64, WeaponSlot, Weapon),
    Unequip(u64, WeaponSlot),
    HoldFire(u64, WeaponSlot, bool),
    Order(u64, AttackOrder<u64>),
    CancelOrder(u64),
    SetStance(u64, Stance),
    Wake(u64),
    Threat(ThreatOperation),
    Damage { attacker: u64, victim: u64, points: f64 },
    Heal { healer: u64, healed: u64, points: f64 },
}

/// What a call returned. Calls that return nothing count as a change.
#[derive(Debug, PartialEq)]
pub enum Answer {
    Changed(bool),
    World(WorldError<u64>),
    Targeting(TargetingError<u64>),
    Threat(ThreatResult),
}

impl Answer {
    pub fn of_world(result: Result<bool, WorldError<u64>>) -> Self {
        result.map_or_else(Self::World, Self::Changed)
    }

    pub fn of_targeting(result: Result<bool, TargetingError<u64>>) -> Self {
        result.map_or_else(Self::Targeting, Self::Changed)
    }
}

impl Change {
    pub fn call(&self, sim: &mut Simulation<u64>) -> Answer {
        let world = |result: Result<(), _>| Answer::of_world(result.map(|()| true));
        let armed = |result: Result<(), _>| Answer::of_targeting(result.map(|()| true));
        match *self {
            Self::Spawn(id, state) => world(sim.spawn(id, state)),
            Self::Despawn(id) => Answer::Changed(sim.despawn(id)),
            Self::Kill(id) => Answer::Changed(sim.kill(id)),
            Self::Revive(id) => Answer::Changed(sim.revive(id)),
            Self::Move(id, position) => world(sim.set_position(id, position)),
            Self::Turn(id, facing) => world(sim.set_facing(id, facing)),
            Self::Replace(id, state) => world(sim.update(id, |it| *it = state)),
            Self::Hide { entity, observer } => Answer::of_world(sim.hide(entity, observer)),
            Self::Unhide { entity, observer } => Answer::Changed(sim.unhide(entity, observer)),
            Self::SetRelation(one, other, relation) => {
                Answer::Changed(sim.set_relation(one, other, relation) == Ok(true))
            }
            Self::SetPairRelation(one, other, relation) => {
                Answer::of_world(sim.set_pair_relation(one, other, relation))
            }
            Self::SetStatus(id, status) => world(sim.set_status(id, status)),
            Self::ReportDiplomacy => {
                sim.report_diplomacy();
                Answer::Changed(true)
            }
            Self::Attach(id) => Answer::of_targeting(sim.targeting_mut().attach(id)),
            Self::Detach(id) => Answer::Changed(sim.targeting_mut().detach(id)),
            Self::Equip(id, slot, ref weapon) => {
                armed(sim.targeting_mut().equip(id, slot, weapon.clone()))
            }
            Self::Unequip(id, slot) => armed(sim.targeting_mut().unequip(id, slot)),
            Self::HoldFire(id, slot, hold) => {
                Answer::of_targeting(sim.targeting_mut().hold_fire(id, slot, hold))
            }
            Self::Order(id, order) => armed(sim.targeting_mut().give_order(id, order)),
            Self::CancelOrder(id) => Answer::Changed(sim.targeting_mut().cancel_order(id)),
            Self::SetStance(id, stance) => {
                Answer::of_targeting(sim.targeting_mut().set_stance(id, stance))
            }
            Self::Wake(id) => Answer::Changed(sim.targeting_mut().wake(id)),
            Self::Threat(operation) => Answer::Threat(operation.call(sim.threat_mut())),
            Self::Damage { attacker, victim, points } => Answer::Threat(
                sim.report_damage(attacker, victim, points).map(ThreatAnswer::Outcome),
            ),
            Self::Heal { healer, healed, points } => Answer::Threat(
                sim.report_healing(healer, healed, points).map(ThreatAnswer::Holders),
            ),
        }
    }
}

/// What the attacks of one tick do, in order. Those beyond its end do nothing.
#[derive(Clone, Debug, Default)]
pub struct Script(pub VecDeque<Consequence>);

#[derive(Clone, Debug)]
pub enum Consequence {
    Damage(f64),
    KillTarget,
    DespawnTarget,
    KillAttacker,
    /// These three spoil the weapon's last target, which in a volley may still await its shot.
    KillLast,
    HideLast,
    RuleOutLast,
    Other(Change),
}

impl Script {
    /// `held` is all of the targets of the weapon that fires.
    pub fn next_change(&mut self, attacker: u64, target: u64, held: &[u64]) -> Option<Change> {
        let last = held.last().copied().unwrap_or(target);
        Some(match self.0.pop_front()? {
            Consequence::Damage(points) => Change::Damage { attacker, victim: target, points },
            Consequence::KillTarget => Change::Kill(target),
            Consequence::DespawnTarget => Change::Despawn(target),
            Consequence::KillAttacker => Change::Kill(attacker),
            Consequence::KillLast => Change::Kill(last),
            Consequence::HideLast => Change::Hide { entity: last, observer: attacker },
            Consequence::RuleOutLast => Change::Threat(ThreatOperation::Start {
                holder: attacker,
                source: last,
                effect: ThreatEffect::Unavailable,
                time: Duration::from_secs(1),
            }),
            Consequence::Other(change) => change,
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Report {
    pub evaluated: usize,
    pub attacks: usize,
    pub backlog: usize,
    pub search_backlog: usize,
}

impl From<TickReport> for Report {
    fn from(report: TickReport) -> Self {
        let TickReport { evaluated, attacks, backlog, search_backlog, .. } = report;
        assert_eq!(report.fighter_backlog + search_backlog, backlog);
        Self { evaluated, attacks, backlog, search_backlog }
    }
}
