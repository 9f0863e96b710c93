//! The host, the game's state beside it, and one frame of both.

use anyhow::Result;
use targeting_hosting::{Rank, checksum_of, prelude::*};

use crate::{
    army::{Class, FULL_HEALTH, TEAMS},
    commands::Command,
    config_file::ConfigFile,
    field::{FRAME, Field, Unit, Vector},
    fog::Fog,
    layout, movement,
    replay::Replay,
    shells,
};

pub type SkirmishHost = Host<u64, Plain<Field>>;

pub struct Skirmish {
    pub host: SkirmishHost,
    pub field: Field,
    pub replay: Option<Replay>,
}

impl Skirmish {
    pub fn new(config: &ConfigFile, layout: &[layout::Unit]) -> Result<Self> {
        let (mut host, mut field) = (build_host(config)?, Field::default());
        let mut recruited = [0; TEAMS.len()];
        for &(_, state) in layout {
            field.last_id += 1;
            let id = field.last_id;
            let position = Vector::from(state.position);
            host.spawn(id, state)?;
            let Some(team) = state.team else { continue };
            let class = Class::of_recruit(recruited[team.0 as usize]);
            recruited[team.0 as usize] += 1;
            host.targeting_mut().equip_named(id, WeaponSlot::PRIMARY, class.weapon())?;
            host.targeting_mut().attach(id)?;
            let (health, velocity) = (FULL_HEALTH, Vector::default());
            field.units.insert(id, Unit { class, team, health, position, velocity, goal: None });
        }
        Ok(Self { host, field, replay: None })
    }

    /// What the players do in this frame.
    pub fn script(&self, frame: u32) -> [Command; 3] {
        TEAMS.map(|team| Command::scripted(frame, team, &self.field, &self.host))
    }

    pub fn advance(&mut self, commands: impl IntoIterator<Item = Command>) -> Result<()> {
        let Self { host, field, replay } = self;
        for (team, command) in TEAMS.into_iter().zip(commands) {
            command.obey(team, field, host)?;
        }
        movement::advance(field, host)?;
        shells::fly(field, host)?;
        field.fog = Fog::around(field.units.values(), host);
        host.tick(FRAME, field);
        field.now += FRAME;
        while let Some(event) = host.poll_event() {
            if let HostEvent::Attack(AttackEvent::Attacked(attack)) = event {
                field.tally.count(&attack, &field.units);
            }
            if let Some(replay) = replay {
                replay.recorder.observe(host, &event);
            }
        }
        replay.as_mut().map_or(Ok(()), |replay| replay.record(host, field))
    }

    /// The host's state in the upper half and the game's in the lower, to tell which has strayed.
    pub fn checksum(&self) -> u128 {
        u128::from(self.host.checksum()) << 64 | u128::from(checksum_of(&self.field))
    }
}

pub fn built_in_config() -> ConfigFile {
    ConfigFile::new("skirmish.toml", include_str!("skirmish.toml"))
}

fn build_host(config: &ConfigFile) -> Result<SkirmishHost> {
    let builder = SkirmishHost::builder()
        .visibility_fn(|field, pair| {
            let position = pair.target_state.position.into();
            pair.source_state.team.is_some_and(|team| field.fog.shows(team, position))
        })
        .health_fn(|field, pair| {
            field.units.get(&pair.target).map_or(0.0, |unit| unit.health.into())
        })
        .named_selector_fn("most_damaged", |field, prospect| {
            let health = field.units.get(&prospect.target)?.health;
            (health < FULL_HEALTH).then(|| Rank::lowest(health.into()))
        })
        .action_fn(shells::fire);
    config.build(builder)
}
