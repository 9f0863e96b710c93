//! Saving, hashing and restoring one frame: by a checkpoint, and by a snapshot.

use anyhow::{Result, ensure};
use targeting_hosting::prelude::*;

use crate::{
    crowd::{Crowd, Workload},
    report::Report,
    threat::TICK,
    timing::Timings,
};

const UNITS: usize = 2_000;
/// Enough ticks for the threat tables to fill.
const WARM_UP: usize = 150;
const TICKS_PER_SECOND: usize = 30;

/// Everyone moves and shoots, and damage feeds threat.
struct Battle {
    host: Host<u64>,
    crowd: Crowd,
}

impl Battle {
    fn new(workload: &Workload) -> Self {
        let host = Host::<u64>::builder()
            .targeting(TargetingOptions::default().with_range(workload.range))
            .threat(ThreatOptions::default().with_drive_targeting(true))
            .hostility(TeamHostility)
            .action_fn(|_, sim, attack| {
                sim.report_damage(attack.attacker, attack.target, 10.0).expect("nobody dies");
            })
            .build()
            .expect("the options are valid");
        let mut battle = Self { host, crowd: Crowd::new(workload) };
        for unit in battle.crowd.units() {
            battle.host.spawn(unit.id, unit.state()).expect("the ids differ");
        }
        for tick in 0..WARM_UP {
            if tick < TICKS_PER_SECOND {
                // They join over one second, so that every tick has its share of attacks.
                for unit in battle.crowd.units().iter().skip(tick).step_by(TICKS_PER_SECOND) {
                    battle.host.targeting_mut().attach(unit.id).expect("it has spawned");
                }
            }
            battle.crowd.step();
            battle.play();
        }
        battle
    }

    fn play(&mut self) {
        self.host.set_positions(self.crowd.moves.iter().copied()).expect("the moves are valid");
        self.host.tick(TICK, &mut ());
        while self.host.poll_event().is_some() {}
    }
}

pub fn compare(alone: bool, report: &mut Report) -> Result<()> {
    let workload = Workload::new("battle", UNITS);
    let (ours, expected) = time(
        &workload,
        Host::checkpoint,
        |host, checkpoint| {
            host.checkpoint_into(checkpoint);
            host.checksum()
        },
        |host, checkpoint| host.rewind(checkpoint).expect("it is this host's"),
    );
    report.ours("rollback", UNITS, &ours);
    if !alone {
        let (timings, outcome) = time(
            &workload,
            Host::snapshot,
            |host, snapshot| {
                *snapshot = host.snapshot();
                host.digest().expect("the ids can be encoded")
            },
            |host, snapshot| host.restore(snapshot).expect("it is this host's"),
        );
        ensure!(outcome == expected, "rollback: snapshots and checkpoints give different battles");
        report.peer("snapshot", "snapshot, digest and restore", &timings);
    }
    Ok(())
}

/// Each frame is saved, played, undone and played again, so that a load has something to undo. Only
/// saving and loading are timed. Also returns the checksum after the first second of that.
fn time<Saved>(
    workload: &Workload,
    first: impl Fn(&Host<u64>) -> Saved,
    save: impl Fn(&Host<u64>, &mut Saved) -> u64,
    load: impl Fn(&mut Host<u64>, &Saved),
) -> (Timings, u64) {
    let mut outcome = 0;
    let timings = Timings::of(|timings| {
        let mut battle = Battle::new(workload);
        let (mut saved, mut frames) = (first(&battle.host), 0);
        while frames < TICKS_PER_SECOND || !timings.is_complete() {
            battle.crowd.step();
            timings.tick(|| save(&battle.host, &mut saved));
            battle.play();
            timings.resume(|| load(&mut battle.host, &saved));
            battle.play();
            frames += 1;
            if frames == TICKS_PER_SECOND {
                outcome = battle.host.checksum();
            }
        }
    });
    (timings, outcome)
}
