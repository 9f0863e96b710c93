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
    /// The game's own hook.
    Custom(&'a dyn TargetHostility<Id, G>),
}

/// The rules for sides and sight. Join them to a world in a [`FightView`](super::FightView) to ask them.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
#[derive_where(Clone, Copy)]
pub struct SideRules<'a, Id, G: Game> {
    /// Who is whose enemy.
    pub hostility: Hostility<'a, Id, G>,
    /// The threat tables and the mobs with aggro profiles, which apply with any hostility rule.
    pub fights: DefaultSides<'a, Id>,
    /// The pairs whose relation outranks the hostility, if there are any.
    pub pairs: Option<&'a PairRelations<Id>>,

    /// The game's hook for fog and stealth, in addition to what the world hides.
    pub visibility: Option<&'a dyn Visibility<Id, G>>,
    /// Whether projectiles and loot are neutral, so that a game's hostility need not think of them.
    pub excludes_non_combatants: bool,
}

impl<'a, Id, G: Game> SideRules<'a, Id, G> {
    /// The rules of a core that was given no hooks.
    pub const DEFAULT: Self = Self {
        hostility: Hostility::Players,
        fights: DefaultSides::new(),
        pairs: None,
        visibility: None,
        excludes_non_combatants: true,
    };

    /// The same rules, with the game's hostility hook.
    pub fn under(self, seam: &'a dyn TargetHostility<Id, G>) -> Self {
        match seam.as_default_sides() {
            Some(fights) => Self { hostility: Hostility::Players, fights, ..self },
            None => Self { hostility: Hostility::Custom(seam), ..self },
        }
    }
}

/// Adds the public setters for hostility and visibility to a set of hooks that has a field `rules`.
#[doc(hidden)]
#[macro_export]
macro_rules! side_rule_setters {
    ($lifetime:lifetime) => {
        /// Sets the hostility hook, which decides who is whose enemy.
        pub fn with_hostility(mut self, hostility: &$lifetime dyn $crate::TargetHostility<Id, G>) -> Self {
            self.rules = self.rules.under(hostility);
            self
        }

        /// Supplies the threat tables and aggro profiles, for use with a hostility other than the
        /// default.
        ///
        /// A neutral mob with an aggro profile then fights back, and an evading mob is
        /// untargetable.
        pub fn with_fights(mut self, fights: $crate::DefaultSides<$lifetime, Id>) -> Self {
            self.rules.fights = fights;
            self
        }

        /// Sets the visibility hook, for stealth and fog of war. It applies in addition to what the
        /// world hides.
        pub fn with_visibility(mut self, visibility: &$lifetime dyn $crate::Visibility<Id, G>) -> Self {
            self.rules.visibility = Some(visibility);
            self
        }
    };
}
