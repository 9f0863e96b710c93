//! A whole host beside the loop that a game would write on nested maps, and kiddo or a grid.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use targeting_hosting::{HostBuilder, Resolution, prelude::*};

use crate::{
    crowd::{Crowd, Workload, dot, offset},
    index::{
        grid::Grid,
        kd::Rebuilt,
        peer::{Method, Peer, nearest_hostile},
    },
    report::Report,
    threat::TICK,
    timing::Timings,
};

const TICKS_PER_SECOND: usize = 30;

/// About what a raycast in a physics engine takes.
const RAYCAST: Duration = Duration::from_micros(2);

type Hits = Vec<(u64, u64)>;

trait Server {
    fn enlist(&mut self, attacker: u64);
    fn tick(&mut self, crowd: &Crowd, hits: &mut Hits);
}

/// It differs for each pair, so that no two entries of a table tie.
fn damage(attacker: u64) -> f64 {
    10.0 + (attacker as f64 * std::f64::consts::PI).fract()
}

struct Ours {
    host: Host<u64, Plain<Hits>>,
    is_parallel: bool,
}

impl Ours {
    fn new(crowd: &Crowd, resolution: Resolution, is_parallel: bool) -> Self {
        Self::from(Host::builder(), crowd, resolution, is_parallel)
    }

    fn from(
        builder: HostBuilder<u64, Plain<Hits>>,
        crowd: &Crowd,
        resolution: Resolution,
        is_parallel: bool,
    ) -> Self {
        let options = TargetingOptions::default().with_range(crowd.workload.range);
        let mut host = builder
            .targeting(options.with_resolution(resolution))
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
        Self { host, is_parallel }
    }
}

impl Server for Ours {
    fn enlist(&mut self, attacker: u64) {
        self.host.targeting_mut().attach(attacker).expect("it has spawned");
    }

    fn tick(&mut self, crowd: &Crowd, hits: &mut Hits) {
        let moves = crowd.moves.iter().copied();
        if self.is_parallel {
            self.host.par_set_positions(moves).expect("the moves are valid");
            self.host.par_tick(TICK, hits);
        } else {
            self.host.set_positions(moves).expect("the moves are valid");
            self.host.tick(TICK, hits);
        }
        while self.host.poll_event().is_some() {}
    }
}

/// Ids index its arrays, and a timing wheel says who is due.
struct Handmade<P> {
    index: P,
    method: Method,
    threat: HashMap<u64, HashMap<u64, f64>>,
    wheel: [Vec<u64>; TICKS_PER_SECOND],
    now: usize,
}

impl<P> Handmade<P> {
    fn new(index: P, method: Method) -> Self {
        Self { index, method, threat: HashMap::new(), wheel: Default::default(), now: 0 }
    }
}

impl<P: Peer> Server for Handmade<P> {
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
            let nearest =
                || nearest_hostile(&self.index, self.method, crowd, unit).map(|slot| slot as u64);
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
    let workload = &Workload::new("battle", size);
    let (ours, expected) = time(workload, |crowd| Ours::new(crowd, Resolution::Sequential, false));
    report.ours("host", size, &ours);
    if alone {
        return Ok(());
    }
    let on_kiddo = vec![
        ("2D, buckets of 32", time(workload, on_kiddo::<Rebuilt<2, 32>>)),
        ("2D, buckets of 128", time(workload, on_kiddo::<Rebuilt<2, 128>>)),
        ("3D, buckets of 128", time(workload, on_kiddo::<Rebuilt<3, 128>>)),
    ];
    let on_grid = |method| time(workload, |crowd| Handmade::new(Grid::<2>::around(crowd), method));
    let on_grid =
        vec![("2D, scan", on_grid(Method::Scan)), ("2D, widening", on_grid(Method::Widening))];
    for (peer, tried) in [("handmade", on_kiddo), ("handmade_grid", on_grid)] {
        for (name, (_, hits)) in &tried {
            ensure!(*hits == expected, "host: {peer} ({name}) attacks other targets than ours");
        }
        if let Some((name, (timings, _))) =
            tried.iter().min_by(|a, b| a.1.0.mean_ms().total_cmp(&b.1.0.mean_ms()))
        {
            report.peer(peer, name, timings);
        }
    }
    Ok(())
}

/// A simultaneous battle on a pool of two threads, beside the same with no pool.
pub fn compare_threads(size: usize, report: &mut Report) -> Result<()> {
    let workload = &Workload::new("battle", size);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    for (name, has_walls) in [("host_threads", false), ("host_threads_sight", true)] {
        let builder = || match has_walls {
            true => Host::builder().line_of_sight_fn(|_, _| raycast()),
            false => Host::builder(),
        };
        let run = |is_parallel| {
            time(workload, |crowd| {
                Ours::from(builder(), crowd, Resolution::Simultaneous, is_parallel)
            })
        };
        let ((ours, hits), (one_thread, expected)) = (pool.install(|| run(true)), run(false));
        ensure!(hits == expected, "{name}: two threads attack other targets than one");
        report.ours(name, size, &ours);
        report.peer("one_thread", "simultaneous", &one_thread);
    }
    Ok(())
}

/// Keeps its thread busy, and finds the way clear.
fn raycast() -> bool {
    let started = Instant::now();
    while started.elapsed() < RAYCAST {}
    true
}

fn on_kiddo<P: Default>(_: &Crowd) -> Handmade<P> {
    Handmade::new(P::default(), Method::Native)
}

/// Also returns the hits of the first two seconds, which are not timed.
fn time<S: Server>(workload: &Workload, start: impl Fn(&Crowd) -> S) -> (Timings, Hits) {
    let mut opening = Hits::new();
    let timings = Timings::of(|timings| {
        let (mut crowd, mut hits) = (Crowd::new(workload), Hits::new());
        let mut server = start(&crowd);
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
