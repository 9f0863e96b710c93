//! The options of the selected target.

use targeting_support::{DEFAULT_MAX_UNREAD, options::Limits};

targeting_support::options! {
    /// The options of target selection: what may be selected, and which clients are told about it.
    ///
    /// An *actor* is an entity that selects. In a config file, this is the section
    /// `target_selection`.
    #[must_use]
    pub struct TargetSelectionOptions {
        /// Whether target selection is on. While it is off, the default, nothing can be selected
        /// and no request is served.
        enabled: bool = false;
        /// Whether an actor may select itself. On by default.
        allow_self_target: bool = true;
        /// Whether corpses may be selected. Even then, a death clears the selections that were made
        /// before it. Off by default.
        allow_corpses: bool = false;
        /// The greatest distance at which a target can be selected. With 0 or unset, the default,
        /// anything in view can be.
        max_range: Option<f32> = None, spelling(zero_is_none), limits(Limits::NOT_NEGATIVE), accessors(by_hand);
        /// The greatest distance at which tab targeting finds targets. If unset, the default, it
        /// finds anything that can be selected.
        cycle_range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// The full angle, in degrees and centred on the actor's facing, whose targets come first
        /// in tab targeting. The default is 360.
        cycle_cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// The most selections that are validated again in one tick. Those that have waited longest
        /// go first. The default is 256.
        max_revalidations_per_tick: u32 = 256, limits(Limits::AT_LEAST_ONE);
        /// The most requests from one client that are validated in one tick. Further ones are
        /// refused as `RateLimited`, except that clearing always works. The default is 16.
        max_requests_per_tick: u32 = 16, limits(Limits::AT_LEAST_ONE);
        /// Whether clients are told the selected targets of the actors that they can see (target of
        /// target). Off by default.
        reveal_targets: bool = false;
        /// Host only: whether clients are shown a mob's threat target as its selected target. Off
        /// by default.
        reveal_threat_targets: bool = false;
        /// The most actor and client pairs that are checked in one tick to reveal targets. A tick
        /// always finishes the actor that it is checking, so it can go slightly over. The default
        /// is 65536.
        max_reveal_checks_per_tick: u32 = 65_536, limits(Limits::AT_LEAST_ONE);
        /// How many unread events from earlier ticks are kept. A host ignores this and uses its own
        /// `max_unread_events`. The default is 65536.
        max_unread_events: u32 = DEFAULT_MAX_UNREAD;
        /// Host only: whether auto-attack prefers the attacker's selected target. Off by default.
        drive_auto_attack: bool = false;
    }
}

impl TargetSelectionOptions {
    /// Returns the greatest distance at which a target can be selected. `None` means anything in
    /// view.
    pub fn max_range(&self) -> Option<f32> {
        self.max_range
    }

    /// Sets the greatest distance at which a target can be selected. 0 means no limit.
    pub fn with_max_range(self, max_range: f32) -> Self {
        Self { max_range: (max_range != 0.0).then_some(max_range), ..self }
    }

    pub(crate) fn reveals_anything(&self) -> bool {
        self.reveal_targets || self.reveal_threat_targets
    }
}
