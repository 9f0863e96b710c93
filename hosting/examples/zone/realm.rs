//! All of the game's rules: how things move, hurt and heal.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use anyhow::Result;
use targeting_hosting::{Cast, Point, Status, ThreatOutcome, prelude::*};

use crate::config_file::ConfigFile;

pub const TICK: Duration = Duration::from_millis(50);
const SPEED: f32 = 6.0;
/// A sheep or a sap. It can do nothing, and nobody hits it by accident.
pub const ASLEEP: Status = Status::STUNNED.union(Status::UNAWARE).union(Status::SPARED);

pub type ZoneHost = Host<u64, Plain<Realm>>;

/// The game's own state.
#[derive(Default)]
pub struct Realm {
    bodies: BTreeMap<u64, Body>,
    /// Where each is told to go.
    pub goals: BTreeMap<u64, Point>,
    pub sneaking: BTreeSet<u64>,
    /// Those that stand where nobody can follow.
    pub on_a_ledge: BTreeSet<u64>,
    /// The mobs that are not idle, and the pets.
    pub roused: BTreeSet<u64>,
}

#[derive(Clone, Copy)]
struct Body {
    health: f64,
    max_health: f64,
    damage: f64,
}

pub fn built_in_config() -> ConfigFile {
    ConfigFile::new("zone.toml", include_str!("zone.toml"))
}

pub fn host(config: &ConfigFile) -> Result<ZoneHost> {
    let builder =
        ZoneHost::builder()
            .notice_radius_fn(|realm, pair, radius| {
                if realm.sneaking.contains(&pair.target) { radius / 6.0 } else { radius }
            })
            .action_fn(|realm, sim, attack| realm.strike(sim, attack.attacker, attack.target))
            .effect_fn(Realm::apply);
    config.build(builder)
}

impl Realm {
    pub fn spawn(
        &mut self,
        host: &mut ZoneHost,
        id: u64,
        state: EntityState<u64>,
        health: f64,
        damage: f64,
    ) -> Result<()> {
        self.bodies.insert(id, Body { health, max_health: health, damage });
        Ok(host.spawn(id, state)?)
    }

    fn apply(&mut self, sim: &mut Simulation<u64>, cast: &Cast<'_, u64>) {
        let Some((source, target)) = cast.source.entity().zip(cast.target) else { return };
        if cast.ability == "mend" {
            let healing = self.add_health(sim, target, 20.0);
            sim.report_healing(source, target, healing).expect("both are alive");
        } else {
            self.strike(sim, source, target);
        }
    }

    /// Gives the change that it made. A heal picks its target by the attribute.
    pub fn add_health(&mut self, sim: &mut Simulation<u64>, id: u64, change: f64) -> f64 {
        let body = self.bodies.get_mut(&id).expect("everyone has a body");
        let change = change.min(body.max_health - body.health);
        body.health += change;
        sim.set_attribute(id, "health", body.health / body.max_health).expect("it is in the world");
        change
    }

    /// The share of its health that is left.
    pub fn health_of(&self, id: u64) -> Option<f32> {
        self.bodies.get(&id).map(|body| (body.health / body.max_health) as f32)
    }

    fn strike(&mut self, sim: &mut Simulation<u64>, attacker: u64, victim: u64) {
        let damage = self.bodies[&attacker].damage;
        if sim.report_damage(attacker, victim, damage).is_ok_and(|hit| hit != ThreatOutcome::Evaded)
        {
            self.add_health(sim, victim, -damage);
            // The only crowd control here is the kind that damage ends.
            sim.set_status(victim, Status::empty()).expect("it has just been hit");
            if self.bodies[&victim].health <= 0.0 {
                sim.kill(victim);
            }
        }
    }

    /// Keeps up with who needs moving.
    pub fn follow(&mut self, sim: &mut Simulation<u64>, event: &HostEvent<u64>) {
        if let HostEvent::Engagement(EngagementEvent::StateChanged { watcher, new, .. }) = *event {
            if new == WatcherState::Idle {
                self.roused.remove(&watcher);
                self.add_health(sim, watcher, f64::INFINITY);
            } else {
                self.roused.insert(watcher);
            }
        }
    }

    /// Takes one step for everyone who has somewhere to go.
    pub fn walk(&self, host: &mut ZoneHost) -> Result<()> {
        let unroused = self.goals.keys().filter(|id| !self.roused.contains(id));
        let step = |&id: &u64| {
            let from = host
                .entity(id)
                .filter(|state| state.alive && !state.status.contains(Status::ROOTED))?
                .position;
            let (to, near_enough) = self.destination(host, id)?;
            let left = distance(from, to);
            let share = (left - near_enough).min(SPEED * TICK.as_secs_f32()) / left;
            (share > 0.0)
                .then(|| (id, [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)))
        };
        let moves: Vec<_> = self.roused.iter().chain(unroused).filter_map(step).collect();
        Ok(host.set_positions(moves)?)
    }

    fn destination(&self, host: &ZoneHost, id: u64) -> Option<(Point, f32)> {
        let engagement = host.engagement();
        let goal = match engagement.state_of(id) {
            Some(WatcherState::Returning) => engagement.home_of(id),
            Some(WatcherState::Fighting) => None,
            _ => self.goals.get(&id).copied(),
        };
        goal.map(|goal| (goal, 0.0)).or_else(|| {
            let approach = host
                .approach(id, self)
                .filter(|approach| !self.on_a_ledge.contains(&approach.target))?;
            Some((host.entity(approach.target)?.position, approach.range))
        })
    }
}

pub fn distance(from: Point, to: Point) -> f32 {
    (0..3).map(|axis| (to[axis] - from[axis]).powi(2)).sum::<f32>().sqrt()
}
