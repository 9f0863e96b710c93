//! Fights from first sight to going home.

mod casting;
mod combat;
mod credit;
mod crowd_control;
mod duels;
mod ending;
mod friends;
mod owners;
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

/// The config of the MMO guide, with more keys for engagement, and some spells.
fn zone(engagement: &str) -> HostBuilder<u64> {
    let config = format!(
        r#"
        threat = {{ melee_margin = 1.1, ranged_margin = 1.3 }}
        targeting = {{ range = 3, sources = ["forced", "order", "threat"] }}

        [abilities]
        policies.enemy = {{ targets = ["hostile"] }}
        policies.ally = {{ targets = ["self", "friendly"] }}
        definitions.curse = {{ policy = "enemy" }}
        definitions.bolt = {{ policy = "enemy", cast_seconds = 8 }}
        definitions.heal = {{ policy = "ally" }}
        definitions.hymn = {{ cast_seconds = 8, ignores_silence = true }}

        [engagement]
        auto_watch_npcs = true
        help_radius = 10
        leash_radius = 40
        {engagement}"#
    );
    let hit = |_: &mut (), sim: &mut Simulation<u64>, attack: &Attack<u64>| {
        sim.report_damage(attack.attacker, attack.target, 1.0).unwrap();
    };
    builder().config(toml::from_str(&config).unwrap()).action_fn(hit)
}

/// The zone under the default hostility, under teams, and under a seam of the game's own that goes by teams.
fn zones(engagement: &str) -> [HostBuilder<u64>; 3] {
    let by_team =
        |_: &(), pair: &Pair<u64>| TargetHostility::<u64>::relation(&TeamHostility, &(), pair);
    [
        zone(engagement),
        zone(engagement).hostility(TeamHostility),
        zone(engagement).hostility_fn(by_team),
    ]
}

fn hero(x: f32) -> EntityState<u64> {
    player(x).with_team(Team(1))
}

fn cast(
    host: &mut Host<u64>,
    ability: &str,
    source: u64,
    target: u64,
) -> Result<(), ActivationError<u64>> {
    host.abilities_mut(&mut ()).activate(&Activation::new(ability, source).on(target))
}

fn in_combat<const N: usize>(host: &Simulation<u64>, ids: [u64; N]) -> [bool; N] {
    ids.map(|id| host.engagement().is_in_combat(id))
}

/// Whom the attacker hits in the next two seconds.
fn victims_of(host: &mut Host<u64>, attacker: u64) -> Vec<u64> {
    events(host);
    let all =
        (0..40).flat_map(|_| attacks(host, TICK)).filter(|attack| attack.attacker == attacker);
    let mut victims: Vec<u64> = all.map(|attack| attack.target).collect();
    victims.dedup();
    victims
}

fn engagement_events(host: &mut Simulation<u64>) -> usize {
    events(host).iter().filter(|event| matches!(event, HostEvent::Engagement(_))).count()
}

fn order(host: &mut Host<u64>, attacker: u64, order: AttackOrder<u64>) {
    host.targeting_mut().attach(attacker).unwrap();
    host.targeting_mut().give_order(attacker, order).unwrap();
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
