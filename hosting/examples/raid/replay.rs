//! The fight as one web page that needs nothing else.

use serde_json::{Value, json};

use crate::{
    recording::{Beat, Frame, Recording},
    story,
    units::{self, Unit},
};

/// The page for what [`data`] returned.
pub fn page(data: &Value) -> String {
    // With no `<`, nothing can end the script element or open a comment in it. JSON has the
    // character only in strings, where the escape means the same.
    let json = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that a name that looks like a placeholder is left alone.
    include_str!("replay.html")
        .replacen("/*SCRIPT*/", include_str!("replay.js"), 1)
        .replacen("/*DATA*/", &json, 1)
}

/// Everything that the page draws. A unit is named by its place in `units`.
pub fn data(recording: &Recording) -> Value {
    let story = story::tell(recording).into_iter().map(
        |line| json!({ "time": line.time.as_secs_f64(), "text": line.text, "isSwitch": line.is_switch }),
    );
    let (mut switches, mut bursts) = (Vec::new(), Vec::new());
    for (time, beat) in recording.beats.iter().map(|&(time, beat)| (time.as_secs_f64(), beat)) {
        match beat {
            Beat::Switch(it) if it.monster == Unit::Dragon => switches
                .push(json!({ "time": time, "unit": index(it.new), "cause": story::cause(it) })),
            Beat::Burst { source, radius, .. } => {
                bursts.push(json!({ "time": time, "unit": index(source), "radius": radius }));
            }
            _ => {}
        }
    }
    json!({
        "units": Value::from_iter(units::everyone().map(|it| unit(recording, it))),
        "boss": index(Unit::Dragon),
        "healer": index(Unit::Priest),
        "frames": Value::from_iter(recording.frames.iter().map(frame)),
        "story": Value::from_iter(story),
        "switches": switches,
        "bursts": bursts,
    })
}

fn unit(recording: &Recording, unit: Unit) -> Value {
    let weapon = recording.weapons.get(&unit).map(
        |it| json!({ "range": it.range(), "minRange": it.min_range(), "cone": it.cone_degrees() }),
    );
    json!({
        "name": unit.to_string(),
        "role": unit.profile().role,
        "health": unit.profile().health,
        "radius": round(unit.initial_state().body_radius),
        "isMonster": unit.is_monster(),
        "weapon": weapon,
    })
}

fn frame(frame: &Frame) -> Value {
    let poses = units::everyone().map(|unit| {
        let pose = frame.poses.get(&unit)?;
        let ([x, y, _], [facing_x, facing_y, _]) = (pose.state.position, pose.state.facing);
        Some(json!({
            "x": round(x),
            "y": round(y),
            "angle": round(facing_y.atan2(facing_x)),
            "health": pose.health,
            "target": pose.target.and_then(index),
        }))
    });
    let meter = frame.meter.iter().map(|line| {
        json!({ "unit": index(line.source), "threat": line.threat.round(), "share": line.share })
    });
    json!({
        "time": frame.time.as_secs_f64(),
        "poses": Value::from_iter(poses),
        "meter": Value::from_iter(meter),
        "healed": frame.healed.and_then(index),
    })
}

fn index(unit: Unit) -> Option<usize> {
    units::everyone().position(|it| it == unit)
}

fn round(number: f32) -> f64 {
    (f64::from(number) * 100.0).round() / 100.0
}
