//! Who may fight whom: the one rule that weapons, abilities, selection and threat all ask.

use super::Placed;
use crate::{
    alliances::Alliances,
    entity::{Kind, Side},
    game::Game,
    hostility::{PlayerHostility, Relation, TargetHostility},
    id::EntityId,
    sight::Visibility,
    space::search::Teams,
    world::World,
};

/// The stock rules are known by name, so that they cost no call and no `Pair`.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub enum Factions<'a, Id, G: Game> {
    /// The default, under which mobs leave players alone unless they have a grudge.
    Players(Option<&'a dyn Grudges<Id>>),
    Teams(&'a Alliances),
    Own(&'a dyn TargetHostility<Id, G>),
}

impl<'a, Id, G: Game> Factions<'a, Id, G> {
    /// The rule of a host that has no hostility of the game's own.
    #[inline]
    pub fn stock(alliances: Option<&'a Alliances>, grudges: Option<&'a dyn Grudges<Id>>) -> Self {
        alliances.map_or(Self::Players(grudges), Self::Teams)
    }
}

/// Who has whom in its threat table.
pub trait Grudges<Id> {
    fn has_any(&self, holder: Id) -> bool;
    fn has(&self, holder: Id, source: Id) -> bool;
}

/// Who has an engagement profile.
pub trait Watchers<Id> {
    fn includes(&self, entity: Id) -> bool;
}

/// Why an observer cannot deal with an entity at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    OtherZone,
    Unseen,
}

#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Referee<'a, Id, G: Game> {
    pub factions: Factions<'a, Id, G>,
    /// Under the default hostility, these go by [`watcher_relation`](Self::watcher_relation).
    pub watchers: Option<&'a dyn Watchers<Id>>,
    pub visibility: Option<&'a dyn Visibility<Id, G>>,
    /// Whether projectiles and loot are neutral, so that a game's hostility needs only faction rules.
    pub excludes_non_combatants: bool,
}

impl<Id, G: Game> Referee<'_, Id, G> {
    pub const DEFAULT: Self = Self {
        factions: Factions::Players(None),
        watchers: None,
        visibility: None,
        excludes_non_combatants: false,
    };
}

impl<Id: EntityId, G: Game> Referee<'_, Id, G> {
    /// Whether the two share a zone, and the observer sees the other. Everyone sees itself.
    #[inline(always)]
    pub fn meets(
        &self,
        world: &(impl World<Id> + ?Sized),
        game: &G::State<'_, '_>,
        observer: &Placed<Id>,
        other: &Placed<Id>,
    ) -> Result<(), Barrier> {
        if observer.state.zone != other.state.zone {
            return Err(Barrier::OtherZone);
        }
        let is_unseen = observer.id != other.id
            && (world.is_hidden(other.id, observer.id) || self.is_fogged(game, observer, other));
        if is_unseen { Err(Barrier::Unseen) } else { Ok(()) }
    }

    /// The part of sight that the game's seam decides.
    #[inline(always)]
    pub fn is_fogged(
        &self,
        game: &G::State<'_, '_>,
        observer: &Placed<Id>,
        other: &Placed<Id>,
    ) -> bool {
        self.visibility.is_some_and(|seam| !seam.is_visible(game, &observer.pair(other)))
    }

    /// How the source regards the target.
    #[inline(always)]
    pub fn relation(
        &self,
        game: &G::State<'_, '_>,
        source: &Placed<Id>,
        target: &Placed<Id>,
    ) -> Relation {
        if self.excludes(target) {
            return Relation::Neutral;
        }
        self.faction_relation(game, source, target)
    }

    /// Whether the entity stays out of fights, as a projectile or loot.
    #[inline(always)]
    pub fn excludes(&self, entity: &Placed<Id>) -> bool {
        self.excludes_non_combatants && matches!(entity.state.kind, Kind::Projectile | Kind::Loot)
    }

    /// The same as [`relation`](Self::relation), whether or not the target is a combatant.
    #[inline(always)]
    pub fn faction_relation(
        &self,
        game: &G::State<'_, '_>,
        source: &Placed<Id>,
        target: &Placed<Id>,
    ) -> Relation {
        match self.factions {
            Factions::Teams(alliances) => {
                alliances.of_members(source.state.team, target.state.team)
            }
            Factions::Own(own) => own.relation(game, &source.pair(target)),
            Factions::Players(grudges) => {
                let relation = if self.is_watcher(source) {
                    by_two_sides(source, target)
                } else {
                    TargetHostility::<Id, G>::relation(&PlayerHostility, game, &source.pair(target))
                };
                let has_grudge = |grudges: &dyn Grudges<Id>| grudges.has(source.id, target.id);
                if relation != Relation::Hostile && grudges.is_some_and(has_grudge) {
                    Relation::Hostile
                } else {
                    relation
                }
            }
        }
    }

    /// How a watcher regards another entity, grudges apart.
    pub fn watcher_relation(
        &self,
        game: &G::State<'_, '_>,
        watcher: &Placed<Id>,
        other: &Placed<Id>,
    ) -> Relation {
        match self.factions {
            Factions::Players(_) => by_two_sides(watcher, other),
            _ => self.faction_relation(game, watcher, other),
        }
    }

    /// Whether the source is a mob that goes by two sides. To a player's side they are the default already.
    #[inline]
    fn is_watcher(&self, source: &Placed<Id>) -> bool {
        !source.state.is_player_owned()
            && self.watchers.is_some_and(|watchers| watchers.includes(source.id))
    }

    /// The teams that hold all of the source's enemies.
    #[inline]
    pub fn enemy_teams(&self, source: &Placed<Id>) -> Teams {
        match self.factions {
            Factions::Players(_) => Teams::Any,
            Factions::Teams(alliances) => {
                TargetHostility::<Id, G>::enemy_teams(alliances, &source.state)
            }
            Factions::Own(own) => own.enemy_teams(&source.state),
        }
    }

    /// How the source regards everyone on that side, if that is known without asking about each.
    pub fn relation_to_side(&self, source: &Placed<Id>, side: Side) -> Option<Relation> {
        match self.factions {
            Factions::Teams(alliances) => Some(alliances.of_members(source.state.team, side.team)),
            Factions::Players(_) | Factions::Own(_) => None,
        }
    }

    /// False only if nobody on that side is the source's enemy.
    #[inline]
    pub fn may_be_hostile(&self, game: &G::State<'_, '_>, source: &Placed<Id>, side: Side) -> bool {
        match self.factions {
            Factions::Players(grudges) => {
                !side.player_owned
                    || grudges.is_some_and(|grudges| grudges.has_any(source.id))
                    || self.is_watcher(source)
            }
            Factions::Teams(alliances) => {
                alliances.of_members(source.state.team, side.team) == Relation::Hostile
            }
            Factions::Own(own) => own.may_be_hostile(game, &source.state, side),
        }
    }
}

/// The default hostility is written for players' weapons: it sets mobs against mobs, and never against
/// players. To a watcher it means two sides, the players' and the rest.
fn by_two_sides<Id>(watcher: &Placed<Id>, other: &Placed<Id>) -> Relation {
    if watcher.state.is_player_owned() == other.state.is_player_owned() {
        Relation::Friendly
    } else {
        Relation::Hostile
    }
}

impl<Id, G: Game> Clone for Factions<'_, Id, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, G: Game> Copy for Factions<'_, Id, G> {}

impl<Id, G: Game> Clone for Referee<'_, Id, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, G: Game> Copy for Referee<'_, Id, G> {}

/// Gives a set of seams, which has a field `referee`, the setters for who may fight whom.
#[doc(hidden)]
#[macro_export]
macro_rules! referee_setters {
    ($lifetime:lifetime) => {
        /// Sets who is whose enemy.
        pub fn with_hostility(mut self, hostility: &$lifetime dyn $crate::TargetHostility<Id, G>) -> Self {
            self.referee.factions = $crate::internal::Factions::Own(hostility);
            self
        }

        /// Sets who can see whom, beside what the world hides.
        pub fn with_visibility(mut self, visibility: &$lifetime dyn $crate::Visibility<Id, G>) -> Self {
            self.referee.visibility = Some(visibility);
            self
        }

        #[doc(hidden)] // For targeting-hosting.
        pub fn with_referee(self, referee: $crate::internal::Referee<$lifetime, Id, G>) -> Self {
            Self { referee, ..self }
        }
    };
}
