//! A short evening in one zone, told as a timeline.

use std::{fmt::Write, time::Duration};

use anyhow::{Context, Result};
use targeting_hosting::{CastEvent, EngagementCause, Harness, Point, Recorder, prelude::*};

use crate::config_file::ConfigFile;
use crate::realm::{self, ASLEEP, Realm, TICK, ZoneHost, distance};

const NAMES: [&str; 15] = [
    "the tank",
    "the priest",
    "the hunter",
    "the cat",
    "the rogue",
    "the archer",
    "a bandit",
    "a lookout",
    "a cook",
    "a patrol",
    "a grey wolf",
    "a black wolf",
    "a white wolf",
    "an ogre",
    "a sentry",
];
const TANK: u64 = 0;
const PRIEST: u64 = 1;
const HUNTER: u64 = 2;
const CAT: u64 = 3;
const ROGUE: u64 = 4;
const ARCHER: u64 = 5;
const BANDIT: u64 = 6;
const LOOKOUT: u64 = 7;
const COOK: u64 = 8;
const PATROL: u64 = 9;
const WOLVES: [u64; 3] = [10, 11, 12];
const OGRE: u64 = 13;
const SENTRY: u64 = 14;

const TICKS_PER_SECOND: u32 = 20;
const SECONDS: u32 = 55;
const BEAT: [Point; 2] = [[0.0, 100.0, 0.0], [60.0, 100.0, 0.0]];

pub fn tell(config: &ConfigFile, mut recorder: Option<&mut Recorder<u64>>) -> Result<String> {
    let (mut realm, mut timeline) = (Realm::default(), String::new());
    let mut harness = Harness::new(populate(config, &mut realm)?);
    harness.join(TANK, Duration::from_millis(60), &realm)?;
    let mut targets_target = None;
    for tick in 0..SECONDS * TICKS_PER_SECOND {
        let mut lines = Vec::new();
        if tick % TICKS_PER_SECOND == 0 {
            play(tick / TICKS_PER_SECOND, &mut harness, &mut realm)?;
            lines.extend(control_crowd(tick / TICKS_PER_SECOND, harness.host_mut())?);
        }
        realm.walk(harness.host_mut())?;
        harness.step(TICK, &mut realm);

        while let Some(event) = harness.host_mut().poll_event() {
            realm.follow(harness.host_mut(), &event);
            lines.extend(describe(&event, harness.host()));
            if let Some(recorder) = &mut recorder {
                recorder.observe(harness.host(), &event);
            }
        }
        let now = TICK * (tick + 1);
        if let Some(recorder) = &mut recorder {
            recorder.record_with_health(harness.host(), now, |id| realm.health_of(id))?;
        }
        let client = harness.client(TANK).context("the tank has a client")?;
        let seen = client.my_target().and_then(|target| Some((target, client.target_of(target)?)));
        if let Some((target, its_target)) = seen.filter(|_| seen != targets_target) {
            lines.push(format!("the tank's client shows {} on {}", name(target), name(its_target)));
        }
        targets_target = seen;
        for line in lines {
            writeln!(timeline, "{:5.1} s  {line}", now.as_secs_f32())?;
        }
    }
    Ok(timeline)
}

fn populate(config: &ConfigFile, realm: &mut Realm) -> Result<ZoneHost> {
    let mut host = realm::host(config)?;
    let (player, npc) =
        (|x, y| EntityState::player([x, y, 0.0]), |x, y| EntityState::npc([x, y, 0.0]));
    for (id, state, weapon) in [
        (TANK, player(-20.0, 0.0), "sword"),
        (PRIEST, player(-24.0, 0.0), "bow"),
        (HUNTER, player(30.0, 125.0), "bow"),
        (CAT, npc(30.0, 123.0).with_owner(HUNTER), "bite"),
        (ROGUE, player(16.0, 30.0), "sword"),
        (ARCHER, player(100.0, 20.0), "bow"),
    ] {
        realm.spawn(&mut host, id, state, 300.0, 10.0)?;
        host.targeting_mut().equip_named(id, WeaponSlot::PRIMARY, weapon)?;
        host.targeting_mut().attach(id)?;
    }
    for (id, x, y) in [
        (BANDIT, 0.0, 0.0),
        (LOOKOUT, 5.0, 0.0),
        (COOK, 21.0, 0.0),
        (SENTRY, 0.0, 6.0),
        (PATROL, 0.0, 100.0),
        (OGRE, 100.0, 0.0),
    ] {
        realm.spawn(&mut host, id, npc(x, y), 80.0, 12.0)?;
    }
    for (wolf, y) in WOLVES.into_iter().zip([-60.0, -64.0, -56.0]) {
        realm.spawn(&mut host, wolf, npc(0.0, y), 200.0, 5.0)?;
        host.engagement_mut().watch_as(wolf, "wolf")?;
    }
    host.engagement_mut().link_pack(&WOLVES)?;
    host.engagement_mut().watch_as(PATROL, "shaman")?;
    realm.roused.extend([TANK, CAT]);
    realm.sneaking.insert(ROGUE);
    realm.on_a_ledge.insert(ARCHER);
    Ok(host)
}

/// What the players do in each second.
fn play(second: u32, harness: &mut Harness<u64, Plain<Realm>>, realm: &mut Realm) -> Result<()> {
    let tanks_target = match second {
        1 => Some(BANDIT),
        16 => Some(LOOKOUT),
        _ => None,
    };
    if let Some(target) = tanks_target {
        harness.client_mut(TANK).context("the tank has a client")?.select(target);
    }
    let host = harness.host_mut();
    match second {
        // The rogue walks through the camp, 5 from the cook.
        0 => _ = realm.goals.insert(ROGUE, [16.0, -30.0, 0.0]),
        3 => _ = host.selection_mut(realm).select(ARCHER, OGRE)?,
        5 => _ = host.selection_mut(realm).clear(ARCHER),
        6 => host.targeting_mut().give_order(CAT, AttackOrder::on(PATROL))?,
        10 => _ = host.selection_mut(realm).select(HUNTER, PATROL)?,
        // The priest pulls one wolf, and runs until the pack has had enough.
        24 => _ = realm.goals.insert(PRIEST, [0.0, -40.0, 0.0]),
        33 => _ = host.selection_mut(realm).select(PRIEST, WOLVES[0])?,
        34 => {
            host.selection_mut(realm).clear(PRIEST);
            realm.goals.insert(PRIEST, [-40.0, 0.0, 0.0]);
        }
        _ => {}
    }
    // It is refused while nobody needs it.
    _ = host.abilities_mut(realm).activate(&Activation::new("mend", PRIEST));
    let patrol = host.entity(PATROL).context("the patrol is in the world")?.position;
    if let Some(end) = BEAT.iter().position(|&end| distance(patrol, end) < 1.0) {
        realm.goals.insert(PATROL, BEAT[1 - end]);
    }
    Ok(())
}

/// The sentry sleeps through the whole fight. The lookout is a sheep for longer than it takes to give up.
fn control_crowd(second: u32, host: &mut ZoneHost) -> Result<Option<String>> {
    let (victim, deed) = match second {
        0 => (SENTRY, "is sapped"),
        4 => (LOOKOUT, "is turned into a sheep"),
        _ => return Ok(None),
    };
    host.set_status(victim, ASLEEP)?;
    Ok(Some(format!("{} {deed}", name(victim))))
}

fn describe(event: &HostEvent<u64>, host: &ZoneHost) -> Option<String> {
    match *event {
        HostEvent::Engagement(EngagementEvent::StateChanged {
            watcher, new: state, cause, ..
        }) => {
            let deed = match cause {
                EngagementCause::Noticed(enemy) => format!("notices {}", name(enemy)),
                EngagementCause::Provoked(enemy) => format!("is hit by {}", name(enemy)),
                EngagementCause::Called(caller) => format!("answers the call of {}", name(caller)),
                EngagementCause::Pack(mate) if state == WatcherState::Fighting => {
                    format!("joins {}", name(mate))
                }
                EngagementCause::Pack(mate) => format!("turns back with {}", name(mate)),
                EngagementCause::Leashed => "is past its leash, and turns back".into(),
                EngagementCause::GaveUp => "gives up".into(),
                EngagementCause::NoEnemies => "has nobody left to fight".into(),
                EngagementCause::ArrivedHome => "is home".into(),
                _ => return None,
            };
            Some(format!("{} {deed}", name(watcher)))
        }
        HostEvent::Engagement(EngagementEvent::LeftCombat(id)) if id < BANDIT => {
            Some(format!("{} leaves combat", name(id)))
        }
        HostEvent::Cast(CastEvent::Finished { source, ability, target: Some(target), .. }) => Some(
            format!("{} casts {} on {}", name(source), host.ability_name(ability)?, name(target)),
        ),
        HostEvent::Died(id) => {
            let tagger = host.engagement().kill_credit(id)?.first_player?;
            Some(format!("{} dies, and {} has the credit", name(id), name(tagger)))
        }
        _ => None,
    }
}

pub fn name(id: u64) -> &'static str {
    NAMES[id as usize]
}

#[test]
fn the_evening_has_every_scene() {
    let timeline = tell(&realm::built_in_config(), None).unwrap();
    for scene in [
        "a bandit notices the tank",
        "a lookout answers the call of a bandit",
        "the tank's client shows a bandit on the tank",
        "a bandit dies, and the tank has the credit",
        "a patrol dies, and the hunter has the credit",
        "a lookout is turned into a sheep",
        "a lookout dies, and the tank has the credit",
        "a patrol casts bolt on the cat",
        "an ogre gives up",
        "the archer leaves combat",
        "a black wolf joins a grey wolf",
        "is past its leash",
        "a grey wolf is home",
    ] {
        assert!(timeline.contains(scene), "no `{scene}` in\n{timeline}");
    }
    for scene in ["rogue", "cook", "a sentry answers", "a sentry notices", "a lookout gives up"] {
        assert!(!timeline.contains(scene), "`{scene}` in\n{timeline}");
    }
}
