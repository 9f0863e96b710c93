//! Abilities from a TOML file, aimed by queries or at a point, with every refusal's reason.

use std::time::Duration;

use anyhow::{Context, Result};
use targeting_hosting::{
    ActivationError, Actor, Cast, CastEvent, Payment, Query, Subject, THREAT_PROVIDER, Teams,
    prelude::*, xy,
};

/// Any `Copy + Ord + Hash + Debug` type will do as an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Unit {
    Mage,
    Cleric,
    Knight,
    Goblin,
    Salamander,
    Ogre,
    Lich,
}
use Unit::*;

const HEROES: Team = Team(0);
const MONSTERS: Team = Team(1);
const ORIGIN: [f32; 3] = [0.0; 3];

fn main() -> Result<()> {
    let mut host = Host::<Unit>::builder()
        .config(toml::from_str(include_str!("abilities.toml"))?)
        .hostility(TeamHostility)
        .effect_fn(|_, sim, cast| {
            apply(sim, cast).expect("an accepted cast has a living source and target")
        })
        .build()?;
    populate(&mut host)?;

    println!("A fireball bursts among the monsters, and is paid for once");
    let blast = Query::radius(Mage, [14.0, 1.0, 0.0], 6.0);
    cast_on_each(&mut host, "fireball", &blast, Payment::Once)?;
    cast(&mut host, Activation::new("fireball", Mage).on(Goblin));

    println!("A beam pierces all in a line, and is paid for per target");
    let line = Query::trace(Mage, ORIGIN, [40.0, 0.0, 0.0], 1.0).without_source();
    cast_on_each(&mut host, "beam", &line, Payment::PerTarget)?;

    println!("Lightning jumps from enemy to enemy, until the mana runs out");
    let chain = Query::chain(Mage, [12.0, 0.0, 0.0], 20.0).with_teams(Teams::RivalsOf(HEROES));
    cast_on_each(&mut host, "chain_lightning", &chain, Payment::PerTarget)?;

    println!("The cleric clicks on the ogre, the mage and the knight to heal them");
    for clicked in [Ogre, Mage, Knight] {
        let hit = host.query(&Query::hit(Cleric, collider(clicked)))?;
        hit.ids().for_each(|target| cast(&mut host, Activation::new("heal", Cleric).on(target)));
    }

    println!("The lich dooms the second highest on its threat table");
    host.report_damage(Knight, Lich, 200.0)?;
    host.report_damage(Mage, Lich, 120.0)?;
    let second = Query::provider(Lich, THREAT_PROVIDER).with_parameter("skip", 1.0).with_limit(1);
    let victim =
        host.query_provider(&second, &())?.ids().next().context("the table is too short")?;
    cast(&mut host, Activation::new("doom", Lich).on(victim));
    host.add_tag(Lich, "enraged")?;
    println!("Now enraged, it queues the spell for the next tick");
    host.queue_activation(&Activation::new("doom", Lich).on(victim))?;
    host.tick(Duration::from_millis(50), &mut ());
    host.poll_result().context("each queued activation has a result")?.outcome?;

    cast_frost(&mut host)?;
    heal_the_most_hurt(&mut host)
}

fn cast_frost(host: &mut Host<Unit>) -> Result<()> {
    host.set_attribute(Mage, "mana", 100.0)?;
    println!("A blizzard at a point catches the lich, who stands beyond the mage's range");
    host.set_position(Lich, xy([33.0, 0.0]))?;
    host.abilities_mut(&mut ()).activate(&Activation::new("blizzard", Mage).at(xy([29.0, 0.0])))?;

    println!("A frostbolt must wait for the global cooldown");
    cast(host, Activation::new("frostbolt", Mage).on(Ogre));
    pass(host, host.shared_cooldown_left(Mage, "global"));
    cast(host, Activation::new("frostbolt", Mage).on(Ogre));
    pass(host, Duration::from_secs(1));

    println!("The ogre walks away before it finishes, so only the blizzard is paid for");
    host.set_position(Ogre, xy([45.0, 0.0]))?;
    pass(host, Duration::from_secs(1));
    report_mana(host);
    Ok(())
}

fn heal_the_most_hurt(host: &mut Host<Unit>) -> Result<()> {
    println!("A chain heal goes to the most hurt first, though the mage is nearer");
    host.set_attribute(Knight, "health", 10.0)?;
    host.set_attribute(Mage, "health", 55.0)?;
    let chain = Query::chain(Cleric, xy([-3.0, 4.0]), 15.0).with_teams(Teams::Only(HEROES));
    let wounded = chain.run_scored(host.world(), |_, ally| {
        let missing = 100.0 - host.attribute(ally.id, "health")?;
        (missing > 0.0).then_some(missing)
    })?;
    let (heal, targets) = (Activation::new("chain_heal", Cleric), Vec::from_iter(wounded.ids()));
    let outcomes = host.abilities_mut(&mut ()).activate_each(&heal, &targets, Payment::Once);
    Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
}

/// Ticks, and tells of the casts that have started or failed.
fn pass(host: &mut Host<Unit>, time: Duration) {
    host.tick(time, &mut ());
    while let Some(event) = host.poll_event() {
        match event {
            HostEvent::Cast(CastEvent::Started { source, ability, .. }) => {
                println!("  {source:?} starts a {}", host.ability_name(ability).unwrap_or("spell"));
            }
            HostEvent::Cast(CastEvent::Failed { source, reason, .. }) => {
                println!("  {source:?}'s cast fails: {reason}");
            }
            _ => {}
        }
    }
}

fn populate(host: &mut Host<Unit>) -> Result<()> {
    for (unit, team, x, y) in [
        (Mage, HEROES, 0.0, 0.0),
        (Cleric, HEROES, -3.0, 4.0),
        (Knight, HEROES, 10.0, 0.5),
        (Goblin, MONSTERS, 12.0, 0.0),
        (Salamander, MONSTERS, 15.0, 4.0),
        (Ogre, MONSTERS, 18.0, -0.5),
        (Lich, MONSTERS, 29.0, 6.0),
    ] {
        host.spawn(unit, EntityState::npc([x, y, 0.0]).with_team(team))?;
        host.bind_actor(unit, collider(unit))?;
        host.set_attribute(unit, "health", if unit == Knight { 55.0 } else { 100.0 })?;
        host.set_attribute(unit, "mana", 100.0)?;
    }
    host.add_tag(Salamander, "fireproof")?;
    Ok(())
}

/// The handle that the game's physics would report.
fn collider(unit: Unit) -> Actor {
    Actor(100 + unit as u64)
}

fn cast(host: &mut Host<Unit>, activation: Activation<Unit>) {
    let outcome = host.abilities_mut(&mut ()).activate(&activation);
    if let Some(Subject::Entity(target)) = activation.target {
        report(&activation.ability, target, outcome);
    }
}

fn cast_on_each(
    host: &mut Host<Unit>,
    ability: &str,
    query: &Query<Unit>,
    payment: Payment,
) -> Result<()> {
    let targets: Vec<Unit> = host.query(query)?.ids().collect();
    let outcomes = host.abilities_mut(&mut ()).activate_each(
        &Activation::new(ability, Mage),
        &targets,
        payment,
    );
    targets
        .into_iter()
        .zip(outcomes)
        .for_each(|(target, outcome)| report(ability, target, outcome));
    report_mana(host);
    Ok(())
}

fn report_mana(host: &Host<Unit>) {
    println!("  the mage has {} mana left", host.attribute(Mage, "mana").unwrap_or(0.0));
}

fn report(ability: &str, target: Unit, outcome: Result<(), ActivationError<Unit>>) {
    if let Err(reason) = outcome {
        println!("  {ability} on {target:?} is refused: {reason}");
    }
}

fn apply(sim: &mut Simulation<Unit>, cast: &Cast<'_, Unit>) -> Result<()> {
    let Subject::Entity(source) = cast.source else { return Ok(()) };
    let mut targets = Vec::from_iter(cast.target);
    // A ground spell has one effect, which finds its own victims.
    if let Some(point) = cast.point() {
        let area = Query::radius(source, point, 8.0).with_teams(Teams::RivalsOf(HEROES));
        targets.extend(sim.query(&area.without_limit())?.ids());
    }
    targets.into_iter().try_for_each(|target| affect(sim, cast.ability, source, target))
}

fn affect(sim: &mut Simulation<Unit>, ability: &str, source: Unit, target: Unit) -> Result<()> {
    let change = if ability.ends_with("heal") { 40.0 } else { -20.0 };
    let health = sim.attribute(target, "health").unwrap_or(0.0) + change;
    sim.set_attribute(target, "health", health)?;
    if change < 0.0 {
        sim.report_damage(source, target, -change)?;
    } else {
        sim.report_healing(source, target, change)?;
    }
    println!("  {ability} leaves {target:?} with {health} health");
    Ok(())
}
