//! A tab-target dungeon: three clients pull an ogre, taunt it, heal, and go back to a save.

use std::{error::Error, time::Duration};
use targeting_hosting::{
    AbilityEffect, ActivationError, Among, AttackAction, Cast, Direction, Harness, HostSnapshot,
    Subject, mock::MockTargetSelectionClient, prelude::*,
};

type Log = Vec<String>;
type Party = Harness<usize, Plain<Log>>;
type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const NAMES: [&str; 5] = ["tank", "healer", "mage", "ogre", "imp"];
const TANK: usize = 0;
const HEALER: usize = 1;
const MAGE: usize = 2;
const OGRE: usize = 3;
const IMP: usize = 4;
/// One swing each. It is long, so that waiting for the network never adds another.
const ROUND: Duration = Duration::from_secs(10);
const CONFIG: &str = r#"
threat = { drive_targeting = true, melee_margin = 1.1, ranged_margin = 1.3 }
targeting = { range = 30, cooldown_seconds = 10 }
target_selection = { enabled = true, reveal_targets = true, drive_auto_attack = true }

[abilities]
policies.enemy = { targets = ["hostile"], range = 10 }
policies.friend = { targets = ["self", "friendly"], range = 40 }
definitions.taunt = { policy = "enemy", cooldown_seconds = 60 }
definitions.heal = { policy = "friend", costs = [{ attribute = "mana", amount = 30 }] }
"#;

struct Combat;

impl AttackAction<usize, Plain<Log>, Simulation<usize>> for Combat {
    fn attack(&mut self, log: &mut Log, sim: &mut Simulation<usize>, attack: &Attack<usize>) {
        if attack.attacker == OGRE {
            log.push(format!("the ogre hits the {}", NAMES[attack.target]));
        } else {
            let damage = if attack.attacker == MAGE { 25.0 } else { 10.0 };
            sim.report_damage(attack.attacker, attack.target, damage).unwrap();
        }
    }
}

impl AbilityEffect<usize, Plain<Log>, Simulation<usize>> for Combat {
    fn apply(&mut self, log: &mut Log, sim: &mut Simulation<usize>, cast: &Cast<'_, usize>) {
        let (Subject::Entity(caster), Some(target)) = (cast.source, cast.target) else { return };
        if cast.ability == "taunt" {
            sim.threat_mut().match_highest(target, caster).unwrap();
            sim.threat_mut().taunt(target, caster, ROUND * 3 / 2).unwrap();
        } else {
            sim.report_healing(caster, target, 40.0).unwrap();
        }
        log.push(format!("the {} casts {} on the {}", NAMES[caster], cast.ability, NAMES[target]));
    }
}

fn target_frame(client: &dyn TargetSelectionClient<usize>) -> String {
    let Some(target) = client.my_target() else { return "nobody".into() };
    format!("{} > {}", NAMES[target], client.target_of(target).map_or("nobody", |id| NAMES[id]))
}

fn new_host() -> Fallible<Host<usize, Plain<Log>>> {
    let builder = Host::builder().config(toml::from_str(CONFIG)?).hostility(TeamHostility);
    Ok(builder.action(Combat).effect(Combat).build()?)
}

fn connect(host: Host<usize, Plain<Log>>, log: &Log) -> Fallible<Party> {
    let mut party = Harness::new(host);
    for (player, latency) in [(TANK, 20), (HEALER, 50), (MAGE, 80)] {
        party.join(player, Duration::from_millis(latency), log)?;
    }
    Ok(party)
}

fn show_frame(party: &mut Party, player: usize, log: &mut Log) {
    assert!(party.settle(Duration::from_millis(10), log));
    log.push(format!("{} sees {}", NAMES[player], target_frame(party.client(player).unwrap())));
}

fn cast_on_selection(party: &mut Party, caster: usize, ability: &str, log: &mut Log) -> Fallible {
    let target = party.host().valid_target_of(caster, log).ok_or("nothing is selected")?;
    let cast = Activation::new(ability, caster).on(target);
    let outcome = party.host_mut().abilities_mut(log).activate(&cast);
    match outcome {
        Err(ActivationError::WrongAffinity(_)) => log.push(format!("{ability}: wrong side")),
        other => other?,
    }
    Ok(())
}

fn fight_round(party: &mut Party, log: &mut Log) -> Fallible {
    // Under `drive_auto_attack`, last round's selection would outrank the ogre's threat table.
    party.host_mut().selection_mut(log).clear(OGRE);
    party.step(ROUND, log);
    let host = party.host_mut();
    let table = host.threat().ranked(OGRE);
    let meter = table.iter().map(|line| format!("{} {:.0}", NAMES[line.source], line.threat));
    log.push(format!("threat: {}", meter.collect::<Vec<_>>().join(", ")));
    // Clients are told only of selections, so the ogre selects whom it hates.
    let hated = host.threat().target(OGRE).ok_or("the ogre is idle")?;
    host.selection_mut(log).select(OGRE, hated)?;
    show_frame(party, TANK, log);
    Ok(())
}

fn play(log: &mut Log) -> Fallible {
    let mut host = new_host()?;
    for (player, x) in [(TANK, 0.0), (HEALER, -20.0), (MAGE, -15.0)] {
        host.spawn(player, EntityState::player([x, 0.0, 0.0]).with_team(Team(0)))?;
    }
    // The imp is nearer to the mage, who attacks the ogre only because it is selected.
    for (mob, x) in [(OGRE, 3.0), (IMP, -6.0)] {
        host.spawn(mob, EntityState::npc([x, 0.0, 0.0]).with_team(Team(1)))?;
    }
    host.set_attribute(HEALER, "mana", 100.0)?;
    let party = &mut connect(host, log)?;

    for _ in 0..3 {
        party.client_mut(TANK).unwrap().cycle(Direction::Forward, Among::Hostile);
        show_frame(party, TANK, log);
    }
    party.client_mut(MAGE).unwrap().assist(TANK);
    show_frame(party, MAGE, log);
    party.host_mut().report_damage(MAGE, OGRE, 100.0)?;
    for fighter in [TANK, MAGE, OGRE] {
        party.host_mut().targeting_mut().attach(fighter)?;
    }
    fight_round(party, log)?;
    cast_on_selection(party, TANK, "taunt", log)?;
    fight_round(party, log)?;
    for patient in [OGRE, TANK] {
        party.client_mut(HEALER).unwrap().select(patient);
        show_frame(party, HEALER, log);
        cast_on_selection(party, HEALER, "heal", log)?;
    }

    let save = party.host().snapshot().to_bytes()?;
    log.push("saved, and then the mage overdoes it".into());
    party.host_mut().report_damage(MAGE, OGRE, 100.0)?;
    fight_round(party, log)?;

    let mut host = new_host()?;
    host.restore(&HostSnapshot::from_bytes(&save)?)?;
    log.push(format!("restored, with {} mana", host.attribute(HEALER, "mana").unwrap()));
    let party = &mut connect(host, log)?;
    show_frame(party, HEALER, log);
    fight_round(party, log)
}

#[test]
fn the_fight_matches_its_log() {
    let mut log = Log::new();
    play(&mut log).unwrap();
    assert_eq!(log, include_str!("dungeon.txt").lines().collect::<Vec<_>>());
}

#[test]
fn the_frame_shows_the_target_of_the_target() {
    let mut client = MockTargetSelectionClient::new();
    client.expect_my_target().return_const(Some(IMP));
    client.expect_target_of().withf(|&id| id == IMP).return_const(Some(HEALER));
    assert_eq!(target_frame(&client), "imp > healer");
}
