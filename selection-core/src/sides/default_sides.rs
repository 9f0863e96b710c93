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

/// The rule for sides that a host uses unless it is given another. Give it to any core's seams.
///
/// It is [`PlayerHostility`], with three additions:
///
/// - What an NPC owns is on that NPC's side.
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

/// The cores never call this, since they can look owners up. It knows only an owner that is in the pair.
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

/// Whatever no player owns is hostile, to everyone. Naming it is the same as naming no hostility.
///
/// Players and what they own are friendly to each other, and neutral to the rest. [`DefaultSides`] adds
/// what owners, threat and engagement have to say.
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
