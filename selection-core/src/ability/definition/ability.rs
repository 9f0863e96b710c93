//! What one ability needs and costs.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::time::Duration;

use targeting_support::{
    Checksum,
    options::{InvalidOption, Limits, OptionValue},
};

use super::pick::Pick;

targeting_support::options! {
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
    #[must_use]
    pub struct Ability {
        /// The name of the policy that judges its targets. Unset, it needs no target and takes any living one.
        policy: Option<String> = None, accessors(by_hand);
        /// The time before the same source can activate it again.
        cooldown: Duration = Duration::ZERO, key(cooldown_seconds);
        /// What it takes from the source's attributes.
        costs: Vec<Cost> = Vec::new(), accessors(by_hand);
        /// The tags and attributes that the source must have.
        source: Requirement = Requirement::new(), accessors(by_hand);
        /// The tags and attributes that the target must have.
        target: Requirement = Requirement::new(), accessors(by_hand);
        /// How long it takes to cast, or zero for an instant ability: `cast_seconds` in a config file. A
        /// cast is judged at both ends, and is paid for and starts its own cooldown only at the second.
        cast_time: Duration = Duration::ZERO, key(cast_seconds);
        /// The cooldowns that it shares with other abilities, such as a global one, and how long it starts each for.
        shared_cooldowns: BTreeMap<String, Duration> = BTreeMap::new(), accessors(by_hand);
        /// The source's stat that holds the cooldown, in seconds. 0 is none.
        cooldown_stat_id: Option<u16> = None, spelling(zero_is_none), accessors(by_hand);
        /// Whether a source that is silenced can use it, and keeps casting it.
        ignores_silence: bool = false;
        /// How long it channels, or zero if it does not: `channel_seconds` in a config file. It pays and starts its
        /// cooldown as the channel begins, after any cast time.
        channel_time: Duration = Duration::ZERO, key(channel_seconds);
        /// How many times a channel applies the effect, from 1 to 1024. They are evenly spaced, the last at its end.
        channel_ticks: u32 = 1, limits(Limits::new(1, MAX_CHANNEL_TICKS, "from 1 to 1024"));
        /// How many uses it stores. One comes back with each cooldown.
        charges: u32 = 1, limits(Limits::AT_LEAST_ONE);
        /// When a cast is paid for.
        pay_at: PayAt = PayAt::Finish;
        /// Whether the source's weapons hold while it casts or channels this.
        stops_weapons: bool = false;
        /// Whether it can be used during another cast, if it is instant.
        while_casting: bool = true;
        /// How it chooses its own target when it is activated with none.
        pick: Option<Pick> = None, accessors(by_hand);
    }
}

/// One tick of a host may have to apply them all.
pub(crate) const MAX_CHANNEL_TICKS: u32 = 1024;

/// When an ability with a cast time is paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum PayAt {
    /// When its cast time is up, so a cast that fails costs nothing.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Finish"))]
    Finish,
    /// As it starts, so a cast that fails has still paid.
    #[cfg_attr(feature = "serde", serde(alias = "Start"))]
    Start,
}

targeting_support::plain_values!(PayAt = Shape::Words(&["finish", "start"]));

impl Ability {
    /// A free ability with no cooldown. It needs no target, and takes any living one in its zone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges targets by the [`AbilityPolicy`](crate::AbilityPolicy) with this name.
    pub fn with_policy(self, name: impl Into<String>) -> Self {
        Self { policy: Some(name.into()), ..self }
    }

    /// Adds a cooldown that it shares with every ability that has one of this name. It needs that to
    /// be free, and starts it for `time` as it begins.
    pub fn with_shared_cooldown(mut self, name: impl Into<String>, time: Duration) -> Self {
        self.shared_cooldowns.insert(name.into(), time);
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

    /// Has it choose its own target when it is activated with none.
    pub fn with_pick(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }

    /// How it chooses its own target.
    pub fn pick(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    /// The name of its policy.
    pub fn policy(&self) -> Option<&str> {
        self.policy.as_deref()
    }

    /// The name of each shared cooldown, in order, and how long it starts that for.
    pub fn shared_cooldowns(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.shared_cooldowns.iter().map(|(name, time)| (name.as_str(), *time))
    }

    /// The stat that holds its cooldown.
    pub fn cooldown_stat_id(&self) -> Option<u16> {
        self.cooldown_stat_id
    }

    /// Each cost's attribute and amount, as they were given.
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
                doc: "How much it loses.",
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
    /// The tags and attributes that an ability asks of its source or its target.
    #[must_use]
    pub struct Requirement {
        /// The tags that it must have.
        required_tags: Vec<String> = Vec::new(), accessors(by_hand);
        /// The tags that it must not have.
        blocked_tags: Vec<String> = Vec::new(), accessors(by_hand);
        /// Attributes that it must have, each with at least this value.
        at_least: BTreeMap<String, f64> = BTreeMap::new(), accessors(by_hand);
        /// Attributes that it must have, each with at most this value.
        at_most: BTreeMap<String, f64> = BTreeMap::new(), accessors(by_hand);
    }
}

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
