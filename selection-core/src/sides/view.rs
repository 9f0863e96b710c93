//! The one view of a fight, which answers zone, sight and side for every piece.

use delegate::delegate;

use super::{
    default_sides::players_against_the_rest,
    hostility::{Relation, TargetHostility},
    rules::{Hostility, SideRules},
};
use crate::{
    game::Game,
    id::{Actor, EntityId, WorldId},
    space::{Axis, Search, SearchVisitor, Side, Teams},
    world::{EntityRef, EntityState, EntityVisitor, World},
};

/// Why an observer cannot deal with an entity at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    /// The two are in different zones.
    OtherZone,
    /// The world or the visibility seam hides it.
    Unseen,
}

/// A world, the rules for sides and sight, and the game's state that those rules may ask.
///
/// As a [`World`] it is the same world, in which whatever the visibility seam rules out is hidden too.
/// `W` is generic so that a host's world is inlined into a weapon's search.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct FightView<'a, 'w, 's, Id, G: Game, W: ?Sized = dyn World<Id> + 'a> {
    /// Where the entities are.
    pub world: &'a W,
    /// Who sees whom, and who is whose enemy.
    pub rules: SideRules<'a, Id, G>,
    /// What the game's seams are given.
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

    /// The part of sight that the game's visibility seam decides.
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
        match self.rules.hostility {
            Hostility::Teams(alliances) => {
                alliances.of_members(source.state.team, target.state.team)
            }
            Hostility::Custom(seam) => seam.relation(self.game, &source.pair(target)),
            Hostility::Players(sides) => sides.between(source, target),
        }
    }

    /// How an entity that is known to be a watcher regards another, whatever its threat table holds.
    pub fn watcher_relation(&self, watcher: &EntityRef<Id>, other: &EntityRef<Id>) -> Relation {
        match self.rules.hostility {
            Hostility::Players(_) => players_against_the_rest(watcher, other),
            _ => self.side_relation(watcher, other),
        }
    }

    /// The teams that hold all of the source's enemies, so that an index can skip the rest.
    #[inline]
    pub fn enemy_teams(&self, source: &EntityRef<Id>) -> Teams {
        match self.rules.hostility {
            Hostility::Players(_) => Teams::Any,
            Hostility::Teams(alliances) => {
                TargetHostility::<Id, G>::enemy_teams(alliances, &source.state)
            }
            Hostility::Custom(seam) => seam.enemy_teams(&source.state),
        }
    }

    /// How the source regards everyone on that side, if that is known without asking about each.
    pub fn relation_to_side(&self, source: &EntityRef<Id>, side: Side) -> Option<Relation> {
        match self.rules.hostility {
            Hostility::Teams(alliances) => Some(alliances.of_members(source.state.team, side.team)),
            Hostility::Players(_) | Hostility::Custom(_) => None,
        }
    }

    /// False only if nobody on that side is the source's enemy.
    #[inline]
    pub fn may_be_hostile(&self, source: &EntityRef<Id>, side: Side) -> bool {
        match self.rules.hostility {
            Hostility::Players(sides) => sides.may_have_enemy_on(source, side),
            Hostility::Teams(alliances) => {
                alliances.of_members(source.state.team, side.team) == Relation::Hostile
            }
            Hostility::Custom(seam) => seam.may_be_hostile(self.game, &source.state, side),
        }
    }

    /// False only if, as watchers see it, the entity and that side are enemies in neither direction.
    pub fn may_be_watched_by(&self, entity: &EntityRef<Id>, side: Side) -> bool {
        match self.rules.hostility {
            Hostility::Players(_) => side.player_owned != entity.state.is_player_owned(),
            Hostility::Teams(_) => self.may_be_hostile(entity, side),
            // The game's hint speaks of one direction only.
            Hostility::Custom(_) => true,
        }
    }

    /// Whether the source is a mob whose weapons take only the players who are in its threat table.
    #[inline]
    pub fn spares_bystanders(&self, source: &EntityRef<Id>) -> bool {
        matches!(self.rules.hostility, Hostility::Players(sides) if sides.spares_bystanders(source))
    }

    /// Whether the target is a player, or a player's own, whom the source's weapons leave alone.
    #[inline]
    pub fn is_bystander(&self, source: &EntityRef<Id>, target: &EntityRef<Id>) -> bool {
        let Hostility::Players(sides) = self.rules.hostility else { return false };
        target.state.is_player_owned()
            && sides.spares_bystanders(source)
            && !sides.is_in_table(source, target)
    }
}

impl<Id: EntityId, G: Game, W: World<Id> + ?Sized> World<Id> for FightView<'_, '_, '_, Id, G, W> {
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        self.find(observer).zip(self.find(entity)).is_some_and(|(observer, entity)| {
            match self.check_visible(&observer, &entity) {
                // The seam is never asked about two zones.
                Err(Barrier::OtherZone) => self.world.is_hidden(entity.id, observer.id),
                result => result.is_err(),
            }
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
            fn actor_of(&self, id: Id) -> Option<Actor>;
            fn entity_of(&self, actor: Actor) -> Option<Id>;
        }
    }
}
