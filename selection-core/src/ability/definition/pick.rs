//! How an ability chooses its own target, as data. `judge/pick.rs` has the rules.

use alloc::{string::String, vec::Vec};

use crate::world::Kind;

targeting_support::options! {
    /// How an ability chooses its target when it is activated with none.
    ///
    /// ```
    /// use selection_core::{Ability, Kind, Pick, PickBy, PickFrom};
    ///
    /// let anyone_but_the_tank = Pick::new(PickFrom::Threat).with_skip_target(true).with_by(PickBy::Random);
    /// let fear = Ability::new().with_pick(anyone_but_the_tank.with_kinds([Kind::Player]));
    /// ```
    #[must_use]
    pub struct Pick {
        /// Who the candidates are.
        from: PickFrom = PickFrom::Target, accessors(by_hand);
        /// Which candidate is best.
        by: PickBy = PickBy::First, accessors(by_hand);
        /// Whether the source's own target is left out.
        skip_target: bool = false;
        /// The kinds of entity that it takes. With none it takes any.
        kinds: Vec<Kind> = Vec::new(), accessors(by_hand);
    }
}

impl Pick {
    /// The first of these candidates that the activation would accept.
    pub fn new(from: PickFrom) -> Self {
        Self::default().with_from(from)
    }

    /// Sets who the candidates are.
    pub fn with_from(self, from: PickFrom) -> Self {
        Self { from, ..self }
    }

    /// Sets which candidate is best.
    pub fn with_by(self, by: PickBy) -> Self {
        Self { by, ..self }
    }

    /// Takes only entities of these kinds. With none it takes any.
    pub fn with_kinds(self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }
}

/// Who the candidates of a [`Pick`] are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PickFrom {
    /// The source itself: `"self"` in a config file.
    Oneself,
    /// The target of the source's order, or else its selection, or else its threat target.
    Target,
    /// The source's threat table, highest first.
    Threat,
    /// Everyone within the policy's range, nearest first.
    Nearby,
    /// Whoever the provider with this name lists: `{ provider = "party" }`.
    Provider(String),
}

/// Which candidate of a [`Pick`] is best. Of equals, it is the first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PickBy {
    /// The first in the order of [`PickFrom`].
    First,
    /// The nearest.
    Nearest,
    /// The farthest.
    Farthest,
    /// Any, by the options' `seed`.
    Random,
    /// The one at the least angle from the source's facing.
    Aim,
    /// The one with the least of this attribute: `{ lowest = "health" }`. Those that lack it are left out.
    Lowest(String),
    /// The one with the most of it.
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
