//! Frames turned into the changes of each entity, so that whoever stands still adds nothing to a page.

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::{EntityId, Point};
use serde::Serialize;

use super::frame::{Body, Casting, Entry, Frame, Reach, Target, Watch};

/// Numbers ids as they first appear. The page knows an entity only by its number.
#[derive_where(Default)]
pub(super) struct Roster<Id> {
    numbers: HashMap<Id, usize>,
    /// By number.
    pub(super) ids: Vec<Id>,
}

impl<Id: EntityId> Roster<Id> {
    pub(super) fn number_of(&mut self, id: Id) -> usize {
        *self.numbers.entry(id).or_insert_with(|| {
            self.ids.push(id);
            self.ids.len() - 1
        })
    }
}

/// One entity through time. Its body is `None` while it is not in the recording.
#[derive(Default, Serialize)]
pub(super) struct Tracks {
    body: Track<Option<Body>>,
    position: Track<Point>,
    facing: Track<Point>,
    health: Track<Option<f32>>,
    weapons: Track<Vec<Reach>>,
    targets: Track<Vec<Target<usize>>>,
    watch: Track<Option<Watch>>,
    cast: Track<Option<Casting>>,
    threat: Track<Vec<Entry<usize>>>,
}

/// Each value holds from its frame until the next one's.
#[derive(Default, Serialize)]
struct Track<T> {
    frames: Vec<usize>,
    values: Vec<T>,
}

impl<T: PartialEq> Track<T> {
    fn set(&mut self, frame: usize, value: T) {
        if self.values.last() != Some(&value) {
            self.frames.push(frame);
            self.values.push(value);
        }
    }
}

/// The tracks of everyone in the frames, by number. Those who are only mentioned get later numbers.
pub(super) fn trace<'a, Id: EntityId>(
    frames: impl Iterator<Item = &'a Frame<Id>> + Clone,
    roster: &mut Roster<Id>,
) -> Vec<Tracks> {
    for pose in frames.clone().flat_map(|frame| &frame.poses) {
        roster.number_of(pose.id);
    }
    let mut everyone: Vec<Tracks> = roster.ids.iter().map(|_| Tracks::default()).collect();
    let mut previous: Option<&Frame<Id>> = None;
    for (index, frame) in frames.enumerate() {
        let before = previous.replace(frame).into_iter().flat_map(|previous| &previous.poses);
        for gone in before.filter(|pose| !frame.contains(pose.id)) {
            let tracks = &mut everyone[roster.number_of(gone.id)];
            tracks.body.set(index, None);
            tracks.targets.set(index, Vec::new());
            tracks.threat.set(index, Vec::new());
        }
        for (row, pose) in (0..).zip(&frame.poses) {
            let tracks = &mut everyone[roster.number_of(pose.id)];
            tracks.body.set(index, Some(pose.body));
            tracks.position.set(index, pose.position);
            tracks.facing.set(index, shortened(pose.facing));
            tracks.health.set(index, pose.health.map(to_thousandths));
            tracks.weapons.set(index, frame.weapons.of(row).collect());
            tracks.watch.set(index, frame.watchers.of(row).next());
            tracks.cast.set(index, frame.casts.of(row).next());
            let targets = (frame.targets.of(row))
                .map(|Target { entity, by }| Target { entity: roster.number_of(entity), by });
            tracks.targets.set(index, targets.collect());
            let table = (frame.threat.of(row))
                .map(|Entry { source, threat }| Entry { source: roster.number_of(source), threat });
            tracks.threat.set(index, table.collect());
        }
    }
    everyone
}

/// The same direction in few digits.
fn shortened(facing: Point) -> Point {
    let longest = facing.into_iter().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max);
    facing.map(|component| to_thousandths(component / longest))
}

fn to_thousandths(number: f32) -> f32 {
    (number * 1000.0).round() / 1000.0
}
