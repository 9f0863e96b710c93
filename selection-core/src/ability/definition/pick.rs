//! How an ability chooses its own target, as data. `judge/pick.rs` has the rules.

use alloc::{string::String, vec::Vec};

use crate::world::Kind;

targeting_support::options! {
    /// Automatic targeting: how an ability chooses its target when it is activated without one.
    ///
    /// ```
    /// use selection_core::{Ability, Kind, Pick, PickBy, PickFrom};
    ///
    /// let anyone_but_the_tank = Pick::new(PickFrom::Threat).with_skip_target(true).with_by(PickBy::Random);
    /// let fear = Ability::new().with_pick(anyone_but_the_tank.with_kinds([Kind::Player]));
    /// ```
    #[must_use]
    pub struct Pick {
        /// Where the candidates come from.
        from: PickFrom = PickFrom::Target, accessors(by_hand);
        /// How the best candidate is chosen.
        by: PickBy = PickBy::First, accessors(by_hand);
        /// Whether to leave out the caster's current target, such as the tank.
        skip_target: bool = false;
        /// The kinds of entity that can be picked. An empty list allows every kind.
        kinds: Vec<Kind> = Vec::new(), accessors(by_hand);
    }
}

impl Pick {
    /// Creates a pick that chooses the first valid target among the candidates in `from`.
    pub fn new(from: PickFrom) -> Self {
        Self::default().with_from(from)
    }

    /// Sets where the candidates come from.
    pub fn with_from(self, from: PickFrom) -> Self {
        Self { from, ..self }
    }

    /// Sets how the best candidate is chosen.
    pub fn with_by(self, by: PickBy) -> Self {
        Self { by, ..self }
    }

    /// Allows only entities of these kinds. An empty list allows every kind.
    pub fn with_kinds(self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }
}

/// Where the candidates of a [`Pick`] come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PickFrom {
    /// The caster itself: `"self"` in a config file.
    Oneself,
    /// The caster's current target.
    ///
    /// On a host, that is the first of these that exists: the target forced by a taunt or a fixate,
    /// the target of its order, its selected target, and its threat target. Without a host, your
    /// [`PickSources`](crate::PickSources) supplies it.
    Target,
    /// The entities in the caster's threat table, highest threat first.
    Threat,
    /// Everyone within the policy's range, nearest first.
    Nearby,
    /// The entities that the provider with this name lists: `{ provider = "party" }` in a config
    /// file.
    Provider(String),
}

/// How a [`Pick`] chooses the best candidate. A tie goes to the first in the order of [`PickFrom`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PickBy {
    /// The first candidate in the order of [`PickFrom`].
    First,
    /// The candidate nearest to the caster.
    Nearest,
    /// The candidate farthest from the caster.
    Farthest,
    /// A random candidate. The sequence follows from the `seed` of the ability options.
    Random,
    /// The candidate at the smallest angle from the caster's facing, as for a soft lock.
    Aim,
    /// The candidate with the lowest value of this attribute: `{ lowest = "health" }` in a config
    /// file. Candidates without the attribute are left out.
    Lowest(String),
    /// The candidate with the highest value of this attribute. Candidates without it are left out.
    Highest(String),
}

targeting_support::spelt_as_words! {
    PickFrom { "self" => Oneself, "target" => Target, "threat" => Threat, "nearby" => Nearby; "provider" => Provider(String) }
    PickBy {
        "first" => First, "nearest" => Nearest, "farthest" => Farthest, "random" => Random, "aim" => Aim;
        "lowest" => Lowest(String), "highest" => Highest(String)
    }
    Kind { "player" => Player, "npc" => Npc, "projectile" => Projectile, "loot" => Loot; "custom" => Custom(u16) }
}
