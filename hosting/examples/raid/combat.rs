//! The game's own rules: what attacks and abilities do. They feed threat, and choose no target.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result, bail};
use targeting_hosting::{Cast, Lowest, Subject, prelude::*};

use crate::{
    recording::{Beat, Recording},
    units::Unit,
};

const TAUNT: Duration = Duration::from_secs(3);
const HEAL: f64 = 240.0;
const COMBUSTION_FACTOR: f64 = 4.0;
const TANK_DAMAGE_TAKEN: f64 = 0.4;

pub type RaidHost = Host<Unit, Plain<Game>>;

/// The state that the host's seams borrow.
#[derive(Default)]
pub struct Game {
    pub health: BTreeMap<Unit, f64>,
    pub recording: Recording,
}

pub fn build_host() -> Result<RaidHost> {
    let builder = RaidHost::builder()
        .config(toml::from_str(include_str!("raid.toml"))?)
        .hostility(TeamHostility)
        .named_selector("weakest", Lowest(|game: &Game, unit: Unit| game.health[&unit]))
        .action_fn(|game, sim, attack| game.strike(sim, attack).expect("both sides are alive"))
        .effect_fn(|game, sim, cast| game.apply(sim, cast).expect("both sides are alive"));
    Ok(builder.build()?)
}

impl Game {
    pub fn spawn(&mut self, sim: &mut Simulation<Unit>, unit: Unit) -> Result<()> {
        self.health.insert(unit, unit.profile().health);
        Ok(sim.spawn(unit, unit.initial_state())?)
    }

    /// Gives the change that it made. The heal picks its target by the attribute.
    fn add_health(&mut self, sim: &mut Simulation<Unit>, unit: Unit, change: f64) -> Result<f64> {
        let (old, most) = (self.health[&unit], unit.profile().health);
        let new = (old + change).clamp(0.0, most);
        self.health.insert(unit, new);
        sim.set_attribute(unit, "wounds", most - new)?;
        Ok(new - old)
    }

    fn strike(&mut self, sim: &mut Simulation<Unit>, attack: &Attack<Unit>) -> Result<()> {
        let factor =
            if sim.has_tag(attack.attacker, "combustion") { COMBUSTION_FACTOR } else { 1.0 };
        self.hurt(sim, attack.attacker, attack.target, attack.attacker.profile().damage * factor)
    }

    fn apply(&mut self, sim: &mut Simulation<Unit>, cast: &Cast<'_, Unit>) -> Result<()> {
        let Subject::Entity(source) = cast.source else { bail!("only units cast") };
        let target = cast.target.context("every ability has a target")?;
        match cast.ability {
            "throw" => self.hurt(sim, source, target, 60.0)?,
            "thunderclap" => self.hurt(sim, source, target, 80.0)?,
            "combustion" => _ = sim.add_tag(source, "combustion")?,
            "taunt" => {
                // The taunt forces the target for a while, and the matched threat holds it after.
                sim.threat_mut().taunt(target, source, TAUNT)?;
                sim.threat_mut().match_highest(target, source)?;
            }
            "heal" => {
                let healing = self.add_health(sim, target, HEAL)?;
                sim.report_healing(source, target, healing)?;
                self.recording.heal(source, target);
            }
            other => bail!("`{other}` has no effect"),
        }
        self.recording.take_events(sim);
        Ok(())
    }

    fn hurt(
        &mut self,
        sim: &mut Simulation<Unit>,
        attacker: Unit,
        victim: Unit,
        damage: f64,
    ) -> Result<()> {
        let damage = if victim.is_tank() { damage * TANK_DAMAGE_TAKEN } else { damage };
        self.add_health(sim, victim, -damage)?;
        if self.health[&victim] == 0.0 {
            self.recording.note(Beat::Death { victim, killer: attacker });
            sim.kill(victim);
        } else if victim.is_monster() {
            sim.report_damage(attacker, victim, damage)?;
        }
        // Read now, so that a switch is recorded with the threat that caused it.
        self.recording.take_events(sim);
        Ok(())
    }
}
