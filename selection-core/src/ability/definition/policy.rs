//! Whom an ability may target.

use alloc::{string::String, vec::Vec};

use targeting_support::{options::Limits, plain_values};

use crate::{id::Layers, space::Life};

/// How a target relates to the caster of an ability: itself, an ally, a neutral or an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Affinity {
    /// The caster itself: `"self"` in a config file.
    #[cfg_attr(feature = "serde", serde(rename = "self", alias = "Self"))]
    Oneself,
    /// An ally other than the caster.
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
    /// The targeting rules of an ability: valid targets, range, facing and line of sight.
    ///
    /// Abilities refer to a policy by name, so several can share one.
    #[must_use]
    pub struct AbilityPolicy {
        /// Whether an activation without a target fails.
        needs_target: bool = true;
        /// Which targets are allowed: any of self, friendly, neutral and hostile.
        targets: Vec<Affinity> = ANYONE.into(), accessors(by_hand);
        /// The maximum distance to the target. If unset, the range is unlimited.
        range: Option<f32> = None, limits(Limits::NOT_NEGATIVE);
        /// The full angle, in degrees, of the cone around the caster's facing that the target must
        /// be in.
        cone_degrees: f32 = 360.0, limits(Limits::ANGLE);
        /// Whether range and cone are measured to the edge of the target's body instead of its
        /// centre.
        count_body_radius: bool = false;
        /// Whether range is measured from the edge of the caster's body instead of its centre.
        count_own_radius: bool = false;
        /// Whether projectiles and loot count as friendly or hostile according to their side, even
        /// if `exclude_non_combatants` makes them neutral elsewhere.
        non_combatants: bool = false;
        /// Whether the target must be alive, dead or either.
        life: Life = Life::Alive;
        /// Whether the caster needs a clear line of sight to the target.
        line_of_sight: bool = false;
        /// Whether the ability can hit a target that is hidden from the caster, as a blast can.
        allow_hidden: bool = false;
        /// The names of your own checks that an activation must pass.
        checks: Vec<String> = Vec::new(), accessors(by_hand);
        /// Whether the ability is ground-targeted: aimed at a point and never at an entity,
        /// whatever `needs_target` says. Range, cone and line of sight are then measured to the
        /// point.
        needs_point: bool = false;
        /// Extra range that allows for latency, so that an honest client's cast does not fail.
        range_leeway: f32 = 0.0, limits(Limits::NOT_NEGATIVE);
        /// The extra range allowed when a cast finishes. If unset, `range_leeway` applies.
        finish_range_leeway: Option<f32> = None, limits(Limits::NOT_NEGATIVE), accessors(by_hand);
        /// The minimum distance to the target or point. It does not apply when the caster targets
        /// itself.
        min_range: f32 = 0.0, limits(Limits::new(0, range.unwrap_or(f32::MAX), "from 0 to `range`"));
        /// The layers that the target may be on.
        layer_mask: Layers = Layers::ALL;
        /// Whether a point beyond the range is moved back to maximum range, instead of failing the
        /// activation.
        clamp_point: bool = false;
        /// Whether the rules are checked again when a cast finishes, and at each tick of a channel.
        /// If false, a cast that has started fails only on a death, a despawn, a change of zone, a
        /// silence or an interrupt.
        judge_again: bool = true;
    }
}

const ANYONE: [Affinity; 4] =
    [Affinity::Oneself, Affinity::Friendly, Affinity::Neutral, Affinity::Hostile];

impl AbilityPolicy {
    /// Creates a policy that needs a living target in the caster's zone, not hidden from the
    /// caster.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which targets are allowed: the caster itself, allies, neutrals or enemies.
    pub fn with_targets(self, targets: impl IntoIterator<Item = Affinity>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    /// The extra range allowed when a cast finishes. It is `range_leeway` unless you set it.
    pub fn finish_range_leeway(&self) -> f32 {
        self.finish_range_leeway.unwrap_or(self.range_leeway)
    }

    /// Sets the extra range allowed when a cast finishes, in place of `range_leeway`.
    pub fn with_finish_range_leeway(self, leeway: f32) -> Self {
        Self { finish_range_leeway: Some(leeway), ..self }
    }

    /// Adds a rule of your own. Your [`AbilityCheck`](crate::AbilityCheck) hook is called with this
    /// name.
    pub fn with_check(mut self, name: impl Into<String>) -> Self {
        self.checks.push(name.into());
        self
    }
}
