//! Many players who roam a layout in which every row is a mob.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use targeting_hosting::{EngagementCause, Recorder, prelude::*};

use crate::{
    config_file::ConfigFile,
    layout::Unit,
    realm::{self, Realm, TICK},
};

/// How many ticks pass between one player's decisions.
const DECISION_TICKS: u64 = 20;

#[derive(Default)]
struct Tally {
    pulls: u64,
    joins: u64,
    returns: u64,
    kills: u64,
    deaths: u64,
}

/// Rows with no team are critters, which only fight back.
pub fn roam(
    config: &ConfigFile,
    mobs: &[Unit],
    players: u32,
    seconds: u32,
    mut recorder: Option<&mut Recorder<u64>>,
) -> Result<String> {
    let (mut host, mut realm, mut random) =
        (realm::host(config)?, Realm::default(), Pcg64::seed_from_u64(1));
    // The mobs are numbered afresh, so that no id in the file can clash with a player's.
    let players = u64::from(players);
    for (id, (_, state)) in (players..).zip(mobs) {
        realm.spawn(&mut host, id, *state, 100.0, 10.0)?;
        if state.team.is_none() {
            host.engagement_mut().watch_as(id, "critter")?;
        }
    }
    let mut somewhere = || mobs[random.random_range(0..mobs.len())].1.position;
    for player in 0..players {
        realm.spawn(&mut host, player, EntityState::player(somewhere()), 300.0, 20.0)?;
        host.targeting_mut().equip_named(player, WeaponSlot::PRIMARY, "bow")?;
        realm.goals.insert(player, somewhere());
    }

    let ticks = u64::from(seconds) * 1000 / TICK.as_millis() as u64;
    let (mut tally, mut times, progress) = (Tally::default(), Vec::new(), ProgressBar::new(ticks));
    let mut now = Duration::ZERO;
    for tick in 0..ticks {
        for player in (tick % DECISION_TICKS..players).step_by(DECISION_TICKS as usize) {
            if host.revive(player) {
                realm.add_health(&mut host, player, f64::INFINITY);
                host.set_position(player, somewhere())?;
            }
            // One in three only runs, and drags mobs to the end of their leash.
            if player % 3 != 0
                && let Some(&mob) = host.threat().holders_of(player).first()
            {
                // The mob may be out of the range of selection.
                _ = host.selection_mut(&realm).select(player, mob);
            }
        }
        realm.walk(&mut host)?;
        let started = Instant::now();
        host.tick(TICK, &mut realm);
        times.push(started.elapsed());
        while let Some(event) = host.poll_event() {
            realm.follow(&mut host, &event);
            tally.count(&event, players);
            if let Some(recorder) = &mut recorder {
                recorder.observe(&host, &event);
            }
        }
        now += TICK;
        if let Some(recorder) = &mut recorder {
            recorder.record_with_health(&host, now, |id| realm.health_of(id))?;
        }
        progress.inc(1);
    }
    progress.finish_and_clear();

    times.sort();
    let ms = |time: Duration| time.as_secs_f64() * 1e3;
    let (mean, worst) =
        (ms(times.iter().sum()) / times.len() as f64, ms(*times.last().context("no tick ran")?));
    let (Tally { pulls, joins, returns, kills, deaths }, p99) =
        (tally, ms(times[times.len() * 99 / 100]));
    Ok(format!(
        "{} mobs, {players} players, {seconds} s\npulls    {pulls}, with {joins} helpers\nreturns  {returns}\n\
         kills    {kills}, and {deaths} players died\ntick     {mean:.3} ms mean, {p99:.3} ms p99, {worst:.3} ms worst\n",
        mobs.len()
    ))
}

pub fn name(id: u64, players: u32) -> String {
    format!("{} {id}", if id < u64::from(players) { "player" } else { "mob" })
}

impl Tally {
    fn count(&mut self, event: &HostEvent<u64>, players: u64) {
        match *event {
            HostEvent::Engagement(EngagementEvent::StateChanged { new: state, cause, .. }) => {
                match (state, cause) {
                    (WatcherState::Fighting, EngagementCause::Called(_)) => self.joins += 1,
                    (WatcherState::Fighting, _) => self.pulls += 1,
                    (WatcherState::Returning, _) => self.returns += 1,
                    _ => {}
                }
            }
            HostEvent::Died(id) if id < players => self.deaths += 1,
            HostEvent::Died(_) => self.kills += 1,
            _ => {}
        }
    }
}

#[test]
fn players_pull_kill_and_shake_off_mobs() {
    let line =
        (0..200).map(|id| (id, EntityState::npc([id as f32 * 20.0, 0.0, 0.0]).with_team(Team(0))));
    let report = roam(&realm::built_in_config(), &line.collect::<Vec<_>>(), 6, 30, None).unwrap();
    for none in ["pulls    0", "returns  0", "kills    0"] {
        assert!(!report.contains(none), "{report}");
    }
}
