//! The recorder's calls.

use std::{fmt, time::Duration};

use selection_core::{EntityId, GeometryError, Metric, Point, Region, Zone};

use super::{
    error::RecordError,
    frame::Frame,
    history::{Condition, History},
    moment::{Moment, Sentence},
    page::{self, Settings},
    scope::Scope,
};
use crate::{
    entities::{everyone_in, whole_world},
    event::HostEvent,
    simulation::Simulation,
};

/// Keeps the last seconds of a host, and shows them as a web page: a map with ranges, targets and
/// leashes, a timeline, and the threat of whichever entity is clicked. It needs the feature `replay`.
///
/// It only reads the host, so it changes no result and takes no event from the game.
///
/// ```
/// use std::time::Duration;
/// use targeting_hosting::{Recorder, prelude::*};
///
/// let mut host = Host::<u64>::builder().threat(ThreatOptions::default()).build()?;
/// host.spawn(1, EntityState::npc([0.0, 0.0, 0.0]))?;
/// host.spawn(2, EntityState::player([5.0, 0.0, 0.0]))?;
///
/// // The last 30 seconds, in at most 16 MiB.
/// let mut recorder = Recorder::new(Duration::from_secs(30), 16 << 20);
/// let dt = Duration::from_millis(100);
/// for tick in 1..=20 {
///     host.report_damage(2, 1, 10.0)?;
///     host.tick(dt, &mut ());
///     while let Some(event) = host.poll_event() {
///         recorder.observe(&host, &event);
///     }
///     recorder.record(&host, dt * tick)?;
/// }
///
/// let html = recorder.page("The ogre's cave", |id| if id == 1 { "Ogre" } else { "Hero" });
/// assert!(html.contains("Ogre"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recorder<Id> {
    window: Duration,
    interval: Duration,
    scope: Scope,
    settings: Settings,
    history: History<Id>,
}

impl<Id: EntityId> Recorder<Id> {
    /// A recorder of the whole host, which keeps the last `window` of game time.
    ///
    /// Between calls it holds at most `max_bytes` on the heap, and drops its oldest frames to stay
    /// there. While it takes a frame, it needs working room for that frame as well.
    pub fn new(window: Duration, max_bytes: usize) -> Self {
        Self {
            window,
            interval: Duration::ZERO,
            scope: Scope::World,
            settings: Settings::default(),
            history: History::new(max_bytes),
        }
    }

    /// Records only this zone. With the built-in index, the rest of the world then costs nothing.
    #[must_use]
    pub fn with_zone(self, zone: Zone) -> Self {
        self.with_area(zone, whole_world())
    }

    /// Records only whoever is in this part of a zone, at a cost that follows their number.
    #[must_use]
    pub fn with_area(self, zone: Zone, area: Region) -> Self {
        Self { scope: Scope::Part(everyone_in(zone, area)), ..self }
    }

    /// Lets at least this much time pass between frames. Without it, each call to
    /// [`record`](Self::record) takes one. Events, notes and marks keep their own times.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Takes a frame, if one is due. Call it after each tick, with the time on the game's own clock.
    ///
    /// The events, notes and marks since the last call get that time too. Whatever was recorded at
    /// `now` or later is replaced, so a game that rolls back just records again.
    ///
    /// # Errors
    ///
    /// [`RecordError::FrameTooLarge`], if the frame and what came with it exceed the cap by themselves.
    /// They are dropped, and the recorder can go on.
    pub fn record(&mut self, sim: &Simulation<Id>, now: Duration) -> Result<(), RecordError> {
        self.record_with_health(sim, now, |_| None)
    }

    /// Like [`record`](Self::record), and the map shows the share of its health that each entity has
    /// left, from 0 to 1. Other numbers are clamped, and NaN counts as `None`.
    ///
    /// # Errors
    ///
    /// As for [`record`](Self::record).
    pub fn record_with_health(
        &mut self,
        sim: &Simulation<Id>,
        now: Duration,
        mut health_of: impl FnMut(Id) -> Option<f32>,
    ) -> Result<(), RecordError> {
        self.history.rewind(now);
        self.history.forget_before(now.saturating_sub(self.window));
        let margins = sim.threat().options();
        self.settings = Settings {
            up_axis: sim.world().up_axis(),
            melee_margin: margins.melee_margin(),
            ranged_margin: margins.ranged_margin(),
        };
        let last = self.history.frames.back();
        let is_due = last.is_none_or(|last| now.saturating_sub(last.time) >= self.interval);
        let frame = is_due.then(|| Frame::capture(sim, now, &self.scope.ids(sim), &mut health_of));
        self.history.advance(now, frame)
    }

    /// Puts an event that the game has polled on the timeline, with its cause.
    ///
    /// It keeps deaths, despawns, revivals, new targets, casts and watchers' changes of state, if they concern
    /// someone who is recorded. A page with no events shows the changes between its frames instead.
    pub fn observe(&mut self, sim: &Simulation<Id>, event: &HostEvent<Id>) {
        let Some(sentence) = Sentence::of(event, sim) else { return };
        if matches!(event, HostEvent::Despawned(_)) {
            self.history.add_if(Condition::HasCombatant, Moment::Event(sentence));
        } else if sentence.entities().any(|id| self.scope.contains(sim, id)) {
            self.history.add(Moment::Event(sentence));
        } else {
            self.history.add_if(Condition::HasEither, Moment::Event(sentence));
        }
    }

    /// Puts a line of the game's own on the timeline, about one entity or about none.
    pub fn note(&mut self, about: Option<Id>, text: impl Into<String>) {
        self.history.add(Moment::Note { subject: about, text: text.into().into_boxed_str() });
    }

    /// Draws a dashed arrow on the map for a moment, such as for a heal.
    pub fn mark_line(&mut self, source: Id, target: Id) {
        self.history.add(Moment::Line { subject: source, object: target });
    }

    /// Draws a circle on the map for a moment, in the source's colour, such as for a blast.
    ///
    /// # Errors
    ///
    /// If a coordinate or the radius is out of range, as for [`Region::sphere`].
    pub fn mark_circle(
        &mut self,
        source: Id,
        centre: impl Into<Point>,
        radius: f32,
    ) -> Result<(), GeometryError> {
        let centre = centre.into();
        Region::sphere(centre, radius, Metric::default())?;
        self.history.add(Moment::Circle { subject: source, centre, radius });
        Ok(())
    }

    /// What it holds on the heap now, which is never more than its cap.
    pub fn used_bytes(&self) -> usize {
        self.history.bytes
    }

    /// The recording as one HTML page, which loads nothing. The page is outside the cap.
    ///
    /// `name_of` is asked once for each entity, and some may have despawned since. The title, names
    /// and notes are shown as text, whatever they contain.
    pub fn page<Name: fmt::Display>(
        &self,
        title: &str,
        mut name_of: impl FnMut(Id) -> Name,
    ) -> String {
        page::render(&self.history, self.settings, title, &mut |id| name_of(id).to_string())
    }
}

impl<Id> fmt::Debug for Recorder<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("window", &self.window)
            .field("scope", &self.scope)
            .field("frames", &self.history.frames.len())
            .field("used_bytes", &self.history.bytes)
            .field("max_bytes", &self.history.max_bytes)
            .finish_non_exhaustive()
    }
}
