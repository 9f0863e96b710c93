//! How our own tick grows with entities, zones and idlers.

use std::time::Duration;

use anyhow::{Result, ensure};
use targeting_hosting::prelude::*;

use crate::{
    crowd::{Unit, Workload},
    index::time_ours,
    report::Report,
    threat::TICK,
    timing::Timings,
};

const BASE: usize = 100_000;

pub fn measure(report: &mut Report) -> Result<()> {
    let mut mean = |name, entities, timings: Timings| {
        report.ours(name, entities, &timings);
        timings.mean_ms()
    };
    let base = mean("one_zone", BASE, time_ours(&Workload::new("battle", BASE)));
    let million = mean("one_zone", 10 * BASE, time_ours(&Workload::new("battle", 10 * BASE)));
    let zones = mean("zones", BASE, time_ours(&small_zones()));
    let (empty, idle) = (mean("unarmed", BASE, idle(0)?), mean("idle", BASE, idle(BASE)?));
    report.remark(format!(
        "1,000,000 entities cost {:.1}x 100,000.\n\
         2,000 zones of 50 cost {:.2}x one zone of 100,000.\n\
         A tick takes {:.0} ns with 100,000 idle tables and cooling attackers, and {:.0} ns with none.",
        million / base,
        zones / base,
        idle * 1e6,
        empty * 1e6,
    ));
    Ok(())
}

/// The same battle of 50 in each of 2,000 zones.
fn small_zones() -> Workload {
    let mut workload = Workload::new("battle", 50);
    // The stride scatters each zone's units through the order of creation.
    let unit = |id: usize| {
        let nth = id * 7919 % BASE;
        Unit { id: id as u64, zone: (nth / 50) as u32, ..workload.units[nth % 50] }
    };
    workload.units = (0..BASE).map(unit).collect();
    workload
}

/// A still world, whose attackers have fired once, have a decaying table, and are not ready for an hour.
fn idle(attackers: usize) -> Result<Timings> {
    let weapons =
        TargetingOptions::default().with_range(100.0).with_cooldown(Duration::from_secs(3600));
    let mut host = Host::<u64>::builder()
        .targeting(weapons.with_max_updates_per_tick(u32::MAX))
        .threat(ThreatOptions::default().with_decay_per_second(0.001).with_drive_targeting(true))
        .hostility(TeamHostility)
        .action_fn(|_, sim, attack| _ = sim.report_damage(attack.target, attack.attacker, 1000.0))
        .build()?;
    for unit in Workload::new("battle", BASE).units {
        host.spawn(unit.id, unit.state())?;
    }
    (0..attackers as u64).try_for_each(|id| host.targeting_mut().attach(id).map(drop))?;
    ensure!(host.tick(TICK, &mut ()).attacks == attackers, "idle: some attackers found no target");
    while host.poll_event().is_some() {}
    let mut timings = Timings::default();
    (0..30_000).for_each(|_| _ = timings.tick(|| host.tick(TICK, &mut ())));
    Ok(timings)
}
