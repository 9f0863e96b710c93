//! An ability as data.

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use core::time::Duration;

use crate::{error::OptionError, internal::checks, space::search::Life};

/// What an ability needs and costs. What it does is the game's [effect](crate::AbilityEffect).
///
/// ```
/// use std::time::Duration;
/// use selection_core::{Ability, AbilityOptions, AbilityPolicy, Affinity};
///
/// let enemy = AbilityPolicy::new().with_targets([Affinity::Hostile]).with_range(30.0);
/// let fireball = Ability::new().with_policy("enemy").with_cast_time(Duration::from_secs(2));
/// let options = AbilityOptions::default().with_policy("enemy", enemy).with_ability("fireball", fireball);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Ability {
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Policy", deserialize_with = "crate::internal::config::optional")
    )]
    pub(crate) policy: Option<String>,
    #[cfg_attr(
        feature = "serde",
        serde(
            rename = "cooldown_seconds",
            alias = "CooldownSeconds",
            with = "crate::internal::config::seconds"
        )
    )]
    pub(crate) cooldown: Duration,
    #[cfg_attr(feature = "serde", serde(alias = "Costs"))]
    pub(crate) costs: Vec<Cost>,
    #[cfg_attr(feature = "serde", serde(alias = "Source"))]
    pub(crate) source: Requirement,
    #[cfg_attr(feature = "serde", serde(alias = "Target"))]
    pub(crate) target: Requirement,
    #[cfg_attr(
        feature = "serde",
        serde(
            rename = "cast_seconds",
            alias = "CastSeconds",
            with = "crate::internal::config::seconds"
        )
    )]
    pub(crate) cast_time: Duration,
    #[cfg_attr(feature = "serde", serde(alias = "SharedCooldowns"))]
    pub(crate) shared_cooldowns: BTreeMap<String, Seconds>,
    #[cfg_attr(
        feature = "serde",
        serde(
            alias = "CooldownStatId",
            deserialize_with = "stat_id",
            serialize_with = "crate::internal::config::none_as_zero"
        )
    )]
    pub(crate) cooldown_stat_id: Option<u16>,
}

/// A time in a map, where an attribute cannot say how to spell it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(crate) struct Seconds(
    #[cfg_attr(feature = "serde", serde(with = "crate::internal::config::seconds"))] Duration,
);

#[cfg(feature = "serde")]
fn stat_id<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<u16>, D::Error> {
    crate::internal::config::zero_as_none(from, crate::internal::config::optional_count)
}

impl Ability {
    /// A free ability with no cooldown. It needs no target, and takes any living one in its zone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges targets by the [`AbilityPolicy`] with this name.
    pub fn with_policy(self, name: impl Into<String>) -> Self {
        Self { policy: Some(name.into()), ..self }
    }

    /// Sets the time before the same source can activate it again.
    pub fn with_cooldown(self, cooldown: Duration) -> Self {
        Self { cooldown, ..self }
    }

    /// Makes it take this long to cast: `cast_seconds` in a config file. It is judged at both ends,
    /// and is paid for and starts its own cooldown only at the second.
    pub fn with_cast_time(self, cast_time: Duration) -> Self {
        Self { cast_time, ..self }
    }

    /// Adds a cooldown that it shares with every ability that has one of this name. It needs that to
    /// be free, and starts it for `time` as it begins.
    pub fn with_shared_cooldown(mut self, name: impl Into<String>, time: Duration) -> Self {
        self.shared_cooldowns.insert(name.into(), Seconds(time));
        self
    }

    /// Reads its cooldown, in seconds, from this stat of the source. 0 is none. A stat that is
    /// missing, not positive or not finite leaves the ability's own cooldown.
    pub fn with_cooldown_stat_id(self, id: u16) -> Self {
        Self { cooldown_stat_id: (id != 0).then_some(id), ..self }
    }

    /// Adds a cost. Costs in the same attribute are summed.
    pub fn with_cost(mut self, attribute: impl Into<String>, amount: f64) -> Self {
        self.costs.push(Cost { attribute: attribute.into(), amount });
        self
    }

    /// Sets the tags and attributes that the source must have.
    pub fn with_source(self, source: Requirement) -> Self {
        Self { source, ..self }
    }

    /// Sets the tags and attributes that the target must have.
    pub fn with_target(self, target: Requirement) -> Self {
        Self { target, ..self }
    }

    /// The name of its policy.
    pub fn policy(&self) -> Option<&str> {
        self.policy.as_deref()
    }

    /// The time before the same source can activate it again.
    pub fn cooldown(&self) -> Duration {
        self.cooldown
    }

    /// How long it takes to cast. Zero for an instant ability.
    pub fn cast_time(&self) -> Duration {
        self.cast_time
    }

    /// The name of each shared cooldown, in order, and how long it starts that for.
    pub fn shared_cooldowns(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.shared_cooldowns.iter().map(|(name, time)| (name.as_str(), time.0))
    }

    /// The stat that holds its cooldown.
    pub fn cooldown_stat_id(&self) -> Option<u16> {
        self.cooldown_stat_id
    }

    /// Each cost's attribute and amount, as they were given.
    pub fn costs(&self) -> impl Iterator<Item = (&str, f64)> {
        self.costs.iter().map(|cost| (cost.attribute.as_str(), cost.amount))
    }

    /// The ability with one cost per attribute, or the first number that is out of range.
    pub(crate) fn checked(&self) -> Result<Self, OptionError> {
        self.source.validate()?;
        self.target.validate()?;
        let mut costs: Vec<Cost> = Vec::new();
        for cost in &self.costs {
            checks::not_negative("amount", cost.amount)?;
            match costs.iter_mut().find(|sum| sum.attribute == cost.attribute) {
                Some(sum) => sum.amount += cost.amount,
                None => costs.push(cost.clone()),
            }
        }
        costs.iter().try_for_each(|sum| checks::not_negative("amount", sum.amount))?;
        Ok(Self { costs, ..self.clone() })
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Cost {
    #[cfg_attr(feature = "serde", serde(alias = "Attribute"))]
    pub(crate) attribute: String,
    #[cfg_attr(feature = "serde", serde(alias = "Amount"))]
    pub(crate) amount: f64,
}

/// The tags and attributes that an ability asks of its source or its target.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Requirement {
    #[cfg_attr(feature = "serde", serde(alias = "RequiredTags"))]
    pub(crate) required_tags: Vec<String>,
    #[cfg_attr(feature = "serde", serde(alias = "BlockedTags"))]
    pub(crate) blocked_tags: Vec<String>,
    #[cfg_attr(feature = "serde", serde(alias = "AtLeast"))]
    pub(crate) at_least: Bounds,
    #[cfg_attr(feature = "serde", serde(alias = "AtMost"))]
    pub(crate) at_most: Bounds,
}

type Bounds = BTreeMap<String, f64>;

impl Requirement {
    /// No requirement.
    pub fn new() -> Self {
        Self::default()
    }

    /// The entity must have this tag.
    pub fn with_required_tag(mut self, tag: impl Into<String>) -> Self {
        self.required_tags.push(tag.into());
        self
    }

    /// The entity must not have this tag.
    pub fn with_blocked_tag(mut self, tag: impl Into<String>) -> Self {
        self.blocked_tags.push(tag.into());
        self
    }

    /// The entity must have this attribute, with at least this value.
    pub fn with_at_least(mut self, attribute: impl Into<String>, value: f64) -> Self {
        self.at_least.insert(attribute.into(), value);
        self
    }

    /// The entity must have this attribute, with at most this value.
    pub fn with_at_most(mut self, attribute: impl Into<String>, value: f64) -> Self {
        self.at_most.insert(attribute.into(), value);
        self
    }

    fn validate(&self) -> Result<(), OptionError> {
        for &least in self.at_least.values() {
            checks::within("at_least", least, f64::MIN..=f64::MAX, "finite")?;
        }
        self.at_most.iter().try_for_each(|(attribute, &most)| {
            let least = self.at_least.get(attribute).copied().unwrap_or(f64::MIN);
            checks::within("at_most", most, least..=f64::MAX, "finite and not below `at_least`")
        })
    }
}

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

/// Whom an ability may target. Abilities share policies by name.
#[derive(Clone, Debug, PartialEq, getset::CopyGetters, getset::WithSetters)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct AbilityPolicy {
    /// Whether an activation with no target is refused.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "NeedsTarget"))]
    pub(crate) needs_target: bool,
    #[cfg_attr(feature = "serde", serde(alias = "Targets"))]
    pub(crate) targets: Vec<Affinity>,
    #[cfg_attr(
        feature = "serde",
        serde(alias = "Range", deserialize_with = "crate::internal::config::optional")
    )]
    pub(crate) range: Option<f32>,
    /// The full angle around the source's facing that the target must be in.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "ConeDegrees"))]
    pub(crate) cone_degrees: f32,
    /// Whether range and cone are measured to the target's edge.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "CountBodyRadius"))]
    pub(crate) count_body_radius: bool,
    /// Whether range runs from the source's edge.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "CountOwnRadius"))]
    pub(crate) count_own_radius: bool,
    /// Whether projectiles and loot have their side's relation, whatever `exclude_non_combatants` says.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "NonCombatants"))]
    pub(crate) non_combatants: bool,
    /// Whether the target must be alive, dead or either.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "Life"))]
    pub(crate) life: Life,
    /// Whether the line of sight must be clear.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "LineOfSight"))]
    pub(crate) line_of_sight: bool,
    /// Whether the target may be hidden from the source, as in a blast.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "AllowHidden"))]
    pub(crate) allow_hidden: bool,
    #[cfg_attr(feature = "serde", serde(alias = "Checks"))]
    pub(crate) checks: Vec<String>,
    /// Whether it is aimed at a point and never at an entity, whatever `needs_target` says. Range,
    /// cone and line of sight then run to the point.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "NeedsPoint"))]
    pub(crate) needs_point: bool,
    /// What is added to the range, so that latency does not refuse an honest client.
    #[getset(get_copy = "pub", set_with = "pub")]
    #[cfg_attr(feature = "serde", serde(alias = "RangeLeeway"))]
    pub(crate) range_leeway: f32,
    #[cfg_attr(
        feature = "serde",
        serde(alias = "FinishRangeLeeway", deserialize_with = "crate::internal::config::optional")
    )]
    pub(crate) finish_range_leeway: Option<f32>,
}

impl Default for AbilityPolicy {
    fn default() -> Self {
        Self {
            needs_target: true,
            targets: vec![
                Affinity::Oneself,
                Affinity::Friendly,
                Affinity::Neutral,
                Affinity::Hostile,
            ],
            range: None,
            cone_degrees: 360.0,
            count_body_radius: false,
            count_own_radius: false,
            non_combatants: false,
            life: Life::Alive,
            line_of_sight: false,
            allow_hidden: false,
            checks: Vec::new(),
            needs_point: false,
            range_leeway: 0.0,
            finish_range_leeway: None,
        }
    }
}

impl AbilityPolicy {
    /// Needs a living target that is in the source's zone and not hidden from it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the target may be to the source.
    pub fn with_targets(self, targets: impl IntoIterator<Item = Affinity>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    /// How far away the target may be, or `None` for any distance.
    pub fn range(&self) -> Option<f32> {
        self.range
    }

    /// Sets how far away the target may be.
    pub fn with_range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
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

    pub(crate) fn validate(&self) -> Result<(), OptionError> {
        checks::not_negative("range", self.range.unwrap_or(0.0))?;
        checks::not_negative("range_leeway", self.range_leeway)?;
        checks::not_negative("finish_range_leeway", self.finish_range_leeway())?;
        checks::angle("cone_degrees", self.cone_degrees)
    }
}
