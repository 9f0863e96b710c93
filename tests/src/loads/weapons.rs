//! Loads on auto-attack.

use std::time::Duration;

use targeting_hosting::{HostBuilder, prelude::*};

use super::{Meter, Numbered, TICK, drain, ids, member, tick, within};
use crate::dice::Dice;

const SECOND: Duration = Duration::from_secs(1);
const ORIGIN: [f32; 3] = [0.0; 3];

fn unbudgeted(range: f32) -> TargetingOptions {
    TargetingOptions::default().with_range(range).with_max_updates_per_tick(u32::MAX)
}

fn battle<Id: Numbered>(options: TargetingOptions) -> HostBuilder<Id> {
    Host::builder().targeting(options).hostility(TeamHostility)
}

/// A host with these entities, numbered from 0.
fn populate<Id: Numbered>(
    builder: HostBuilder<Id>,
    entities: impl IntoIterator<Item = EntityState<Id>>,
) -> Host<Id> {
    let mut host = builder.build().unwrap();
    ids(0..).zip(entities).for_each(|(id, state)| host.spawn(id, state).unwrap());
    host
}

/// Attaches the first `count` over some ticks, so that every later tick has its share of them.
fn enlist<Id: Numbered>(host: &mut Host<Id>, count: u64, ticks: u64, dt: Duration) {
    for first in 0..ticks {
        for id in ids((first..count).step_by(ticks as usize)) {
            host.targeting_mut().attach(id).unwrap();
        }
        tick(host, dt);
    }
}

fn ticks<Id: Numbered>(host: &mut Host<Id>, count: usize, meter: Meter<'_>) {
    (0..count).for_each(|_| meter(&mut || _ = tick(host, TICK)));
}

/// A tick of mobs that are spread thin, with 300 players among them.
pub fn idle_mobs<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut dice, side) = (Dice::new(1), (mobs as f32).sqrt() * 30.0);
    let entities = (0..mobs + 300).map(|nth| member((nth >= mobs).into(), within(side, &mut dice)));
    let mut host = populate::<Id>(battle(unbudgeted(10.0)), entities);
    enlist(&mut host, mobs, 3, TICK);
    ticks(&mut host, 30, meter);
}

/// A frame at 60 Hz of mobs with range 1 that walk towards one player.
pub fn closing_in<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut dice = Dice::new(2);
    let mut moves: Vec<(Id, _)> = ids(0..mobs).map(|id| (id, within(200.0, &mut dice))).collect();
    let entities = moves.iter().map(|&(_, position)| member(0, position));
    let mut host = populate(battle(unbudgeted(1.0)), entities.chain([member(1, ORIGIN)]));
    enlist(&mut host, mobs, 6, TICK / 2);
    for _ in 0..60 {
        for (_, position) in &mut moves {
            let distance = position[0].hypot(position[1]).max(0.5);
            *position = position.map(|coordinate| coordinate * (1.0 - 0.03 / distance));
        }
        meter(&mut || {
            host.set_positions(moves.iter().copied()).unwrap();
            tick(&mut host, TICK / 2);
        });
    }
}

/// A tick of players in a town, under the default hostility.
pub fn idle_players<Id: Numbered>(players: u64, meter: Meter<'_>) {
    let mut dice = Dice::new(3);
    let entities = (0..players).map(|_| EntityState::player(within(40.0, &mut dice)));
    let mut host = populate::<Id>(Host::builder().targeting(unbudgeted(10.0)), entities);
    enlist(&mut host, players, 3, TICK);
    ticks(&mut host, 9, meter);
}

/// A hundred searches in the camp of a zone's 19th team.
pub fn late_team<Id: Numbered>(campers: u64, meter: Meter<'_>) {
    let (mut dice, mut host) = (Dice::new(4), battle::<Id>(unbudgeted(20.0)).build().unwrap());
    for (team, id) in (0..18).zip(ids(campers..)) {
        host.spawn(id, member(team, [1000.0 + 100.0 * team as f32, 0.0, 0.0])).unwrap();
    }
    ids(0..campers).for_each(|id| host.spawn(id, member(18, within(100.0, &mut dice))).unwrap());
    enlist(&mut host, 100, 1, TICK);
    (0..10).for_each(|_| meter(&mut || assert_eq!(tick(&mut host, SECOND), 0)));
}

/// A volley by each of `attackers`, with this many enemies in range.
fn volleys<Id: Numbered>(builder: HostBuilder<Id>, attackers: u64, enemies: u64, meter: Meter<'_>) {
    let mut dice = Dice::new(5);
    let entities = (0..attackers + enemies)
        .map(|nth| member((nth >= attackers).into(), within(30.0, &mut dice)));
    let mut host = populate(builder, entities);
    enlist(&mut host, attackers, 1, SECOND);
    (0..5).for_each(|_| meter(&mut || assert!(tick(&mut host, SECOND) >= attackers as usize)));
}

/// A hundred attacks on the nearest, with a line of sight that is always clear.
pub fn line_of_sight<Id: Numbered>(enemies: u64, meter: Meter<'_>) {
    volleys(battle::<Id>(unbudgeted(50.0)).line_of_sight_fn(|_, _| true), 100, enemies, meter);
}

/// A hundred volleys of two.
pub fn volley_of_two<Id: Numbered>(enemies: u64, meter: Meter<'_>) {
    volleys(battle::<Id>(unbudgeted(50.0).with_targets_per_volley(2)), 100, enemies, meter);
}

/// A hundred attacks on targets that are kept, with a line of sight.
pub fn sticky<Id: Numbered>(enemies: u64, meter: Meter<'_>) {
    let builder = battle::<Id>(unbudgeted(50.0).with_sticky(true));
    volleys(builder.line_of_sight_fn(|_, _| true), 100, enemies, meter);
}

/// One volley among 2,000 enemies. With `SPLASH`, each shot kills the last target that awaits its own.
pub fn wide_volley<Id: Numbered, const SPLASH: bool>(targets: u64, meter: Meter<'_>) {
    let options = unbudgeted(50.0).with_targets_per_volley(targets as u32);
    let mut builder = battle::<Id>(options);
    if SPLASH {
        builder = builder.threat(ThreatOptions::default()).engagement(EngagementOptions::default());
    }
    let builder = builder.action_fn(|_, sim, attack| {
        let last = sim.targeting().targets(attack.attacker, attack.weapon).last().copied();
        if SPLASH && let Some(bystander) = last.filter(|&last| last != attack.target) {
            sim.kill(bystander);
        }
    });
    volleys(builder, 1, 2000, meter);
}

/// A hundred attacks in two teams that stand on one point.
pub fn one_point<Id: Numbered>(count: u64, meter: Meter<'_>) {
    let entities = (0..count).map(|nth| member(nth as u32 % 2, ORIGIN));
    let mut host = populate::<Id>(battle(unbudgeted(10.0)), entities);
    enlist(&mut host, 100, 1, SECOND);
    (0..5).for_each(|_| meter(&mut || assert_eq!(tick(&mut host, SECOND), 100)));
}

/// Mobs that are all locked on the first of two players.
fn locked_on<Id: Numbered>(mobs: u64) -> Host<Id> {
    let mut dice = Dice::new(6);
    let players = [member(1, [0.0, 0.0, 1.0]), member(1, [0.0, 0.0, 9.0])];
    let entities = (0..mobs).map(|_| member(0, within(100.0, &mut dice)));
    let mut host = populate(battle(unbudgeted(100.0)), entities.chain(players));
    enlist(&mut host, mobs, 1, SECOND);
    host
}

/// The tick in which every mob switches to the other player.
pub fn locks_switch<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut host = locked_on::<Id>(mobs);
    host.set_position(mobs.into(), [0.0, 0.0, 20.0]).unwrap();
    meter(&mut || assert_eq!(tick(&mut host, SECOND), mobs as usize));
}

/// The deaths of all those mobs.
pub fn locks_die<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut host = locked_on::<Id>(mobs);
    meter(&mut || {
        ids(0..mobs).for_each(|id| assert!(host.kill(id)));
        drain(&mut host);
    });
}

/// A tick of attackers that all reserve damage on one boss.
pub fn overkill<Id: Numbered>(attackers: u64, meter: Meter<'_>) {
    let mut dice = Dice::new(7);
    let builder = battle::<Id>(unbudgeted(100.0).with_expected_damage(10.1)).health_fn(|_, _| 1e12);
    let entities = (0..attackers).map(|_| member(0, within(100.0, &mut dice)));
    let mut host = populate(builder, entities.chain([member(1, ORIGIN)]));
    enlist(&mut host, attackers, 30, TICK);
    (0..30).for_each(|_| _ = tick(&mut host, TICK));
    ticks(&mut host, 10, meter);
}

/// A tick with a budget of 100, while everyone is due.
pub fn backlog<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut dice = Dice::new(8);
    let entities = (0..mobs).map(|_| member(0, within(1000.0, &mut dice)));
    let mut host =
        populate::<Id>(battle(unbudgeted(10.0).with_max_updates_per_tick(100)), entities);
    enlist(&mut host, mobs, 1, TICK);
    ticks(&mut host, 30, meter);
}
