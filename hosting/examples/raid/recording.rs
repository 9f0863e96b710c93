//! What happened, for the report, the replay and the tests.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{Explanation, RankedSource, ThreatReason, prelude::*};

use crate::{movement, units::Unit};

#[derive(Default)]
pub struct Recording {
    pub now: Duration,
    pub beats: Vec<(Duration, Beat)>,
    pub frames: Vec<Frame>,
    pub weapons: BTreeMap<Unit, Weapon>,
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
    pub healed: Option<Unit>,
}

pub struct Pose {
    pub state: EntityState<Unit>,
    pub health: f64,
    pub target: Option<Unit>,
}

impl Recording {
    pub fn note(&mut self, beat: Beat) {
        self.beats.push((self.now, beat));
    }

    pub fn heal(&mut self, patient: Unit) {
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
    ) {
        self.note_overtake(sim);
        let mut poses = BTreeMap::new();
        for (&unit, &health) in health {
            let Some(state) = sim.entity(unit) else { continue };
            poses.insert(unit, Pose { state, health, target: movement::target_of(sim, unit) });
            if let Some(weapon) = sim.targeting().weapon(unit, WeaponSlot::PRIMARY) {
                self.weapons.entry(unit).or_insert_with(|| weapon.clone());
            }
        }
        let meter = sim.threat().ranked(Unit::Dragon);
        self.frames.push(Frame { time: self.now, poses, meter, healed: self.healed.take() });
        self.now += dt;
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
