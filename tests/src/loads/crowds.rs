//! Watchers in their thousands: melees, calls for help, and packs.

use std::time::Duration;

use targeting_hosting::prelude::*;

use super::{Meter, Numbered, TICK, drain, ids, member, tick, within};
use crate::dice::Dice;

/// Mobs with the ids from 0, in a square of 30, and these keys for `[engagement]`.
fn camp<Id: Numbered>(mobs: u64, keys: &str) -> Host<Id> {
    let config = format!(
        "threat = {{}}\n[engagement]\nauto_watch_npcs = true\nmax_checks_per_tick = 1000000\n{keys}"
    );
    let mut host =
        Host::builder().config(toml::from_str(&config).expect("the config loads")).build().unwrap();
    let mut dice = Dice::new(1);
    ids(0..mobs).for_each(|id| host.spawn(id, EntityState::npc(within(30.0, &mut dice))).unwrap());
    drain(&mut host);
    host
}

fn add_player<Id: Numbered>(host: &mut Host<Id>, number: u64) -> Id {
    host.spawn(number.into(), EntityState::player(within(30.0, &mut Dice::new(number)))).unwrap();
    number.into()
}

/// A camp that is one pack, and the player who has pulled it.
fn pulled_pack<Id: Numbered>(mobs: u64, keys: &str) -> (Host<Id>, Id) {
    let mut host = camp(mobs, keys);
    host.engagement_mut().link_pack(&Vec::from_iter(ids(0..mobs))).unwrap();
    let player = add_player(&mut host, mobs);
    host.report_damage(player, 0.into(), 1.0).unwrap();
    tick(&mut host, TICK);
    (host, player)
}

#[track_caller]
fn assert_all<Id: Numbered>(host: &Host<Id>, mobs: u64, state: WatcherState) {
    assert!(ids(0..mobs).all(|id| host.engagement().state_of(id) == Some(state)));
}

fn second<Id: Numbered>(host: &mut Host<Id>) {
    (0..10).for_each(|_| _ = tick(host, Duration::from_millis(100)));
}

/// The first two seconds of as many players as mobs in one melee.
pub fn melee<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut host = camp::<Id>(mobs, "notice_radius = 20");
    (mobs..2 * mobs).for_each(|number| _ = add_player(&mut host, number));
    (0..2).for_each(|_| meter(&mut || second(&mut host)));
    assert_all(&host, mobs, WatcherState::Fighting);
}

/// A camp is hit at once, and everyone in it calls for help.
pub fn camp_calls<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let mut host = camp::<Id>(mobs, "help_radius = 15");
    let player = add_player(&mut host, mobs);
    meter(&mut || {
        ids(0..mobs).for_each(|id| _ = host.report_damage(player, id, 1.0).unwrap());
        second(&mut host);
    });
}

/// A second player hits a pack that shares its enemies.
pub fn pack_shares<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, _) = pulled_pack::<Id>(mobs, "share_enemies = true");
    let second_player = add_player(&mut host, mobs + 1);
    meter(&mut || _ = host.report_damage(second_player, 0.into(), 1.0).unwrap());
    assert!(host.threat().contains((mobs - 1).into(), second_player));
}

/// A healer gains threat with every member of a pack that shares its enemies.
pub fn pack_sees_heal<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "share_enemies = true");
    let healer = add_player(&mut host, mobs + 1);
    meter(&mut || assert_eq!(host.report_healing(healer, player, 1e6), Ok(mobs as usize)));
}

/// A pack's one enemy teleports beyond its drop radius.
pub fn pack_outrun<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "drop_radius = 60");
    host.set_position(player, [900.0, 0.0, 0.0]).unwrap();
    meter(&mut || second(&mut host));
    assert_all(&host, mobs, WatcherState::Idle);
}

/// A pack's one enemy does nothing until it is dropped.
pub fn pack_forgets<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, _) = pulled_pack::<Id>(mobs, "drop_after_seconds = 0.5");
    meter(&mut || second(&mut host));
    assert_all(&host, mobs, WatcherState::Idle);
}

/// A pack's one enemy dies, and it goes home.
pub fn pack_wins<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "");
    meter(&mut || {
        host.kill(player);
        second(&mut host);
    });
    assert_all(&host, mobs, WatcherState::Idle);
}

/// Three seconds of a pack in which only the last is hit, and each other's time to give up runs out.
pub fn pack_holds_on<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "give_up_seconds = 1.5");
    for _ in 0..3 {
        host.report_damage(player, (mobs - 1).into(), 1.0).unwrap();
        meter(&mut || second(&mut host));
    }
    assert_all(&host, mobs, WatcherState::Fighting);
}

/// Each member of a pack whose leashes follow hits takes a step, and then a hit.
pub fn pack_kited<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "leash_follows_hits = true");
    meter(&mut || {
        for (mob, x) in ids(0..mobs).zip(0..) {
            host.set_position(mob, [x as f32, 50.0, 0.0]).unwrap();
            host.report_damage(player, mob, 1.0).unwrap();
        }
    });
    assert_eq!(host.engagement().anchor_of(1.into()), Some([1.0, 50.0, 0.0]));
}

/// A pack is exported, and despawns in mid-fight.
pub fn pack_leaves<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, _) = pulled_pack::<Id>(mobs, "");
    meter(&mut || {
        host.export(ids(0..mobs)).unwrap();
        ids(0..mobs).for_each(|id| assert!(host.despawn(id)));
        drain(&mut host);
    });
}

/// The player who has pulled a pack charms all of it.
pub fn pack_charmed<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "");
    meter(&mut || {
        ids(0..mobs).for_each(|id| host.update(id, |mob| mob.owner = Some(player)).unwrap())
    });
    assert!(host.threat().holders_of(player).is_empty());
}

/// That charm ends, from the last member to the first, and each takes its fight up again.
pub fn pack_released<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, player) = pulled_pack::<Id>(mobs, "resumes_after_charm = true");
    ids(0..mobs).for_each(|id| host.update(id, |mob| mob.owner = Some(player)).unwrap());
    meter(&mut || {
        ids((0..mobs).rev()).for_each(|id| host.update(id, |mob| mob.owner = None).unwrap())
    });
    assert_all(&host, mobs, WatcherState::Fighting);
}

/// Under the game's own hostility, each of many players hits the next, and all die before the tick.
pub fn brawl<Id: Numbered>(players: u64, meter: Meter<'_>) {
    let builder = Host::<Id>::builder().threat(Default::default()).engagement(Default::default());
    let mut host = builder.hostility_fn(|_, _| Relation::Hostile).build().unwrap();
    (0..players).for_each(|number| _ = add_player(&mut host, number));
    meter(&mut || {
        for (one, next) in ids(0..players).zip(ids(1..players)) {
            host.report_damage(one, next, 1.0).unwrap();
        }
        ids(0..players).for_each(|id| assert!(host.kill(id)));
    });
}

/// Two teams that have nobody here go to war, among idle mobs of two others.
pub fn distant_war<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let options = EngagementOptions::default().with_auto_watch_npcs(true).with_notice_radius(1.0);
    let builder = Host::<Id>::builder().threat(ThreatOptions::default()).engagement(options);
    let mut host = builder.hostility(TeamHostility).build().unwrap();
    for number in 0..mobs {
        host.spawn(number.into(), member(number as u32 % 2, [number as f32 * 10.0, 0.0, 0.0]))
            .unwrap();
    }
    (0..3).for_each(|_| second(&mut host));
    for _ in 0..5 {
        host.set_relation(Team(7), Team(8), Relation::Neutral).unwrap();
        meter(&mut || {
            host.set_relation(Team(7), Team(8), Relation::Hostile).unwrap();
            tick(&mut host, TICK);
        });
    }
}
