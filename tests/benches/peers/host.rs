//! A whole host beside the loop that a game would write on kiddo and nested maps.

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use targeting_hosting::prelude::*;

use crate::{
    crowd::{Crowd, Workload, dot, offset},
    index::{
        kd::Rebuilt,
        peer::{Method, Peer, nearest_hostile},
    },
    report::Report,
    threat::TICK,
    timing::Timings,
};

const TICKS_PER_SECOND: usize = 30;

type Hits = Vec<(u64, u64)>;

trait Server {
    fn new(crowd: &Crowd) -> Self;
    fn enlist(&mut self, attacker: u64);
    fn tick(&mut self, crowd: &Crowd, hits: &mut Hits);
}

/// It differs for each pair, so that no two entries of a table tie.
fn damage(attacker: u64) -> f64 {
    10.0 + (attacker as f64 * std::f64::consts::PI).fract()
}

impl Server for Host<u64, Plain<Hits>> {
    fn new(crowd: &Crowd) -> Self {
        let mut host = Self::builder()
            .targeting(TargetingOptions::default().with_range(crowd.workload.range))
            .threat(ThreatOptions::default().with_drive_targeting(true))
            .hostility(TeamHostility)
            .action_fn(|hits, sim, &Attack { attacker, target, .. }| {
                sim.report_damage(attacker, target, damage(attacker)).expect("nobody dies");
                hits.push((attacker, target));
            })
            .build()
            .expect("the options are valid");
        crowd
            .units()
            .iter()
            .for_each(|unit| host.spawn(unit.id, unit.state()).expect("the ids differ"));
        host
    }

    fn enlist(&mut self, attacker: u64) {
        self.targeting_mut().attach(attacker).expect("it has spawned");
    }

    fn tick(&mut self, crowd: &Crowd, hits: &mut Hits) {
        self.set_positions(crowd.moves.iter().copied()).expect("the moves are valid");
        Host::tick(self, TICK, hits);
        while self.poll_event().is_some() {}
    }
}

/// Ids index its arrays, and a timing wheel says who is due.
struct Handmade<P> {
    index: P,
    threat: HashMap<u64, HashMap<u64, f64>>,
    wheel: [Vec<u64>; TICKS_PER_SECOND],
    now: usize,
}

impl<P: Peer + Default> Server for Handmade<P> {
    fn new(_: &Crowd) -> Self {
        Self { index: P::default(), threat: HashMap::new(), wheel: Default::default(), now: 0 }
    }

    fn enlist(&mut self, attacker: u64) {
        self.wheel[self.now].push(attacker);
    }

    fn tick(&mut self, crowd: &Crowd, hits: &mut Hits) {
        self.index.update(crowd);
        let (units, range) = (crowd.units(), crowd.workload.range);
        for attacker in std::mem::take(&mut self.wheel[self.now]) {
            let unit = &units[attacker as usize];
            let in_range = |entry: &(&u64, &f64)| {
                let to = offset(unit.position, units[*entry.0 as usize].position);
                dot(to, to) <= range * range
            };
            let table = self.threat.get(&attacker).into_iter().flatten();
            let hated =
                table.filter(in_range).max_by(|a, b| a.1.total_cmp(b.1)).map(|entry| *entry.0);
            let nearest = || {
                nearest_hostile(&self.index, Method::Native, crowd, unit).map(|slot| slot as u64)
            };
            let mut wait = 3;
            if let Some(target) = hated.or_else(nearest) {
                *self.threat.entry(target).or_default().entry(attacker).or_default() +=
                    damage(attacker);
                hits.push((attacker, target));
                wait = TICKS_PER_SECOND;
            }
            self.wheel[(self.now + wait) % TICKS_PER_SECOND].push(attacker);
        }
        self.now = (self.now + 1) % TICKS_PER_SECOND;
    }
}

pub fn compare(size: usize, alone: bool, report: &mut Report) -> Result<()> {
    let workload = Workload::new("battle", size);
    let (ours, expected) = time::<Host<_, _>>(&workload);
    let mut tried = Vec::new();
    if !alone {
        tried.push(("2D, buckets of 32", time::<Handmade<Rebuilt<2, 32>>>(&workload)));
        tried.push(("2D, buckets of 128", time::<Handmade<Rebuilt<2, 128>>>(&workload)));
        tried.push(("3D, buckets of 128", time::<Handmade<Rebuilt<3, 128>>>(&workload)));
    }
    for (name, (_, hits)) in &tried {
        ensure!(
            *hits == expected,
            "host: the handmade loop ({name}) attacks other targets than ours"
        );
    }
    report.ours("host", size, &ours);
    if let Some((name, (timings, _))) =
        tried.iter().min_by(|a, b| a.1.0.mean_ms().total_cmp(&b.1.0.mean_ms()))
    {
        report.peer("handmade", name, timings);
    }
    Ok(())
}

/// Also returns the hits of the first two seconds, which are not timed.
fn time<S: Server>(workload: &Workload) -> (Timings, Hits) {
    let mut opening = Hits::new();
    let timings = Timings::of(|timings| {
        let (mut crowd, mut hits) = (Crowd::new(workload), Hits::new());
        let mut server = S::new(&crowd);
        for tick in 0..2 * TICKS_PER_SECOND {
            // They join over one second, so that every tick has its share of attacks.
            let joining = crowd.units().iter().skip(tick).step_by(TICKS_PER_SECOND);
            joining.filter(|_| tick < TICKS_PER_SECOND).for_each(|unit| server.enlist(unit.id));
            crowd.step();
            server.tick(&crowd, &mut hits);
        }
        opening = std::mem::take(&mut hits);
        while !timings.is_complete() {
            crowd.step();
            hits.clear();
            timings.tick(|| server.tick(&crowd, &mut hits));
        }
    });
    (timings, opening)
}
