//! Whom an ability may target.

use alloc::{string::String, vec::Vec};

use targeting_support::{options::Limits, plain_values};

use crate::{id::Layers, space::Life};

/// What a target is to the source of an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Affinity {
    /// The source itself: `self` in a config file.
    #[cfg_attr(feature = "serde", serde(rename = "self", alias = "Self"))]
    Oneself,
    /// An ally other than the source.
    #[cfg_attr(feature = "serde", serde(alias = "Friendly"))]
    Friendly,
    /// Neither an ally nor an enemy.
    #[cfg_attr(feature = "serde", serde(alias = "Neutral"))]
    Neutral,
    /// An enemy.
    #[cfg_attr(feature = "serde", serde(alias = "Hostile"))]
    Hostile,
}

plain_values!(Affinity = Shape::Words(&["self", "friendly", "neutral", "hostile"]));

targeting_support::options! {
    /// Whom an ability may target. Abilities share policies by name.
    #[must_use]
    pub struct AbilityPolicy {
        /// Whether an activation with no target is refused.
        needs_target: bool = true;
        /// What the target may be to the source.
        targets: Vec<Affinity> = ANYONE.into(), accessors(by_hand);
        /// How far away the target may be. Unset, any distance will do.
        range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// The full angle around the source's facing that the target must be in.
        cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// Whether range and cone are measured to the target's edge.
        count_body_radius: bool = false;
        /// Whether range runs from the source's edge.
        count_own_radius: bool = false;
        /// Whether projectiles and loot have their side's relation, whatever `exclude_non_combatants` says.
        non_combatants: bool = false;
        /// Whether the target must be alive, dead or either.
        life: Life = Life::Alive;
        /// Whether the line of sight must be clear.
        line_of_sight: bool = false;
        /// Whether the target may be hidden from the source, as in a blast.
        allow_hidden: bool = false;
        /// The names of the game's own checks.
        checks: Vec<String> = Vec::new(), accessors(by_hand);
        /// Whether it is aimed at a point and never at an entity, whatever `needs_target` says. Range,
        /// cone and line of sight then run to the point.
        needs_point: bool = false;
        /// What is added to the range, so that latency does not refuse an honest client.
        range_leeway: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// What is added to the range when a cast finishes. Unset, it is `range_leeway`.
        finish_range_leeway: Option<f32> = None, limits(Limits::NOT_NEGATIVE), accessors(by_hand);
        /// Anything nearer than this is refused, but for the source itself.
        min_range: f32 = 0.0, limits(Limits::new(0, range.unwrap_or(f32::MAX), "from 0 to `range`"));
        /// The layers that the target may be on.
        layer_mask: Layers = Layers::ALL;
        /// Whether a point beyond the range is moved to the range, and not refused.
        clamp_point: bool = false;
        /// Whether a cast is judged again as it finishes, and at each tick of its channel. Otherwise it fails only by
        /// a death, a despawn, a change of zone, a silence or an interrupt.
        judge_again: bool = true;
    }
}

const ANYONE: [Affinity; 4] =
    [Affinity::Oneself, Affinity::Friendly, Affinity::Neutral, Affinity::Hostile];

impl AbilityPolicy {
    /// Needs a living target that is in the source's zone and not hidden from it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the target may be to the source.
    pub fn with_targets(self, targets: impl IntoIterator<Item = Affinity>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    /// What is added to the range when a cast finishes. It is `range_leeway` unless it was set.
    pub fn finish_range_leeway(&self) -> f32 {
        self.finish_range_leeway.unwrap_or(self.range_leeway)
    }

    /// Sets what is added to the range when a cast finishes, in place of `range_leeway`.
    pub fn with_finish_range_leeway(self, leeway: f32) -> Self {
        Self { finish_range_leeway: Some(leeway), ..self }
    }

    /// Adds a rule of the game's own, which its [`AbilityCheck`](crate::AbilityCheck) knows by this name.
    pub fn with_check(mut self, name: impl Into<String>) -> Self {
        self.checks.push(name.into());
        self
    }
}
