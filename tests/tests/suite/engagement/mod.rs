//! Fights from first sight to going home.

mod casting;
mod ending;
mod packs;
mod saving;
mod setup;
mod standalone;
mod starting;

use EngagementCause::*;
use WatcherState::*;

use crate::support::*;

fn options() -> EngagementOptions {
    EngagementOptions::default().with_auto_watch_npcs(true)
}

fn mobs(options: EngagementOptions) -> HostBuilder<u64> {
    builder().threat(Default::default()).engagement(options)
}

fn pass(host: &mut Host<u64>, seconds: f64) {
    (0..(seconds / 0.05).round() as u32).for_each(|_| _ = host.tick(TICK, &mut ()));
}

fn states<const N: usize>(host: &Simulation<u64>, ids: [u64; N]) -> [WatcherState; N] {
    ids.map(|id| host.engagement().state_of(id).unwrap())
}

fn changes(host: &mut Simulation<u64>) -> Vec<(u64, WatcherState, EngagementCause<u64>)> {
    let change = |event| match event {
        HostEvent::Engagement(EngagementEvent::StateChanged {
            watcher, new: state, cause, ..
        }) => Some((watcher, state, cause)),
        _ => None,
    };
    events(host).into_iter().filter_map(change).collect()
}

fn pack() -> Host<u64> {
    let options = options().with_leash_radius(20.0).with_give_up(secs(5.0));
    let mut host =
        populate(mobs(options), [npc(0.0), npc(30.0), npc(60.0), player(-1.0), player(90.0)]);
    host.engagement_mut().link_pack(&[3, 1, 2, 1]).unwrap();
    host.report_damage(4, 1, 5.0).unwrap();
    host
}
