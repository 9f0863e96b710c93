//! The default rule for who is whose enemy.

use core::fmt;

use derive_where::derive_where;
use targeting_support::lookups::{ThreatLookup, WatcherLookup};

use super::hostility::{Relation, TargetHostility};
use crate::{
    game::Game,
    space::Side,
    world::{EntityRef, EntityState, Pair},
};

/// The rule for sides that a host uses unless it is given another. Give it to any core's seams.
///
/// It is [`PlayerHostility`], with two additions that make mobs fight back:
///
/// - Whoever is in an entity's threat table is its enemy.
/// - A mob with an engagement profile is friendly to other mobs, and hostile to players and what they
///   own. Its weapons attack a player only once that player is in its threat table.
///
/// It borrows the cores that it reads, so make it anew for each call:
/// `DefaultSides::new().with_threat(&tables).with_watchers(&engagement)`.
#[derive_where(Clone, Copy, Default)]
#[must_use]
pub struct DefaultSides<'a, Id> {
    threat: Option<&'a dyn ThreatLookup<Id>>,
    watchers: Option<&'a dyn WatcherLookup<Id>>,
}

impl<'a, Id> DefaultSides<'a, Id> {
    /// The rule with no threat tables and no watchers, which is [`PlayerHostility`] alone.
    pub const fn new() -> Self {
        Self { threat: None, watchers: None }
    }

    /// Reads threat-core's `ThreatTables`.
    #[inline]
    pub fn with_threat(self, tables: &'a dyn ThreatLookup<Id>) -> Self {
        Self { threat: Some(tables), ..self }
    }

    /// Reads targeting-core's `Engagement`.
    #[inline]
    pub fn with_watchers(self, engagement: &'a dyn WatcherLookup<Id>) -> Self {
        Self { watchers: Some(engagement), ..self }
    }
}

impl<Id: Copy> DefaultSides<'_, Id> {
    #[inline]
    pub(super) fn between(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> Relation {
        let relation = match self.is_watching_mob(source) {
            true => players_against_the_rest(source, target),
            false => PlayerHostility::between(&source.state, &target.state),
        };
        let is_hostile = relation == Relation::Hostile || self.is_in_table(source, target);
        if is_hostile { Relation::Hostile } else { relation }
    }

    /// False only if nobody on that side is the source's enemy.
    #[inline]
    pub(super) fn may_have_enemy_on(&self, source: &EntityRef<Id>, side: Side) -> bool {
        !side.player_owned
            || self.threat.is_some_and(|threat| threat.has_table(source.id))
            || self.is_watching_mob(source)
    }

    /// Whether the source's weapons leave alone the players who are not in its table.
    #[inline]
    pub(super) fn spares_bystanders(&self, source: &EntityRef<Id>) -> bool {
        self.threat.is_some() && self.is_watching_mob(source)
    }

    #[inline]
    pub(super) fn is_in_table(&self, holder: &EntityRef<Id>, source: &EntityRef<Id>) -> bool {
        self.threat.is_some_and(|threat| threat.has_entry(holder.id, source.id))
    }

    #[inline]
    fn is_watching_mob(&self, source: &EntityRef<Id>) -> bool {
        !source.state.is_player_owned()
            && self.watchers.is_some_and(|watchers| watchers.is_watcher(source.id))
    }
}

/// [`PlayerHostility`] is written for players' weapons: it sets mobs against mobs, and never against
/// players. A watcher reads it as two sides instead.
pub(super) fn players_against_the_rest<Id>(
    watcher: &EntityRef<Id>,
    other: &EntityRef<Id>,
) -> Relation {
    let is_one_side = watcher.state.is_player_owned() == other.state.is_player_owned();
    if is_one_side { Relation::Friendly } else { Relation::Hostile }
}

impl<Id: Copy, G: Game> TargetHostility<Id, G> for DefaultSides<'_, Id> {
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        let source = EntityRef::new(pair.source, pair.source_state);
        self.between(&source, &EntityRef::new(pair.target, pair.target_state))
    }

    fn as_default_sides(&self) -> Option<DefaultSides<'_, Id>> {
        Some(*self)
    }
}

impl<Id> fmt::Debug for DefaultSides<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DefaultSides").finish_non_exhaustive()
    }
}

/// Whatever no player owns is hostile, to everyone. Naming it is the same as naming no hostility.
///
/// Players and what they own are friendly to each other, and neutral to the rest. [`DefaultSides`] adds
/// what threat and engagement have to say.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayerHostility;

impl PlayerHostility {
    #[inline]
    fn between<Id>(source: &EntityState<Id>, target: &EntityState<Id>) -> Relation {
        match (source.is_player_owned(), target.is_player_owned()) {
            (_, false) => Relation::Hostile,
            (true, true) => Relation::Friendly,
            (false, true) => Relation::Neutral,
        }
    }
}

impl<Id, G: Game> TargetHostility<Id, G> for PlayerHostility {
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        Self::between(&pair.source_state, &pair.target_state)
    }

    fn may_be_hostile(&self, _: &G::State<'_, '_>, _: &EntityState<Id>, side: Side) -> bool {
        !side.player_owned
    }

    fn as_default_sides(&self) -> Option<DefaultSides<'_, Id>> {
        Some(DefaultSides::new())
    }
}
