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

/// Records the last seconds of a fight, and exports them as a web page. It needs the feature `replay`.
///
/// The page has a map with ranges, targets and leashes, a timeline, and the threat table of the entity that you click.
/// The recorder only reads the host, so it changes no result and consumes none of your events.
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
    /// Creates a recorder of the whole host, which keeps the last `window` of game time.
    ///
    /// Between calls it holds at most `max_bytes` on the heap, and drops its oldest frames to stay within that limit.
    /// While it records a frame, it needs extra memory for that frame.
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

    /// Records only the entities in this area of a zone. The cost depends on how many they are.
    #[must_use]
    pub fn with_area(self, zone: Zone, area: Region) -> Self {
        Self { scope: Scope::Part(everyone_in(zone, area)), ..self }
    }

    /// Sets the least time between frames. By default, each call to [`record`](Self::record) records one.
    ///
    /// Events, notes and marks keep their own times.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Records a frame, if one is due. Call it after each tick, with `now` as the time on your game's clock.
    ///
    /// The events, notes and marks since the last call get that time too. Anything that was recorded at `now` or later
    /// is replaced, so after a rollback you just record again.
    ///
    /// # Errors
    ///
    /// [`RecordError::FrameTooLarge`] if this frame and its events, notes and marks exceed `max_bytes` by themselves.
    /// They are dropped, and you can go on recording.
    pub fn record(&mut self, sim: &Simulation<Id>, now: Duration) -> Result<(), RecordError> {
        self.record_with_health(sim, now, |_| None)
    }

    /// Like [`record`](Self::record), but also records health for the map to show.
    ///
    /// `health_of` returns the share of its health that an entity has left, from 0 to 1, or `None` to show none. Other
    /// numbers are clamped, and NaN counts as `None`.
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

    /// Adds an event to the timeline, with its cause. Call it for each event that you poll from the host.
    ///
    /// The recorder keeps deaths, despawns, revivals, new targets, casts and changes of a mob's aggro state, if they
    /// concern a recorded entity. If you pass no events, the page shows the changes between frames instead.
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

    /// Adds your own text to the timeline. `about` is the entity that it concerns, if any.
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

    /// Returns how many bytes the recorder holds on the heap, which is never more than `max_bytes`.
    pub fn used_bytes(&self) -> usize {
        self.history.bytes
    }

    /// Returns the recording as one self-contained HTML page. The page does not count towards `max_bytes`.
    ///
    /// `name_of` returns an entity's display name. It is called once for each entity, including any that have since
    /// despawned. The title, names and notes are shown as plain text, whatever they contain.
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
