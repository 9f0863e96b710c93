//! The threat tables beside nested maps.

use std::time::Duration;

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use targeting_hosting::{EntityState, Host};
use targeting_tests::dice::Dice;
use threat_core::{ThreatOptions, ThreatService, ThreatTables};

use crate::{report::Report, timing::Timings};

/// A thirtieth of a second, rounded up.
pub const TICK: Duration = Duration::from_nanos(33_333_334);

const HOLDERS: u64 = 20_000;
const SOURCES_EACH: u64 = 20;
const DECAY: f64 = 0.05;

trait Tables {
    fn new(options: ThreatOptions) -> Self;
    fn add(&mut self, holder: u64, source: u64, amount: f64);
    fn add_all(&mut self, adds: &[(u64, u64, f64)]) {
        adds.iter().for_each(|&(holder, source, amount)| self.add(holder, source, amount));
    }
    fn leader(&self, holder: u64) -> Option<u64>;
    fn despawn(&mut self, source: u64);
    fn end_tick(&mut self);
}

impl Tables for ThreatTables<u64> {
    fn new(options: ThreatOptions) -> Self {
        Self::new(options).expect("the options are valid")
    }

    fn add(&mut self, holder: u64, source: u64, amount: f64) {
        ThreatService::add(self, holder, source, amount).expect("the amount is finite");
    }

    fn add_all(&mut self, adds: &[(u64, u64, f64)]) {
        assert!(self.edit().add_all(adds).iter().all(Result::is_ok));
    }

    fn leader(&self, holder: u64) -> Option<u64> {
        self.highest(holder)
    }

    fn despawn(&mut self, source: u64) {
        self.edit().remove(source);
    }

    fn end_tick(&mut self) {
        self.advance(TICK);
        while self.poll_event().is_some() {}
    }
}

/// What a game writes by hand. It has no reverse index, raises no events, and decays only in sweeps.
struct Maps {
    tables: HashMap<u64, HashMap<u64, f64>>,
    options: ThreatOptions,
    since_sweep: Duration,
}

impl Tables for Maps {
    fn new(options: ThreatOptions) -> Self {
        Self { tables: HashMap::new(), options, since_sweep: Duration::ZERO }
    }

    fn add(&mut self, holder: u64, source: u64, amount: f64) {
        *self.tables.entry(holder).or_default().entry(source).or_default() += amount;
    }

    fn leader(&self, holder: u64) -> Option<u64> {
        self.tables.get(&holder)?.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|entry| *entry.0)
    }

    fn despawn(&mut self, source: u64) {
        self.tables.values_mut().for_each(|table| _ = table.remove(&source));
    }

    fn end_tick(&mut self) {
        self.since_sweep += TICK;
        if self.since_sweep >= self.options.decay_interval() {
            let seconds = std::mem::take(&mut self.since_sweep).as_secs_f64();
            let (kept, floor) = (
                (1.0 - self.options.decay_per_second()).powf(seconds),
                self.options.forget_below(),
            );
            for table in self.tables.values_mut() {
                table.retain(|_, threat| {
                    *threat *= kept;
                    *threat > floor
                });
            }
        }
    }
}

/// What is timed in each tick.
#[derive(Clone, Copy, PartialEq)]
enum Work {
    Everything,
    Adds,
    AddsInOneCall,
}

pub fn compare(alone: bool, report: &mut Report) -> Result<()> {
    // The maps decay in steps, so the two agree exactly only with decay off.
    let unused = &mut Timings::default();
    let same = alone
        || run::<ThreatTables<u64>>(0.0, Work::Everything, unused)
            == run::<Maps>(0.0, Work::Everything, &mut Timings::default());
    ensure!(same, "threat: the maps name other leaders than ours");
    for (workload, work) in [
        ("threat", Work::Everything),
        ("threat_add", Work::Adds),
        ("threat_add_all", Work::AddsInOneCall),
    ] {
        report.ours(
            workload,
            HOLDERS as usize,
            &Timings::of(|it| _ = run::<ThreatTables<u64>>(DECAY, work, it)),
        );
        if !alone {
            report.peer("maps", "hashbrown", &Timings::of(|it| _ = run::<Maps>(DECAY, work, it)));
        }
    }
    report.ours("report_hits", HOLDERS as usize, &Timings::of(|it| run_hits(true, it)));
    if !alone {
        report.peer("single_hits", "report_damage", &Timings::of(|it| run_hits(false, it)));
    }
    Ok(())
}

fn seat(holder: u64, nth: u64) -> usize {
    ((holder * 7919 + nth * 997) % HOLDERS) as usize
}

/// The same adds, as hits on a host.
fn run_hits(in_one_call: bool, timings: &mut Timings) {
    let options = ThreatOptions::default().with_decay_per_second(DECAY);
    let (mut dice, mut host) =
        (Dice::new(1), Host::<u64>::builder().threat(options).build().unwrap());
    for id in 0..HOLDERS {
        host.spawn(id, EntityState::npc(dice.point(1000.0))).unwrap();
        host.spawn(HOLDERS + id, EntityState::player(dice.point(1000.0))).unwrap();
    }
    let player = |holder, nth| HOLDERS + seat(holder, nth) as u64;
    for (holder, nth) in
        (0..HOLDERS).flat_map(|holder| (0..SOURCES_EACH).map(move |nth| (holder, nth)))
    {
        host.report_damage(player(holder, nth), holder, dice.between(10.0, 1000.0).into()).unwrap();
    }
    while !timings.is_complete() {
        host.tick(TICK, &mut ());
        while host.poll_event().is_some() {}
        let hits = Vec::from_iter((0..10_000).map(|_| {
            let holder = dice.below(HOLDERS);
            (player(holder, dice.below(SOURCES_EACH)), holder, dice.between(1.0, 100.0).into())
        }));
        assert!(timings.tick(|| {
            match in_one_call {
                true => host.report_hits(&hits).iter().all(Result::is_ok),
                false => hits
                    .iter()
                    .all(|&(player, mob, damage)| host.report_damage(player, mob, damage).is_ok()),
            }
        }));
    }
}

/// Returns the leaders that were read in the first ticks.
fn run<T: Tables>(decay: f64, work: Work, timings: &mut Timings) -> Vec<Option<u64>> {
    let (mut dice, mut tables) =
        (Dice::new(1), T::new(ThreatOptions::default().with_decay_per_second(decay)));
    // There are as many sources as holders. One that despawns is replaced by a newcomer.
    let mut sources: Vec<u64> = (HOLDERS..2 * HOLDERS).collect();
    for (holder, nth) in
        (0..HOLDERS).flat_map(|holder| (0..SOURCES_EACH).map(move |nth| (holder, nth)))
    {
        tables.add(holder, sources[seat(holder, nth)], dice.between(10.0, 1000.0).into());
    }
    tables.end_tick();

    let mut leaders = Vec::new();
    while !timings.is_complete() {
        let add = |_| {
            let holder = dice.below(HOLDERS);
            (
                holder,
                sources[seat(holder, dice.below(SOURCES_EACH))],
                dice.between(1.0, 100.0).into(),
            )
        };
        let adds: Vec<_> = (0..10_000).map(add).collect();
        let add_each = |tables: &mut T| {
            adds.iter().for_each(|&(holder, source, amount)| tables.add(holder, source, amount))
        };
        if work != Work::Everything {
            timings.tick(|| {
                if work == Work::Adds { add_each(&mut tables) } else { tables.add_all(&adds) }
            });
            tables.end_tick();
            continue;
        }
        let reads = [(); 2000].map(|()| dice.below(HOLDERS));
        let leavers = [(); 20].map(|()| {
            let source = &mut sources[dice.below(HOLDERS) as usize];
            std::mem::replace(source, *source + HOLDERS)
        });
        let read = timings.tick(|| {
            add_each(&mut tables);
            let read = reads.map(|holder| tables.leader(holder));
            leavers.into_iter().for_each(|source| tables.despawn(source));
            tables.end_tick();
            read
        });
        leaders.extend(read);
    }
    leaders.truncate(60_000);
    leaders
}
