//! The battle as a web page.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use anyhow::{Context, Result};
use targeting_hosting::{Recorder, prelude::*};

use crate::{
    army::FULL_HEALTH,
    field::{FRAME, Field},
};

pub struct Replay {
    pub recorder: Recorder<u64>,
    /// Taken at the start, since the field forgets the dead.
    names: BTreeMap<u64, String>,
}

impl Replay {
    pub fn new(host: &Simulation<u64>, field: &Field) -> Self {
        let name_of = |id| match field.units.get(&id) {
            Some(unit) => format!("{:?} {id}", unit.class),
            None => format!("Neutral {id}"),
        };
        Self {
            recorder: Recorder::new(Duration::from_secs(60), 256 << 20).with_interval(FRAME * 3),
            names: host.ids().into_iter().map(|id| (id, name_of(id))).collect(),
        }
    }

    /// The field's clock rolls back with it, so a frame that is played again replaces the old one.
    pub fn record(&mut self, host: &Simulation<u64>, field: &Field) -> Result<()> {
        let health_of = |id| Some(field.units.get(&id)?.health as f32 / FULL_HEALTH as f32);
        Ok(self.recorder.record_with_health(host, field.now, health_of)?)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let name_of = |id| self.names.get(&id).map_or("a shell", String::as_str);
        fs::write(path, self.recorder.page("Skirmish replay", name_of))
            .with_context(|| format!("cannot write the replay to {}", path.display()))
    }
}
