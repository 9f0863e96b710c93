//! Frames and moments in order of time, within a cap.

use std::{collections::LinkedList, mem, time::Duration};

use selection_core::EntityId;

use super::{error::RecordError, frame::Frame, moment::Moment};

/// The lists are linked because those have no spare capacity and never double, so `bytes` is exact.
#[derive(Clone)]
pub(super) struct History<Id> {
    pub(super) frames: LinkedList<Frame<Id>>,
    pub(super) moments: LinkedList<Dated<Id>>,
    /// The moments since the last [`advance`](Self::advance), which gives them their time.
    pub(super) undated: LinkedList<Dated<Id>>,
    /// What the undated moments take, with those for which there was no room.
    undated_bytes: usize,
    /// What all three lists hold on the heap.
    pub(super) bytes: usize,
    pub(super) max_bytes: usize,
}

#[derive(Clone)]
pub(super) struct Dated<Id> {
    pub(super) time: Duration,
    pub(super) moment: Moment<Id>,
    /// Only an undated moment has one.
    pub(super) condition: Option<Condition>,
}

/// What the frame before an event must show, for the event to be kept.
///
/// After a rollback, the latest frames are from a future that is being replaced. Which frame came before an event is
/// known only once the game gives the time.
#[derive(Clone, Copy)]
pub(super) enum Condition {
    /// Its subject, alive. Shots and corpses despawn all the time, and would bury the rest.
    HasCombatant,
    /// Its subject or its object, who may have just left the recorded part of the world.
    HasEither,
}

impl Condition {
    fn holds<Id: EntityId>(self, moment: &Moment<Id>, frame: Option<&Frame<Id>>) -> bool {
        let (Moment::Event(sentence), Some(frame)) = (moment, frame) else { return false };
        match self {
            Self::HasCombatant => frame.has_combatant(sentence.subject),
            Self::HasEither => sentence.entities().any(|id| frame.contains(id)),
        }
    }
}

/// Events that wait for their condition take at most this part of the cap, since most are about the rest of the world.
const WAITING_SHARE: usize = 16;

impl<Id: EntityId> History<Id> {
    pub(super) fn new(max_bytes: usize) -> Self {
        Self {
            frames: LinkedList::new(),
            moments: LinkedList::new(),
            undated: LinkedList::new(),
            undated_bytes: 0,
            bytes: 0,
            max_bytes,
        }
    }

    pub(super) fn add(&mut self, moment: Moment<Id>) {
        self.push(moment, None);
    }

    /// Adds an event if the frame before it meets the condition.
    pub(super) fn add_if(&mut self, condition: Condition, moment: Moment<Id>) {
        if condition.holds(&moment, self.frames.back()) {
            self.push(moment, None);
        } else if self.undated_bytes.saturating_add(moment_bytes(&moment))
            <= self.max_bytes / WAITING_SHARE
        {
            self.push(moment, Some(condition));
        }
    }

    fn push(&mut self, moment: Moment<Id>, condition: Option<Condition>) {
        let bytes = moment_bytes(&moment);
        self.undated_bytes = self.undated_bytes.saturating_add(bytes);
        // Past the cap it is only counted, and the next `advance` reports it.
        if self.undated_bytes <= self.max_bytes {
            self.make_room(bytes);
            self.bytes += bytes;
            self.undated.push_back(Dated { time: Duration::ZERO, moment, condition });
        }
    }

    /// Dates the new moments and adds the frame, or drops them all if together they exceed the cap.
    pub(super) fn advance(
        &mut self,
        now: Duration,
        frame: Option<Frame<Id>>,
    ) -> Result<(), RecordError> {
        self.settle_conditions();
        let for_frame = frame.as_ref().map_or(0, frame_bytes);
        let bytes = mem::take(&mut self.undated_bytes).saturating_add(for_frame);
        if bytes > self.max_bytes {
            for dated in mem::take(&mut self.undated) {
                self.bytes -= moment_bytes(&dated.moment);
            }
            return Err(RecordError::FrameTooLarge { bytes, max_bytes: self.max_bytes });
        }
        self.make_room(for_frame);
        self.bytes += for_frame;
        self.frames.extend(frame);
        self.undated.iter_mut().for_each(|dated| dated.time = now);
        self.moments.append(&mut self.undated);
        Ok(())
    }

    fn settle_conditions(&mut self) {
        let before = self.frames.back();
        let fails = |dated: &mut Dated<Id>| {
            dated.condition.take().is_some_and(|condition| !condition.holds(&dated.moment, before))
        };
        let freed: usize =
            self.undated.extract_if(fails).map(|dated| moment_bytes(&dated.moment)).sum();
        self.bytes -= freed;
        // A count that is past the cap stands for moments that were lost, and must still be reported.
        if self.undated_bytes <= self.max_bytes {
            self.undated_bytes -= freed;
        }
    }

    /// Drops whatever is from `time` or later.
    pub(super) fn rewind(&mut self, time: Duration) {
        while self.frames.back().is_some_and(|frame| frame.time >= time) {
            self.bytes -= self.frames.pop_back().as_ref().map_or(0, frame_bytes);
        }
        while self.moments.back().is_some_and(|dated| dated.time >= time) {
            self.bytes -= self.moments.pop_back().map_or(0, |dated| moment_bytes(&dated.moment));
        }
    }

    pub(super) fn forget_before(&mut self, time: Duration) {
        while self.oldest_time().is_some_and(|oldest| oldest < time) {
            self.drop_oldest();
        }
    }

    fn make_room(&mut self, bytes: usize) {
        while self.bytes.saturating_add(bytes) > self.max_bytes && self.oldest_time().is_some() {
            self.drop_oldest();
        }
    }

    fn oldest_time(&self) -> Option<Duration> {
        let of_frames = self.frames.front().map(|frame| frame.time);
        of_frames.into_iter().chain(self.moments.front().map(|dated| dated.time)).min()
    }

    /// Drops the frame and the moments of the earliest time.
    fn drop_oldest(&mut self) {
        let oldest = self.oldest_time();
        if self.frames.front().is_some_and(|frame| Some(frame.time) == oldest) {
            self.bytes -= self.frames.pop_front().as_ref().map_or(0, frame_bytes);
        }
        while self.moments.front().is_some_and(|dated| Some(dated.time) == oldest) {
            self.bytes -= self.moments.pop_front().map_or(0, |dated| moment_bytes(&dated.moment));
        }
    }
}

fn frame_bytes<Id: EntityId>(frame: &Frame<Id>) -> usize {
    node_bytes::<Frame<Id>>() + frame.heap_bytes()
}

fn moment_bytes<Id: EntityId>(moment: &Moment<Id>) -> usize {
    node_bytes::<Dated<Id>>() + moment.heap_bytes()
}

/// A list's node is its value and two pointers.
fn node_bytes<T>() -> usize {
    size_of::<(T, [usize; 2])>()
}
