//! A fight on the bare cores, with no host: wolves notice archers, chase, bite, howl and go home.

use std::{error::Error, io::Write, time::Duration};

use selection_core::*;
use targeting_core::*;
use threat_core::{ThreatService, ThreatTables};

pub(crate) const TICK: Duration = Duration::from_millis(100);
pub(crate) const DAMAGE: f64 = 10.0;

/// The game's own storage. An entity's id is its index.
#[derive(Default)]
pub(crate) struct Units(pub(crate) Vec<Unit>);

pub(crate) struct Unit {
    pub(crate) state: EntityState<usize>,
    pub(crate) health: f64,
}

impl World<usize> for Units {
    fn entity(&self, id: usize) -> Option<EntityState<usize>> {
        self.0.get(id).map(|unit| unit.state)
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<usize>) {
        self.0.iter().enumerate().for_each(|(id, unit)| visitor.visit(id, &unit.state));
    }
}

pub(crate) struct Fight {
    pub(crate) units: Units,
    pub(crate) threat: ThreatTables<usize>,
    pub(crate) engagement: Engagement<usize>,
    pub(crate) attackers: Attackers<usize>,
    pub(crate) abilities: Abilities<usize>,
    /// Engagement's events, which the fight has acted on already.
    pub(crate) log: Vec<EngagementEvent<usize>>,
}

impl Fight {
    pub(crate) fn new() -> Result<Self, Box<dyn Error>> {
        let enemy = AbilityPolicy::new().with_targets([Affinity::Hostile]);
        let howl = Ability::new().with_policy("enemy").with_cast_time(TICK * 15);
        let spells =
            AbilityOptions::default().with_policy("enemy", enemy).with_ability("howl", howl);
        let aggro = EngagementOptions::default().with_notice_radius(15.0).with_leash_radius(20.0);
        Ok(Self {
            units: Units::default(),
            threat: ThreatTables::default(),
            engagement: Engagement::new(aggro)?,
            attackers: Attackers::new(TargetingOptions::default().with_range(8.0))?,
            abilities: Abilities::new(spells)?,
            log: Vec::new(),
        })
    }

    /// A player is armed at once, and a mob only while it fights.
    pub(crate) fn spawn(
        &mut self,
        state: EntityState<usize>,
        health: f64,
    ) -> Result<(), Box<dyn Error>> {
        let id = self.units.0.len();
        self.units.0.push(Unit { state, health });
        self.fights().edit_engagement(|engagement| engagement.report_arrival(id));
        match state.kind == Kind::Player {
            true => _ = self.attackers.attach(id)?,
            false => self.fights().edit_engagement(|engagement| engagement.watch(id))?,
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        let (seams, weapon_seams) = (EngagementSeams::<_>::new(), AttackSeams::new());
        Fights::new(&mut self.threat, &mut self.engagement, &self.units).tick_with_weapons(
            TICK,
            &seams,
            &self.attackers,
            &weapon_seams,
            &(),
        );
        self.follow_engagement()?;

        self.abilities.advance(TICK);
        let sides = DefaultSides::new().with_threat(&self.threat).with_watchers(&self.engagement);
        let seams = AbilitySeams::<_, (), _>::new().with_hostility(&sides);
        self.abilities.caster(&mut self.units, seams, &mut ()).run_queued();

        self.attackers.begin_tick(TICK);
        while let Some(Attack { attacker, target, .. }) = self.next_attack() {
            self.engagement.report_attack(attacker);
            self.fights().report_damage(attacker, target, DAMAGE)?;
            self.follow_engagement()?;
            self.units.0[target].health -= DAMAGE;
            if self.units.0[target].health <= 0.0 {
                self.units.0[target].state.alive = false;
                self.attackers.kill(target);
                self.abilities.kill(target);
                self.fights().kill(target);
                self.follow_engagement()?;
            }
        }
        Ok(())
    }

    /// Each wolf takes a step along x, to its target or else home, and howls at its target.
    pub(crate) fn think(&mut self) {
        let sides = DefaultSides::new().with_threat(&self.threat).with_watchers(&self.engagement);
        for wolf in 0..self.units.0.len() {
            let Some(home) = self.engagement.home_of(wolf) else { continue };
            let prey = self.threat.target(wolf);
            let goal = prey.map_or(home, |prey| self.units.0[prey].state.position);
            let x = &mut self.units.0[wolf].state.position[0];
            *x += (goal[0] - *x).clamp(-0.5, 0.5);

            let Some(howl) = prey.map(|prey| Activation::new("howl", wolf).on(prey)) else {
                continue;
            };
            let seams = AbilitySeams::<_, (), _>::new().with_hostility(&sides);
            // It is refused while the last howl is being cast.
            let _ = self.abilities.caster(&mut self.units, seams, &mut ()).activate(&howl);
        }
    }

    fn fights(&mut self) -> Fights<'_, usize> {
        Fights::new(&mut self.threat, &mut self.engagement, &self.units)
    }

    fn next_attack(&mut self) -> Option<Attack<usize>> {
        let sides = DefaultSides::new().with_threat(&self.threat).with_watchers(&self.engagement);
        let orders = ThreatOrders::new(&self.threat).with_watchers(&self.engagement);
        let seams = AttackSeams::<_>::new().with_hostility(&sides).with_orders(&orders);
        self.attackers.next_attack(&self.units, &seams, &())
    }

    /// Arms a wolf as its fight starts. At the end it is disarmed, and loses its cast.
    fn follow_engagement(&mut self) -> Result<(), TargetingError<usize>> {
        while let Some(event) = self.engagement.poll_event() {
            self.log.push(event);
            let EngagementEvent::StateChanged { watcher, new, .. } = event else { continue };
            if new == WatcherState::Fighting {
                self.attackers.attach(watcher)?;
            } else {
                self.attackers.detach(watcher);
                self.abilities.interrupt(watcher);
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut fight = Fight::new()?;
    fight.spawn(EntityState::player([0.0; 3]), 100.0)?;
    fight.spawn(EntityState::npc([12.0, 0.0, 0.0]), 40.0)?;
    fight.spawn(EntityState::npc([18.0, 2.0, 0.0]), 40.0)?;
    for tick in 0..200 {
        fight.think();
        fight.tick()?;
        for event in fight.log.drain(..) {
            writeln!(std::io::stdout(), "{tick:3} {event:?}")?;
        }
    }
    Ok(())
}
