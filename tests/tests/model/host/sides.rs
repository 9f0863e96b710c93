//! The model of zones, sight and sides: what each change of them does to the threat tables.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use targeting_hosting::{Kind, Relation, Team, ThreatEffect, ThreatReason};

use super::model::HostModel;
use crate::{
    threat::{model::Scene, table::Entry},
    world::State,
};

#[derive(Default)]
pub struct Sides {
    /// Both ways round.
    pub relations: BTreeMap<(Team, Team), Relation>,
    pub moved: BTreeSet<u64>,
    pub turned: BTreeSet<u64>,
    pub diplomacy: bool,
}

impl HostModel {
    /// The hostility without grudges.
    pub fn relation(&self, from: &State, to: &State) -> Relation {
        let owned = |state: &State| state.kind == Kind::Player || state.owner.is_some();
        match from.team.zip(to.team) {
            _ if !self.setup.teams && !owned(to) => Relation::Hostile,
            _ if !self.setup.teams && owned(from) => Relation::Friendly,
            Some((ours, theirs)) if self.setup.teams && ours == theirs => Relation::Friendly,
            Some(teams) if self.setup.teams => {
                self.sides.relations.get(&teams).copied().unwrap_or(Relation::Hostile)
            }
            _ => Relation::Neutral,
        }
    }

    pub fn set_relation(&mut self, one: Team, other: Team, relation: Relation) -> bool {
        if !self.setup.teams || one == other {
            return false;
        }
        self.sides.relations.insert((other, one), relation);
        let changed =
            self.sides.relations.insert((one, other), relation).unwrap_or(Relation::Hostile)
                != relation;
        self.sides.diplomacy |= changed && relation == Relation::Friendly;
        changed
    }

    pub fn note_change(&mut self, id: u64, before: &State, after: &State) {
        if before.zone != after.zone {
            self.sides.moved.insert(id);
        }
        if before.team != after.team || before.owner != after.owner {
            self.sides.turned.insert(id);
            self.drop_between(Some(id), |model, holder, entry| {
                let (one, other) =
                    (model.world.entities[&holder], model.world.entities[&entry.source]);
                let are_kin = one.team.is_some() && one.team == other.team
                    || one.owner.is_some() && one.owner == other.owner
                    || one.owner == Some(entry.source)
                    || other.owner == Some(holder);
                are_kin && !entry.has(ThreatEffect::Unavailable)
            });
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
        let turned = mem::take(&mut self.sides.turned).into_iter().map(Some);
        for id in turned.chain(mem::take(&mut self.sides.diplomacy).then_some(None)) {
            self.drop_between(id, |model, holder, entry| {
                let (one, other) =
                    (&model.world.entities[&holder], &model.world.entities[&entry.source]);
                [model.relation(one, other), model.relation(other, one)]
                    .contains(&Relation::Friendly)
                    && !entry.has(ThreatEffect::Unavailable)
            });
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
                (changes, hides) = (true, hides || entry.hidden || entry.fogged);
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
