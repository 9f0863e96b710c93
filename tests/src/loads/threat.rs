//! Loads on threat tables.

use targeting_hosting::prelude::*;

use super::{Meter, Numbered, TICK, drain, ids, tick};

fn host<Id: Numbered>() -> Host<Id> {
    let options = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.01);
    Host::builder().threat(options.with_max_entries_per_holder(1000)).build().unwrap()
}

/// Ten hits on a table in which everyone is engaged.
pub fn engaged_table<Id: Numbered>(entries: u64, meter: Meter<'_>) {
    let (mut host, boss) = (host::<Id>(), entries.into());
    host.spawn(boss, EntityState::npc([0.0; 3])).unwrap();
    for id in ids(0..entries) {
        host.spawn(id, EntityState::player([1.0; 3])).unwrap();
        host.threat_mut().engage(boss, id).unwrap();
    }
    for round in 0..10 {
        tick(&mut host, TICK);
        meter(&mut || {
            ids(round * 10..round * 10 + 10)
                .for_each(|id| _ = host.report_damage(id, boss, 5.0).unwrap())
        });
    }
}

/// A tick of tables in which a ranged source has 120% of the target's threat.
pub fn contested_tables<Id: Numbered>(tables: u64, meter: Meter<'_>) {
    let (mut host, tank, archer) = (host::<Id>(), tables.into(), (tables + 1).into());
    host.spawn(tank, EntityState::player([1.0, 0.0, 0.0])).unwrap();
    host.spawn(archer, EntityState::player([30.0, 0.0, 0.0])).unwrap();
    for mob in ids(0..tables) {
        host.spawn(mob, EntityState::npc([0.0; 3])).unwrap();
        host.report_damage(tank, mob, 1000.0).unwrap();
        host.report_damage(archer, mob, 1200.0).unwrap();
    }
    drain(&mut host);
    (0..20).for_each(|_| meter(&mut || _ = tick(&mut host, TICK)));
    assert_eq!(host.threat().target(0.into()), Some(tank));
}

/// A watcher with room for everyone in its table, and the players around it.
fn world_boss<Id: Numbered>(players: u64) -> (Host<Id>, Id) {
    let threat = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.01);
    let builder = Host::builder().threat(threat.with_max_entries_per_holder(u32::MAX));
    let builder = builder.engagement(EngagementOptions::default().with_auto_watch_npcs(true));
    let (mut host, boss) = (builder.build().unwrap(), players.into());
    host.spawn(boss, EntityState::npc([0.0; 3])).unwrap();
    ids(0..players).for_each(|id| host.spawn(id, EntityState::player([9.0; 3])).unwrap());
    (host, boss)
}

fn everyone_hits<Id: Numbered>(host: &mut Host<Id>, players: u64, boss: Id) {
    ids(0..players).for_each(|id| _ = host.report_damage(id, boss, 5.0).unwrap());
    tick(host, TICK);
}

/// Everyone hits a world boss, and does so again while it is taunted.
pub fn boss_hits<Id: Numbered>(players: u64, meter: Meter<'_>) {
    let (mut host, boss) = world_boss::<Id>(players);
    meter(&mut || everyone_hits(&mut host, players, boss));
    host.threat_mut().taunt(boss, 7.into(), 100 * TICK).unwrap();
    meter(&mut || everyone_hits(&mut host, players, boss));
    assert_eq!(host.threat().ranked(boss).len(), players as usize);
}

/// Everyone in its table hides from it.
pub fn boss_hiders<Id: Numbered>(players: u64, meter: Meter<'_>) {
    let (mut host, boss) = world_boss::<Id>(players);
    everyone_hits(&mut host, players, boss);
    meter(&mut || ids(0..players).for_each(|id| assert!(host.hide(id, boss).unwrap())));
    assert_eq!(host.threat().target(boss), None);
}

/// Everyone in its table despawns, and each is its target when it does.
pub fn boss_leavers<Id: Numbered>(players: u64, meter: Meter<'_>) {
    let (mut host, boss) = world_boss::<Id>(players);
    everyone_hits(&mut host, players, boss);
    meter(&mut || {
        for id in ids(0..players) {
            assert!(host.threat().target(boss) == Some(id) && host.despawn(id));
        }
        drain(&mut host);
    });
}
