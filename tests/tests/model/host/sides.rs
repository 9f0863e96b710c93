//! The model of zones, sight and sides: what each change of them does to the threat tables.

use std::{collections::BTreeSet, mem};

use targeting_hosting::{
    LossReason, Rejection, Relation, Status, Team, ThreatEffect, ThreatReason, WorldError,
};

use super::model::HostModel;
use crate::{
    threat::{model::Scene, table::Entry},
    world::State,
};

#[derive(Default)]
pub struct Sides {
    pub moved: BTreeSet<u64>,
    pub turned: BTreeSet<u64>,
    pub diplomacy: bool,
}

impl HostModel {
    /// The hostility, in which a table that drives weapons makes enemies under the default rule.
    pub fn relation(&self, from: u64, to: u64) -> Relation {
        let is_hated =
            self.setup.threat.drive_targeting() && self.threat.table(from).entry(to).is_some();
        let is_by_default = !self.setup.teams && !self.world.pairs.contains_key(&(from, to));
        if is_hated && is_by_default { Relation::Hostile } else { self.world.relation(from, to) }
    }

    pub fn is_untargetable(&self, from: u64, to: u64) -> bool {
        self.world.suffers(to, Status::UNTARGETABLE)
            && from != to
            && self.relation(from, to) != Relation::Friendly
    }

    pub fn set_pair_relation(
        &mut self,
        one: u64,
        other: u64,
        relation: Option<Relation>,
    ) -> Result<bool, WorldError<u64>> {
        if let Some(id) = [one, other].into_iter().find(|id| !self.world.entities.contains_key(id))
        {
            return Err(WorldError::UnknownEntity(id));
        } else if one == other {
            return Err(WorldError::RelationWithItself(one));
        } else if self.world.pairs.get(&(one, other)).copied() == relation {
            return Ok(false);
        }
        for pair in [(one, other), (other, one)] {
            self.world.pairs.remove(&pair);
            self.world.pairs.extend(relation.map(|relation| (pair, relation)));
        }
        self.drop_between(Some(one), |model, holder, entry| {
            [holder, entry.source].contains(&other)
                && model.world.are_friends(one, other)
                && !entry.has(ThreatEffect::Unavailable)
        });
        [one, other].into_iter().for_each(|id| self.end_barred_orders(id));
        Ok(true)
    }

    /// Its pets and theirs, nearest first, each with whether it is on the players' side.
    pub fn dependants_of(&self, owner: u64) -> Vec<(u64, bool)> {
        let (mut found, mut visited) = (vec![owner], 0);
        while let Some(&next) = found.get(visited) {
            let pets = self
                .world
                .entities
                .iter()
                .filter(|&(&id, state)| id != owner && state.owner == Some(next));
            found.extend(pets.map(|(&id, _)| id));
            visited += 1;
        }
        found[1..].iter().map(|&id| (id, self.world.master_of(id).is_none())).collect()
    }

    pub fn note_dependants(&mut self, before: Vec<(u64, bool)>) {
        for (id, was_players) in before {
            if self.world.master_of(id).is_none() != was_players {
                self.note_new_side(id);
            }
        }
    }

    pub fn set_relation(&mut self, one: Team, other: Team, relation: Relation) -> bool {
        if !self.setup.teams || one == other {
            return false;
        }
        self.world.alliances.insert((other, one), relation);
        let changed =
            self.world.alliances.insert((one, other), relation).unwrap_or(Relation::Hostile)
                != relation;
        self.sides.diplomacy |= changed && relation == Relation::Friendly;
        changed
    }

    pub fn note_change(&mut self, id: u64, before: &State, after: &State) {
        if before.zone != after.zone {
            self.sides.moved.insert(id);
        }
        let changed = before.status ^ after.status;
        for holder in self.threat.holders_of(id) {
            let old = self.threat.table(holder).entry(id).unwrap().clone();
            let restriction = self.world.restriction(id);
            if restriction != old.restriction {
                let restricts = restriction.is_some() || old.hidden || old.fogged;
                let reason =
                    if restricts { ThreatReason::Restricted } else { ThreatReason::EffectEnded };
                self.threat.write(holder, reason, &self.world, |_, _| ());
            }
        }
        if changed.intersects(Status::ROOTED | Status::DISARMED) && self.armoury.is_attached(id) {
            self.armoury.hurry_all(id);
        }
        if (changed & after.status).contains(Status::UNTARGETABLE) {
            self.end_barred_orders(id);
        }
    }

    pub fn note_new_side(&mut self, id: u64) {
        if !self.world.is_alive(id) {
            return;
        }
        self.sides.turned.insert(id);
        self.drop_between(Some(id), |model, holder, entry| {
            let (one, other) = (model.world.entities[&holder], model.world.entities[&entry.source]);
            let are_kin = one.team.is_some() && one.team == other.team
                || one.owner.is_some() && one.owner == other.owner
                || one.owner == Some(entry.source)
                || other.owner == Some(holder);
            let pair = model.world.pairs.get(&(holder, entry.source));
            pair.map_or(are_kin, |&relation| relation == Relation::Friendly)
                && !entry.has(ThreatEffect::Unavailable)
        });
        self.armoury.end_order(id, LossReason::Stopped);
        self.end_barred_orders(id);
    }

    /// It follows each action too.
    pub fn drop_new_friends(&mut self) {
        mem::take(&mut self.sides.turned).into_iter().for_each(|id| self.drop_friends(Some(id)));
    }

    fn drop_friends(&mut self, id: Option<u64>) {
        self.drop_between(id, |model, holder, entry| {
            model.world.are_friends(holder, entry.source) && !entry.has(ThreatEffect::Unavailable)
        });
    }

    fn end_barred_orders(&mut self, target: u64) {
        for id in Vec::from_iter(self.armoury.attackers.keys().copied()) {
            let attacker = &self.armoury.attackers[&id];
            let Some(order) = attacker.order.filter(|order| order.target == target) else {
                continue;
            };
            let weapons = attacker.mounts.values().filter_map(|mount| mount.weapon.as_ref());
            let heals =
                weapons.flat_map(|weapon| weapon.targets()).any(|it| it == Relation::Friendly);
            if self.is_untargetable(id, target) {
                self.armoury.end_order_on(id, target, Rejection::Untargetable);
            } else if !order.forced && !heals && self.world.are_friends(id, target) {
                self.armoury.end_order_on(id, target, Rejection::NotHostile(Relation::Friendly));
            }
        }
    }

    pub fn settle_sides(&mut self) {
        for id in mem::take(&mut self.sides.moved) {
            self.drop_between(Some(id), |model, holder, entry| {
                !model.world.can_reach(holder, entry.source)
            });
            for holder in [id].into_iter().chain(self.threat.holders_of(id)) {
                self.review_sight(holder, true);
            }
        }
        self.drop_new_friends();
        if mem::take(&mut self.sides.diplomacy) {
            self.drop_friends(None);
        }
        if self.world.foggy {
            self.sweep_sight();
        }
    }

    /// Only a tick can ask about fog.
    pub fn review_sight(&mut self, holder: u64, asks_fog: bool) {
        let mut entries = self.threat.table(holder).entries.clone();
        let (mut changes, mut hides) = (false, false);
        for entry in &mut entries {
            let before = (entry.hidden, entry.fogged);
            entry.hidden = self.world.is_hidden(holder, entry.source);
            if asks_fog && self.world.can_reach(holder, entry.source) {
                entry.fogged = self.world.is_fogged(holder, entry.source);
            }
            if before != (entry.hidden, entry.fogged) {
                (changes, hides) =
                    (true, hides || entry.hidden || entry.fogged || entry.restriction.is_some());
            }
        }
        if changes {
            let reason = if hides { ThreatReason::Restricted } else { ThreatReason::EffectEnded };
            self.threat.write(holder, reason, &self.world, |table, _| table.entries = entries);
        }
    }

    fn sweep_sight(&mut self) {
        let mut holders = self.threat.holders();
        let done =
            holders.iter().filter(|&&holder| Some(holder) <= self.threat.last_sighted).count();
        holders.rotate_left(done);
        let mut checks = 0;
        for holder in holders {
            if checks < self.setup.threat.max_sight_checks_per_tick() as usize {
                checks += self.threat.table(holder).entries.len();
                self.threat.last_sighted = Some(holder);
                self.review_sight(holder, true);
            }
        }
    }

    /// Drops the doomed entries that one entity is a side of, or those of everyone.
    fn drop_between(&mut self, id: Option<u64>, doomed: impl Fn(&Self, u64, &Entry) -> bool) {
        for holder in self.threat.holders() {
            let mut kept = self.threat.table(holder).entries.clone();
            let is_involved =
                |entry: &Entry| id.is_none_or(|id| id == holder || id == entry.source);
            if kept
                .extract_if(.., |entry| is_involved(entry) && doomed(self, holder, entry))
                .count()
                > 0
            {
                self.threat.write(holder, ThreatReason::Dropped, &self.world, |table, _| {
                    table.entries = kept
                });
            }
        }
    }
}
