//! What one ability needs and costs.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::time::Duration;

use targeting_support::{
    Checksum,
    options::{InvalidOption, Limits, OptionValue},
};

use super::pick::Pick;

targeting_support::options! {
    /// The definition of one ability: its targeting policy, costs, cooldowns and cast time.
    ///
    /// What the ability does is up to your [effect hook](crate::AbilityEffect). The *source* is the
    /// entity that casts it.
    ///
    /// ```
    /// use std::time::Duration;
    /// use selection_core::{Ability, AbilityOptions, AbilityPolicy, Affinity};
    ///
    /// let enemy = AbilityPolicy::new().with_targets([Affinity::Hostile]).with_range(30.0);
    /// let fireball = Ability::new().with_policy("enemy").with_cast_time(Duration::from_secs(2));
    /// let options = AbilityOptions::default().with_policy("enemy", enemy).with_ability("fireball", fireball);
    /// ```
    #[must_use]
    pub struct Ability {
        /// The name of the policy that says which targets are valid. If unset, the ability needs no
        /// target and accepts any living one.
        policy: Option<String> = None, accessors(by_hand);
        /// The cooldown: how long until the same caster can use the ability again.
        cooldown: Duration = Duration::ZERO, key(cooldown_seconds);
        /// The costs, such as mana, that are taken from the caster's attributes.
        costs: Vec<Cost> = Vec::new(), accessors(by_hand);
        /// The tags and attributes that the caster must have.
        source: Requirement = Requirement::new(), accessors(by_hand);
        /// The tags and attributes that the target must have.
        target: Requirement = Requirement::new(), accessors(by_hand);
        /// The cast time, or zero for an instant ability: `cast_seconds` in a config file. The
        /// rules are checked when the cast starts and again when it finishes. The ability's own
        /// cooldown starts at the finish, and by default the costs are paid then too.
        cast_time: Duration = Duration::ZERO, key(cast_seconds);
        /// The cooldowns that it shares with other abilities, such as the global cooldown. Each
        /// name maps to the time for which this ability starts that cooldown.
        shared_cooldowns: BTreeMap<String, Duration> = BTreeMap::new(), accessors(by_hand);
        /// The id of a stat of the caster that holds the cooldown, in seconds. 0 means no stat.
        cooldown_stat_id: Option<u16> = None, spelling(zero_is_none), accessors(by_hand);
        /// Whether a silenced caster can still use the ability, and keeps casting it.
        ignores_silence: bool = false;
        /// How long the ability channels, or zero for no channel: `channel_seconds` in a config
        /// file. The channel begins after any cast time. By then the costs are paid, and the
        /// cooldown starts.
        channel_time: Duration = Duration::ZERO, key(channel_seconds);
        /// How many times a channel applies the effect, from 1 to 1024. The ticks are evenly
        /// spaced, and the last is at the end of the channel.
        channel_ticks: u32 = 1, limits(Limits::new(1, MAX_CHANNEL_TICKS, "from 1 to 1024"));
        /// How many uses the caster can store, at least 1. One charge comes back after each
        /// cooldown.
        charges: u32 = 1, limits(Limits::AT_LEAST_ONE);
        /// Whether an ability with a cast time pays its costs when the cast starts or when it
        /// finishes.
        pay_at: PayAt = PayAt::Finish;
        /// Whether the caster stops auto-attacking while it casts or channels this ability.
        stops_weapons: bool = false;
        /// Whether the ability can be used during another cast. This applies only to instant
        /// abilities.
        while_casting: bool = true;
        /// How the ability chooses its own target when it is activated without one.
        pick: Option<Pick> = None, accessors(by_hand);
    }
}

/// There is a limit because one tick of a host may have to apply all of a channel's ticks.
pub(crate) const MAX_CHANNEL_TICKS: u32 = 1024;

/// When an ability with a cast time pays its costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum PayAt {
    /// When the cast finishes, so a cast that fails costs nothing.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Finish"))]
    Finish,
    /// When the cast starts, so a cast that fails has still paid.
    #[cfg_attr(feature = "serde", serde(alias = "Start"))]
    Start,
}

targeting_support::plain_values!(PayAt = Shape::Words(&["finish", "start"]));

impl Ability {
    /// Creates an instant ability with no cost and no cooldown.
    ///
    /// It needs no target, and accepts any living target in the caster's zone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name of the [`AbilityPolicy`](crate::AbilityPolicy) that says which targets are
    /// valid.
    pub fn with_policy(self, name: impl Into<String>) -> Self {
        Self { policy: Some(name.into()), ..self }
    }

    /// Adds a shared cooldown, such as the global cooldown.
    ///
    /// All abilities that use the same `name` share it. This ability cannot be used while that
    /// cooldown runs, and starts it for `time` as its cast begins.
    pub fn with_shared_cooldown(mut self, name: impl Into<String>, time: Duration) -> Self {
        self.shared_cooldowns.insert(name.into(), time);
        self
    }

    /// Reads the cooldown, in seconds, from the caster's stat with this id. 0 means no stat.
    ///
    /// If the stat is missing, not positive or not finite, the ability's own cooldown applies.
    pub fn with_cooldown_stat_id(self, id: u16) -> Self {
        Self { cooldown_stat_id: (id != 0).then_some(id), ..self }
    }

    /// Adds a cost, such as 30 `"mana"`. Costs in the same attribute are summed.
    pub fn with_cost(mut self, attribute: impl Into<String>, amount: f64) -> Self {
        self.costs.push(Cost { attribute: attribute.into(), amount });
        self
    }

    /// Sets the tags and attributes that the caster must have.
    pub fn with_source(self, source: Requirement) -> Self {
        Self { source, ..self }
    }

    /// Sets the tags and attributes that the target must have.
    pub fn with_target(self, target: Requirement) -> Self {
        Self { target, ..self }
    }

    /// Makes the ability choose its own target when it is activated without one.
    pub fn with_pick(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }

    /// How the ability chooses its own target, or `None` if it has no pick.
    pub fn pick(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    /// The name of the ability's policy, or `None` if it has no policy.
    pub fn policy(&self) -> Option<&str> {
        self.policy.as_deref()
    }

    /// Lists the shared cooldowns in name order, each with the time for which this ability starts
    /// it.
    pub fn shared_cooldowns(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.shared_cooldowns.iter().map(|(name, time)| (name.as_str(), *time))
    }

    /// The id of the stat that holds the cooldown, or `None` if no stat is used.
    pub fn cooldown_stat_id(&self) -> Option<u16> {
        self.cooldown_stat_id
    }

    /// Lists each cost's attribute and amount, as you gave them.
    pub fn costs(&self) -> impl Iterator<Item = (&str, f64)> {
        self.costs.iter().map(|cost| (cost.attribute.as_str(), cost.amount))
    }

    /// Checks its numbers, and returns it with one cost per attribute.
    pub(super) fn checked(&self) -> Result<Self, InvalidOption> {
        self.check_limits()?;
        self.source.validate()?;
        self.target.validate()?;
        let mut costs: Vec<Cost> = Vec::new();
        for cost in &self.costs {
            Limits::NOT_NEGATIVE.check("amount", &cost.amount)?;
            match costs.iter_mut().find(|sum| sum.attribute == cost.attribute) {
                Some(sum) => sum.amount += cost.amount,
                None => costs.push(cost.clone()),
            }
        }
        costs.iter().try_for_each(|sum| Limits::NOT_NEGATIVE.check("amount", &sum.amount))?;
        Ok(Self { costs, ..self.clone() })
    }
}

/// Both keys are required, so it is not declared as other options are.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct Cost {
    pub(crate) attribute: String,
    pub(crate) amount: f64,
}

#[cfg(feature = "serde")]
const _: () = {
    use serde::{Deserializer, Serialize, Serializer, de::Error};
    use targeting_support::options::{
        Given,
        spelling::{Key, Shape, Spelling, Table, read_table},
    };

    impl Table for Cost {
        const NAME: &str = "Cost";
        const KEYS: &[Key] = &[
            Key {
                name: "attribute",
                alias: "Attribute",
                doc: "The attribute that pays.",
                shape: Shape::Text,
            },
            Key {
                name: "amount",
                alias: "Amount",
                doc: "How much of the attribute the caster pays.",
                shape: Shape::Number,
            },
        ];
        const SPELLINGS: &[&str] = &["attribute", "Attribute", "amount", "Amount"];

        fn read_key<'de, D: Deserializer<'de>>(
            &mut self,
            name: &str,
            from: D,
            given: &mut Given,
        ) -> Result<(), D::Error> {
            match name {
                "attribute" => self.attribute = Spelling::read(from, given)?,
                _ => self.amount = Spelling::read(from, given)?,
            }
            Ok(())
        }
    }

    impl Spelling for Cost {
        const SHAPE: Shape = Shape::Table { name: Self::NAME, keys: Self::KEYS, needs_all: true };

        fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error> {
            let cost = read_table(from, given, None)?;
            let missing = Self::KEYS.iter().find(|key| given.get(key.name).is_none());
            missing.map_or(Ok(cost), |key| Err(D::Error::missing_field(key.name)))
        }

        fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            self.serialize(to)
        }
    }
};

impl OptionValue for Cost {
    fn hash_value(&self, sum: &mut Checksum) {
        let Self { attribute, amount } = self;
        attribute.hash_value(sum);
        amount.hash_value(sum);
    }
}

targeting_support::options! {
    /// The tags and attributes that an ability requires of its caster or its target.
    #[must_use]
    pub struct Requirement {
        /// The tags that the entity must have.
        required_tags: Vec<String> = Vec::new(), accessors(by_hand);
        /// The tags that the entity must not have.
        blocked_tags: Vec<String> = Vec::new(), accessors(by_hand);
        /// Attributes that the entity must have, each with its minimum value.
        at_least: BTreeMap<String, f64> = BTreeMap::new(), accessors(by_hand);
        /// Attributes that the entity must have, each with its maximum value.
        at_most: BTreeMap<String, f64> = BTreeMap::new(), accessors(by_hand);
    }
}

impl Requirement {
    /// Creates an empty requirement, which every entity meets.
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

    fn validate(&self) -> Result<(), InvalidOption> {
        for least in self.at_least.values() {
            Limits::new(f64::MIN, f64::MAX, "finite").check("at_least", least)?;
        }
        self.at_most.iter().try_for_each(|(attribute, most)| {
            let least = self.at_least.get(attribute).copied().unwrap_or(f64::MIN);
            Limits::new(least, f64::MAX, "finite and not below `at_least`").check("at_most", most)
        })
    }
}
