//! The model of whom a weapon attacks: list everyone in order of preference, and take the first
//! that pass every rule.

use targeting_hosting::{
    Kind, Layers, Miss, Rejection, Relation, Rule, Stance, Status,
    ThreatEffect::{self, Suppressed},
    Weapon,
};

use crate::{
    host::model::HostModel,
    threat::model::Scene,
    world::{State, sight_is_clear},
};

/// One weapon of one attacker, about to choose.
pub struct Aim<'a> {
    pub host: &'a HostModel,
    pub attacker: u64,
    pub weapon: &'a Weapon,
    /// The targets of its last volley.
    pub held: &'a [u64],
    /// Whether it looks out to its acquire range.
    pub is_tracking: bool,
}

impl Aim<'_> {
    /// Adds the best targets that are not in the volley yet, until it is whole.
    pub fn fill(&self, volley: &mut Vec<(u64, Rule)>) {
        for (target, rule) in self.preferences() {
            let has_room = volley.len() < self.weapon.targets_per_volley() as usize;
            if has_room
                && self.check(target, rule).is_ok()
                && !self.spares(target, rule)
                && volley.iter().all(|it| it.0 != target)
            {
                volley.push((target, rule));
            }
            if volley.is_empty() && self.waits_for(target, rule) {
                return;
            }
        }
    }

    /// Why it lets go of a target that it held.
    pub fn why_not(&self, target: u64) -> Rejection {
        let is_named = self.preferences().iter().any(|&(named, _)| named == target);
        match self.check(target, Rule::Selector) {
            Ok(()) | Err(Rejection::NoLineOfSight) if !is_named => Rejection::NotNamed,
            Ok(()) | Err(Rejection::NoLineOfSight)
                if self.listens_to(Rule::Selector) && self.spares(target, Rule::Selector) =>
            {
                Rejection::Spared
            }
            Ok(()) => Rejection::Outranked,
            Err(fault) => fault,
        }
    }

    pub fn spares(&self, target: u64, rule: Rule) -> bool {
        matches!(rule, Rule::Selector | Rule::Sticky)
            && self.host.world.suffers(target, Status::SPARED)
    }

    pub fn check(&self, target: u64, rule: Rule) -> Result<(), Rejection> {
        let (world, weapon) = (&self.host.world, self.weapon);
        let (from, to) = (self.state(), world.entities.get(&target).ok_or(Rejection::Gone)?);

        let wider = [
            weapon.lose_range().filter(|_| self.keeps(target)),
            weapon.acquire_range().filter(|_| self.is_tracking),
        ];
        let range = wider.into_iter().flatten().fold(weapon.range(), f32::max);
        let (distance, relation) = (self.distance(to), self.relation(target, to));
        let in_cone = world.is_in_cone(from, to, self.body(to), weapon.cone_degrees());

        let walled =
            self.host.setup.walls && weapon.line_of_sight() && !sight_is_clear(self.attacker, to);
        let faults = [
            (target == self.attacker, Rejection::Oneself),
            (!to.alive, Rejection::Dead),
            (from.zone != to.zone, Rejection::OtherZone),
            (!self.hits_relation(target), Rejection::NotHostile(relation)),
            (!self.hits_layer(target), Rejection::WrongLayer),
            (self.host.is_untargetable(self.attacker, target), Rejection::Untargetable),
            (distance > range.into(), Rejection::OutOfReach(Miss::TooFar)),
            (distance < weapon.min_range().into(), Rejection::OutOfReach(Miss::TooClose)),
            (!in_cone, Rejection::OutOfReach(Miss::OutsideCone)),
            (world.cannot_see(self.attacker, target), Rejection::Hidden),
            (
                !matches!(rule, Rule::Selection | Rule::Order) && self.is_ruled_out(target),
                Rejection::Unavailable,
            ),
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
        let order = self.host.armoury.order_of(self.attacker).map(|order| order.target);
        let order = order.filter(|&target| {
            self.hits_relation(target)
                && self.hits_layer(target)
                && !self.host.is_untargetable(self.attacker, target)
        });
        wanted.extend(order.map(|target| (target, Rule::Order)));
        if selection.options.drive_auto_attack() {
            wanted.extend(
                selection.valid_target(self.attacker, world).map(|it| (it, Rule::Selection)),
            );
        }
        if driven {
            let mut ranked = table.ranked();
            ranked.retain(|entry| !entry.is_ruled_out());
            ranked.sort_by_key(|it| (Some(it.source) != table.target, it.counts_as(Suppressed)));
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
        let rule =
            |id| if self.weapon.sticky() && self.keeps(id) { Rule::Sticky } else { Rule::Selector };
        wanted.extend(everyone.into_iter().map(|id| (id, rule(id))));
        wanted.retain(|&(_, rule)| self.listens_to(rule));
        wanted
    }

    fn listens_to(&self, rule: Rule) -> bool {
        let source = if rule == Rule::Sticky { Rule::Selector } else { rule };
        let stance_allows = match self.host.armoury.stance_of(self.attacker) {
            Stance::HoldFire => source == Rule::Order,
            Stance::ReturnFire => source != Rule::Selector,
            _ => true,
        };
        stance_allows && self.weapon.sources().any(|listed| listed == source)
    }

    fn waits_for(&self, target: u64, rule: Rule) -> bool {
        let must_wait = match rule {
            Rule::Order => true,
            Rule::Sticky | Rule::Selector => false,
            _ => self.weapon.wait_for_target(),
        };
        let world = &self.host.world;
        must_wait
            && target != self.attacker
            && world.is_alive(target)
            && !world.suffers(self.attacker, Status::ROOTED)
            && !self.host.is_untargetable(self.attacker, target)
            && world.entities[&target].zone == self.state().zone
            && !world.cannot_see(self.attacker, target)
    }

    fn keeps(&self, target: u64) -> bool {
        (self.weapon.sticky() || self.weapon.acquire_range().is_some())
            && self.held.contains(&target)
    }

    fn hits_relation(&self, target: u64) -> bool {
        let hits = |weapon: &Weapon, relation| weapon.targets().any(|listed| listed == relation);
        let attacker = &self.host.armoury.attackers[&self.attacker];
        let mut weapons = attacker.mounts.values().filter_map(|mount| mount.weapon.as_ref());
        let is_forced = attacker.order.is_some_and(|order| order.forced && order.target == target)
            && self.weapon.sources().any(|source| source == Rule::Order)
            && (hits(self.weapon, Relation::Hostile)
                || !weapons.any(|other| hits(other, Relation::Hostile)));
        is_forced || hits(self.weapon, self.relation(target, &self.host.world.entities[&target]))
    }

    fn hits_layer(&self, target: u64) -> bool {
        let mask = self.weapon.layer_mask();
        mask == Layers::ALL || mask.0 & self.host.world.entities[&target].layers.0 != 0
    }

    fn relation(&self, target: u64, to: &State) -> Relation {
        if self.host.setup.targeting.exclude_non_combatants()
            && !self.weapon.non_combatants()
            && matches!(to.kind, Kind::Projectile | Kind::Loot)
        {
            Relation::Neutral
        } else {
            self.host.relation(self.attacker, target)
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
        threat.options.drive_targeting()
            && threat
                .table(self.attacker)
                .entry(target)
                .is_some_and(|entry| entry.counts_as(effect))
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
