//! The default rule for who is whose enemy.

use core::fmt;

use derive_where::derive_where;
use targeting_support::lookups::{ThreatLookup, WatcherLookup};

use super::hostility::{Relation, TargetHostility};
use crate::{
    game::Game,
    id::EntityId,
    space::Side,
    world::{EntityRef, EntityState, EntityVisitor, Kind, Pair, World},
};

/// The hostility rule that a host uses by default: players against mobs.
///
/// Without a host, pass it to `with_hostility` on any core's hooks.
///
/// It is [`PlayerHostility`], with three additions:
///
/// - An NPC's pets and adds are on that NPC's side.
/// - An entity is hostile to everyone in its threat table.
/// - A mob with an aggro profile, which the API calls a watcher, is friendly to other mobs. It is
///   hostile to players and their pets, but attacks a player only once that player is in its threat
///   table.
///
/// It borrows the threat tables and the engagement state, so create it again for each call:
/// `DefaultSides::new().with_threat(&tables).with_watchers(&engagement)`.
#[derive_where(Clone, Copy, Default)]
#[must_use]
pub struct DefaultSides<'a, Id> {
    threat: Option<&'a dyn ThreatLookup<Id>>,
    watchers: Option<&'a dyn WatcherLookup<Id>>,
}

impl<'a, Id> DefaultSides<'a, Id> {
    /// Creates the rule without threat tables or aggro profiles. It then acts as
    /// [`PlayerHostility`].
    pub const fn new() -> Self {
        Self { threat: None, watchers: None }
    }

    /// Makes the rule read threat from threat-core's `ThreatTables`.
    #[inline]
    pub fn with_threat(self, tables: &'a dyn ThreatLookup<Id>) -> Self {
        Self { threat: Some(tables), ..self }
    }

    /// Makes the rule read which mobs have an aggro profile from targeting-core's `Engagement`.
    #[inline]
    pub fn with_watchers(self, engagement: &'a dyn WatcherLookup<Id>) -> Self {
        Self { watchers: Some(engagement), ..self }
    }
}

impl<Id: EntityId> DefaultSides<'_, Id> {
    pub(super) fn watchers(&self) -> Option<&dyn WatcherLookup<Id>> {
        self.watchers
    }

    #[inline]
    pub(super) fn between(
        &self,
        world: &(impl World<Id> + ?Sized),
        source: &EntityRef<Id>,
        target: &EntityRef<Id>,
    ) -> Relation {
        let relation = match (source.npc_master(world), target.npc_master(world)) {
            (None, None) => Relation::Friendly,
            (None, Some(_)) => Relation::Hostile,
            (Some(master), theirs) if self.knows_two_sides(world, source, master) => {
                if theirs.is_some() { Relation::Friendly } else { Relation::Hostile }
            }
            (Some(_), None) => Relation::Neutral,
            (ours, theirs) if ours == theirs && source.id != target.id => Relation::Friendly,
            (Some(_), Some(_)) => Relation::Hostile,
        };
        let is_hostile = relation == Relation::Hostile || self.is_in_table(source, target);
        if is_hostile { Relation::Hostile } else { relation }
    }

    /// False only if nobody on that side is the source's enemy.
    #[inline]
    pub(super) fn may_have_enemy_on(
        &self,
        world: &(impl World<Id> + ?Sized),
        source: &EntityRef<Id>,
        side: Side,
    ) -> bool {
        !side.player_owned
            || self.has_table(source)
            || source
                .npc_master(world)
                .is_some_and(|master| self.knows_two_sides(world, source, master))
    }

    /// Whether the source's weapons leave alone the players who are not in its table.
    #[inline]
    pub(super) fn spares_bystanders(
        &self,
        world: &(impl World<Id> + ?Sized),
        source: &EntityRef<Id>,
    ) -> bool {
        self.threat.is_some() && self.is_watcher(source.id) && !source.is_on_players_side(world)
    }

    #[inline]
    pub(super) fn has_table(&self, holder: &EntityRef<Id>) -> bool {
        self.threat.is_some_and(|threat| threat.has_table(holder.id))
    }

    #[inline]
    pub(super) fn is_in_table(&self, holder: &EntityRef<Id>, source: &EntityRef<Id>) -> bool {
        self.threat.is_some_and(|threat| threat.has_entry(holder.id, source.id))
    }

    #[inline]
    pub(super) fn is_watcher(&self, entity: Id) -> bool {
        self.watchers.is_some_and(|watchers| watchers.is_watcher(entity))
    }

    #[inline]
    pub(super) fn is_evading(&self, entity: Id) -> bool {
        self.watchers.is_some_and(|watchers| watchers.is_evading(entity))
    }

    /// [`PlayerHostility`] is written for players' weapons: it sets mobs against mobs, and never against
    /// players. A watcher and its adds read it as two sides instead, and so do adds that outlast their master.
    #[inline]
    fn knows_two_sides(
        &self,
        world: &(impl World<Id> + ?Sized),
        mob: &EntityRef<Id>,
        master: Id,
    ) -> bool {
        self.is_watcher(mob.id)
            || (master != mob.id && (self.is_watcher(master) || world.entity(master).is_none()))
    }
}

/// The cores do not call this implementation, because they can look owners up in the world. It
/// knows about an owner only if that owner is one of the pair.
impl<Id: EntityId, G: Game> TargetHostility<Id, G> for DefaultSides<'_, Id> {
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        let source = EntityRef::new(pair.source, pair.source_state);
        let target = EntityRef::new(pair.target, pair.target_state);
        self.between(&WorldOfTwo([source, target]), &source, &target)
    }

    fn as_default_sides(&self) -> Option<DefaultSides<'_, Id>> {
        Some(*self)
    }
}

struct WorldOfTwo<Id>([EntityRef<Id>; 2]);

impl<Id: EntityId> World<Id> for WorldOfTwo<Id> {
    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.0.iter().find(|entity| entity.id == id).map(|entity| entity.state)
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.0.iter().for_each(|entity| visitor.visit(entity.id, &entity.state));
    }
}

impl<Id> fmt::Debug for DefaultSides<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DefaultSides").finish_non_exhaustive()
    }
}

/// The default hostility rule: every entity that is not a player or a player's pet is an enemy to
/// all.
///
/// Passing it as your hostility is the same as passing none.
///
/// Players and their pets are friendly to each other, and other entities regard them as neutral.
/// [`DefaultSides`] extends this rule with NPC owners, threat tables and aggro profiles.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayerHostility;

impl<Id, G: Game> TargetHostility<Id, G> for PlayerHostility {
    fn relation(&self, _: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        let is_players =
            |state: &EntityState<Id>| state.kind == Kind::Player || state.owner.is_some();
        match (is_players(&pair.source_state), is_players(&pair.target_state)) {
            (_, false) => Relation::Hostile,
            (true, true) => Relation::Friendly,
            (false, true) => Relation::Neutral,
        }
    }

    fn may_be_hostile(&self, _: &G::State<'_, '_>, _: &EntityState<Id>, side: Side) -> bool {
        !side.player_owned
    }

    fn as_default_sides(&self) -> Option<DefaultSides<'_, Id>> {
        Some(DefaultSides::new())
    }
}
