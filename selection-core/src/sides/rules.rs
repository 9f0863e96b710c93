//! What the answers about sides and sight depend on, beside the world.

use derive_where::derive_where;

use super::{
    alliances::Alliances, default_sides::DefaultSides, hostility::TargetHostility,
    pairs::PairRelations, sight::Visibility,
};
use crate::game::Game;

/// Which rule says who is whose enemy. The stock ones are known by name, so they cost no dynamic call.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
#[derive_where(Clone, Copy)]
pub enum Hostility<'a, Id, G: Game> {
    /// Players against mobs.
    Players,
    /// By teams, which may be allied.
    Teams(&'a Alliances),
    /// The game's own seam.
    Custom(&'a dyn TargetHostility<Id, G>),
}

/// The rules for sides and sight. Join them to a world in a [`FightView`](super::FightView) to ask them.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
#[derive_where(Clone, Copy)]
pub struct SideRules<'a, Id, G: Game> {
    /// Who is whose enemy.
    pub hostility: Hostility<'a, Id, G>,
    /// The threat tables and the watchers, which have a say under any hostility.
    pub fights: DefaultSides<'a, Id>,
    /// The pairs whose relation outranks the hostility, if there are any.
    pub pairs: Option<&'a PairRelations<Id>>,

    /// The game's fog and stealth, beside what the world hides.
    pub visibility: Option<&'a dyn Visibility<Id, G>>,
    /// Whether projectiles and loot are neutral, so that a game's hostility need not think of them.
    pub excludes_non_combatants: bool,
}

impl<'a, Id, G: Game> SideRules<'a, Id, G> {
    /// The rules of a core that was given no seam.
    pub const DEFAULT: Self = Self {
        hostility: Hostility::Players,
        fights: DefaultSides::new(),
        pairs: None,
        visibility: None,
        excludes_non_combatants: true,
    };

    /// The same rules, under the hostility that a game has named.
    pub fn under(self, seam: &'a dyn TargetHostility<Id, G>) -> Self {
        match seam.as_default_sides() {
            Some(fights) => Self { hostility: Hostility::Players, fights, ..self },
            None => Self { hostility: Hostility::Custom(seam), ..self },
        }
    }
}

/// Gives a set of seams, which has a field `rules`, the public setters for sides and sight.
#[doc(hidden)]
#[macro_export]
macro_rules! side_rule_setters {
    ($lifetime:lifetime) => {
        /// Sets who is whose enemy.
        pub fn with_hostility(mut self, hostility: &$lifetime dyn $crate::TargetHostility<Id, G>) -> Self {
            self.rules = self.rules.under(hostility);
            self
        }

        /// Lends the threat tables and the watchers to a hostility other than the default. A neutral watcher
        /// then fights back, and one that evades is untargetable.
        pub fn with_fights(mut self, fights: $crate::DefaultSides<$lifetime, Id>) -> Self {
            self.rules.fights = fights;
            self
        }

        /// Sets who can see whom, beside what the world hides.
        pub fn with_visibility(mut self, visibility: &$lifetime dyn $crate::Visibility<Id, G>) -> Self {
            self.rules.visibility = Some(visibility);
            self
        }
    };
}
