//! The one view of a fight, which answers zone, sight and side for every piece.

use delegate::delegate;
use targeting_support::lookups::WatcherLookup;

use super::{
    default_sides::DefaultSides,
    hostility::{Relation, TargetHostility},
    rules::{Hostility, SideRules},
};
use crate::{
    game::Game,
    id::{Actor, EntityId, WorldId},
    space::{Axis, Point, Search, SearchVisitor, Side, Teams},
    world::{EntityRef, EntityState, EntityVisitor, Status, World},
};

/// Why an observer cannot deal with an entity at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    /// The two are in different zones.
    OtherZone,
    /// The world or the visibility hook hides the entity.
    Unseen,
}

/// A world, the hostility and visibility rules, and the game state that those rules read.
///
/// It implements [`World`] as the same world, but also hides whatever the visibility hook rules
/// out. `W` is generic so that a host's world is inlined into a weapon's search.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct FightView<'a, 'w, 's, Id, G: Game, W: ?Sized = dyn World<Id> + 'a> {
    /// Where the entities are.
    pub world: &'a W,
    /// Who sees whom, and who is whose enemy.
    pub rules: SideRules<'a, Id, G>,
    /// The game state that is passed to the hooks.
    pub game: &'a G::State<'w, 's>,
}

/// Zone and sight.
impl<Id: EntityId, G: Game, W: World<Id> + ?Sized> FightView<'_, '_, '_, Id, G, W> {
    /// Looks an entity up.
    pub fn find(&self, id: Id) -> Option<EntityRef<Id>> {
        EntityRef::find(self.world, id)
    }

    /// Checks that the two share a zone, and that the observer sees the other. Everyone sees itself.
    #[inline(always)]
    pub fn check_visible(
        &self,
        observer: &EntityRef<Id>,
        other: &EntityRef<Id>,
    ) -> Result<(), Barrier> {
        if observer.state.zone != other.state.zone {
            return Err(Barrier::OtherZone);
        }
        let is_unseen = observer.id != other.id
            && (self.world.is_hidden(other.id, observer.id) || self.is_fogged(observer, other));
        if is_unseen { Err(Barrier::Unseen) } else { Ok(()) }
    }

    /// Whether the game's visibility hook hides `other` from the observer.
    #[inline(always)]
    pub fn is_fogged(&self, observer: &EntityRef<Id>, other: &EntityRef<Id>) -> bool {
        self.rules.visibility.is_some_and(|seam| !seam.is_visible(self.game, &observer.pair(other)))
    }
}

/// Sides.
impl<Id: EntityId, G: Game, W: World<Id> + ?Sized> FightView<'_, '_, '_, Id, G, W> {
    /// How the source regards the target.
    #[inline]
    pub fn relation(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> Relation {
        if self.excludes(target) { Relation::Neutral } else { self.side_relation(source, target) }
    }

    /// Whether the entity stays out of fights, as a projectile or loot.
    #[inline(always)]
    pub fn excludes(&self, entity: &EntityRef<Id>) -> bool {
        self.rules.excludes_non_combatants && !entity.is_combatant()
    }

    /// The same as [`relation`](Self::relation), whether or not the target is a combatant.
    #[inline(always)]
    pub fn side_relation(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> Relation {
        let fights = &self.rules.fights;
        let relation = match self.relation_unless_default(source, target) {
            Some(relation) => relation,
            None => return fights.between(self.world, source, target),
        };
        // A neutral watcher fights back.
        let is_provoked = relation == Relation::Neutral
            && fights.is_watcher(source.id)
            && fights.is_in_table(source, target);
        if is_provoked { Relation::Hostile } else { relation }
    }

    /// How an entity that is known to be a watcher regards another, whatever its threat table holds.
    pub fn watcher_relation(&self, watcher: &EntityRef<Id>, other: &EntityRef<Id>) -> Relation {
        self.relation_unless_default(watcher, other).unwrap_or_else(|| {
            let is_one_side = self.is_on_players_side(watcher) == self.is_on_players_side(other);
            if is_one_side { Relation::Friendly } else { Relation::Hostile }
        })
    }

    /// Whether either regards the other as friendly, whatever their threat tables hold.
    pub fn are_friends(&self, one: Id, other: Id) -> bool {
        self.are_friends_among(self.rules.fights.watchers(), one, other)
    }

    /// Like `are_friends`, for a view that could not borrow the watchers when it was made.
    pub fn are_friends_among(
        &self,
        watchers: Option<&dyn WatcherLookup<Id>>,
        one: Id,
        other: Id,
    ) -> bool {
        self.are_friends_as_found(watchers, &[self.find(one), self.find(other)])
    }

    /// Like `are_friends_among`, for a caller that has already looked the two entities up.
    pub fn are_friends_as_found(
        &self,
        watchers: Option<&dyn WatcherLookup<Id>>,
        found: &[Option<EntityRef<Id>>; 2],
    ) -> bool {
        let [Some(one), Some(other)] = found else { return false };
        let sides = DefaultSides::new();
        let by_default = watchers.map_or(sides, |watchers| sides.with_watchers(watchers));
        [(one, other), (other, one)].into_iter().any(|(source, target)| {
            let relation = self.relation_unless_default(source, target);
            relation.unwrap_or_else(|| by_default.between(self.world, source, target))
                == Relation::Friendly
        })
    }

    /// Whether it is a player or belongs to one.
    #[inline]
    pub fn is_on_players_side(&self, entity: &EntityRef<Id>) -> bool {
        entity.is_on_players_side(self.world)
    }

    /// Whether the target's status, or its evading, stops the source from targeting it. Friends can
    /// still target it.
    #[inline(always)]
    pub fn is_untargetable(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> bool {
        let is_protected = target.state.status.contains(Status::UNTARGETABLE)
            || self.rules.fights.is_evading(target.id);
        is_protected && !self.is_self_or_friend(source, target)
    }

    /// Whether the target is a player or a player's pet that the source's weapons must not attack.
    #[inline]
    pub fn is_bystander(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> bool {
        matches!(self.rules.hostility, Hostility::Players)
            && self.rules.fights.spares_bystanders(self.world, source)
            && self.is_on_players_side(target)
            && !self.rules.fights.is_in_table(source, target)
    }

    /// Whether the entity has a relation of its own with anyone.
    #[inline]
    pub fn has_pair_relation(&self, entity: &EntityRef<Id>) -> bool {
        self.rules.pairs.is_some_and(|pairs| pairs.includes(entity.id))
    }

    /// The pair's own relation, or else the hostility's. It is `None` if the default rule decides.
    #[inline(always)]
    fn relation_unless_default(
        &self,
        source: &EntityRef<Id>,
        target: &EntityRef<Id>,
    ) -> Option<Relation> {
        let own = self.rules.pairs.and_then(|pairs| pairs.between(source.id, target.id));
        own.or_else(|| match self.rules.hostility {
            Hostility::Teams(alliances) => {
                Some(alliances.of_members(source.state.team, target.state.team))
            }
            Hostility::Custom(seam) => Some(seam.relation(self.game, &source.pair(target))),
            Hostility::Players => None,
        })
    }

    #[cold]
    fn is_self_or_friend(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> bool {
        source.id == target.id || self.side_relation(source, target) == Relation::Friendly
    }
}

/// Hints, by which an index skips whole sides. A wrong one would make a result depend on the index.
impl<Id: EntityId, G: Game, W: World<Id> + ?Sized> FightView<'_, '_, '_, Id, G, W> {
    /// The teams that hold all of the source's enemies.
    #[inline]
    pub fn enemy_teams(&self, source: &EntityRef<Id>) -> Teams {
        match self.rules.hostility {
            Hostility::Players => Teams::Any,
            _ if self.has_exceptions(source) => Teams::Any,
            Hostility::Teams(alliances) => {
                TargetHostility::<Id, G>::enemy_teams(alliances, &source.state)
            }
            Hostility::Custom(seam) => seam.enemy_teams(&source.state),
        }
    }

    /// How the source regards everyone on that side, if that is known without asking about each.
    #[inline(always)]
    pub fn relation_to_side(&self, source: &EntityRef<Id>, side: Side) -> Option<Relation> {
        let Hostility::Teams(alliances) = self.rules.hostility else { return None };
        let relation = alliances.of_members(source.state.team, side.team);
        let may_differ = match relation {
            Relation::Neutral => self.has_exceptions(source),
            _ => self.has_pair_relation(source),
        };
        (!may_differ).then_some(relation)
    }

    /// False only if nobody on that side is the source's enemy.
    #[inline(always)]
    pub fn may_be_hostile(&self, source: &EntityRef<Id>, side: Side) -> bool {
        match self.rules.hostility {
            Hostility::Players => {
                self.rules.fights.may_have_enemy_on(self.world, source, side)
                    || self.has_pair_relation(source)
            }
            Hostility::Teams(_) => self
                .relation_to_side(source, side)
                .is_none_or(|relation| relation == Relation::Hostile),
            Hostility::Custom(seam) => {
                seam.may_be_hostile(self.game, &source.state, side) || self.has_exceptions(source)
            }
        }
    }

    /// False only if, as watchers see it, the entity and that side are enemies in neither direction.
    pub fn may_be_watched_by(&self, entity: &EntityRef<Id>, side: Side) -> bool {
        match self.rules.hostility {
            Hostility::Players => {
                side.player_owned != self.is_on_players_side(entity)
                    || self.has_pair_relation(entity)
            }
            Hostility::Teams(_) => self.may_be_hostile(entity, side),
            // The game's hint speaks of one direction only.
            Hostility::Custom(_) => true,
        }
    }

    /// Whether the source is a mob whose weapons attack only entities in its threat table.
    #[inline]
    pub fn hits_only_its_table(&self, source: &EntityRef<Id>) -> bool {
        matches!(self.rules.hostility, Hostility::Players)
            && self.rules.fights.spares_bystanders(self.world, source)
            && !self.has_pair_relation(source)
    }

    /// Whether the source may have an enemy that the hostility does not call one.
    #[inline]
    fn has_exceptions(&self, source: &EntityRef<Id>) -> bool {
        let fights = &self.rules.fights;
        self.has_pair_relation(source) || (fights.is_watcher(source.id) && fights.has_table(source))
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the world's own answer")]
impl<Id: EntityId, G: Game, W: World<Id> + ?Sized> World<Id> for FightView<'_, '_, '_, Id, G, W> {
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        self.find(observer).zip(self.find(entity)).is_some_and(|(observer, entity)| {
            match self.check_visible(&observer, &entity) {
                // The hook is never called for entities in different zones.
                Err(Barrier::OtherZone) => self.world.is_hidden(entity.id, observer.id),
                result => result.is_err(),
            }
        })
    }

    /// A host's world knows whether its game has a visibility hook, which this view may have been
    /// given.
    fn knows_all_hiding(&self) -> bool {
        self.rules.visibility.is_some() || self.world.knows_all_hiding()
    }

    fn relation_of(&self, source: Id, target: Id) -> Option<Relation> {
        let (source, target) = (self.find(source)?, self.find(target)?);
        Some(if source.id == target.id {
            Relation::Friendly
        } else {
            self.relation(&source, &target)
        })
    }

    delegate! {
        to self.world {
            fn entity(&self, id: Id) -> Option<EntityState<Id>>;
            fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>);
            fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>);
            fn id(&self) -> WorldId;
            fn up_axis(&self) -> Axis;
            fn is_planar(&self) -> bool;
            fn has_planar_queries(&self) -> bool;
            fn is_orphan(&self, id: Id) -> bool;
            fn is_unplaced(&self, id: Id) -> bool;
            fn actor_of(&self, id: Id) -> Option<Actor>;
            fn entity_of(&self, actor: Actor) -> Option<Id>;
            fn actor_location(&self, actor: Actor) -> Option<Point>;
        }
    }
}
