//! The game loop.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result, ensure};
use targeting_hosting::{Payment, Query, prelude::*};

use crate::{
    combat::{self, Game, RaidHost},
    movement,
    recording::{Beat, Recording},
    script::{Action, SCRIPT},
    units::{PARTY, Unit, Unit::*, WHELPS},
};

const TICK: Duration = Duration::from_millis(100);
const TIME_LIMIT: Duration = Duration::from_secs(90);

struct Fight {
    host: RaidHost,
    game: Game,
    destinations: BTreeMap<Unit, [f32; 2]>,
}

pub fn run() -> Result<Recording> {
    let mut fight = Fight::new()?;
    let mut script = SCRIPT.iter().peekable();
    while fight.host.is_alive(Dragon) {
        let now = fight.game.recording.now;
        ensure!(now < TIME_LIMIT, "the raid should have won by now");
        while let Some(&(_, action)) = script.next_if(|cue| Duration::from_millis(cue.0) <= now) {
            fight.perform(action)?;
        }
        fight.step()?;
    }
    Ok(fight.game.recording)
}

impl Fight {
    fn new() -> Result<Self> {
        let (host, game) = (combat::build_host()?, Game::default());
        let mut fight = Self { host, game, destinations: BTreeMap::new() };
        for unit in PARTY.into_iter().chain([Dragon]) {
            fight.game.spawn(&mut fight.host, unit)?;
        }
        fight.arm(Dragon)?;
        Ok(fight)
    }

    fn step(&mut self) -> Result<()> {
        // It picks the most wounded, and is refused while there is none or it is not ready.
        _ = self.host.abilities_mut(&mut self.game).activate(&Activation::new("heal", Priest));
        movement::advance(&mut self.host, &self.destinations, TICK)?;
        self.host.tick(TICK, &mut self.game);
        self.game.recording.take_events(&mut self.host);
        self.explain_once()?;
        self.game.recording.end_frame(&self.host, &self.game.health, TICK)
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Attack(player, target) => {
                self.host.selection_mut(&self.game).select(player, target)?;
                self.arm(player)?;
            }
            Action::OpenFire(unit) => self.arm(unit)?,
            Action::Stance(unit, factor) => self.host.threat_mut().set_multiplier(unit, factor)?,
            Action::Walk(unit, destination) => _ = self.destinations.insert(unit, destination),
            Action::Cast(source, ability, target) => {
                self.game.recording.note(Beat::Cast { source, ability, target });
                let activation = Activation::new(ability, source).on(target);
                self.host.abilities_mut(&mut self.game).activate(&activation)?;
            }
            Action::Burst(source, ability, radius) => self.burst(source, ability, radius)?,
            Action::Hatch => self.hatch()?,
        }
        self.game.recording.take_events(&mut self.host);
        Ok(())
    }

    fn arm(&mut self, unit: Unit) -> Result<()> {
        let weapon = unit.profile().weapon.context("the unit has no weapon")?;
        self.host.targeting_mut().attach(unit)?;
        Ok(self.host.targeting_mut().equip_named(unit, WeaponSlot::PRIMARY, weapon)?)
    }

    fn burst(&mut self, source: Unit, ability: &'static str, radius: f32) -> Result<()> {
        let origin = self.host.entity(source).context("the caster is gone")?.position;
        let query = Query::radius(source, origin, radius).with_relation(Relation::Hostile);
        let targets: Vec<Unit> = self.host.query(&query)?.ids().collect();
        self.game.recording.note(Beat::Burst { source, ability, radius, hits: targets.len() });
        self.game.recording.replay.mark_circle(source, origin, radius)?;
        let activation = Activation::new(ability, source);
        let mut abilities = self.host.abilities_mut(&mut self.game);
        let outcomes = abilities.activate_each(&activation, &targets, Payment::Once);
        Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
    }

    /// Adds join the boss's fight with no threat of their own, so the first heal draws them.
    fn hatch(&mut self) -> Result<()> {
        self.game.recording.note(Beat::Hatch);
        for whelp in WHELPS {
            self.game.spawn(&mut self.host, whelp)?;
            self.arm(whelp)?;
            for line in self.host.threat().ranked(Dragon) {
                self.host.threat_mut().engage(whelp, line.source)?;
            }
        }
        Ok(())
    }

    /// Asks what a designer would ask, the first time that the boss bites someone with no armour.
    fn explain_once(&mut self) -> Result<()> {
        let bitten = self.host.targeting().targets(Dragon, WeaponSlot::PRIMARY);
        if self.game.recording.explanation.is_none() && bitten.iter().any(|it| !it.is_tank()) {
            let explanation = self.host.explain(Dragon, &self.game)?;
            self.game.recording.explanation = Some((self.game.recording.now, explanation));
        }
        Ok(())
    }
}
