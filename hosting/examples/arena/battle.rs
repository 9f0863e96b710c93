//! The game: a host, movement, health, and a tally of what happened.

use std::{
    collections::HashMap,
    fmt,
    time::{Duration, Instant},
};

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use targeting_hosting::{Game, prelude::*};

use crate::layout::Unit;

const TICKS_PER_SECOND: f64 = 30.0;
const TICK: Duration = Duration::from_nanos(33_333_334);
const STEP: f32 = 0.15;
const HEALTH: f64 = 100.0;
const DAMAGE: f64 = 10.0;

type Health = HashMap<u64, f64>;

/// Who attacks whom when everyone fires at once.
pub fn first_volley(mut config: HostConfig, units: &[Unit]) -> Result<Vec<(u64, u64)>> {
    config.targeting = config.targeting.map(|it| it.with_max_updates_per_tick(u32::MAX));
    let mut host = Host::<u64, Plain<Vec<_>>>::builder()
        .config(config)
        .hostility(TeamHostility)
        .health_fn(|_, _| HEALTH)
        .action_fn(|volley, _, attack| volley.push((attack.attacker, attack.target)))
        .build()?;
    deploy(&mut host, units)?;
    let mut volley = Vec::new();
    host.tick(TICK, &mut volley);
    Ok(volley)
}

/// Everyone walks straight on, and shoots until they die.
pub fn fight(config: HostConfig, units: &[Unit], length: Duration, seed: u64) -> Result<Tally> {
    let mut host = Host::<u64, Plain<Health>>::builder()
        .config(config)
        .hostility(TeamHostility)
        .health_fn(|health, pair| health[&pair.target])
        .action_fn(hit)
        .build()?;
    deploy(&mut host, units)?;
    let mut health: Health = units.iter().map(|unit| (unit.0, HEALTH)).collect();
    let mut random = Pcg64::seed_from_u64(!seed);
    let mut walkers: Vec<_> = (units.iter().filter(|unit| unit.1.team.is_some()))
        .map(|(id, state)| {
            (*id, state.position, state.facing.map(|it| it * STEP * random.random_range(0.5..1.5)))
        })
        .collect();

    let ticks = (length.as_secs_f64() * TICKS_PER_SECOND).round() as u64;
    let mut tally = Tally { entities: units.len(), ticks, ..Tally::default() };
    let (started, mut progress) = (Instant::now(), None);
    for tick in 0..ticks {
        for (_, position, step) in &mut walkers {
            *position = [0, 1, 2].map(|axis| position[axis] + step[axis]);
        }
        let tick_started = Instant::now();
        host.set_positions(walkers.iter().map(|&(id, position, _)| (id, position)))?;
        tally.backlog = tally.backlog.max(host.tick(TICK, &mut health).backlog);
        let kills = tally.kills;
        while let Some(event) = host.poll_event() {
            tally.count(event);
        }
        tally.time(tick_started.elapsed());
        if tally.kills > kills {
            walkers.retain(|walker| host.is_alive(walker.0));
        }
        // The bar draws itself only on a terminal.
        if started.elapsed() > Duration::from_secs(1) {
            progress.get_or_insert_with(|| ProgressBar::new(ticks)).set_position(tick);
        }
    }
    progress.inspect(ProgressBar::finish_and_clear);
    Ok(tally)
}

fn deploy<G: Game>(host: &mut Host<u64, G>, units: &[Unit]) -> Result<()> {
    for &(id, state) in units {
        host.spawn(id, state)?;
        if state.team.is_some() {
            host.targeting_mut().attach(id)?;
        }
    }
    Ok(())
}

fn hit(health: &mut Health, sim: &mut Simulation<u64>, attack: &Attack<u64>) {
    sim.report_damage(attack.attacker, attack.target, DAMAGE)
        .expect("both are alive as the shot is fired");
    sim.targeting_mut().land(attack.shot);
    let left = health.entry(attack.target).or_default();
    *left -= DAMAGE;
    if *left <= 0.0 {
        sim.kill(attack.target);
    }
}

#[derive(Default)]
pub struct Tally {
    entities: usize,
    ticks: u64,
    attacks: u64,
    kills: u64,
    switches: u64,
    /// Whom each attacker shot last.
    last_targets: HashMap<u64, u64>,
    backlog: usize,
    total: Duration,
    worst: Duration,
}

impl Tally {
    fn count(&mut self, event: HostEvent<u64>) {
        match event {
            HostEvent::Attack(AttackEvent::Attacked(_)) => self.attacks += 1,
            HostEvent::Attack(AttackEvent::TargetAcquired { attacker, target, .. }) => {
                let last = self.last_targets.insert(attacker, target);
                self.switches += u64::from(last.is_some_and(|last| last != target));
            }
            HostEvent::Died(_) => self.kills += 1,
            _ => {}
        }
    }

    fn time(&mut self, tick: Duration) {
        self.total += tick;
        self.worst = self.worst.max(tick);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} entities, {:.1} s of game time",
            self.entities,
            self.ticks as f64 / TICKS_PER_SECOND
        )?;
        writeln!(f, "attacks          {:>10}", self.attacks)?;
        writeln!(f, "kills            {:>10}", self.kills)?;
        writeln!(f, "target switches  {:>10}", self.switches)?;
        writeln!(f, "longest backlog  {:>10}", self.backlog)?;
        writeln!(
            f,
            "mean tick        {:>10.3} ms",
            self.total.as_secs_f64() * 1e3 / self.ticks.max(1) as f64
        )?;
        writeln!(f, "worst tick       {:>10.3} ms", self.worst.as_secs_f64() * 1e3)
    }
}
