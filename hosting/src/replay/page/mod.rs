//! A recording as one web page that needs nothing else.

use selection_core::{Axis, EntityId};
use serde::Serialize;

use super::{
    history::History,
    moment::Moment,
    tracks::{self, Roster, Tracks},
};

const BEFORE_DATA: &str =
    concat!(include_str!("layout.html"), r#"<script id="data" type="application/json">"#);
const AFTER_DATA: &str = concat!(
    "</script>\n<script>\n\"use strict\";\n",
    include_str!("recording.js"),
    include_str!("camera.js"),
    include_str!("map.js"),
    include_str!("details.js"),
    include_str!("threat.js"),
    include_str!("timeline.js"),
    include_str!("controls.js"),
    "</script>\n</body>\n</html>\n",
);

/// What the page takes from the host's options.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub(super) up_axis: Axis,
    pub(super) melee_margin: f64,
    pub(super) ranged_margin: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    title: &'a str,
    up_axis: usize,
    melee_margin: f64,
    ranged_margin: f64,
    /// Each frame's, in seconds.
    times: Vec<f64>,
    names: Vec<String>,
    entities: Vec<Tracks>,
    moments: Vec<TimedMoment>,
}

#[derive(Serialize)]
struct TimedMoment {
    time: f64,
    #[serde(flatten)]
    moment: Moment<usize>,
}

pub(super) fn render<Id: EntityId>(
    history: &History<Id>,
    settings: Settings,
    title: &str,
    name_of: &mut dyn FnMut(Id) -> String,
) -> String {
    let mut roster = Roster::default();
    let entities = tracks::trace(history.frames.iter(), &mut roster);
    let moments = moments(history, &mut roster);
    let data = Data {
        title,
        up_axis: settings.up_axis as usize,
        melee_margin: settings.melee_margin,
        ranged_margin: settings.ranged_margin,
        times: history.frames.iter().map(|frame| frame.time.as_secs_f64()).collect(),
        names: roster.ids.into_iter().map(name_of).collect(),
        entities,
        moments,
    };
    // serde_json refuses only maps with keys that are not strings, and `Data` has none.
    let json = serde_json::to_string(&data).unwrap_or_default();
    // With no `<`, nothing can end the script element or open a comment in it. JSON has the
    // character only in strings, where the escape means the same.
    [BEFORE_DATA, &json.replace('<', "\\u003c"), AFTER_DATA].concat()
}

fn moments<Id: EntityId>(history: &History<Id>, roster: &mut Roster<Id>) -> Vec<TimedMoment> {
    // A note made just before the page is asked for has no time yet, and belongs at the end.
    let last_frame = history.frames.back().map(|frame| frame.time);
    let end = last_frame.max(history.moments.back().map(|dated| dated.time)).unwrap_or_default();
    let dated = history.moments.iter().map(|dated| (dated.time, &dated.moment));
    let undated = history
        .undated
        .iter()
        .filter(|undated| undated.condition.is_none())
        .map(|undated| (end, &undated.moment));
    let timed = dated.chain(undated).map(|(time, moment)| TimedMoment {
        time: time.as_secs_f64(),
        moment: moment.renumbered(|id| roster.number_of(id)),
    });
    timed.collect()
}
