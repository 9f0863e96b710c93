//! The model of a host: the order of a tick, and what an entity's life means for each piece.

use std::time::Duration;

use targeting_hosting::{
    GeometryError, HostEvent, Kind, Rejection, SelectError, TargetingError, WorldError,
};

use super::{
    operation::{Answer, Change, Report, Script},
    setup::Setup,
    sides::Sides,
};
use crate::{
    attack::armoury::{Armoury, WeaponEvent},
    selection::SelectionModel,
    threat::{
        model::{Scene, ThreatModel},
        scores::not_negative,
    },
    world::{State, WorldModel},
};

type WorldResult = Result<bool, WorldError<u64>>;

pub struct HostModel {
    pub setup: Setup,
    pub world: WorldModel,
    pub threat: ThreatModel,
    pub selection: SelectionModel,
    pub armoury: Armoury,
    pub sides: Sides,
    pub life_events: Vec<HostEvent<u64>>,
    /// The attacks that a simultaneous tick has chosen.
    pub undelivered: Vec<WeaponEvent>,
    /// While it delivers them, the kills, revivals and despawns that must wait.
    pub put_off: Option<Vec<Change>>,
}

impl HostModel {
    pub fn new(setup: Setup) -> Self {
        Self {
            world: WorldModel::new(setup.world.clone(), &setup.threat, setup.fog, setup.teams),
            threat: ThreatModel::new(setup.threat.clone()),
            selection: SelectionModel::new(setup.selection.clone()),
            armoury: Armoury { default_weapon: setup.default_weapon.clone(), ..Armoury::default() },
            sides: Sides::default(),
            life_events: Vec::new(),
            undelivered: Vec::new(),
            put_off: None,
            setup,
        }
    }

    pub fn tick(&mut self, dt: Duration, script: &mut Script) -> Report {
        self.settle_sides();
        self.threat.advance(dt, &self.world);
        self.selection.sweep(&self.world);
        self.fire_due_weapons(dt, script)
    }

    pub fn change(&mut self, change: &Change) -> Answer {
        match *change {
            Change::Spawn(id, state) => Answer::of_world(self.spawn(id, state)),
            Change::Despawn(id) => Answer::Changed(self.despawn(id)),
            Change::Kill(id) => Answer::Changed(self.set_alive(id, false)),
            Change::Revive(id) => Answer::Changed(self.set_alive(id, true)),
            Change::Move(id, position) => {
                Answer::of_world(self.update(id, |it| it.position = position))
            }
            Change::Turn(id, facing) => Answer::of_world(self.update(id, |it| it.facing = facing)),
            Change::Replace(id, state) => Answer::of_world(self.update(id, |it| *it = state)),
            Change::Hide { entity, observer } => Answer::of_world(self.hide(entity, observer)),
            Change::Unhide { entity, observer } => {
                let was_hidden = self.world.hidden.remove(&(entity, observer));
                self.review_sight(observer, false);
                Answer::Changed(was_hidden)
            }
            Change::SetRelation(one, other, relation) => {
                Answer::Changed(self.set_relation(one, other, relation))
            }
            Change::SetPairRelation(one, other, relation) => {
                Answer::of_world(self.set_pair_relation(one, other, relation))
            }
            Change::SetStatus(id, status) => {
                Answer::of_world(self.update(id, |it| it.status = status))
            }
            Change::ReportDiplomacy => {
                self.sides.diplomacy = true;
                Answer::Changed(true)
            }
            Change::Detach(id) => Answer::Changed(self.armoury.detach(id)),
            Change::Attach(id)
            | Change::Equip(id, ..)
            | Change::Unequip(id, _)
            | Change::HoldFire(id, ..)
            | Change::SetStance(id, _)
                if !self.world.is_alive(id) =>
            {
                Answer::Targeting(TargetingError::NotAlive(id))
            }
            Change::Attach(id) => Answer::Changed(self.armoury.attach(id)),
            Change::Equip(id, slot, ref weapon) => {
                self.armoury.equip(id, slot, weapon.clone());
                Answer::Changed(true)
            }
            Change::Unequip(id, slot) => {
                Answer::of_targeting(self.armoury.unequip(id, slot).map(|()| true))
            }
            Change::HoldFire(id, slot, hold) => {
                Answer::of_targeting(self.armoury.hold_fire(id, slot, hold))
            }
            Change::Order(id, order) => Answer::of_targeting(self.give_order(id, order)),
            Change::CancelOrder(id) => Answer::Changed(self.armoury.cancel_order(id).is_some()),
            Change::SetStance(id, stance) => Answer::Changed(self.armoury.set_stance(id, stance)),
            Change::Wake(id) => Answer::Changed(self.armoury.hurry_all(id)),
            Change::Threat(operation) => Answer::Threat(self.threat.apply(operation, &self.world)),
            Change::Damage { attacker, victim, points } => {
                Answer::Threat(not_negative(points).and_then(|()| {
                    let amount = (points * self.setup.threat.damage_factor()).min(f64::MAX);
                    self.threat.hit(victim, attacker, amount, &self.world)
                }))
            }
            Change::Heal { healer, healed, points } => {
                Answer::Threat(not_negative(points).and_then(|()| {
                    let amount = points * self.setup.threat.healing_factor();
                    self.threat.assist(healer, healed, amount, &self.world, true)
                }))
            }
        }
    }

    fn spawn(&mut self, id: u64, state: State) -> WorldResult {
        if self.world.entities.contains_key(&id) {
            return Err(WorldError::AlreadySpawned(id));
        }
        let dependants = self.dependants_of(id);
        self.put(id, state)?;
        self.note_dependants(dependants);
        self.enrol(id, state);
        Ok(true)
    }

    /// The last change of life that waits for this entity.
    fn fate_of(&self, id: u64) -> Option<&Change> {
        let mut waiting = self.put_off.iter().flatten().rev();
        let names = |change: &&Change| matches!(change, Change::Kill(other) | Change::Revive(other) | Change::Despawn(other) if *other == id);
        waiting.find(names)
    }

    fn will_be_alive(&self, id: u64) -> bool {
        self.fate_of(id).map_or(self.world.is_alive(id), |fate| matches!(fate, Change::Revive(_)))
    }

    fn put_off(&mut self, id: u64, change: Change) {
        if !matches!(self.fate_of(id), Some(Change::Despawn(_))) {
            self.put_off.iter_mut().for_each(|waiting| waiting.push(change.clone()));
        }
    }

    fn despawn(&mut self, id: u64) -> bool {
        if self.put_off.is_some() && self.world.entities.contains_key(&id) {
            self.put_off(id, Change::Despawn(id));
            return true;
        }
        if !self.world.entities.contains_key(&id) {
            return false;
        }
        let is_npcs = self.world.master_of(id).is_some();
        for (&pet, _) in self.world.entities.iter().filter(|(_, state)| state.owner == Some(id)) {
            self.world.orphans.remove(&pet);
            self.world.orphans.extend(is_npcs.then_some(pet));
        }
        self.world.entities.remove(&id);
        self.world.orphans.remove(&id);
        self.world.pairs.retain(|&(one, other), _| one != id && other != id);
        self.life_events.push(HostEvent::Despawned(id));
        self.world.hidden.retain(|&(entity, observer)| entity != id && observer != id);
        self.leave_fights(id);
        self.selection.remove(id, SelectError::UnknownActor(id), SelectError::UnknownTarget(id));
        self.armoury.remove(id);
        true
    }

    fn set_alive(&mut self, id: u64, alive: bool) -> bool {
        self.will_be_alive(id) != alive && self.update(id, |it| it.alive = alive).is_ok()
    }

    fn update(&mut self, id: u64, change: impl FnOnce(&mut State)) -> WorldResult {
        let before = self.state_of(id)?;
        let mut after = before;
        after.alive = self.will_be_alive(id);
        change(&mut after);
        let fate = if after.alive { Change::Revive(id) } else { Change::Kill(id) };
        let waits = self.put_off.is_some()
            && (self.fate_of(id).is_some() || (before.alive && !after.alive));
        if waits {
            after.alive = before.alive;
        }
        let dependants = self.dependants_of(id);
        self.put(id, after)?;
        if before.owner != after.owner {
            self.world.orphans.remove(&id);
        }
        if (before.team, before.owner) != (after.team, after.owner) {
            self.note_new_side(id);
        }
        self.note_dependants(dependants);
        if waits {
            self.put_off(id, fate);
        }
        if before.alive && !after.alive {
            self.life_events.push(HostEvent::Died(id));
            self.leave_fights(id);
            self.selection.remove(id, SelectError::ActorDead(id), SelectError::TargetDead(id));
            self.armoury.kill(id);
        } else if after.alive && !before.alive {
            self.life_events.push(HostEvent::Revived(id));
            self.enrol(id, after);
        } else if after.alive {
            self.note_change(id, &before, &after);
        }
        Ok(true)
    }

    fn hide(&mut self, entity: u64, observer: u64) -> WorldResult {
        self.state_of(entity)?;
        self.state_of(observer)?;
        if entity == observer {
            return Err(WorldError::HiddenFromItself(entity));
        }
        self.selection.hide(entity, observer);
        let was_in_view = self.world.hidden.insert((entity, observer));
        self.review_sight(observer, false);
        self.armoury.end_order_on(observer, entity, Rejection::Hidden);
        Ok(was_in_view)
    }

    fn put(&mut self, id: u64, state: State) -> Result<(), WorldError<u64>> {
        if let Some(&bad) = state.position.iter().find(|it| !it.is_finite()) {
            return Err(WorldError::Geometry(id, GeometryError::Coordinate(bad)));
        }
        self.world.entities.insert(id, state);
        Ok(())
    }

    fn leave_fights(&mut self, id: u64) {
        self.sides.moved.remove(&id);
        self.sides.turned.remove(&id);
        self.threat.remove(id, &self.world);
    }

    fn enrol(&mut self, id: u64, state: State) {
        if self.setup.targeting.auto_attach_players() && state.kind == Kind::Player && state.alive {
            self.armoury.attach(id);
        }
    }

    fn state_of(&self, id: u64) -> Result<State, WorldError<u64>> {
        self.world.entities.get(&id).copied().ok_or(WorldError::UnknownEntity(id))
    }
}
