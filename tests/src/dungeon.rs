//! A seeded dungeon with every piece and all that format version 3 added: crowd control, charms, adds, duels,
//! credit, time limits, wind-ups, channels and charges. It fills that version's fixtures, and the property tests play it.

use std::time::Duration;

use targeting_hosting::{HostBuilder, Pair, Stance, Status, prelude::*};

use crate::dice::Dice;

/// The options of the dungeon.
pub const CONFIG: &str = include_str!("../fixtures/config-v3.toml");

/// The ids below this are mobs, and the rest are players.
pub const MOBS: u64 = 10;
/// How many ids there are.
pub const EVERYONE: u64 = 16;

/// Who is whose enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// Players against mobs.
    Default,
    /// By team.
    Teams,
    /// By a seam that goes by ids, so that a host can guess nothing.
    Own,
}

/// The rule of [`Sides::Own`].
fn own_relation(one: u64, other: u64) -> Relation {
    match one.abs_diff(other) % 4 {
        0 => Relation::Friendly,
        1 => Relation::Neutral,
        _ => Relation::Hostile,
    }
}

/// The dungeon's options and seams. Each attack also splashes the next id, friend or foe.
pub fn builder(sides: Sides) -> HostBuilder<u64> {
    let config: HostConfig = toml::from_str(CONFIG).expect("the fixture loads");
    let layer = "engagement = { resumes_after_charm = true, credit_healers = true }";
    let layer = toml::from_str(layer).expect("the layer loads");
    let builder = Host::<u64>::builder()
        .config(config.with_layer(&layer).expect("the layer extends nothing"))
        .action_fn(|_, sim, attack| {
            // A quiet spell, in which a game reports nothing.
            if !sim.has_tag(attack.attacker, "quiet") {
                _ = sim.report_damage(attack.attacker, attack.target, 3.0);
                _ = sim.report_damage(attack.attacker, attack.target + 1, 1.0);
            }
        })
        .effect_fn(|_, sim, cast| {
            if let Some((source, target)) = cast.source.entity().zip(cast.target)
                && !sim.has_tag(source, "quiet")
            {
                _ = sim.report_damage(source, target, 7.0);
            }
        });
    match sides {
        Sides::Default => builder,
        Sides::Teams => builder.hostility(TeamHostility),
        Sides::Own => {
            builder.hostility_fn(|_, pair: &Pair<u64>| own_relation(pair.source, pair.target))
        }
    }
}

/// The host after a number of steps.
pub fn host_after(sides: Sides, seed: u64, steps: u32) -> Host<u64> {
    let (mut host, mut dice) =
        (builder(sides).build().expect("the fixture is valid"), Dice::new(seed));
    (0..steps).for_each(|_| step(&mut host, &mut dice));
    host
}

/// One random call or tick. None is a direct call on threat, and refusals are part of the fight.
pub fn step(host: &mut Host<u64>, dice: &mut Dice) {
    let (mob, player) = (dice.below(MOBS), MOBS + dice.below(EVERYONE - MOBS));
    let [one, other] = [(); 2].map(|()| dice.below(EVERYONE));
    let place = [dice.between(-15.0, 15.0), dice.between(-15.0, 15.0), 0.0];
    let amount = dice.pick(&[0.0, 10.0, 25.0]);
    let relation = dice.pick(&[Relation::Friendly, Relation::Neutral, Relation::Hostile]);
    let team = dice.pick(&[Some(Team(0)), Some(Team(1)), Some(Team(2)), None]);
    match dice.below(44) {
        0..5 if host.entity(one).is_none() => spawn(host, one, place),
        0..5 => _ = host.set_position(one, place),
        5..8 => _ = host.report_damage(player, mob, amount),
        8..10 => _ = host.report_damage(one, other, amount),
        10 | 11 => _ = host.report_healing(one, other, amount),
        12 => _ = host.threat_mut().redirect(one, other, 0.5, Duration::from_secs(2)),
        13 => host.leave_fight(player),
        14 => _ = host.kill(one),
        15 | 16 => _ = host.revive(one),
        17 if dice.one_in(3) => _ = host.despawn(one),
        18 => _ = host.engagement_mut().link_pack(&[mob, dice.below(MOBS), dice.below(MOBS)]),
        19 => _ = host.engagement_mut().watch_as(mob, "elite"),
        20 => _ = host.set_status(one, Status::all().iter().filter(|_| dice.one_in(3)).collect()),
        21 | 22 => _ = host.set_status(one, Status::empty()),
        23 => _ = host.update(mob, |state| state.owner = dice.one_in(2).then_some(other)),
        24 => _ = host.update(one, |state| state.team = team),
        25 if dice.one_in(3) => _ = host.start_duel(one, other),
        25 if dice.one_in(3) => _ = host.end_duel(one, other),
        25 => _ = host.set_pair_relation(one, other, dice.one_in(2).then_some(relation)),
        26 => _ = host.targeting_mut().give_order(one, AttackOrder::on(other)),
        27 => _ = host.queue_activation(&Activation::new("bolt", one).on(other)),
        28 => _ = host.selection_mut(&()).select(player, other),
        29 => _ = host.engagement_mut().send_home(mob),
        30 => _ = host.engagement_mut().report_home(mob),
        31 => _ = host.abilities_mut(&mut ()).activate(&Activation::new("trinket", player)),
        32 => _ = host.set_cast_time_left(one, Duration::from_millis(700)),
        33 => {
            _ = host
                .targeting_mut()
                .set_stance(mob, dice.pick(&[Stance::Defend, Stance::FireAtWill]))
        }
        _ => _ = host.tick(Duration::from_millis(200), &mut ()),
    }
}

fn spawn(host: &mut Host<u64>, id: u64, place: [f32; 3]) {
    let state = match id {
        ..MOBS => EntityState::npc(place).with_team(Team(0)),
        _ => EntityState::player(place).with_team(Team(1)),
    };
    _ = host.spawn(id, state);
}
