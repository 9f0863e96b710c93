//! What the answers about sides and sight depend on, beside the world.

use derive_where::derive_where;

use super::{alliances::Alliances, hostility::TargetHostility, sight::Visibility};
use crate::game::Game;

/// Which rule says who is whose enemy. The stock ones are known by name, so they cost no dynamic call.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
#[derive_where(Clone, Copy)]
pub enum Hostility<'a, Id, G: Game> {
    /// The default: [`PlayerHostility`](crate::PlayerHostility), under which whoever is in an entity's
    /// threat table is its enemy too.
    Players(Option<&'a dyn ThreatLookup<Id>>),
    /// By teams, which may be allied.
    Teams(&'a Alliances),
    /// The game's own seam.
    Custom(&'a dyn TargetHostility<Id, G>),
}

/// Who has whom in its threat table.
pub trait ThreatLookup<Id> {
    /// Whether the holder has a table.
    fn has_table(&self, holder: Id) -> bool;
    /// Whether the source is in the holder's table.
    fn has_entry(&self, holder: Id, source: Id) -> bool;
}

/// Who has an engagement profile.
pub trait WatcherLookup<Id> {
    /// Whether the entity has a profile.
    fn is_watcher(&self, entity: Id) -> bool;
}

/// The rules for sides and sight. Join them to a world in a [`FightView`](super::FightView) to ask them.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
#[derive_where(Clone, Copy)]
pub struct SideRules<'a, Id, G: Game> {
    /// Who is whose enemy.
    pub hostility: Hostility<'a, Id, G>,
    /// Under the default hostility, a watcher sees two sides: the players' and the rest.
    pub watchers: Option<&'a dyn WatcherLookup<Id>>,
    /// The game's fog and stealth, beside what the world hides.
    pub visibility: Option<&'a dyn Visibility<Id, G>>,
    /// Whether projectiles and loot are neutral, so that a game's hostility need not think of them.
    pub excludes_non_combatants: bool,
}

impl<Id, G: Game> SideRules<'_, Id, G> {
    /// The rules of a core that was given no seam.
    pub const DEFAULT: Self = Self {
        hostility: Hostility::Players(None),
        watchers: None,
        visibility: None,
        excludes_non_combatants: false,
    };
}

/// Gives a set of seams, which has a field `rules`, the public setters for sides and sight.
#[doc(hidden)]
#[macro_export]
macro_rules! side_rule_setters {
    ($lifetime:lifetime) => {
        /// Sets who is whose enemy.
        pub fn with_hostility(mut self, hostility: &$lifetime dyn $crate::TargetHostility<Id, G>) -> Self {
            self.rules.hostility = $crate::for_hosts::Hostility::Custom(hostility);
            self
        }

        /// Sets who can see whom, beside what the world hides.
        pub fn with_visibility(mut self, visibility: &$lifetime dyn $crate::Visibility<Id, G>) -> Self {
            self.rules.visibility = Some(visibility);
            self
        }
    };
}
