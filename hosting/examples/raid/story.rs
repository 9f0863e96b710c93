//! The recorded beats in words.

use std::time::Duration;

use targeting_hosting::ThreatReason;

use crate::{
    recording::{Beat, Recording, Switch},
    units::Unit,
};

pub struct Line {
    pub time: Duration,
    pub text: String,
    /// Whether the library decided it.
    pub is_switch: bool,
}

/// One line for each beat, or for each run of beats in which the whelps act alike.
pub fn tell(recording: &Recording) -> Vec<Line> {
    let alike = |a: &(Duration, Beat), b: &(Duration, Beat)| match (a.1, b.1) {
        (Beat::Switch(one), Beat::Switch(other)) => {
            a.0 == b.0
                && one.new == other.new
                && ![one.monster, other.monster].contains(&Unit::Dragon)
        }
        _ => false,
    };
    let line = |run: &[(Duration, Beat)]| {
        let (time, beat) = run[0];
        Line { time, text: describe(beat, run.len()), is_switch: matches!(beat, Beat::Switch(_)) }
    };
    recording.beats.chunk_by(alike).map(line).collect()
}

pub fn describe(beat: Beat, count: usize) -> String {
    match beat {
        Beat::Cast { source, ability: "throw", target } => {
            format!("{source} pulls {target} with a thrown axe")
        }
        Beat::Cast { source, ability: "taunt", target } => format!("{source} taunts {target}"),
        Beat::Cast { source, ability, .. } => format!("{source} casts {ability}"),
        Beat::Burst { source, ability, radius, hits } => {
            format!("{source}'s {ability} hits {hits} enemies within {radius} m")
        }
        Beat::Hatch => "Whelps hatch and join the fight".into(),
        Beat::Overtake { challenger, target } => {
            format!("{challenger} passes {target} on the meter, short of the margin")
        }
        Beat::Switch(switch) if count > 1 => {
            format!("{count} whelps turn to {}: {}", switch.new, cause(switch))
        }
        Beat::Switch(switch) => {
            format!("{} turns to {}: {}", switch.monster, switch.new, cause(switch))
        }
        Beat::Death { victim, killer } => format!("{killer} kills {victim}"),
    }
}

fn cause(switch: Switch) -> String {
    match (switch.reason, switch.previous, switch.share) {
        (ThreatReason::Forced, ..) => "taunted".into(),
        (ThreatReason::Removed, ..) => "next on the meter".into(),
        (_, None, _) => "first on the table".into(),
        // The priest has no weapon, and so no other threat.
        _ if switch.new == Unit::Priest => "healing threat".into(),
        (_, Some(previous), Some(share)) => format!("{:.0}% of {previous}'s threat", share * 100.0),
        (_, Some(_), None) => "more threat".into(),
    }
}
