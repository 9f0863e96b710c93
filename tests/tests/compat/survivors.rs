//! A survivors-like: a horde closes on a hero with a whip, a wand, a nova and a magnet for loot.

use std::{collections::BTreeMap, error::Error, time::Duration};
use targeting_hosting::{
    Ability, AbilityEffect, ActivationError, AttackAction, Cast, Payment, Prospect, Query, Rank,
    TargetSelector, mock::MockTargetingService, prelude::*,
};

const HERO: u64 = 0;
const FIRST_GEM: u64 = 100;
const CENTRE: [f32; 3] = [0.0; 3];
const WHIP: WeaponSlot = WeaponSlot::PRIMARY;
const WAND: WeaponSlot = WeaponSlot(1);
const MOBS: Layers = Layers(2);
const GEMS: Layers = Layers(4);
/// Each mob's id, starting x and y, and health.
const HORDE: [(u64, f32, f32, i32); 6] = [
    (1, 5.0, 0.0, 10),
    (2, 4.0, 0.0, 10),
    (3, -7.0, 0.0, 20),
    (4, 0.0, 9.0, 50),
    (5, 0.0, -13.0, 20),
    (6, 12.0, 0.0, 30),
];

#[derive(Default)]
struct Run {
    mob_health: BTreeMap<u64, i32>,
    bites: u32,
    log: Vec<String>,
}

impl Run {
    fn hurt(&mut self, sim: &mut Simulation<u64>, mob: u64, damage: i32, weapon: &str) {
        let health = self.mob_health.get_mut(&mob).expect("only living mobs are hit");
        *health -= damage;
        self.log.push(format!("  {weapon} leaves mob {mob} at {health}"));
        if *health <= 0 {
            self.mob_health.remove(&mob);
            // The gem is on the horde's team, so only its kind keeps the weapons off it.
            let gem = EntityState::new(Kind::Loot, sim.entity(mob).unwrap().position);
            sim.spawn(FIRST_GEM + mob, gem.with_team(Team(1)).with_layers(GEMS)).unwrap();
            sim.despawn(mob);
        }
    }
}

struct Combat;

impl AttackAction<u64, Plain<Run>, Simulation<u64>> for Combat {
    fn attack(&mut self, run: &mut Run, sim: &mut Simulation<u64>, attack: &Attack<u64>) {
        match (attack.attacker, attack.weapon) {
            (HERO, WHIP) => run.hurt(sim, attack.target, 10, "whip"),
            (HERO, _) => run.hurt(sim, attack.target, 10, "wand"),
            _ => run.bites += 1,
        }
    }
}

impl AbilityEffect<u64, Plain<Run>, Simulation<u64>> for Combat {
    fn apply(&mut self, run: &mut Run, sim: &mut Simulation<u64>, cast: &Cast<'_, u64>) {
        run.hurt(sim, cast.target.unwrap(), 20, cast.ability);
    }
}

struct Toughest;

impl TargetSelector<u64, Plain<Run>> for Toughest {
    fn rank(&self, run: &Run, prospect: &Prospect<u64>) -> Option<Rank> {
        Some(Rank::highest(run.mob_health[&prospect.target].into()))
    }
}

fn arm_hero(targeting: &mut dyn TargetingService<u64>) -> Result<(), Box<dyn Error>> {
    let whip = Weapon::default().with_range(3.0).with_cone_degrees(90.0).with_targets_per_volley(2);
    let wand = Weapon::default().with_range(8.0).with_cooldown(Duration::from_secs(2));
    targeting.equip(HERO, WHIP, whip)?;
    targeting.equip(HERO, WAND, wand.with_selector("toughest"))?;
    targeting.attach(HERO)?;
    Ok(())
}

/// Mobs walk along an axis, two units a second, and stop one short of the hero.
fn step_closer(coordinate: f32) -> f32 {
    if coordinate == 0.0 { 0.0 } else { (coordinate.abs() - 2.0).max(1.0).copysign(coordinate) }
}

fn play() -> Result<Vec<String>, Box<dyn Error>> {
    let nova = Ability::new().with_cooldown(Duration::from_secs(5));
    let mut host = Host::<u64, Plain<Run>>::builder()
        .targeting(TargetingOptions::default().with_range(1.5))
        .abilities(AbilityOptions::default().with_ability("nova", nova))
        .hostility(TeamHostility)
        .named_selector("toughest", Toughest)
        .action(Combat)
        .effect(Combat)
        .build()?;
    let mut run = Run::default();
    host.spawn(HERO, EntityState::player(CENTRE).with_team(Team(0)))?;
    arm_hero(&mut host.targeting_mut())?;
    for (mob, x, y, health) in HORDE {
        host.spawn(mob, EntityState::npc([x, y, 0.0]).with_team(Team(1)).with_layers(MOBS))?;
        host.targeting_mut().attach(mob)?;
        run.mob_health.insert(mob, health);
    }

    let nova = Activation::new("nova", HERO);
    for second in 1..=5 {
        run.log.push(format!("second {second}"));
        let step = |&mob| (mob, host.entity(mob).unwrap().position.map(step_closer));
        let moves: Vec<_> = run.mob_health.keys().map(step).collect();
        host.set_positions(moves)?;
        host.tick(Duration::from_secs(1), &mut run);

        let crowd = host.query(&Query::radius(HERO, CENTRE, 5.0).with_layer_mask(MOBS))?;
        if crowd.matches() >= 4 {
            let caught: Vec<u64> = crowd.ids().collect();
            let hits = host.abilities_mut(&mut run).activate_each(&nova, &caught, Payment::Once);
            hits.into_iter().collect::<Result<(), _>>()?;
        }
        run.log.push(format!("  mobs: {}, bites: {}", run.mob_health.len(), run.bites));
    }

    if let Err(ActivationError::OnCooldown(left)) = host.can_activate(&nova, &run) {
        run.log.push(format!("the nova is ready in {} seconds", left.as_secs()));
    }
    for gem in host.query(&Query::radius(HERO, CENTRE, 2.0).with_layer_mask(GEMS))?.iter() {
        host.despawn(gem.id);
        run.log.push(format!("the magnet pulls gem {} from {} away", gem.id, gem.distance));
    }
    Ok(run.log)
}

#[test]
fn the_run_matches_its_log() {
    assert_eq!(play().unwrap(), include_str!("survivors.txt").lines().collect::<Vec<_>>());
}

#[test]
fn arming_equips_both_weapons_and_attaches() {
    let mut targeting = MockTargetingService::new();
    for (slot, range) in [(WHIP, 3.0), (WAND, 8.0)] {
        targeting
            .expect_equip()
            .withf(move |&id, &into, weapon| (id, into, weapon.range()) == (HERO, slot, range))
            .once()
            .returning(|_, _, _| Ok(()));
    }
    targeting.expect_attach().withf(|&id| id == HERO).once().returning(|_| Ok(true));
    arm_hero(&mut targeting).unwrap();
}
