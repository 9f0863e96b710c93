//! What happened, for the report, the replay and the tests.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Result;
use targeting_hosting::{Explanation, RankedSource, Recorder, ThreatReason, prelude::*};

use crate::{movement, story, units::Unit};

pub struct Recording {
    pub now: Duration,
    pub beats: Vec<(Duration, Beat)>,
    pub frames: Vec<Frame>,
    pub replay: Recorder<Unit>,
    pub explanation: Option<(Duration, Explanation<Unit>)>,
    healed: Option<Unit>,
}

/// A moment that is worth a line in the story.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beat {
    Cast {
        source: Unit,
        ability: &'static str,
        target: Unit,
    },
    Burst {
        source: Unit,
        ability: &'static str,
        radius: f32,
        hits: usize,
    },
    Hatch,
    /// The challenger now has more threat than the boss's target, and has not passed its margin.
    Overtake {
        challenger: Unit,
        target: Unit,
    },
    Switch(Switch),
    Death {
        victim: Unit,
        killer: Unit,
    },
}

/// A monster's change of target, as the library announced it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    pub monster: Unit,
    pub previous: Option<Unit>,
    pub new: Unit,
    pub reason: ThreatReason,
    /// The new target's threat over the previous one's, if that had any.
    pub share: Option<f64>,
}

pub struct Frame {
    pub time: Duration,
    pub poses: BTreeMap<Unit, Pose>,
    /// The boss's threat table.
    pub meter: Vec<RankedSource<Unit>>,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests ask"))]
    pub healed: Option<Unit>,
}

pub struct Pose {
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests ask"))]
    pub state: EntityState<Unit>,
    pub target: Option<Unit>,
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            now: Duration::ZERO,
            beats: Vec::new(),
            frames: Vec::new(),
            replay: Recorder::new(Duration::from_secs(90), 4 << 20),
            explanation: None,
            healed: None,
        }
    }
}

impl Recording {
    pub fn note(&mut self, beat: Beat) {
        let text = story::describe(beat, 1);
        match beat {
            Beat::Cast { source, .. }
            | Beat::Burst { source, .. }
            | Beat::Death { victim: source, .. }
            | Beat::Overtake { challenger: source, .. } => self.replay.note(Some(source), text),
            Beat::Hatch => self.replay.note(None, text),
            // The replay has these from the host's events.
            Beat::Switch(_) => {}
        }
        self.beats.push((self.now, beat));
    }

    pub fn heal(&mut self, healer: Unit, patient: Unit) {
        self.replay.mark_line(healer, patient);
        self.healed = Some(patient);
    }

    pub fn take_events(&mut self, sim: &mut Simulation<Unit>) {
        while let Some(event) = sim.poll_event() {
            if let HostEvent::Threat(ThreatEvent::TargetChanged {
                holder: monster,
                previous,
                new: Some(new),
                reason,
                ..
            }) = event
            {
                self.replay.observe(sim, &event);
                let threat = |source| sim.threat().threat(monster, source);
                let share = previous.map(threat).filter(|&it| it > 0.0).map(|it| threat(new) / it);
                self.note(Beat::Switch(Switch { monster, previous, new, reason, share }));
            }
        }
    }

    pub fn end_frame(
        &mut self,
        sim: &Simulation<Unit>,
        health: &BTreeMap<Unit, f64>,
        dt: Duration,
    ) -> Result<()> {
        self.note_overtake(sim);
        let mut poses = BTreeMap::new();
        for &unit in health.keys() {
            let Some(state) = sim.entity(unit) else { continue };
            poses.insert(unit, Pose { state, target: movement::target_of(sim, unit) });
        }
        let meter = sim.threat().ranked(Unit::Dragon);
        self.frames.push(Frame { time: self.now, poses, meter, healed: self.healed.take() });
        let health_left = |unit: Unit| Some((health.get(&unit)? / unit.profile().health) as f32);
        self.replay.record_with_health(sim, self.now, health_left)?;
        self.now += dt;
        Ok(())
    }

    fn note_overtake(&mut self, sim: &Simulation<Unit>) {
        let leaders = sim.threat().highest(Unit::Dragon).zip(sim.threat().target(Unit::Dragon));
        let Some((challenger, target)) = leaders else { return };
        let threat = |source| sim.threat().threat(Unit::Dragon, source);
        let beat = Beat::Overtake { challenger, target };
        if threat(challenger) > threat(target) && self.beats.iter().all(|it| it.1 != beat) {
            self.note(beat);
        }
    }
}
