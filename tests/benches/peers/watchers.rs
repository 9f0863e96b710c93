//! The same players among the same mobs, in a world with few or many other mobs.

use std::time::Duration;

use anyhow::{Result, ensure};
use targeting_hosting::prelude::*;

use crate::{SIZES, report::Report, timing::Timings};

const PLAYERS: u64 = 300;
/// The mobs stand in rows of this many, so the rows that the players walk along are there at each size.
const ROW: u64 = 100;
const SPACING: f32 = 30.0;
const TICK: Duration = Duration::from_millis(33);

pub fn measure(report: &mut Report) -> Result<()> {
    let mut runs = Vec::new();
    for size in SIZES {
        let mut pulls = 0;
        let timings =
            Timings::of(|timings| pulls = run(size as u64, timings).expect("the setup is valid"));
        report.ours("watchers", size, &timings);
        runs.push((pulls, timings.mean_ms()));
    }
    let [(pulls, small), (same_pulls, large)] = runs[..] else {
        unreachable!("there are two sizes")
    };
    ensure!(pulls > 0 && pulls == same_pulls, "the players pulled {pulls} and {same_pulls} mobs");
    report.remark(format!(
        "With ten times the watchers and the same {pulls} pulls, a tick costs {:.2} times as much.",
        large / small
    ));
    Ok(())
}

/// Returns how many fights started.
fn run(mobs: u64, timings: &mut Timings) -> Result<usize> {
    let engagement = EngagementOptions::default()
        .with_auto_watch_npcs(true)
        .with_notice_radius(12.0)
        .with_help_radius(10.0)
        .with_drop_radius(20.0);
    let mut host = Host::<u64>::builder()
        .threat(ThreatOptions::default())
        .targeting(TargetingOptions::default())
        .engagement(engagement)
        .action_fn(|_, sim, attack| _ = sim.report_damage(attack.attacker, attack.target, 1.0))
        .build()?;
    for mob in 0..mobs {
        host.spawn(
            PLAYERS + mob,
            EntityState::npc([(mob % ROW) as f32 * SPACING, (mob / ROW) as f32 * SPACING, 0.0]),
        )?;
    }
    // Each new watcher looks around once.
    while host.tick(TICK, &mut ()).engagement_backlog > 0 {}

    let place = |player: u64, tick: u32| {
        [
            (player / ROW) as f32 * 900.0 + player as f32 + tick as f32 * 0.5,
            (player % ROW) as f32 * SPACING + 5.0,
            0.0,
        ]
    };
    (0..PLAYERS)
        .try_for_each(|player| host.spawn(player, EntityState::player(place(player, 0))))?;
    let (mut tick, mut pulls) = (0, 0);
    while !timings.is_complete() {
        tick += 1;
        timings.tick(|| {
            host.set_positions((0..PLAYERS).map(|player| (player, place(player, tick))))?;
            host.tick(TICK, &mut ());
            while let Some(event) = host.poll_event() {
                let is_pull = matches!(
                    event,
                    HostEvent::Engagement(EngagementEvent::StateChanged {
                        new: WatcherState::Fighting,
                        ..
                    })
                );
                pulls += usize::from(is_pull);
            }
            anyhow::Ok(())
        })?;
    }
    Ok(pulls)
}
