//! The options of the selected target.

use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};

targeting_support::options! {
    /// What may be selected, and who is told. In a config file this is the section `target_selection`.
    #[must_use]
    pub struct TargetSelectionOptions {
        /// While this is off, nothing can be selected and no request is served.
        enabled: bool = false;
        /// Whether an actor may select itself.
        allow_self_target: bool = true;
        /// Whether corpses may be selected. A death still clears the selections made before it.
        allow_corpses: bool = false;
        /// How far away a target may be. 0 is anything in view.
        max_range: Option<f32> = None, spelling(zero_is_none), limits(Limits::NOT_NEGATIVE), accessors(by_hand);
        /// How far away cycling looks. Unset, it takes anything that can be selected.
        cycle_range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// The full angle ahead of the actor in which cycling takes its first targets.
        cycle_cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// How many selections one tick checks again at most.
        max_revalidations_per_tick: u32 = 256, limits(Limits::AT_LEAST_ONE);
        /// How many of one client's requests are validated in one tick.
        max_requests_per_tick: u32 = 16, limits(Limits::AT_LEAST_ONE);
        /// Whether observers are told whom an actor has selected.
        reveal_targets: bool = false;
        /// For a host: whether observers are shown a mob's threat target as its selection.
        reveal_threat_targets: bool = false;
        /// How many pairs of an actor and a client one tick checks for reveals, to the next whole actor.
        max_reveal_checks_per_tick: u32 = 65_536, limits(Limits::AT_LEAST_ONE);
        /// How many unread events from earlier ticks are kept. A host uses its own option instead.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// For a host: whether attackers prefer their selected target.
        drive_auto_attack: bool = false;
    }
}

impl TargetSelectionOptions {
    /// How far away a target may be, or `None` for anything in view.
    pub fn max_range(&self) -> Option<f32> {
        self.max_range
    }

    /// Limits how far away a target may be. 0 is no limit.
    pub fn with_max_range(self, max_range: f32) -> Self {
        Self { max_range: (max_range != 0.0).then_some(max_range), ..self }
    }

    pub(crate) fn reveals_anything(&self) -> bool {
        self.reveal_targets || self.reveal_threat_targets
    }
}
