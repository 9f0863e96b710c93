//! The model of the world, and the game's own rules, which both sides are given.
//!
//! Coordinates are small whole numbers, so that a target is exactly on an edge or well clear of it.

use std::collections::{BTreeMap, BTreeSet};

use targeting_hosting::{
    Axis, EntityState, Kind, Point, Relation, Status, Team, ThreatEffect, ThreatOptions,
    WorldOptions,
};

use crate::threat::model::Scene;

pub type State = EntityState<u64>;

pub struct WorldModel {
    pub options: WorldOptions,
    pub melee_range: f32,
    pub healing_range: Option<f32>,
    /// Whether the host has the visibility seam.
    pub foggy: bool,
    pub entities: BTreeMap<u64, State>,
    /// Each entity, with an observer from which it is hidden.
    pub hidden: BTreeSet<(u64, u64)>,
    healing_skips_players: bool,
    /// Whether hostility goes by team, and not by the default rule.
    teams: bool,
    /// This and the next hold each pair both ways round.
    pub alliances: BTreeMap<(Team, Team), Relation>,
    pub pairs: BTreeMap<(u64, u64), Relation>,
    /// Those whose owner was on an NPC's side when it left.
    pub orphans: BTreeSet<u64>,
}

impl WorldModel {
    pub fn new(options: WorldOptions, threat: &ThreatOptions, foggy: bool, teams: bool) -> Self {
        let (melee_range, healing_range) = (threat.melee_range(), threat.healing_range());
        Self {
            options,
            melee_range,
            healing_range,
            foggy,
            entities: BTreeMap::new(),
            hidden: BTreeSet::new(),
            healing_skips_players: threat.healing_skips_players(),
            teams,
            alliances: BTreeMap::new(),
            pairs: BTreeMap::new(),
            orphans: BTreeSet::new(),
        }
    }

    /// The NPC at the top of its owners, or `None` on the players' side or in a loop.
    pub fn master_of(&self, mut id: u64) -> Option<u64> {
        for _ in 0..=self.entities.len() {
            let state = self.entities[&id];
            match state.owner {
                None => return (state.kind != Kind::Player).then_some(id),
                Some(owner) if self.entities.contains_key(&owner) => id = owner,
                Some(owner) => return self.orphans.contains(&id).then_some(owner),
            }
        }
        None
    }

    /// The hostility without grudges.
    pub fn relation(&self, from: u64, to: u64) -> Relation {
        if let Some(&relation) = self.pairs.get(&(from, to)) {
            return relation;
        }
        if self.teams {
            return match self.entities[&from].team.zip(self.entities[&to].team) {
                Some((ours, theirs)) if ours == theirs => Relation::Friendly,
                Some(teams) => self.alliances.get(&teams).copied().unwrap_or(Relation::Hostile),
                None => Relation::Neutral,
            };
        }
        match (self.master_of(from), self.master_of(to)) {
            (None, None) => Relation::Friendly,
            (None, Some(_)) => Relation::Hostile,
            // An add that has outlasted its master knows two sides.
            (Some(ours), theirs) if !self.entities.contains_key(&ours) => {
                if theirs.is_some() {
                    Relation::Friendly
                } else {
                    Relation::Hostile
                }
            }
            (Some(_), None) => Relation::Neutral,
            (ours, theirs) if ours == theirs && from != to => Relation::Friendly,
            _ => Relation::Hostile,
        }
    }

    pub fn suffers(&self, id: u64, status: Status) -> bool {
        self.entities.get(&id).is_some_and(|state| state.status.intersects(status))
    }

    pub fn is_fogged(&self, observer: u64, entity: u64) -> bool {
        self.foggy && observer != entity && !is_visible(observer, &self.entities[&entity])
    }

    pub fn cannot_see(&self, observer: u64, entity: u64) -> bool {
        self.is_hidden(observer, entity) || self.is_fogged(observer, entity)
    }

    fn is_within(&self, range: f32, holder: u64, source: u64) -> bool {
        self.entities.get(&holder).zip(self.entities.get(&source)).is_some_and(
            |(holder, source)| {
                holder.zone == source.zone
                    && self.distance(holder, source) <= f64::from(range + holder.body_radius)
            },
        )
    }

    pub fn distance(&self, from: &State, to: &State) -> f64 {
        length(self.offset(from, to))
    }

    /// Whether a sphere of radius `body` around the target touches the looker's cone.
    pub fn is_in_cone(&self, looker: &State, target: &State, body: f64, degrees: f32) -> bool {
        let (offset, facing) = (self.offset(looker, target), self.flatten(looker.facing));
        if degrees == 360.0 || length(offset) <= body {
            return true;
        }
        if length(facing) == 0.0 {
            return false;
        }
        let dot: f64 = (0..3).map(|axis| offset[axis] * facing[axis]).sum();
        let to_centre = (dot / length(offset) / length(facing)).clamp(-1.0, 1.0).acos();
        let to_edge = to_centre - (body / length(offset)).asin();
        to_edge <= f64::from(degrees / 2.0).to_radians() + 1e-7
    }

    fn offset(&self, from: &State, to: &State) -> [f64; 3] {
        self.flatten([0, 1, 2].map(|axis| to.position[axis] - from.position[axis]))
    }

    fn flatten(&self, vector: Point) -> [f64; 3] {
        let [x, y, z] = vector.map(f64::from);
        match self.options.up_axis() {
            _ if !self.options.planar() => [x, y, z],
            Axis::X => [0.0, y, z],
            Axis::Y => [x, 0.0, z],
            Axis::Z => [x, y, 0.0],
        }
    }
}

impl Scene for WorldModel {
    fn is_alive(&self, entity: u64) -> bool {
        self.entities.get(&entity).is_some_and(|it| it.alive)
    }

    fn is_in_melee(&self, holder: u64, source: u64) -> bool {
        self.is_within(self.melee_range, holder, source)
    }

    fn can_reach(&self, holder: u64, source: u64) -> bool {
        self.entities[&holder].zone == self.entities[&source].zone
    }

    fn is_hidden(&self, holder: u64, source: u64) -> bool {
        self.hidden.contains(&(source, holder))
    }

    fn notices_healing(&self, holder: u64, healer: u64) -> bool {
        !(self.healing_skips_players && self.master_of(holder).is_none())
            && self.healing_range.is_none_or(|range| self.is_within(range, holder, healer))
    }

    fn are_friends(&self, holder: u64, source: u64) -> bool {
        [self.relation(holder, source), self.relation(source, holder)].contains(&Relation::Friendly)
    }

    fn restriction(&self, source: u64) -> Option<ThreatEffect> {
        let effects = [
            (Status::UNTARGETABLE, ThreatEffect::Unavailable),
            (Status::SPARED, ThreatEffect::Suppressed),
        ];
        effects
            .into_iter()
            .find(|&(status, _)| self.suffers(source, status))
            .map(|(_, effect)| effect)
    }
}

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|it| it * it).sum::<f64>().sqrt()
}

/// It depends on the target's place, so that the answer changes under a standing selection.
pub fn policy_allows(actor: u64, target: &State) -> bool {
    target.position[0] != actor as f32 - 4.0
}

pub fn is_visible(observer: u64, target: &State) -> bool {
    (target.position[0] as i64 + observer as i64) % 4 != 0
}

pub fn sight_is_clear(attacker: u64, target: &State) -> bool {
    target.position[1] != attacker as f32 - 4.0
}

pub fn cooldown_stat(entity: u64) -> Option<f64> {
    [Some(0.125), None, Some(0.0), Some(0.5), Some(f64::NAN), Some(-1.0)][entity as usize % 6]
}
