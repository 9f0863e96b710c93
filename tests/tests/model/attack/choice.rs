//! The model of whom a weapon attacks: list everyone in order of preference, and take the first
//! that pass every rule.

use targeting_hosting::{
    Kind, Layers, Miss, Rejection, Relation, Rule,
    ThreatEffect::{self, Suppressed},
    Weapon,
};

use crate::{
    host::model::HostModel,
    world::{State, sight_is_clear},
};

/// One weapon of one attacker, about to choose.
pub struct Aim<'a> {
    pub host: &'a HostModel,
    pub attacker: u64,
    pub weapon: &'a Weapon,
    /// The targets of its last volley.
    pub held: &'a [u64],
}

impl Aim<'_> {
    /// Adds the best targets that are not in the volley yet, until it is whole.
    pub fn fill(&self, volley: &mut Vec<(u64, Rule)>) {
        for (target, rule) in self.preferences() {
            let has_room = volley.len() < self.weapon.targets_per_volley() as usize;
            if has_room
                && self.check(target, rule).is_ok()
                && volley.iter().all(|it| it.0 != target)
            {
                volley.push((target, rule));
            }
        }
    }

    pub fn check(&self, target: u64, rule: Rule) -> Result<(), Rejection> {
        let (world, weapon) = (&self.host.world, self.weapon);
        let (from, to) = (self.state(), world.entities.get(&target).ok_or(Rejection::Gone)?);

        let range = weapon.lose_range().filter(|_| self.keeps(target)).unwrap_or(weapon.range());
        let mask = weapon.layer_mask();
        let (distance, relation) = (self.distance(to), self.relation(target, to));
        let in_cone = world.is_in_cone(from, to, self.body(to), weapon.cone_degrees());

        let walled =
            self.host.setup.walls && weapon.line_of_sight() && !sight_is_clear(self.attacker, to);
        let faults = [
            (target == self.attacker, Rejection::Oneself),
            (!to.alive, Rejection::Dead),
            (from.zone != to.zone, Rejection::OtherZone),
            (relation != Relation::Hostile, Rejection::NotHostile(relation)),
            (mask != Layers::ALL && mask.0 & to.layers.0 == 0, Rejection::WrongLayer),
            (distance > range.into(), Rejection::OutOfReach(Miss::TooFar)),
            (distance < weapon.min_range().into(), Rejection::OutOfReach(Miss::TooClose)),
            (!in_cone, Rejection::OutOfReach(Miss::OutsideCone)),
            (world.cannot_see(self.attacker, target), Rejection::Hidden),
            (rule != Rule::Selection && self.is_ruled_out(target), Rejection::Unavailable),
            (walled, Rejection::NoLineOfSight),
        ];
        faults.into_iter().find(|it| it.0).map_or(Ok(()), |it| Err(it.1))
    }

    fn preferences(&self) -> Vec<(u64, Rule)> {
        let HostModel { threat, selection, world, .. } = self.host;
        let (table, driven) = (threat.table(self.attacker), threat.options.drive_targeting());
        let mut wanted = Vec::new();
        if driven {
            wanted.extend(table.forced().map(|it| (it, Rule::Forced)));
        }
        if selection.options.drive_auto_attack() {
            wanted.extend(
                selection.valid_target(self.attacker, world).map(|it| (it, Rule::Selection)),
            );
        }
        if driven {
            let mut ranked = table.ranked();
            ranked.sort_by_key(|it| (Some(it.source) != table.target, it.has(Suppressed)));
            wanted.extend(ranked.iter().map(|it| (it.source, Rule::Threat)));
        }

        let sign = if self.weapon.selector() == Some("farthest") { -1.0 } else { 1.0 };
        let order = |id: u64| {
            (
                self.has(id, Suppressed),
                !self.keeps(id),
                sign * self.distance(&world.entities[&id]),
                id,
            )
        };
        let mut everyone: Vec<_> = world.entities.keys().copied().collect();
        everyone.sort_by(|&a, &b| order(a).partial_cmp(&order(b)).unwrap());
        let rule = |id| if self.keeps(id) { Rule::Sticky } else { Rule::Selector };
        wanted.extend(everyone.into_iter().map(|id| (id, rule(id))));
        wanted
    }

    fn keeps(&self, target: u64) -> bool {
        self.weapon.sticky() && self.held.contains(&target)
    }

    fn relation(&self, target: u64, to: &State) -> Relation {
        let (setup, from) = (&self.host.setup, self.state());
        let hated = setup.threat.drive_targeting()
            && self.host.threat.table(self.attacker).entry(target).is_some();
        if setup.targeting.exclude_non_combatants()
            && matches!(to.kind, Kind::Projectile | Kind::Loot)
        {
            Relation::Neutral
        } else if hated && !setup.teams {
            Relation::Hostile
        } else {
            self.host.relation(from, to)
        }
    }

    fn is_ruled_out(&self, target: u64) -> bool {
        let threat = &self.host.threat;
        threat.options.drive_targeting()
            && threat.table(self.attacker).entry(target).is_some_and(|entry| entry.is_ruled_out())
    }

    /// Effects reach a weapon only when threat drives it.
    fn has(&self, target: u64, effect: ThreatEffect) -> bool {
        let threat = &self.host.threat;
        threat.options.drive_targeting() && threat.table(self.attacker).has(target, effect)
    }

    fn distance(&self, to: &State) -> f64 {
        (self.host.world.distance(self.state(), to) - self.body(to)).max(0.0)
    }

    fn body(&self, target: &State) -> f64 {
        if self.weapon.count_body_radius() { target.body_radius.into() } else { 0.0 }
    }

    fn state(&self) -> &State {
        &self.host.world.entities[&self.attacker]
    }
}
