//! A small RTS, written from the documentation alone. Every later release must run it unedited.
//!
//! Three teams fight on four fronts, too far apart to disturb each other. `rts.txt` tells the story.

use std::{collections::BTreeMap, time::Duration};
use targeting_hosting::{Alliances, Metric, Miss, Query, Rank, Rejection, Shot, prelude::*, xy};

const CONFIG: &str = r#"
    world.planar = true
    threat.drive_targeting = true # So that a unit knows whom to return fire at.

    [targeting]
    resolution = "simultaneous"

    [targeting.weapons] # Layer 1 is the ground, and 2 the air.
    cannon = { range = 10, acquire_range = 14, turn_degrees_per_second = 110, cooldown_seconds = 2, layer_mask = 1 }
    gun = { range = 5, cone_degrees = 90, cooldown_seconds = 2, layer_mask = 1 }
    howitzer = { range = 40, min_range = 8, cooldown_seconds = 5, reservation_seconds = 4, layer_mask = 1 }
    flak = { range = 12, layer_mask = 2 }
    wrench = { range = 4, cooldown_seconds = 3, targets = ["friendly"], selector = "damaged" }
"#;

const RED: Team = Team(0);
const BLUE: Team = Team(1);
const GREEN: Team = Team(2);
const TICK: Duration = Duration::from_millis(100);
const LAST_TICK: u32 = 150;
const SHELL_TICKS: u32 = 30;
const SIGHT: f32 = 15.0;

type Name = &'static str;
type Battle = Host<Name, Plain<Game>>;
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone)]
struct Unit {
    health: f64,
    full_health: f64,
    armour: f64,
    ammo: u32,
    weapons: &'static [Name],
}

/// All that the library leaves to the game. A rollback restores it beside the host.
#[derive(Clone, Default)]
struct Game {
    now: u32,
    units: BTreeMap<Name, Unit>,
    spotted: Vec<(Option<Team>, Name)>,
    /// By the tick in which they land: who fired each, and at which point.
    shells: BTreeMap<u32, Vec<(Name, Shot, [f32; 3])>>,
    log: String,
}

impl Game {
    fn say(&mut self, line: String) {
        self.log += &format!("{:2}.{} {line}\n", self.now / 10, self.now % 10);
    }

    fn unit(&mut self, name: Name) -> &mut Unit {
        self.units.get_mut(name).unwrap()
    }

    fn damage(&self, weapon: Name, victim: Name) -> f64 {
        let power = if weapon == "howitzer" { 50.0 } else { 20.0 };
        power - self.units[victim].armour
    }

    fn hurt(&mut self, sim: &mut Simulation<Name>, attacker: Name, weapon: Name, victim: Name) {
        let damage = self.damage(weapon, victim);
        let left = (self.unit(victim).health - damage).max(0.0);
        self.unit(victim).health = left;
        self.say(format!("{attacker}'s {weapon} hits {victim}, leaving {left}"));
        if left == 0.0 && sim.kill(victim) {
            self.say(format!("{victim} is destroyed"));
        } else if sim.is_alive(attacker) {
            sim.report_damage(attacker, victim, damage).unwrap();
        }
    }

    fn fire(&mut self, sim: &mut Simulation<Name>, attack: &Attack<Name>) {
        let Attack { attacker, target, weapon, shot, .. } = *attack;
        self.unit(attacker).ammo -= 1;
        match self.unit(attacker).weapons[usize::from(weapon.0)] {
            "wrench" => {
                self.unit(target).health = self.unit(target).full_health;
                self.say(format!("{attacker} repairs {target}"));
            }
            "howitzer" => {
                let aim = sim.entity(target).unwrap().position;
                self.shells.entry(self.now + SHELL_TICKS).or_default().push((attacker, shot, aim));
                self.say(format!("{attacker} lobs a shell at {target}"));
            }
            weapon => self.hurt(sim, attacker, weapon, target),
        }
    }
}

fn deploy() -> Outcome<(Battle, Game)> {
    let mut alliances = Alliances::default();
    alliances.set(RED, GREEN, Relation::Friendly)?;
    let mut host = Battle::builder()
        .config(toml::from_str(CONFIG)?)
        .hostility(alliances)
        .visibility_fn(|game, pair| game.spotted.contains(&(pair.source_state.team, pair.target)))
        .may_fire_fn(|game, pair| game.units[pair.source].ammo > 0)
        .health_fn(|game, pair| game.units[pair.target].health)
        // Only shells reserve health, since everything else hits at once.
        .expected_damage_fn(|game, pair| match game.units[pair.source].weapons {
            ["howitzer"] => game.damage("howitzer", pair.target),
            _ => 0.0,
        })
        .named_selector_fn("damaged", |game, prospect| {
            let unit = &game.units[prospect.target];
            (unit.health < unit.full_health).then(|| Rank::lowest(unit.health))
        })
        .action_fn(Game::fire)
        .build()?;

    let mut game = Game::default();
    for (name, team, place, health, armour, ammo, weapons) in [
        // An assault on a sentry that only returns fire, and whose turret faces away.
        ("tank", RED, [0.0, 0.0], 60.0, 5.0, 9, &["cannon", "gun"][..]),
        ("mechanic", RED, [4.0, 2.0], 20.0, 0.0, 9, &["wrench"]),
        ("sentry", BLUE, [14.8, 0.0], 40.0, 5.0, 9, &["cannon"]),
        ("wall", RED, [8.0, 0.0], 40.0, 0.0, 0, &[]),
        // A barrage. Armour makes the bunker need two shells, and the sapper is too near to shell.
        ("battery 1", RED, [0.0, 100.0], 20.0, 0.0, 1, &["howitzer"]),
        ("battery 2", RED, [0.0, 101.0], 20.0, 0.0, 1, &["howitzer"]),
        ("battery 3", RED, [0.0, 102.0], 20.0, 0.0, 1, &["howitzer"]),
        ("sapper", BLUE, [-3.0, 100.0], 20.0, 0.0, 1, &["gun"]),
        ("bunker", BLUE, [30.0, 100.0], 45.0, 20.0, 0, &[]),
        ("truck", BLUE, [32.0, 100.0], 120.0, 0.0, 0, &[]),
        ("scout", RED, [15.0, 130.0], 20.0, 0.0, 0, &[]),
        // Anti-air, one round short, beside a jeep that it cannot hit.
        ("flak truck", RED, [0.0, 200.0], 20.0, 0.0, 1, &["flak"]),
        ("jeep", BLUE, [2.0, 200.0], 20.0, 0.0, 0, &[]),
        ("bomber", BLUE, [9.0, 200.0], 40.0, 0.0, 0, &[]),
        // Allies who are an exact match, and in each other's range only after the patch.
        ("red guard", RED, [0.0, 300.0], 20.0, 0.0, 9, &["cannon"]),
        ("green guard", GREEN, [0.0, 312.0], 20.0, 0.0, 9, &["cannon"]),
    ] {
        let layers = Layers(if name == "bomber" { 2 } else { 1 });
        host.spawn(name, EntityState::npc(xy(place)).with_team(team).with_layers(layers))?;
        for (slot, weapon) in (0..).zip(weapons) {
            host.targeting_mut().equip_named(name, WeaponSlot(slot), weapon)?;
            host.targeting_mut().attach(name)?;
        }
        game.units.insert(name, Unit { health, full_health: health, armour, ammo, weapons });
    }
    host.targeting_mut().set_stance("sentry", Stance::ReturnFire)?;
    host.targeting_mut().set_stance("sapper", Stance::HoldFire)?;
    Ok((host, game))
}

/// The players' inputs. They depend only on the tick, so a rollback plays them again.
fn command(host: &mut Battle, game: &mut Game) -> Outcome {
    let mut order = |unit, order| host.targeting_mut().give_order(unit, order);
    let news = match game.now {
        5 => order("tank", AttackOrder::on("sentry")).map(|()| "tank is sent at sentry")?,
        20 => host.set_position("scout", xy([15.5, 100.0])).map(|()| "scout finds bunker")?,
        28 => host.set_position("scout", xy([15.0, 130.0])).map(|()| "scout withdraws")?,
        35 => order("sapper", AttackOrder::on("battery 1")).map(|()| "sapper is let go")?,
        80 => order("tank", AttackOrder::forced("wall")).map(|()| "tank must clear wall")?,
        90 => {
            game.unit("flak truck").ammo += 1;
            host.targeting_mut().wake("flak truck");
            "flak truck is resupplied"
        }
        100 => {
            host.reconfigure(toml::from_str(&CONFIG.replace("range = 10", "range = 13"))?)?;
            "a patch lets cannons reach 13"
        }
        130 => host.set_relation(RED, GREEN, Relation::Hostile).map(|_| "green betrays red")?,
        _ => return Ok(()),
    };
    game.say(format!("-- {news}"));
    Ok(())
}

fn step(host: &mut Battle, game: &mut Game) -> Outcome {
    command(host, game)?;

    // A team sees whatever one of its units is near.
    game.spotted.clear();
    for name in host.ids() {
        let unit = host.entity(name).unwrap();
        let in_sight = host.query(&Query::radius(name, unit.position, SIGHT))?;
        game.spotted.extend(in_sight.ids().map(|seen| (unit.team, seen)));
    }

    // Only the tank has an engine.
    if let Some(goal) = host.approach("tank", game) {
        let [from, to] = ["tank", goal.target].map(|name| host.entity(name).unwrap().position);
        let distance = Metric::default().distance(from, to, 0.0);
        if distance > goal.range {
            let ahead = |axis: usize| from[axis] + (to[axis] - from[axis]) / distance * 0.5;
            host.set_position("tank", xy([ahead(0), ahead(1)]))?;
        }
    }

    // A blast is asked of the zone, since its gun may be gone by now.
    for (gun, shot, aim) in game.shells.remove(&game.now).unwrap_or_default() {
        host.targeting_mut().land(shot);
        for victim in host.query(&Query::radius(Zone(0), aim, 3.0).by_zone())?.ids() {
            game.hurt(host, gun, "howitzer", victim);
        }
    }

    host.tick(TICK, game);
    while let Some(event) = host.poll_event() {
        match event {
            HostEvent::Died(name) => _ = host.despawn(name),
            HostEvent::Attack(AttackEvent::OrderEnded { attacker, target, .. }) => {
                game.say(format!("{attacker} is done with {target}"));
            }
            _ => {}
        }
    }
    game.now += 1;
    Ok(())
}

/// Plays up to a tick, and gives the checksum after each one.
fn play(host: &mut Battle, game: &mut Game, until: u32) -> Outcome<Vec<u64>> {
    (game.now..until).map(|_| step(host, game).map(|()| host.checksum())).collect()
}

#[test]
fn the_battle_goes_as_told_before_and_after_a_rollback() -> Outcome {
    let (mut host, mut game) = deploy()?;
    // Shells are in the air, and the betrayal and the patch are still to come.
    play(&mut host, &mut game, 25)?;
    let (checkpoint, mut saved) = (host.checkpoint(), game.clone());
    let checksums = play(&mut host, &mut game, LAST_TICK)?;
    assert_eq!(game.log, include_str!("rts.txt"));

    host.rewind(&checkpoint)?;
    assert_eq!(play(&mut host, &mut saved, LAST_TICK)?, checksums);
    assert_eq!(saved.log, game.log);
    Ok(())
}

#[test]
fn the_third_battery_explains_its_silence() -> Outcome {
    let (mut host, mut game) = deploy()?;
    play(&mut host, &mut game, 25)?;
    let rejected = &host.explain("battery 3", &game)?.weapons[0].rejected;
    let why_not = |name| rejected.iter().find(|other| other.id == name).map(|other| other.reason);
    assert!(matches!(why_not("sapper"), Some(Rejection::OutOfReach(Miss::TooClose))));
    assert!(matches!(why_not("bunker"), Some(Rejection::Reserved)));
    assert!(matches!(why_not("truck"), Some(Rejection::Hidden)));
    Ok(())
}
