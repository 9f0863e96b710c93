//! A long, seeded fight that uses every piece. All of its state is in the host, and each tick's
//! inputs follow from the seed and the tick's number, so it can be rolled back.

use std::time::Duration;

use targeting_hosting::{prelude::*, *};
use xxhash_rust::xxh64::xxh64;

use crate::{dice::Dice, transcript};

/// The options of the fight.
pub const CONFIG: &str = include_str!("../fixtures/config-v1.toml");

/// What [`long_fight_digests`] gives on every platform and in every profile.
pub const LONG_FIGHT_DIGESTS: Digests = Digests {
    events: 0xbc3afa39d0205a75,
    state: 0x81f803631f24741f,
    checksums: 0xa4301e13808696f8,
};

/// Three hashes of one fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digests {
    /// Of what happened. Only a corrected result may change it.
    pub events: u64,
    /// Of the snapshots on the way. A new format or field changes it too.
    pub state: u64,
    /// Of the checksums and options' hashes that peers compare. A new key or field changes it too.
    pub checksums: u64,
}

pub(crate) const IDS: u64 = 90;

/// An empty host with every piece.
pub fn host() -> Host<u64> {
    builder().build().expect("the fixture is valid")
}

/// The fight's options and seams.
pub fn builder() -> HostBuilder<u64> {
    builder_with(toml::from_str(CONFIG).expect("the fixture loads"))
}

/// The fight's seams, with other options.
pub fn builder_with(config: HostConfig) -> HostBuilder<u64> {
    Host::<u64>::builder()
        .config(config)
        .hostility(TeamHostility)
        .line_of_sight_fn(|_, pair| !(pair.source + pair.target).is_multiple_of(11))
        .health_fn(|_, _| 60.0)
        .stats_fn(|_, lookup| lookup.entity.is_multiple_of(9).then_some(0.02))
        .check_fn(|_, call| call.target.is_some_and(|target| !target.is_multiple_of(7)))
        .action_fn(|_, sim, attack| {
            hurt(sim, attack.attacker, attack.target, 3.1 + f64::from(attack.weapon.0));
            if attack.shot.0.is_multiple_of(3) {
                sim.targeting_mut().land(attack.shot);
            }
        })
        .effect_fn(|_, sim, cast| {
            if let (Subject::Entity(source), Some(target)) = (cast.source, cast.target) {
                match cast.ability {
                    "blast" => hurt(sim, source, target, 19.7),
                    _ => _ = sim.report_healing(source, target, 23.3),
                }
            }
        })
}

/// Runs one tick with its inputs, and returns its events and results as text.
pub fn play(host: &mut Host<u64>, seed: u64, tick: u64) -> Vec<String> {
    let mut dice = Dice::new(seed << 32 | tick);
    let moves: Vec<_> = (host.ids().into_iter())
        .filter_map(|id| {
            let (at, step) = (host.entity(id)?.position, dice.point(0.6));
            Some((id, [0, 1, 2].map(|axis| at[axis] * 0.999 + step[axis])))
        })
        .collect();
    // A fuzzed snapshot can put an entity on the edge of the world.
    let _ = host.set_positions(moves);
    for _ in 0..12 {
        act(host, &mut dice);
    }
    host.tick(Duration::from_micros(20_000 + dice.below(60_000)), &mut ());
    while host.poll_update().is_some() {}
    let mut log = transcript::events(host);
    // Results are left unread now and then, so that snapshots hold some.
    if dice.one_in(2) {
        log.extend(std::iter::from_fn(|| host.poll_result()).map(transcript::result));
    }
    log
}

/// The host after a number of ticks.
pub fn host_after(seed: u64, ticks: u64) -> Host<u64> {
    let mut host = host();
    (0..ticks).for_each(|tick| _ = play(&mut host, seed, tick));
    host
}

/// The events of 3,000 ticks, and the state after every 50th.
pub fn long_fight_digests() -> Digests {
    let (mut host, mut digests) = (host(), Digests::default());
    for tick in 0..3000 {
        digests.events = xxh64(play(&mut host, 1, tick).join("\n").as_bytes(), digests.events);
        if tick % 50 == 49 {
            let state = host.digest().expect("ids serialise");
            digests.state = xxh64(&state.to_le_bytes(), digests.state);
            digests.checksums =
                checksum_of([digests.checksums, host.checksum(), host.options_hash()]);
        }
    }
    digests
}

fn hurt(sim: &mut Simulation<u64>, source: u64, target: u64, damage: f64) {
    let health = sim.attribute(target, "health").unwrap_or(100.0) - damage;
    let _ = sim.set_attribute(target, "health", health);
    let _ = sim.report_damage(source, target, damage);
    if health <= 0.0 {
        sim.kill(target);
    }
}

/// One random call. Refusals are part of the fight.
fn act(host: &mut Host<u64>, dice: &mut Dice) {
    let [a, b, c] = [(); 3].map(|()| dice.below(IDS));
    let time = dice.pick(&[Duration::from_millis(300), Duration::from_secs(4), UNTIL_RELEASED]);
    let amount = f64::from(dice.between(0.0, 1.0));
    let rival = host.threat().highest(a).unwrap_or(b);
    let slot = WeaponSlot(dice.below(2) as u8);
    match dice.below(40) {
        0..4 => spawn(host, a, dice),
        4 => _ = (!host.is_alive(a) || dice.one_in(8)) && host.despawn(a),
        5 => _ = host.revive(a) && host.set_attribute(a, "health", 100.0).is_ok(),
        6 => _ = host.set_facing(a, dice.point(1.0)),
        7 => _ = host.update(a, |state| state.zone = Zone(dice.one_in(10).into())),
        8 => _ = host.hide(b, a),
        9 => _ = (0..IDS).any(|entity| host.unhide(entity, a)),
        10..13 => _ = host.threat_mut().add(a, b, amount * 60.0 - 10.0),
        13 => _ = host.threat_mut().taunt(a, b, time),
        14 => _ = host.threat_mut().fixate(a, b, time.min(Duration::from_secs(2))),
        15 => _ = host.threat_mut().suppress(a, rival, time),
        16 => _ = host.threat_mut().make_unavailable(a, rival, time),
        17 => _ = host.threat_mut().redirect(a, b, amount, time),
        18 => _ = host.threat_mut().set_multiplier(a, amount * 3.0),
        19 => _ = host.threat_mut().transfer(a, rival, c, amount),
        20 => _ = host.threat_mut().engage(a, b),
        21 => _ = host.threat_mut().match_highest(a, b),
        22 => _ = host.threat_mut().clear(a),
        23..26 => _ = host.targeting_mut().attach(a),
        26 => _ = host.targeting_mut().detach(a),
        27 => _ = host.targeting_mut().equip_named(a, slot, dice.pick(&["flak", "mortar"])),
        28 => _ = host.targeting_mut().hold_fire(a, slot, dice.one_in(3)),
        29 => _ = dice.one_in(4) && host.targeting_mut().unequip(a, slot).is_ok(),
        30 | 31 => _ = host.selection_mut(&()).select(a, b),
        32..35 => {
            let cycle = Command::Cycle(
                dice.pick(&[Direction::Forward, Direction::Backward]),
                Among::Hostile,
            );
            let command =
                dice.pick(&[Command::Select(b), Command::Clear, Command::Assist(b), cycle, cycle]);
            let _ = host.selection_mut(&()).handle_request(a % 12, Request::new(0, command));
        }
        35 | 36 => {
            _ = host.queue_activation(&Activation::new(dice.pick(&["blast", "mend"]), a).on(b))
        }
        37 => blast(host, a, dice),
        38 => _ = host.remove_tag(a, "silenced") || host.add_tag(a, "silenced").is_ok(),
        _ => _ = host.bind_actor(a, Actor(b)),
    }
}

fn spawn(host: &mut Host<u64>, id: u64, dice: &mut Dice) {
    let kind = dice.pick(&[
        Kind::Player,
        Kind::Npc,
        Kind::Npc,
        Kind::Npc,
        Kind::Loot,
        Kind::Projectile,
        Kind::Custom(4),
    ]);
    let [x, y, z] = dice.point(30.0);
    let mut state = EntityState::new(kind, [x, y, z / 10.0])
        .with_team(Team(dice.below(3) as u32))
        .with_layers(Layers(dice.pick(&[1, 1, 1, 2])))
        .with_body_radius(dice.between(0.0, 2.0));
    state.owner = dice.one_in(8).then(|| dice.below(IDS));
    if host.spawn(id, state).is_ok() {
        let _ = host.set_attribute(id, "health", 100.0);
        let _ = host.set_attribute(id, "mana", 30.0);
    }
}

fn blast(host: &mut Host<u64>, caster: u64, dice: &mut Dice) {
    let (from, to) = (dice.point(20.0), dice.point(20.0));
    let query = match dice.below(3) {
        0 => Query::cone(caster, from, 25.0, to, 70.0).counting_body_radius(),
        1 => Query::trace(caster, from, to, 4.0).planar(),
        _ => Query::chain(caster, from, 15.0),
    };
    if let Ok(found) = host.query(&query.with_limit(4)) {
        let targets: Vec<_> = found.ids().collect();
        host.abilities_mut(&mut ()).activate_each(
            &Activation::new("blast", caster),
            &targets,
            Payment::Once,
        );
    }
}
